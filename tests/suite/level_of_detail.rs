//! When a view draws interactive frames, and which levels of detail they hold.

use std::time::Duration;

use pleach::glam::{DAffine3, DVec3};
use pleach::{
    Appearance, Body, Button, Detail, DisplayMode, DrawStats, Event, Frame, Highlight, Material, Pointer,
    Ray, Samples, Scene, Scope, View, ViewStack, primitives,
};

use crate::interaction::{TestHost, drag, to};
use crate::scenes::{RED, add_uses, at, billion, dot, scene_of, shaded_view, view_from_above};

const FRAME_TIME: Duration = Duration::from_millis(30);

/// A grid of `side` balls to a side, 2 apart, of 960 triangles each.
pub(crate) fn balls(side: u32) -> Scene {
    let ball = primitives::sphere(0.8, 32).unwrap();
    ball.prepare_detail();
    let place = |index: u32| at(f64::from(index % side) * 2.0, f64::from(index / side) * 2.0, 0.0);
    scene_of(ball, Material::default(), (0..side * side).map(place))
}

fn triangles(frame: &Frame) -> u64 {
    frame.draws().map(|draw| (draw.slots.len() * draw.mesh.triangle_count()) as u64).sum()
}

fn impostors(frame: &Frame) -> usize {
    frame.draws().map(|draw| draw.slots.len() * draw.mesh.speck_sides().map_or(0, <[_]>::len)).sum()
}

fn all_triangles(scene: &Scene) -> u64 {
    scene.counts(scene.root()).unwrap().triangles
}

fn fitted(scene: &Scene, side: u32) -> View {
    let mut view = shaded_view([side; 2]);
    view.fit_all(scene).unwrap();
    view
}

/// Simulates a device that takes 2 ms, and 50 ns for each triangle, or twice that for an exact frame.
fn draw_slowly(view: &mut View, scene: &Scene) -> (Frame, Duration) {
    let frame = view.frame(scene).unwrap();
    let work = triangles(&frame) + 2 * impostors(&frame) as u64;
    let time = Duration::from_nanos(2_000_000 + work * if frame.is_interactive { 50 } else { 100 });
    view.note_drawn(DrawStats::default(), time);
    (frame, time)
}

#[test]
fn frames_are_interactive_while_input_moves_the_view_and_exact_after_a_pause() {
    let mut host = TestHost::new(balls(30));
    host.view.fit_all(host.document.scene()).unwrap();
    let frame = |host: &mut TestHost| host.view.frame(host.document.scene()).unwrap();
    assert_eq!(triangles(&frame(&mut host)), all_triangles(host.scene()));

    let mut events = drag(Button::Middle, [200.0, 200.0], [210.0, 205.0]);
    events.pop();
    host.send(events);
    let interactive = frame(&mut host);
    assert!(interactive.is_interactive && triangles(&interactive) * 10 < all_triangles(host.scene()));
    host.wait(1.0, 30.0);
    assert!(
        !host.view.needs_frame(host.scene()) && !host.view.needs_tick(host.scene()),
        "the button is held"
    );

    host.send([to([212.0, 205.0]), Event::PointerUp(Pointer::mouse([212.0, 205.0]), Button::Middle)]);
    assert!(
        frame(&mut host).is_interactive
            && host.view.needs_tick(host.scene())
            && !host.view.needs_frame(host.scene())
    );
    host.wait(0.25, 30.0);
    assert!(host.view.needs_frame(host.scene()));
    let rested = frame(&mut host);
    assert!(!rested.is_interactive && triangles(&rested) == all_triangles(host.scene()));
    assert!(!host.view.needs_frame(host.scene()) && !host.view.needs_tick(host.scene()));
}

#[test]
fn an_interactive_frame_uses_its_screen_space_error_and_no_more() {
    let scene = balls(10);
    for (pixels_per_unit, error) in [(8.0, 1.0), (30.0, 1.0), (30.0, 3.0)] {
        let mut view = view_from_above(400, pleach::Projection::Orthographic);
        view.set_camera(view.camera().with_height(400.0 / pixels_per_unit).unwrap());
        view.set_detail(Detail::default().with_moving_error(error)).unwrap();
        view.set_moving(true);
        let frame = view.frame(&scene).unwrap();
        let corners = Vec::from_iter(frame.draws().flat_map(|draw| draw.mesh.corners()));
        let middles = corners.as_chunks().0.iter().map(|&[a, b, c]| (a + b + c) / 3.0);
        let worst = middles.map(|point| (point.length() - 0.8).abs()).fold(0.0, f64::max);
        // The exact mesh is itself up to 0.008 inside the sphere.
        let pixels = (worst - 0.008) * pixels_per_unit;
        assert!((0.2 * error..=error).contains(&pixels), "{pixels} for {error} at {pixels_per_unit}");
    }
}

