use pleach::glam::{DQuat, DVec2, DVec3, UVec2};
use pleach::{Camera, Material, Plane, Projection, Region, Scene, View, distance_to_line};

use super::picked;
use crate::scenes::{PROJECTIONS, at, cube, place, scene_of, view_from_above};

#[test]
fn projecting_and_unprojecting_round_trip() {
    let mut random = fastrand::Rng::with_seed(4);
    for round in 0..2000 {
        let mut between = |low: f64, high: f64| low + random.f64() * (high - low);
        let distance = 10f64.powf(between(-6.0, 9.0));
        let [target, turn] = [(); 2].map(|()| DVec3::from([(); 3].map(|()| between(-3.0, 3.0))));
        let camera =
            Camera::default().with_pose(target * distance * 100.0, DQuat::from_scaled_axis(turn), distance);
        let camera = camera.unwrap().with_field_of_view(between(0.05, 2.5)).unwrap();
        let mut view = View::new([between(1.0, 3000.0) as u32, between(1.0, 3000.0) as u32]);
        view.set_camera(camera.with_projection(PROJECTIONS[round % 2]));
        view.set_scale_factor(between(0.5, 4.0)).unwrap();
        view.set_aspect((round % 3 == 0).then(|| between(0.3, 3.0))).unwrap();
        view.set_max_pixel_ratio((round % 5 == 0).then(|| between(0.5, 2.0))).unwrap();

        let lens = view.lens();
        let [first, last] = view.lens().picture();
        let pixel = first + (last - first) * DVec2::new(between(-0.2, 1.2), between(-0.2, 1.2));
        let depth = distance * between(0.05, 20.0);
        let point = lens.unproject(pixel, depth);
        let projected = lens.project(point).unwrap();
        assert!(
            projected.pixel.distance(pixel) < 1e-6 && (projected.depth / depth - 1.0).abs() < 1e-9,
            "{round}"
        );
        assert_eq!(projected.is_visible, lens.contains(pixel));
        let ray = lens.ray(pixel).unwrap();
        assert!(
            (point - ray.origin()).cross(ray.direction()).length() < lens.pixel_size(depth) * 1e-6,
            "{round}"
        );

        // The frame puts the point on the same pixel.
        let scene = scene_of(
            cube(1.0),
            Material::default(),
            [pleach::glam::DAffine3::from_translation(camera.target())],
        );
        let logical = view.size().as_dvec2() / lens.scale_factor();
        let seen = camera.world_to_view().transform_point3(point);
        let frame = view.frame(&scene).unwrap();
        let pass = &frame.passes[0];
        let share = pass.projection.project_point3(seen / distance).truncate() * DVec2::new(0.5, -0.5) + 0.5;
        let drawn = pass.viewport.origin.as_dvec2() + share * pass.viewport.size.as_dvec2();
        assert!((drawn * logical / frame.size.as_dvec2()).distance(pixel) < 1e-5, "{round}");
    }
}

#[test]
fn a_point_behind_the_eye_or_a_clip_plane_or_a_part_is_not_seen() {
    let scene = scene_of(cube(20.0), Material::default(), [at(0.0, 0.0, 0.0)]);
    let mut view = view_from_above(100, Projection::Perspective);
    let behind = view.camera().eye() + DVec3::Z;
    assert_eq!(view.lens().project(behind), None);
    let sees = |view: &View, point: [f64; 3]| view.lens().sees(&scene, point.into()).unwrap();
    assert!(
        sees(&view, [10.0; 3])
            && sees(&view, [30.0, 0.0, -50.0])
            && !sees(&view, [0.0; 3])
            && !sees(&view, [99.0, 0.0, 0.0])
    );

    assert!(!sees(&view, (view.camera().eye() - DVec3::Z * 1e-4).into()), "it is before the near plane");

    view.set_camera(view.camera().with_projection(Projection::Orthographic));
    assert!(
        view.lens().project(behind).is_some_and(|projected| projected.is_visible && projected.depth < 0.0)
    );
    view.set_clip_planes([Plane::new(DVec3::Z, DVec3::NEG_Z).unwrap()]).unwrap();
    assert!(!view.lens().project(behind).unwrap().is_visible && sees(&view, [0.0; 3]));
    assert!(view.set_clip_planes(std::iter::repeat(view.lens().clip_planes()[0])).is_err());
}

