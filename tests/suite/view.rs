//! Fitting, depth ranges, frustum culling and the order of passes.

use pleach::frame::DepthPolicy;
use pleach::glam::{DAffine3, DVec3};
use pleach::{
    Augmentation, AugmentationError, Camera, Echo, Frame, Material, Placement, Scene, Segment, StandardView,
    UpAxis, Update, View, ViewError, primitives, sample,
};

use crate::scenes::{
    FixedSegment, PROJECTIONS, RED, add_uses, at, billion, cube, flat_view, grid, origins, rounds, scene_of,
    shaded_view,
};

/// A world point in normalised device coordinates.
fn projected(view: &View, frame: &Frame, point: DVec3) -> DVec3 {
    let camera = view.camera();
    frame.passes[0]
        .projection
        .project_point3(camera.world_to_view().transform_point3(point) / camera.distance())
}

fn vertices(scene: &Scene) -> Vec<DVec3> {
    let mut cursor = scene.walk(scene.root_instance()).unwrap();
    let mut points = Vec::new();
    while cursor.advance() {
        let corners = cursor.node().bodies().iter().flat_map(|body| body.mesh().unwrap().corners());
        points.extend(corners.map(|corner| cursor.world_transform().transform_point3(corner)));
    }
    points
}

#[test]
fn a_fitted_model_fills_the_picture_and_lies_between_the_planes() {
    let car = sample::car();
    let points = vertices(&car);
    for projection in PROJECTIONS {
        for (side, size) in [
            (StandardView::Isometric, [300, 200]),
            (StandardView::Top, [50, 400]),
            (StandardView::Left, [900, 90]),
        ] {
            let mut view = View::new(size);
            view.set_camera(Camera::default().with_projection(projection));
            view.look_from(side, car.up_axis());
            view.fit_all(&car).unwrap();
            let frame = view.frame(&car).unwrap();
            let seen = pleach::Aabb::around(points.iter().map(|&point| projected(&view, &frame, point)));
            let outermost = seen.max.max(-seen.min).truncate().max_element();
            assert!((outermost - 0.9).abs() < 1e-6, "{projection:?} {side:?}: {outermost}");
            assert!(0.0 < seen.min.z && seen.max.z < 1.0, "{projection:?} {side:?}: {seen:?}");
            // The planes are close enough to leave out what lies a car's diagonal in front of it or behind it.
            let camera = view.camera();
            let length = car.bounds(car.root()).unwrap().aabb().size().length();
            let [before, behind] = [length, -length].map(|away| {
                projected(&view, &frame, camera.target() + camera.rotation() * DVec3::Z * away).z
            });
            assert!(!(0.0..=1.0).contains(&before) && behind < 0.0, "{projection:?} {side:?}");
        }
    }
}

#[test]
fn fitting_nothing_leaves_the_camera() {
    let mut view = flat_view();
    view.fit_all(&Scene::new()).unwrap();
    assert_eq!(view.camera(), flat_view().camera());
}

#[test]
fn standard_views_follow_the_up_axis() {
    let mut view = View::new([8, 8]);
    for (side, up_axis, toward_eye, upward) in [
        (StandardView::Front, UpAxis::Z, DVec3::NEG_Y, DVec3::Z),
        (StandardView::Front, UpAxis::Y, DVec3::Z, DVec3::Y),
        (StandardView::Back, UpAxis::Z, DVec3::Y, DVec3::Z),
        (StandardView::Left, UpAxis::Y, DVec3::NEG_X, DVec3::Y),
        (StandardView::Right, UpAxis::Z, DVec3::X, DVec3::Z),
        (StandardView::Top, UpAxis::Z, DVec3::Z, DVec3::Y),
        (StandardView::Bottom, UpAxis::Y, DVec3::NEG_Y, DVec3::Z),
    ] {
        view.look_from(side, up_axis);
        let rotation = view.camera().rotation();
        assert!((rotation * DVec3::Z).abs_diff_eq(toward_eye, 1e-12), "{side:?}");
        assert!((rotation * DVec3::Y).abs_diff_eq(upward, 1e-12), "{side:?}");
    }
}