#[test]
fn a_light_scene_or_no_error_is_always_exact() {
    for (side, error) in [(3, 1.0), (30, 0.0)] {
        let scene = balls(side);
        let mut view = fitted(&scene, 64);
        view.set_detail(Detail::default().with_moving_error(error)).unwrap();
        view.set_moving(true);
        let frame = view.frame(&scene).unwrap();
        assert!(!frame.is_interactive && triangles(&frame) == all_triangles(&scene));
    }
    for detail in
        [Detail::default().with_moving_error(f64::NAN), Detail::default().with_frame_time(Duration::ZERO)]
    {
        assert!(View::new([8, 8]).set_detail(detail).is_err());
    }
}

#[test]
fn a_frame_time_is_held_and_the_picture_at_rest_is_exact_if_it_has_the_time() {
    let scene = balls(100);
    for (resting_time, is_exact) in [(3000, true), (200, false)] {
        let mut view = fitted(&scene, 4000);
        view.set_detail(
            Detail::default()
                .with_frame_time(FRAME_TIME)
                .with_resting_time(Duration::from_millis(resting_time)),
        )
        .unwrap();
        view.set_moving(true);
        let times = Vec::from_iter((0..40).map(|_| draw_slowly(&mut view, &scene).1));
        assert!(times[20..].iter().all(|time| (FRAME_TIME / 2..=FRAME_TIME).contains(time)), "{times:?}");

        view.set_moving(false);
        assert!(view.needs_frame(&scene));
        let (rested, time) = draw_slowly(&mut view, &scene);
        assert_eq!((triangles(&rested) == all_triangles(&scene), rested.samples), (is_exact, Samples::Four));
        assert!(time <= Duration::from_millis(resting_time) && !view.needs_frame(&scene), "{time:?}");

        // Once the view knows the device to be slow, any change gets an interactive frame first.
        view.set_background(RED).unwrap();
        let (quick, time) = draw_slowly(&mut view, &scene);
        assert!(
            quick.is_interactive
                && quick.samples == Samples::One
                && time <= FRAME_TIME
                && view.needs_frame(&scene)
        );
    }
}

#[test]
fn a_view_at_rest_waits_for_a_busy_one_beside_it() {
    let scene = balls(100);
    let mut stack = ViewStack::new([800, 400]);
    let ids = [0.0, 0.5].map(|left| {
        let mut view = fitted(&scene, 400);
        view.set_detail(Detail::default().with_frame_time(FRAME_TIME)).unwrap();
        stack.add(view, [left, 0.0], [left + 0.5, 1.0]).unwrap()
    });
    stack.get_mut(ids[0]).unwrap().set_moving(true);
    assert!(triangles(&stack.frame(&scene).unwrap()) < 500_000 && !stack.needs_frame(&scene));
    stack.get_mut(ids[0]).unwrap().set_moving(false);
    assert!(
        stack.needs_frame(&scene)
            && !stack.frame(&scene).unwrap().is_interactive
            && !stack.needs_frame(&scene)
    );
}

#[test]
fn an_interactive_frame_is_refined_after_the_pause_of_an_exact_view_beside_it() {
    let mut document = pleach::Document::new(balls(30));
    let mut stack = ViewStack::new([800, 400]);
    for (left, error) in [(0.0, 1.0), (0.5, 0.0)] {
        let mut view = fitted(document.scene(), 400);
        view.set_detail(Detail::default().with_moving_error(error)).unwrap();
        stack.add(view, [left, 0.0], [left + 0.5, 1.0]).unwrap();
    }
    let mut now = std::time::Instant::now();
    let mut last = None;
    for x in [100.0, 500.0] {
        drag(Button::Middle, [x, 200.0], [x + 20.0, 200.0])
            .into_iter()
            .for_each(|event| stack.push_at(event, now).unwrap());
        stack.tick(&mut document, now).unwrap();
        assert!(stack.frame(document.scene()).unwrap().is_interactive);
        now += Duration::from_millis(150);
    }
    for _ in 0..20 {
        if stack.needs_tick(document.scene()) {
            stack.tick(&mut document, now).unwrap();
        }
        if stack.needs_frame(document.scene()) {
            last = Some(stack.frame(document.scene()).unwrap());
        }
        now += Duration::from_millis(20);
    }
    assert!(!last.unwrap().is_interactive && !stack.needs_tick(document.scene()));
}

