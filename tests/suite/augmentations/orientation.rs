use pleach::glam::{DVec2, DVec3, UVec2};
use pleach::{
    Augmentation, Axes, Button, CubeButton, Event, Grid, Scene, StandardView, Unit, UpAxis, ViewCube,
};

use super::{assert_near, parts};
use crate::interaction::{TestHost, drag, to};
use crate::scenes::{PROJECTIONS, at, cube, place};

#[test]
fn each_face_edge_and_corner_of_the_view_cube_flies_there() {
    for up_axis in [UpAxis::Z, UpAxis::Y] {
        let mut host = TestHost::new(Scene::new().with_up_axis(up_axis));
        let id = host.add(ViewCube::default());
        let directions =
            (0..27).map(|code| DVec3::from([code % 3, code / 3 % 3, code / 9].map(f64::from)) - 1.0);
        for direction in directions.filter_map(DVec3::try_normalize) {
            let from = direction + DVec3::new(0.11, 0.13, 0.17);
            host.view.set_camera(host.view.camera().looking_along(-from, up_axis.up()).unwrap());
            host.click_at(host.get(id).inset.project(host.view.lens(), direction * 0.9));
            host.wait(0.4, 30.0);
            let rotation = host.view.camera().rotation();
            assert_near(rotation * DVec3::Z, direction);
            assert!((rotation * DVec3::X).dot(up_axis.up()).abs() < 1e-9, "it stays level");
        }
        for (side, name) in
            [(StandardView::Front, "Front"), (StandardView::Left, "Left"), (StandardView::Top, "Top")]
        {
            host.view.look_from(side, up_axis);
            assert_eq!(host.names(id), [name]);
        }
    }
}

#[test]
fn the_arrows_of_the_view_cube_add_up_quarter_turns_and_home_shows_all() {
    let mut scene = Scene::new();
    place(&mut scene, cube(10.0), at(500.0, 0.0, 0.0));
    let mut host = TestHost::new(scene);
    let id = host.add(ViewCube::default());
    let mut toward_eye_after = |buttons: &[CubeButton]| {
        host.view.look_from(StandardView::Front, UpAxis::Z);
        for button in buttons {
            host.click_at(button.position(&host.get(id).inset, host.view.lens()));
            host.wait(0.05, 60.0);
        }
        host.wait(0.4, 30.0);
        host.view.camera().rotation() * DVec3::Z
    };
    assert_near(toward_eye_after(&[CubeButton::Left]), DVec3::NEG_X);
    assert_near(toward_eye_after(&[CubeButton::Right; 2]), DVec3::Y);
    assert_near(toward_eye_after(&[CubeButton::Up; 2]), DVec3::Z);
    assert_near(toward_eye_after(&[CubeButton::Down]), DVec3::NEG_Z);
    assert_near(toward_eye_after(&[CubeButton::Home]), DVec3::new(1.0, -1.0, 1.0).normalize());
    assert!(host.pixel_of([500.0, 0.0, 0.0]).distance(DVec2::splat(200.0)) < 20.0);

    host.get_mut(id).has_buttons = false;
    let camera = host.view.camera();
    host.click_at(CubeButton::Left.position(&host.get(id).inset, host.view.lens()));
    host.wait(0.4, 30.0);
    assert_eq!(host.view.camera(), camera);
}

