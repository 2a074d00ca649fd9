use pleach::glam::{DVec2, DVec3, UVec2};
use pleach::{Augmentation, Axes, Button, Event, Grid, Scene, StandardView, Unit, UpAxis, ViewCube};

use super::{assert_near, parts};
use crate::interaction::{Desk, drag, to};
use crate::scenes::{PROJECTIONS, at, cube, place};

#[test]
fn each_face_edge_and_corner_of_the_view_cube_flies_there() {
    for up_axis in [UpAxis::Z, UpAxis::Y] {
        let mut desk = Desk::new(Scene::new().with_up_axis(up_axis));
        let id = desk.add(ViewCube::default());
        let directions =
            (0..27).map(|code| DVec3::from([code % 3, code / 3 % 3, code / 9].map(f64::from)) - 1.0);
        for direction in directions.filter_map(DVec3::try_normalize) {
            let from = direction + DVec3::new(0.11, 0.13, 0.17);
            desk.view.set_camera(desk.view.camera().looking_along(-from, up_axis.up()).unwrap());
            desk.tap(desk.get(id).inset.project(desk.view.lens(), direction * 0.9));
            desk.wait(0.4, 30.0);
            let rotation = desk.view.camera().rotation();
            assert_near(rotation * DVec3::Z, direction);
            assert!((rotation * DVec3::X).dot(up_axis.up()).abs() < 1e-9, "it stays level");
        }
        for (side, name) in
            [(StandardView::Front, "Front"), (StandardView::Left, "Left"), (StandardView::Top, "Top")]
        {
            desk.view.look_from(side, up_axis);
            assert_eq!(desk.names(id), [name]);
        }
    }
}

#[test]
fn the_same_click_hits_the_same_face_at_every_scale_and_spares_the_scene() {
    let mut scene = Scene::new();
    place(&mut scene, cube(1000.0), at(0.0, 0.0, 0.0));
    let mut desk = Desk::new(scene);
    let id = desk.add(ViewCube::default());
    let pixel = DVec2::new(355.0, 80.0);
    for scale_factor in [1.0, 1.25, 1.5, 2.0] {
        desk.view.look_from(StandardView::Isometric, UpAxis::Z);
        desk.send([
            Event::Resized { size: UVec2::splat((400.0 * scale_factor) as u32), scale_factor },
            to(pixel),
        ]);
        assert!(desk.view.hover(desk.scene()).is_none());
        desk.tap(pixel);
        desk.wait(0.4, 30.0);
        assert_near(desk.view.camera().rotation() * DVec3::Z, DVec3::X);
        assert!(desk.selected().is_empty());
    }
    let camera = desk.view.camera();
    desk.send(drag(Button::Primary, [334.0, 30.0], [100.0, 200.0]));
    desk.wait(0.4, 30.0);
    assert_eq!(desk.view.camera(), camera, "a press that slips off does nothing");
    desk.change(id).is_visible = false;
    desk.tap(pixel);
    assert_eq!(desk.selected().len(), 1);
}

#[test]
fn the_axes_turn_with_the_camera_and_leave_a_picture_that_is_too_small() {
    let mut desk = Desk::new(Scene::new());
    let id = desk.add(Axes::default());
    let x = desk.extent(id, "X").center();
    let y = desk.extent(id, "Y").center();
    let arrows = desk.revisions(id)[0];
    assert!(
        x.abs_diff_eq(DVec3::new(105.0, 340.0, 0.0), 1.0) && y.abs_diff_eq(DVec3::new(60.0, 295.0, 0.0), 1.0)
    );
    desk.view.look_from(StandardView::Right, UpAxis::Z);
    assert!(desk.names(id) == ["Y", "Z"] && desk.revisions(id)[0] == arrows);
    assert_eq!(
        Vec::from_iter(parts(&desk.get(id).segments()[0]).into_iter().map(|(name, _)| name)),
        ["X", "Y", "Z", "Origin"]
    );
    desk.view.set_size([100, 400]);
    assert_eq!(desk.view.frame(desk.document.scene()).unwrap().passes.len(), 0);
}

#[test]
fn the_grid_adapts_to_the_zoom_and_names_its_spacing() {
    let mut desk = Desk::new(Scene::new().with_unit(Unit::Millimeter));
    let id = desk.add(Grid::default());
    for projection in PROJECTIONS {
        for (height, caption) in
            [(0.01, "Grid 0.001 mm"), (100.0, "Grid 10 mm"), (400.0, "Grid 100 mm"), (1e7, "Grid 1000000 mm")]
        {
            desk.view.set_camera(desk.view.camera().with_projection(projection).with_height(height).unwrap());
            assert_eq!(desk.names(id), [caption]);
            let spacing = desk.get(id).spacing().unwrap();
            let lines = parts(&desk.get(id).segments()[0]);
            let pixels = lines.iter().flat_map(|(_, ends)| ends).map(|&end| desk.pixel_of(end));
            let line_at = desk.pixel_of([spacing, 0.0, 0.0]).x;
            assert!(pixels.clone().filter(|pixel| (pixel.x - line_at).abs() < 1e-3).count() >= 24);
            assert!(pixels.clone().count() < 30_000 && pixels.clone().any(|pixel| pixel.x > 400.0));
        }
    }
    desk.view.look_from(StandardView::Front, UpAxis::Z);
    desk.draws();
    let names: Vec<_> = parts(&desk.get(id).segments()[0]).into_iter().map(|(name, _)| name).collect();
    assert_eq!(names[3..], ["Z", "X"], "it faces the eye");
}

#[test]
fn a_far_grid_costs_a_parallel_view_little_depth() {
    let mut scene = Scene::new();
    place(&mut scene, cube(1.0), at(0.0, 0.0, 20_000.0));
    let mut desk = Desk::new(scene);
    desk.look_along([-0.6, -1.0, -0.3]);
    desk.view.fit_all(desk.document.scene()).unwrap();
    let depth = |desk: &mut Desk| {
        desk.view.frame(desk.document.scene()).unwrap().passes[0].projection.z_axis.z.recip()
    };
    let bare = depth(&mut desk);
    desk.add(Grid::default());
    assert!(depth(&mut desk) < bare * 100.0);
}