#[test]
fn a_fixed_depth_range_is_kept() {
    let scene = scene_of(cube(1.0), Material::default(), [at(0.0, 0.0, -5.0)]);
    for projection in PROJECTIONS {
        let mut view = View::new([8, 8]);
        let camera = Camera::default().looking_at(DVec3::ZERO, DVec3::NEG_Z * 3.0, DVec3::Y).unwrap();
        view.set_camera(camera.with_projection(projection).with_depth_range(Some((2.0, 50.0))).unwrap());
        let frame = view.frame(&scene).unwrap();
        let [near, far] = [2.0, 50.0].map(|depth| projected(&view, &frame, DVec3::NEG_Z * depth).z);
        assert!((near - 1.0).abs() < 1e-12 && far.abs() < 1e-12);
    }
}

#[test]
fn from_inside_a_model_close_things_are_still_seen() {
    let scene = scene_of(cube(1000.0), Material::default(), [DAffine3::IDENTITY]);
    let mut view = View::new([8, 8]);
    let frame = view.frame(&scene).unwrap();
    for depth in [0.011, 500.0] {
        assert!((0.0..1.0).contains(&projected(&view, &frame, DVec3::NEG_Z * depth).z));
    }
}

#[test]
fn no_orbit_or_zoom_puts_the_model_outside_the_planes() {
    for round in rounds(300) {
        let mut random = fastrand::Rng::with_seed(round);
        let size = 10_f64.powf(random.f64() * 12.0 - 6.0);
        let mut vector = || DVec3::new(random.f64(), random.f64(), random.f64()) - 0.5;
        let places = [0.0, 3.0, 300.0].map(|reach| DAffine3::from_translation(vector() * reach * size));
        let scene = scene_of(cube(size), Material::default(), places);
        let mut view = View::new([200, 100]);
        let target = vector() * size;
        let away = vector().normalize() * size * 10_f64.powf(vector().x * 9.0 + 1.0);
        let camera = Camera::default().with_projection(PROJECTIONS[round as usize % 2]);
        view.set_camera(camera.looking_at(target + away, target, DVec3::Z).unwrap());
        view.augmentations_mut().add(pleach::Grid::default());
        let frame = view.frame(&scene).unwrap();
        let seen = vertices(&scene)
            .into_iter()
            .filter(|&point| view.lens().project(point).is_some_and(|at| at.is_visible));
        // Only geometry that almost touches the camera is clipped.
        for point in
            seen.filter(|&point| round % 2 == 1 || view.lens().depth_of(point) > away.length() / 100.0)
        {
            assert!((0.0..=1.0).contains(&projected(&view, &frame, point).z), "{round}");
        }
    }
}

#[test]
fn culling_drops_most_of_what_is_out_of_sight_and_nothing_in_sight() {
    let (scene, instances) = grid(60_000);
    let places: Vec<_> =
        instances.iter().map(|each| scene.world_transform(each).unwrap().translation).collect();
    let mut random = fastrand::Rng::with_seed(3);
    for projection in PROJECTIONS.repeat(4) {
        let target = *random.choice(&places).unwrap();
        let eye = target + DVec3::new(random.f64() - 0.5, random.f64() - 0.5, 1.0) * 60.0;
        let mut view = shaded_view([600, 400]);
        view.set_camera(
            Camera::default().with_projection(projection).looking_at(eye, target, DVec3::Y).unwrap(),
        );
        let frame = view.frame(&scene).unwrap();
        let drawn = origins(&view, frame.draws());
        let in_sight = |places: &[DVec3]| {
            places.iter().filter(|&&place| projected(&view, &frame, place).abs().max_element() < 1.0).count()
        };
        assert!(in_sight(&places) > 50 && drawn.len() < 20_000, "{}", drawn.len());
        assert_eq!(in_sight(&drawn), in_sight(&places));
    }
}

#[test]
fn a_segment_may_draw_again_a_scene_that_takes_most_of_the_budget() {
    let ball = primitives::sphere(1.0, 256).unwrap();
    let count = (3 << 28) / ball.triangle_count();
    let scene = scene_of(ball, Material::default(), vec![DAffine3::IDENTITY; count]);
    let mut view = flat_view();
    let mut segment = Segment::new(Placement::World);
    segment.echoes.push(Echo::surface([scene.root_instance().clone()], Material::unlit(RED)));
    view.augmentations_mut().add(FixedSegment(segment));
    assert_eq!(view.frame(&scene).unwrap().draws().map(|draw| draw.slots.len()).sum::<usize>(), count * 2);
}