#[test]
fn what_cannot_be_simplified_does_not_ruin_the_rest() {
    let mut scene = balls(4);
    let points =
        (0..400_000).map(|index| DVec3::new(f64::from(index % 700), f64::from(index / 700), -99.0) / 99.0);
    let point_cloud =
        pleach::MeshBuilder::from_f64(pleach::Topology::Points, &Vec::from_iter(points)).build().unwrap();
    add_uses(&mut scene, point_cloud, Material::default(), [DAffine3::IDENTITY]);
    let mut view = fitted(&scene, 400);
    view.set_detail(Detail::default().with_frame_time(FRAME_TIME)).unwrap();
    view.set_moving(true);
    assert!(impostors(&view.frame(&scene).unwrap()) == 0 && view.drawn_error() == 0.0);
}

#[test]
fn a_point_keeps_its_size_among_impostors_and_those_heed_the_display_mode() {
    let mut scene = balls(100);
    add_uses(&mut scene, dot(), Material::default(), [at(50.0, 50.0, 0.0)]);
    let mut view = fitted(&scene, 100);
    view.set_moving(true);
    for mode in [DisplayMode::Shaded, DisplayMode::HiddenLine, DisplayMode::Wireframe, DisplayMode::XRay] {
        view.set_display(mode).unwrap();
        let frame = view.frame(&scene).unwrap();
        let (impostors, others): (Vec<_>, Vec<_>) =
            frame.draws().partition(|draw| draw.mesh.speck_sides().is_some());
        assert!(!impostors.is_empty() && others.len() == 1, "{mode:?}");
        let look =
            (matches!(mode, DisplayMode::HiddenLine | DisplayMode::Wireframe), mode == DisplayMode::XRay);
        assert!(
            impostors.iter().all(|draw| (draw.material.unlit, draw.is_translucent()) == look),
            "{mode:?}"
        );
    }
}

#[test]
fn impostors_keep_overrides_materials_and_the_views_appearance() {
    let mut scene = balls(100);
    let all = Vec::from_iter(scene.child_instances(scene.root_instance()).unwrap());
    let mut view = fitted(&scene, 100);
    view.set_moving(true);
    let count = |view: &mut View, scene: &Scene, wanted: &dyn Fn(&Material) -> bool| {
        let mut frame = view.frame(scene).unwrap();
        frame.passes.iter_mut().for_each(|pass| pass.draws.retain(|draw| wanted(&draw.material)));
        assert_eq!(triangles(&frame), 0);
        impostors(&frame)
    };
    assert!(count(&mut view, &scene, &|_| true) > 5000);

    let red = scene.edit(|edit| edit.add_material(Material::new(RED))).unwrap();
    scene.edit(|edit| edit.assign_material([&all[77]], red)).unwrap();
    scene.edit(|edit| edit.assign_material(all[9000..].iter().filter_map(|each| each.link()), red)).unwrap();
    assert!((700..=1001).contains(&count(&mut view, &scene, &|material| material.color == RED)));

    view.set_appearance(Appearance::default().ghosting_all_but(&all[..3]));
    assert_eq!(count(&mut view, &scene, &|material| material.color.a == 1.0), 3);
    view.set_appearance(Appearance::default());
    scene.edit(|edit| edit.set_visible(&all[5..], false)).unwrap();
    assert_eq!(count(&mut view, &scene, &|_| true), 5);
}

