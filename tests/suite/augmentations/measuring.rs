use std::f64::consts::FRAC_PI_4;

use pleach::glam::{DAffine3, DVec2, DVec3};
use pleach::{
    Button, Instance, Key, Material, Measure, MeasureKind, MeshBuilder, Scope, SnapMarker, Space, Topology,
    Unit,
};

use super::assert_near;
use crate::interaction::{Desk, drag, to};
use crate::scenes::{at, cube, scene_of, soup};

/// One cube of side 40, used at x = 0 and x = 100.
fn two_uses() -> (Desk, Vec<Instance>) {
    let scene = scene_of(cube(40.0), Material::default(), [at(0.0, 0.0, 0.0), at(100.0, 0.0, 0.0)]);
    let uses = scene.child_instances(scene.root_instance()).unwrap().collect();
    (Desk::new(scene.with_unit(Unit::Millimeter)), uses)
}

#[test]
fn the_same_corner_of_two_uses_measures_100_and_each_is_framed_alone() {
    let (mut desk, uses) = two_uses();
    let id = desk.add(Measure::new(MeasureKind::Distance));
    [[217.0, 183.0], [322.0, 177.0]].into_iter().for_each(|pixel| desk.tap(pixel.into()));
    assert_eq!(desk.get(id).measurements[0].value(desk.scene()), Some(100.0));
    assert!(desk.names(id) == ["100 mm"] && desk.selected().is_empty());

    desk.change(id).kind = None;
    desk.tap(DVec2::new(300.0, 200.0));
    assert_eq!(desk.selected(), uses[1..]);
    desk.strike(&[Key::KeyF]);
    assert!((desk.view.camera().target().x - 100.0).abs() < 1e-9 && desk.pixel_of([20.0, 0.0, 0.0]).x < 0.0);
}

#[test]
fn a_measurement_follows_moves_grouping_vertices_and_undo() {
    let (mut desk, uses) = two_uses();
    let id = desk.add(Measure::new(MeasureKind::Distance));
    [[220.0, 180.0], [320.0, 180.0]].into_iter().for_each(|pixel| desk.tap(pixel.into()));
    let moved = desk.document.transaction("Move", |edit| {
        let group = edit.add_group("Group")?;
        let link = edit.add_child(edit.root(), group, at(3.0, 4.0, 5.0))?;
        edit.reparent([&uses[1]], &edit.instance([link])?, Scope::AllUses)?;
        edit.transform([&uses[1]], at(25.0, 0.0, 0.0), Space::World, Scope::AllUses)
    });
    moved.unwrap();
    assert_eq!(desk.names(id), ["125 mm"]);
    let doubled = DAffine3::from_scale(DVec3::new(2.0, 1.0, 1.0));
    desk.document
        .transaction("Widen", |edit| {
            edit.move_vertices(&uses[0], 0, 0..24, doubled, Space::Local, Scope::ThisInstance)
        })
        .unwrap();
    assert_eq!(desk.names(id), ["105 mm"]);
    desk.document.transaction("Delete", |edit| edit.delete([&uses[1]], Scope::AllUses)).unwrap();
    assert!(desk.on_screen(id).is_empty() && desk.get(id).measurements[0].value(desk.scene()).is_none());
    desk.document.jump_to(0);
    assert_eq!(desk.names(id), ["100 mm"]);
}

#[test]
fn an_angle_takes_three_points_which_outlast_orbiting_but_not_esc() {
    let (mut desk, _) = two_uses();
    let id = desk.add(Measure::new(MeasureKind::Angle));
    let marker = desk.add(SnapMarker::default());
    desk.tap(DVec2::new(300.0, 200.0));
    desk.strike(&[Key::Escape]);
    assert!(desk.on_screen(id).is_empty());

    desk.tap(DVec2::new(220.0, 180.0));
    desk.send(drag(Button::Secondary, [50.0, 50.0], [70.0, 20.0]));
    desk.tap(desk.pixel_of([-20.0, 20.0, 20.0]));
    let middle = desk.pixel_of([0.0, -20.0, 20.0]);
    desk.send([to(middle + 2.0)]);
    assert_eq!((desk.names(marker), desk.names(id)), (vec!["Midpoint".into()], vec!["63.43°".into()]));
    desk.tap(desk.pixel_of([20.0, -20.0, 20.0]));
    let angle = &desk.get(id).measurements[0];
    assert!((angle.value(desk.scene()).unwrap() - FRAC_PI_4).abs() < 1e-12);
    assert_near(angle.anchors()[1].position(desk.scene()).unwrap(), [-20.0, 20.0, 20.0]);
    assert_eq!(desk.names(id), ["45°"]);
}

#[test]
fn a_double_click_counts_once_and_a_snap_goes_with_its_part() {
    let (mut desk, uses) = two_uses();
    let id = desk.add(Measure::new(MeasureKind::Distance));
    let marker = desk.add(SnapMarker::default());
    [180.0, 220.0, 220.0, 280.0, 320.0].into_iter().for_each(|x| desk.tap(DVec2::new(x, 180.0)));
    assert_eq!(
        Vec::from_iter(desk.get(id).measurements.iter().map(|each| each.value(desk.scene()))),
        [Some(40.0); 2]
    );
    assert_eq!(desk.names(marker), ["Vertex"]);
    desk.document.transaction("Delete", |edit| edit.delete([&uses[1]], Scope::AllUses)).unwrap();
    assert!(desk.names(marker).is_empty());
}

#[test]
fn a_point_stays_when_its_mesh_is_replaced_by_the_same_shape_in_another_order() {
    let first = soup(&cube(40.0));
    let mut desk = Desk::new(scene_of(first.clone(), Material::default(), [DAffine3::IDENTITY]));
    let id = desk.add(Measure::new(MeasureKind::Distance));
    [180.0, 220.0].into_iter().for_each(|x| desk.tap(DVec2::new(x, 180.0)));
    let mut corners: Vec<_> = first.corners().collect();
    corners.rotate_left(15);
    let second = MeshBuilder::from_f64(Topology::Triangles, &corners).build().unwrap();
    let part = desk.scene().find("/Part").unwrap();
    desk.document.transaction("Remesh", |edit| edit.replace_mesh(&part, 0, second, Scope::AllUses)).unwrap();
    let places =
        desk.get(id).measurements[0].anchors().iter().map(|anchor| anchor.position(desk.scene()).unwrap());
    assert_eq!(Vec::from_iter(places), [-20.0, 20.0].map(|x| DVec3::new(x, 20.0, 20.0)));
}

#[test]
fn without_any_target_it_measures_between_faces() {
    let (mut desk, _) = two_uses();
    let id = desk.add(Measure::new(MeasureKind::Distance));
    desk.change(id).snapping = pleach::Snapping::default();
    [[217.0, 183.0], [307.0, 183.0]].into_iter().for_each(|pixel| desk.tap(pixel.into()));
    assert_eq!(desk.names(id), ["90 mm"]);
}