#[test]
fn a_billion_instances_are_impostors_from_afar_and_exact_from_close_by() {
    let scene = billion();
    let mut view = flat_view();
    let close = view.frame(&scene).unwrap().draws().map(|draw| draw.slots.len()).sum::<usize>();
    assert!((256..20_000).contains(&close));
    view.fit_all(&scene).unwrap();
    let far = view.frame(&scene).unwrap();
    assert!(far.draws().count() > 0 && far.draws().all(|draw| draw.mesh.speck_sides().is_some()));
    assert!(!far.is_interactive && !view.needs_frame(&scene));
}

#[test]
fn a_view_without_pixels_has_no_frame() {
    assert!(matches!(View::new([0, 9]).frame(&Scene::new()), Err(ViewError::NoPixels(_))));
}

#[test]
fn passes_come_in_order_whatever_the_order_of_augmentations() {
    let mut scene = scene_of(cube(1.0), Material::new(RED.with_alpha(0.5)), [DAffine3::IDENTITY]);
    add_uses(&mut scene, cube(2.0), Material::default(), [DAffine3::IDENTITY]);
    let mut view = flat_view();
    for (placement, side) in [(Placement::OnTop, 3.0), (Placement::World, 4.0), (Placement::Behind, 5.0)] {
        let mut segment = Segment::new(placement);
        add_uses(&mut segment.scene, cube(side), Material::default(), [DAffine3::IDENTITY]);
        segment.hidden_opacity = 0.5;
        view.augmentations_mut().add(FixedSegment(segment));
    }
    let frame = view.frame(&scene).unwrap();
    // The shadows are a pass without draws.
    let side = |pass: &pleach::frame::Pass| {
        pass.draws.first().map_or(0.0, |draw| draw.mesh.bounds().aabb().size().x)
    };
    let passes = Vec::from_iter(frame.passes.iter().map(|pass| (side(pass), pass.depth)));
    use DepthPolicy::{ClearFirst, Test, WhereHidden};
    assert_eq!(
        passes,
        [
            (5.0, Test),
            (2.0, Test),
            (0.0, Test),
            (4.0, Test),
            (1.0, Test),
            (4.0, WhereHidden),
            (3.0, ClearFirst)
        ]
    );
}

/// Records for each update whether it had to resynchronise, and how many changes it read.
#[derive(Default)]
struct ChangeRecorder {
    seen: Vec<(bool, usize)>,
    fails: bool,
}

impl Augmentation for ChangeRecorder {
    fn update(&mut self, update: &Update<'_>) -> Result<(), AugmentationError> {
        self.seen.push((update.changes.needs_resync(), update.changes.iter().count()));
        if std::mem::take(&mut self.fails) { Err("on purpose".into()) } else { Ok(()) }
    }

    fn segments(&self) -> &[Segment] {
        &[]
    }
}

#[test]
fn an_augmentation_reads_each_change_once_and_resynchronises_after_failing() {
    let (mut scene, instances) = grid(2);
    let mut view = flat_view();
    let id = view.augmentations_mut().add(ChangeRecorder::default());
    view.frame(&scene).unwrap();
    scene.selection_mut().set(instances).unwrap();
    scene.selection_mut().clear();
    view.frame(&scene).unwrap();
    view.augmentations_mut().get_mut(id).unwrap().fails = true;
    view.frame(&scene).unwrap_err();
    view.frame(&scene).unwrap();
    view.frame(&Scene::new()).unwrap();

    assert!(flat_view().augmentations().get(id).is_none());
    let witness = view.augmentations_mut().remove(id).unwrap();
    assert_eq!(witness.seen, [(true, 0), (false, 2), (false, 0), (true, 0), (true, 0)]);
    assert!(view.augmentations().get(id).is_none());
}

#[test]
fn a_hidden_light_gives_no_light() {
    use pleach::{Exposure, Light, LightKind};

    let mut car = pleach::sample::car();
    let mut view = View::new([64, 64]);
    let lamp = car.edit(|edit| {
        let lamp = edit.add_light("Lamp", Light::new(LightKind::Point))?;
        edit.add_child(edit.root(), lamp, DAffine3::from_translation(DVec3::Z * 3000.0))
    });
    view.set_display(view.display().with_scene_lights(Exposure::Automatic)).unwrap();
    view.fit_all(&car).unwrap();
    let mut has_lamps =
        |scene: &Scene| view.frame(scene).unwrap().passes.iter().any(|pass| !pass.lighting.lamps.is_empty());
    assert!(has_lamps(&car));
    car.edit(|edit| edit.set_visible([lamp.unwrap()], false)).unwrap();
    assert!(!has_lamps(&car));
}
