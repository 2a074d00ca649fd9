use std::f64::consts::FRAC_PI_4;

use pleach::glam::{DAffine3, DVec2, DVec3};
use pleach::{
    Button, Instance, Key, Material, Measure, MeasureKind, MeshBuilder, Scope, SnapMarker, Space, Topology,
    Unit,
};

use super::assert_near;
use crate::interaction::{TestHost, drag, to};
use crate::scenes::{at, cube, scene_of, triangle_soup};

/// One cube of side 40, used at x = 0 and x = 100.
fn two_uses() -> (TestHost, Vec<Instance>) {
    let scene = scene_of(cube(40.0), Material::default(), [at(0.0, 0.0, 0.0), at(100.0, 0.0, 0.0)]);
    let uses = scene.child_instances(scene.root_instance()).unwrap().collect();
    (TestHost::new(scene.with_unit(Unit::Millimeter)), uses)
}

#[test]
fn the_same_corner_of_two_uses_measures_100_and_each_is_framed_alone() {
    let (mut host, uses) = two_uses();
    let id = host.add(Measure::new(MeasureKind::Distance));
    [[217.0, 183.0], [322.0, 177.0]].into_iter().for_each(|pixel| host.click_at(pixel.into()));
    assert_eq!(host.get(id).measurements[0].value(host.scene()), Some(100.0));
    assert!(host.names(id) == ["≈ 100 mm"] && host.selected().is_empty());

    host.get_mut(id).kind = None;
    host.click_at(DVec2::new(300.0, 200.0));
    assert_eq!(host.selected(), uses[1..]);
    host.press_keys(&[Key::KeyF]);
    assert!((host.view.camera().target().x - 100.0).abs() < 1e-9 && host.pixel_of([20.0, 0.0, 0.0]).x < 0.0);
}

#[test]
fn a_measurement_follows_moves_grouping_vertices_and_undo() {
    let (mut host, uses) = two_uses();
    let id = host.add(Measure::new(MeasureKind::Distance));
    [[220.0, 180.0], [320.0, 180.0]].into_iter().for_each(|pixel| host.click_at(pixel.into()));
    let moved = host.document.transaction("Move", |edit| {
        let group = edit.add_group("Group")?;
        let link = edit.add_child(edit.root(), group, at(3.0, 4.0, 5.0))?;
        edit.reparent([&uses[1]], &edit.instance([link])?, Scope::AllUses)?;
        edit.transform([&uses[1]], at(25.0, 0.0, 0.0), Space::World, Scope::AllUses)
    });
    moved.unwrap();
    assert_eq!(host.names(id), ["≈ 125 mm"]);
    let doubled = DAffine3::from_scale(DVec3::new(2.0, 1.0, 1.0));
    host.document
        .transaction("Widen", |edit| {
            edit.move_vertices(&uses[0], 0, 0..24, doubled, Space::Local, Scope::ThisInstance)
        })
        .unwrap();
    assert_eq!(host.names(id), ["≈ 105 mm"]);
    host.document.transaction("Delete", |edit| edit.delete([&uses[1]], Scope::AllUses)).unwrap();
    assert!(host.screen_parts(id).is_empty() && host.get(id).measurements[0].value(host.scene()).is_none());
    host.document.jump_to(0);
    assert_eq!(host.names(id), ["≈ 100 mm"]);
}

#[test]
fn an_angle_takes_three_points_which_outlast_orbiting_but_not_esc() {
    let (mut host, _) = two_uses();
    let id = host.add(Measure::new(MeasureKind::Angle));
    let marker = host.add(SnapMarker::default());
    host.click_at(DVec2::new(300.0, 200.0));
    host.press_keys(&[Key::Escape]);
    assert!(host.screen_parts(id).is_empty());

    host.click_at(DVec2::new(220.0, 180.0));
    host.send(drag(Button::Secondary, [50.0, 50.0], [70.0, 20.0]));
    host.click_at(host.pixel_of([-20.0, 20.0, 20.0]));
    let middle = host.pixel_of([0.0, -20.0, 20.0]);
    host.send([to(middle + 2.0)]);
    assert_eq!((host.names(marker), host.names(id)), (vec!["Midpoint".into()], vec!["≈ 63.4349°".into()]));
    host.click_at(host.pixel_of([20.0, -20.0, 20.0]));
    let angle = &host.get(id).measurements[0];
    assert!((angle.value(host.scene()).unwrap() - FRAC_PI_4).abs() < 1e-12);
    assert_near(angle.anchors()[1].position(host.scene()).unwrap(), [-20.0, 20.0, 20.0]);
    assert_eq!(host.names(id), ["≈ 45°"]);
}

#[test]
fn a_double_click_counts_once_and_a_snap_goes_with_its_part() {
    let (mut host, uses) = two_uses();
    let id = host.add(Measure::new(MeasureKind::Distance));
    let marker = host.add(SnapMarker::default());
    [180.0, 220.0, 220.0, 280.0, 320.0].into_iter().for_each(|x| host.click_at(DVec2::new(x, 180.0)));
    assert_eq!(
        Vec::from_iter(host.get(id).measurements.iter().map(|each| each.value(host.scene()))),
        [Some(40.0); 2]
    );
    assert_eq!(host.names(marker), ["Vertex"]);
    host.document.transaction("Delete", |edit| edit.delete([&uses[1]], Scope::AllUses)).unwrap();
    assert!(host.names(marker).is_empty());
}

#[test]
fn a_point_stays_when_its_mesh_is_replaced_by_the_same_shape_in_another_order() {
    let first = triangle_soup(&cube(40.0));
    let mut host = TestHost::new(scene_of(first.clone(), Material::default(), [DAffine3::IDENTITY]));
    let id = host.add(Measure::new(MeasureKind::Distance));
    [180.0, 220.0].into_iter().for_each(|x| host.click_at(DVec2::new(x, 180.0)));
    let mut corners: Vec<_> = first.corners().collect();
    corners.rotate_left(15);
    let second = MeshBuilder::from_f64(Topology::Triangles, &corners).build().unwrap();
    let part = host.scene().find("/Part").unwrap();
    host.document.transaction("Remesh", |edit| edit.replace_mesh(&part, 0, second, Scope::AllUses)).unwrap();
    let places =
        host.get(id).measurements[0].anchors().iter().map(|anchor| anchor.position(host.scene()).unwrap());
    assert_eq!(Vec::from_iter(places), [-20.0, 20.0].map(|x| DVec3::new(x, 20.0, 20.0)));
}

#[test]
fn without_any_target_it_measures_between_faces() {
    let (mut host, _) = two_uses();
    let id = host.add(Measure::new(MeasureKind::Distance));
    host.get_mut(id).snapping = pleach::Snapping::default();
    [[217.0, 183.0], [307.0, 183.0]].into_iter().for_each(|pixel| host.click_at(pixel.into()));
    assert_eq!(host.names(id), ["≈ 90 mm"]);
}