#[test]
fn switching_the_projection_keeps_the_apparent_size() {
    let pixels = PROJECTIONS
        .map(|each| view_from_above(100, each).lens().project(DVec3::new(30.0, 10.0, 0.0)).unwrap().pixel);
    assert!(pixels.iter().all(|pixel| pixel.abs_diff_eq(DVec2::new(80.0, 40.0), 1e-9)));
}

#[test]
fn the_drawn_lens_is_that_of_the_last_frame() {
    let mut view = view_from_above(100, Projection::Orthographic);
    let scene = Scene::new();
    assert!(view.drawn_lens().is_none());
    view.frame(&scene).unwrap();
    view.set_camera(view.camera().with_height(50.0).unwrap());
    let pixels = [view.drawn_lens().unwrap(), view.lens()]
        .map(|lens| lens.project(DVec3::X * 10.0).unwrap().pixel.x.round());
    assert_eq!(pixels, [60.0, 70.0]);
}

#[test]
fn a_fixed_aspect_leaves_bars_in_which_nothing_is_hit() {
    let mut scene = Scene::new();
    let wall = place(&mut scene, cube(1000.0), at(0.0, 0.0, 0.0));
    let mut view = view_from_above(100, Projection::Orthographic);
    view.set_size([600, 200]);
    view.set_scale_factor(2.0).unwrap();
    view.set_aspect(Some(1.0)).unwrap();
    assert_eq!(view.lens().picture(), [DVec2::new(100.0, 0.0), DVec2::new(200.0, 100.0)]);
    let hits = [99.9, 100.0, 199.9, 200.0].map(|x| picked(&view, &scene, [x, 50.0]));
    assert_eq!(hits, [None, Some(wall.clone()), Some(wall), None]);
    let in_the_bar = Region::rectangle([0.0, 0.0], [99.0, 100.0]).unwrap();
    let through = pleach::PickOptions::default().with_occlusion(pleach::Occlusion::Through);
    assert_eq!(view.lens().instances_in(&scene, &in_the_bar, &through).unwrap(), []);

    view.set_max_pixel_ratio(Some(1.5)).unwrap();
    assert_eq!(view.frame(&scene).unwrap().size, UVec2::new(450, 150));
    assert!(view.set_aspect(Some(0.0)).is_err() && view.set_scale_factor(f64::NAN).is_err());
}

#[test]
fn shapes_on_the_screen_know_their_insides() {
    let rectangle = Region::rectangle([10.0, 0.0], [0.0, 5.0]).unwrap();
    assert!(rectangle.contains([10.0, 5.0]) && !rectangle.contains([10.1, 5.0]));
    let circle = Region::circle([0.0, 0.0], 5.0).unwrap();
    assert!(circle.contains([3.0, 4.0]) && !circle.contains([3.0, 4.01]));
    let hook =
        Region::polygon([[0.0, 0.0], [9.0, 0.0], [9.0, 3.0], [3.0, 3.0], [3.0, 9.0], [0.0, 9.0]]).unwrap();
    assert!(
        hook.contains([1.0, 8.0])
            && hook.contains([8.0, 1.0])
            && !hook.contains([5.0, 5.0])
            && !hook.contains([-1.0, 3.0])
    );
    assert_eq!(
        [[5.0, 3.0], [13.0, 4.0]].map(|point| distance_to_line(point, [0.0, 0.0], [10.0, 0.0])),
        [3.0, 5.0]
    );
    assert_eq!(distance_to_line([3.0, 4.0], [0.0, 0.0], [0.0, 0.0]), 5.0);
    assert!(
        Region::rectangle([f64::NAN, 0.0], [1.0, 1.0]).is_err() && Region::polygon([[0.0; 2]; 0]).is_err()
    );
}
