//! Merging, occlusion culling, the memory budget and progressive frames, none of which may change a picture.

use pleach::frame::Progression;
use pleach::glam::{DAffine3, DQuat, DVec3, Vec3};
use pleach::{
    Color, Detail, DisplayMode, Frame, Highlight, Material, MeshBuilder, Plane, Projection, RendererOptions,
    Scene, Section, Topology, View,
};

use super::{Backends, differing_pixels};
use crate::scenes::{RED, add_uses, at, fitted_view, flat_view, parts_of, plant, scene_of};

fn instances(frame: &Frame) -> usize {
    frame.passes[0].draws.iter().map(|draw| draw.slots.len()).sum()
}

/// The plant with every seventh part selected, and a view that highlights those.
fn highlighted_plant() -> (Scene, View) {
    let mut scene = plant();
    let selected = parts_of(&scene).into_iter().step_by(7);
    scene.selection_mut().set(selected).unwrap();
    let mut view = fitted_view(&scene);
    view.augmentations_mut().add(Highlight::default());
    (scene, view)
}

#[test]
fn merged_draws_are_few_and_look_as_they_do_one_by_one() {
    let (scene, mut view) = highlighted_plant();
    let camera = view.camera();
    view.set_camera(camera.with_pose(camera.target(), camera.rotation(), 1.8 * camera.distance()).unwrap());
    let mut frame = view.frame(&scene).unwrap();
    let mut backends = Backends::new();
    let merged = backends.draw(&frame);
    frame.passes.iter_mut().for_each(|pass| pass.draws = pass.draws.to_vec().into());
    let single = backends.draw(&frame);
    assert!(merged.stats.draws * 5 < single.stats.draws, "{} of {}", merged.stats.draws, single.stats.draws);
    assert_eq!(
        (merged.stats.instances, merged.stats.triangles),
        (single.stats.instances, single.stats.triangles)
    );
    for ((name, merged), (_, single)) in merged.images.iter().zip(&single.images) {
        assert!(differing_pixels(merged, single) < 40, "{name}");
    }
}

#[test]
fn orbiting_uploads_only_uniforms_and_moving_a_part_only_its_chunk() {
    let mut scene = plant();
    let mut view = fitted_view(&scene);
    view.set_detail(Detail::default().with_occlusion_culling(false)).unwrap();
    let mut backends = Backends::new();
    let all = backends.draw(&view.frame(&scene).unwrap()).stats.uploaded.bytes;
    let camera = view.camera();
    view.set_camera(
        camera
            .with_pose(camera.target(), DQuat::from_rotation_z(0.3) * camera.rotation(), camera.distance())
            .unwrap(),
    );
    let turned = backends.draw(&view.frame(&scene).unwrap()).stats;
    assert!(turned.uploaded.bytes <= (turned.draws + 32) * 256);

    let link = parts_of(&scene)[50].link().unwrap();
    scene.edit(|edit| edit.set_transform(link, at(0.0, 0.0, 0.01) * edit.link(link)?.transform())).unwrap();
    let moved = backends.draw(&view.frame(&scene).unwrap()).stats.uploaded;
    assert!(moved.meshes == 0 && moved.bytes * 8 < all, "{moved:?} of {all}");
}

#[test]
fn occlusion_culling_leaves_out_much_and_changes_no_pixel() {
    let (scene, mut view) = highlighted_plant();
    let fitted = view.camera();
    let section =
        view.augmentations_mut().add(Section::new(Plane::new(DVec3::Z * 99.0, DVec3::NEG_Z).unwrap()));
    let mut backends = Backends::new();
    let mut rng = fastrand::Rng::with_seed(3);
    let mut drawn = [0; 2];
    for round in 0..18 {
        let rotation = DQuat::from_rotation_z(6.3 * rng.f64()) * DQuat::from_rotation_x(3.1 * rng.f64());
        let target = DVec3::new(rng.f64() - 0.5, rng.f64() - 0.5, rng.f64() / 2.0) * 20.0;
        let distance = if round % 2 == 0 { fitted.distance() } else { 2.0 + 10.0 * rng.f64() };
        let projection = if round % 6 == 4 { Projection::Orthographic } else { Projection::Perspective };
        view.set_camera(fitted.with_pose(target, rotation, distance).unwrap().with_projection(projection));
        let normal = DVec3::new(rng.f64() - 0.5, rng.f64() - 0.5, -1.0);
        let plane = Plane::new(DVec3::Z * if round % 3 == 0 { 6.0 } else { 99.0 }, normal).unwrap();
        view.augmentations_mut().get_mut(section).unwrap().plane = plane;
        view.set_display(if round % 5 == 4 { DisplayMode::HiddenLine } else { DisplayMode::ShadedWithEdges })
            .unwrap();

        // The first frame from a camera is culled by chunks, and the next one part by part.
        let frames = [true, true, false].map(|culls| {
            view.set_detail(Detail::default().with_occlusion_culling(culls)).unwrap();
            view.frame(&scene).unwrap()
        });
        drawn = [drawn[0] + instances(&frames[1]), drawn[1] + instances(&frames[2])];
        let count = backends.renderers.len();
        let renderer = &mut backends.renderers[round % count];
        let [by_chunks, by_parts, all] = frames.map(|frame| renderer.render(&frame).unwrap());
        assert!(
            by_chunks == all && by_parts == all,
            "round {round}: {} pixels",
            differing_pixels(&by_parts, &all)
        );
    }
    assert!(drawn[0] * 2 < drawn[1], "{drawn:?}");
}