#[test]
fn the_same_click_hits_the_same_face_at_every_scale_and_spares_the_scene() {
    let mut scene = Scene::new();
    place(&mut scene, cube(1000.0), at(0.0, 0.0, 0.0));
    let mut host = TestHost::new(scene);
    let id = host.add(ViewCube::default());
    let pixel = DVec2::new(355.0, 80.0);
    for scale_factor in [1.0, 1.25, 1.5, 2.0] {
        host.view.look_from(StandardView::Isometric, UpAxis::Z);
        host.send([
            Event::Resized { size: UVec2::splat((400.0 * scale_factor) as u32), scale_factor },
            to(pixel),
        ]);
        assert!(host.view.hover(host.scene()).is_none());
        host.click_at(pixel);
        host.wait(0.4, 30.0);
        assert_near(host.view.camera().rotation() * DVec3::Z, DVec3::X);
        assert!(host.selected().is_empty());
    }
    let camera = host.view.camera();
    host.send(drag(Button::Primary, [334.0, 30.0], [100.0, 200.0]));
    host.wait(0.4, 30.0);
    assert_eq!(host.view.camera(), camera, "a press that slips off does nothing");
    host.get_mut(id).is_visible = false;
    host.click_at(pixel);
    assert_eq!(host.selected().len(), 1);
}

#[test]
fn the_axes_turn_with_the_camera_and_leave_a_picture_that_is_too_small() {
    let mut host = TestHost::new(Scene::new());
    let id = host.add(Axes::default());
    let x = host.extent(id, "X").center();
    let y = host.extent(id, "Y").center();
    let arrows = host.revisions(id)[0];
    assert!(
        x.abs_diff_eq(DVec3::new(105.0, 340.0, 0.0), 1.0) && y.abs_diff_eq(DVec3::new(60.0, 295.0, 0.0), 1.0)
    );
    host.view.look_from(StandardView::Right, UpAxis::Z);
    assert!(host.names(id) == ["Y", "Z"] && host.revisions(id)[0] == arrows);
    assert_eq!(
        Vec::from_iter(parts(&host.get(id).segments()[0]).into_iter().map(|(name, _)| name)),
        ["X", "Y", "Z", "Origin"]
    );
    host.view.set_size([100, 400]);
    assert_eq!(host.view.frame(host.document.scene()).unwrap().passes.len(), 0);
}

#[test]
fn the_grid_adapts_to_the_zoom_and_names_its_spacing() {
    let mut host = TestHost::new(Scene::new().with_unit(Unit::Millimeter));
    let id = host.add(Grid::default());
    for projection in PROJECTIONS {
        for (height, caption) in
            [(0.01, "Grid 0.001 mm"), (100.0, "Grid 10 mm"), (400.0, "Grid 100 mm"), (1e7, "Grid 1000000 mm")]
        {
            host.view.set_camera(host.view.camera().with_projection(projection).with_height(height).unwrap());
            assert_eq!(host.names(id), [caption]);
            let spacing = host.get(id).spacing().unwrap();
            let lines = parts(&host.get(id).segments()[0]);
            let pixels = lines.iter().flat_map(|(_, ends)| ends).map(|&end| host.pixel_of(end));
            let line_at = host.pixel_of([spacing, 0.0, 0.0]).x;
            assert!(pixels.clone().filter(|pixel| (pixel.x - line_at).abs() < 1e-3).count() >= 24);
            assert!(pixels.clone().count() < 30_000 && pixels.clone().any(|pixel| pixel.x > 400.0));
        }
    }
    host.view.look_from(StandardView::Front, UpAxis::Z);
    host.draw_if_needed();
    let names: Vec<_> = parts(&host.get(id).segments()[0]).into_iter().map(|(name, _)| name).collect();
    assert_eq!(names[3..], ["Z", "X"], "it faces the eye");
}

#[test]
fn a_far_grid_costs_a_parallel_view_little_depth() {
    let mut scene = Scene::new();
    place(&mut scene, cube(1.0), at(0.0, 0.0, 20_000.0));
    let mut host = TestHost::new(scene);
    host.look_along([-0.6, -1.0, -0.3]);
    host.view.fit_all(host.document.scene()).unwrap();
    let depth = |host: &mut TestHost| {
        host.view.frame(host.document.scene()).unwrap().passes[0].projection.z_axis.z.recip()
    };
    let bare = depth(&mut host);
    host.add(Grid::default());
    assert!(depth(&mut host) < bare * 100.0);
}