#[test]
fn a_highlight_lies_on_the_very_meshes_that_are_shown() {
    let mut scene = balls(40);
    let some = Vec::from_iter(scene.child_instances(scene.root_instance()).unwrap().step_by(7));
    scene.selection_mut().set(some).unwrap();
    let mut view = shaded_view([800, 600]);
    view.set_camera(
        view.camera().looking_at(DVec3::new(-3.0, -3.0, 4.0), DVec3::new(20.0, 20.0, 0.0), DVec3::Z).unwrap(),
    );
    view.augmentations_mut().add(Highlight::default());
    view.set_moving(true);
    let frame = view.frame(&scene).unwrap();
    let surfaces = || frame.draws().filter(|draw| draw.mesh.triangle_count() > 0);
    let tints = Vec::from_iter(crate::scenes::outlined(&frame).filter(|draw| draw.mesh.triangle_count() > 0));
    assert!(tints.iter().any(|tint| tint.mesh.stamp() != tints[0].mesh.stamp()));
    for tint in tints {
        let mut under =
            surfaces().filter(|draw| !draw.is_translucent() && draw.block.stamp() == tint.block.stamp());
        let under = under.find(|draw| draw.slots.contains(&tint.slots.start)).unwrap();
        assert!(under.mesh.stamp() == tint.mesh.stamp() && under.slots.end >= tint.slots.end);
    }
}

#[test]
fn only_the_patches_of_a_large_mesh_that_are_in_sight_are_drawn() {
    let ball = primitives::sphere(1.0, 400).unwrap();
    ball.prepare_detail();
    let scene = scene_of(ball, Material::default(), [DAffine3::IDENTITY]);
    let mut view = shaded_view([4000; 2]);
    view.set_moving(true);
    view.set_camera(
        view.camera().looking_at(DVec3::new(1.05, 0.0, 0.0), DVec3::new(1.0, 0.5, 0.0), DVec3::Z).unwrap(),
    );
    let frame = view.frame(&scene).unwrap();
    assert!(frame.draws().count() > 1 && triangles(&frame) * 2 < all_triangles(&scene));
    for mode in [DisplayMode::ShadedWithEdges, DisplayMode::HiddenLine] {
        view.set_display(mode).unwrap();
        let frame = view.frame(&scene).unwrap();
        assert!(
            frame.draws().all(|draw| draw.mesh.triangle_count() > 0 || draw.mesh.is_contours()),
            "a patch's border is no edge"
        );
    }
}

#[test]
fn a_billion_instances_are_orbited_picked_and_edited_in_small_frames() {
    let mut host = TestHost::new(billion());
    host.view.set_detail(Detail::default().with_frame_time(FRAME_TIME)).unwrap();
    host.view.augmentations_mut().add(Highlight::default());
    host.view.fit_all(host.document.scene()).unwrap();
    let hit = host
        .scene()
        .pick(&Ray::new(DVec3::new(600.0, 800.0, 9.0), DVec3::NEG_Z).unwrap())
        .unwrap()
        .unwrap()
        .instance;
    let edits: [&dyn Fn(&mut TestHost); 4] = [
        &|host| _ = host.send(drag(Button::Middle, [200.0, 200.0], [230.0, 215.0])),
        &|host| host.document.selection_mut().set([hit.ancestors().nth(25).unwrap(), &hit]).unwrap(),
        &|host| host.document.transaction("Hide", |edit| edit.set_visible([&hit], false)).unwrap(),
        &|host| host.document.transaction("Delete", |edit| edit.delete([&hit], Scope::AllUses)).unwrap(),
    ];
    for edit in edits {
        edit(&mut host);
        let (frame, _) = draw_slowly(&mut host.view, host.document.scene());
        assert!(
            (10_000..600_000).contains(&impostors(&frame)) && frame.draws().count() < 3000,
            "{}",
            impostors(&frame)
        );
    }
}

#[test]
fn coincident_uses_around_the_eye_end_in_a_frame() {
    let mut scene = Scene::new();
    let built = scene.edit(|edit| {
        let mut node = edit.add_part("Cube", [Body::new(primitives::cuboid(DVec3::splat(9.0))?, None)])?;
        for _ in 0..1000 {
            let group = edit.add_group("Pair")?;
            (0..2).try_for_each(|_| edit.add_child(group, node, DAffine3::IDENTITY).map(drop))?;
            node = group;
        }
        edit.add_child(edit.root(), node, DAffine3::IDENTITY)
    });
    built.unwrap();
    // As an impostor, the cube would be a square that fills the picture.
    let mut view = shaded_view([64; 2]);
    assert!(view.frame(&scene).unwrap().draws().count() == 0 && view.drawn_error() > 64.0);
}