#[test]
fn a_frame_is_drawn_whole_within_a_small_memory_budget_and_what_is_not_drawn_is_evicted() {
    const BUDGET: u64 = 200_000;
    let (scene, mut view) = highlighted_plant();
    let frame = view.frame(&scene).unwrap();
    let ample = Backends::new().draw(&frame);
    assert!(ample.stats.resident.bytes > 5 * BUDGET);
    let mut backends = Backends::with(&RendererOptions::default().with_memory_budget(BUDGET));
    for (renderer, (name, expected)) in backends.renderers.iter_mut().zip(&ample.images) {
        for _ in 0..2 {
            // The budget may be passed by the data of one call.
            assert!(renderer.draw(&frame).unwrap().resident.bytes < ample.stats.resident.bytes / 2, "{name}");
            assert!(renderer.read_image().unwrap() == *expected, "{name}");
        }
    }
}

#[test]
fn a_progressive_frame_draws_nothing_twice_and_the_old_picture_stays_until_it_is_finished() {
    let (scene, mut view) = highlighted_plant();
    let mut frame = view.frame(&scene).unwrap();
    let blank = Frame::new(frame.size, Color::BLACK);
    for renderer in &mut Backends::new().renderers {
        frame.progression = None;
        let whole = renderer.draw(&frame).unwrap();
        let expected = renderer.read_image().unwrap();
        let old = renderer.render(&blank).unwrap();

        frame.progression = Some(Progression::new(3000));
        let [mut calls, mut triangles] = [0; 2];
        loop {
            let stats = renderer.draw(&frame).unwrap();
            calls += 1;
            triangles += stats.triangles;
            if !stats.is_unfinished {
                break;
            }
            assert!(renderer.read_image().unwrap() == old);
            // A host may draw its panels in between.
            renderer.draw(&blank).unwrap();
        }
        assert!(calls > 10 && triangles == whole.triangles, "{calls} calls");
        assert!(renderer.read_image().unwrap() == expected, "{}", renderer.info());
    }
}

#[test]
fn an_interactive_frame_limits_its_uploads_and_later_ones_finish_it() {
    // Each cloud takes 19 MB on the device.
    let cloud = || MeshBuilder::new(Topology::Points, vec![Vec3::splat(99.0); 600_000]).build().unwrap();
    let mut scene = scene_of(cloud(), Material::unlit(RED), [DAffine3::IDENTITY]);
    (0..2).for_each(|_| _ = add_uses(&mut scene, cloud(), Material::unlit(RED), [DAffine3::IDENTITY]));
    let mut view = flat_view();
    view.fit_all(&scene).unwrap();
    let mut frame = view.frame(&scene).unwrap();
    frame.is_interactive = true;
    // Nothing need be rasterised.
    frame.passes[0].draws.iter_mut().for_each(|draw| draw.to_view.translation.x += 1e3);
    for renderer in Backends::new().renderers.iter_mut().take(3) {
        let calls = [(); 2].map(|()| renderer.draw(&frame).unwrap());
        assert_eq!(calls.map(|stats| (stats.uploaded.meshes, stats.is_unfinished)), [(2, true), (1, false)]);
    }
}

#[test]
fn a_device_with_a_timer_reports_the_times_of_earlier_calls() {
    let scene = plant();
    let frame = fitted_view(&scene).frame(&scene).unwrap();
    for renderer in Backends::new().renderers.iter_mut().take(3) {
        let first = renderer.draw(&frame).unwrap();
        renderer.wait().unwrap();
        let second = renderer.draw(&frame).unwrap();
        let timed = second.device_time.unwrap();
        assert!(
            [first.number, second.number] == [1, 2]
                && [1, 2].contains(&timed.number)
                && !timed.time.is_zero()
        );
    }
}
