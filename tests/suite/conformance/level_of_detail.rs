//! Interactive frames, compared with exact frames.

use pleach::glam::{DAffine3, DVec3, UVec2};
use pleach::{
    Color, Detail, DisplayMode, Document, Frame, Image, Material, Plane, Projection, Samples, Scene, View,
    primitives,
};

use super::{Backends, Pictures};
use crate::level_of_detail::balls;
use crate::scenes::{PROJECTIONS, RED, add_uses, at, scene_of, view_from_above};

fn frame(view: &mut View, scene: &Scene, is_moving: bool) -> Frame {
    view.set_samples(Samples::One);
    view.set_moving(is_moving);
    let frame = view.frame(scene).unwrap();
    assert_eq!(frame.is_interactive, is_moving);
    frame
}

fn is_lit(image: &Image, at: UVec2) -> bool {
    image.pixel(at).is_some_and(|pixel| pixel[..3] != [0; 3])
}

fn lit(image: &Image) -> impl Iterator<Item = UVec2> {
    let size = image.size();
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| UVec2::new(x, y))).filter(|&at| is_lit(image, at))
}

/// Whether every lit pixel of one image lies within `pixels` of a lit pixel of the other.
fn is_near(one: &Image, other: &Image, pixels: i32) -> bool {
    let around = || (-pixels..=pixels).flat_map(|x| (-pixels..=pixels).map(move |y| [x, y]));
    lit(one).all(|at| {
        around().any(|step| is_lit(other, (at.as_ivec2() + pleach::glam::IVec2::from(step)).as_uvec2()))
    })
}

fn brightness(image: &Image) -> f64 {
    image.pixels().iter().map(|&pixel| f64::from(Color::from_srgb8(pixel).g)).sum()
}

#[test]
fn an_interactive_frame_is_within_a_pixel_of_the_exact_one_and_as_bright() {
    let mut backends = Backends::new();
    for (side, projection) in
        [(12, PROJECTIONS[0]), (12, PROJECTIONS[1]), (40, PROJECTIONS[0]), (140, PROJECTIONS[1])]
    {
        let scene = balls(side);
        let mut view = view_from_above(200, projection);
        view.fit_all(&scene).unwrap();
        view.set_display(view.display().without_shadows()).unwrap();
        let interactive = backends.draw(&frame(&mut view, &scene, true));
        let exact = backends.renderers[0].render(&frame(&mut view, &scene, false)).unwrap();
        assert!(interactive.stats.triangles * 3 < scene.counts(scene.root()).unwrap().triangles);
        interactive.assert_each("it is within a pixel", |image| {
            is_near(image, &exact, 1) && is_near(&exact, image, 1)
        });
        let shares = |image: &Image| {
            [lit(image).count() as f64 / lit(&exact).count() as f64, brightness(image) / brightness(&exact)]
        };
        interactive.assert_each("it covers as much", |image| {
            shares(image).iter().all(|share| (0.8..1.25).contains(share))
        });
    }
}

#[test]
fn slender_parts_become_boxes_that_cover_as_much_and_need_no_mesh_from_the_file() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut scene = Scene::new();
    for index in 0..400 {
        let rod = primitives::cylinder(0.2 + 0.1 * rng.f64(), 6.0 + rng.f64(), 48).unwrap();
        let position = at(f64::from(index % 20) * 9.0 - 85.0, f64::from(index / 20) * 9.0 - 85.0, 0.0);
        // A box covers as much as its rod on average over the directions, so each rod is also rolled.
        let [heading, roll] = [(); 2].map(|()| DAffine3::from_rotation_z(6.3 * rng.f64()));
        let turn = heading * DAffine3::from_rotation_x(1.2) * roll;
        add_uses(&mut scene, rod, Material::unlit(Color::WHITE), [position * turn]);
    }
    let document = Document::read(&Document::new(scene).snapshot().to_bytes()[..]).unwrap();
    let mut view = view_from_above(200, Projection::Orthographic);
    view.set_camera(view.camera().with_height(200.0).unwrap());
    view.set_detail(Detail::default().with_moving_error(1.5)).unwrap();

    let mut backends = Backends::new();
    let interactive = backends.draw(&frame(&mut view, document.scene(), true));
    assert_eq!((interactive.stats.triangles, document.mesh_bytes()), (400 * 12, 0));
    let exact = backends.renderers[0].render(&frame(&mut view, document.scene(), false)).unwrap();
    interactive.assert_each("it covers as much, in the same places", |image| {
        let share = lit(image).count() as f64 / lit(&exact).count() as f64;
        let shared = lit(image).filter(|&at| is_lit(&exact, at)).count();
        (0.9..1.1).contains(&share) && shared * 3 > lit(image).count() * 2
    });
}

/// Balls of a hundredth of a pixel, 8 pixels apart.
fn tiny_balls(material: Material) -> Scene {
    let place = |index: i32| {
        at(f64::from(index % 6 - 3) * 8.0 + 4.3, f64::from(index / 6 - 3) * 8.0 + 4.3, 0.0)
            * DAffine3::from_scale(DVec3::splat(0.01))
    };
    scene_of(primitives::sphere(0.5, 64).unwrap(), material, (0..36).map(place))
}

#[test]
fn a_part_far_below_a_pixel_is_still_a_pixel_in_every_mode_and_clip_planes_cut_it() {
    let mut backends = Backends::new();
    let mut view = view_from_above(64, Projection::Orthographic);
    let assert_lit = |pictures: Pictures, count: usize| {
        pictures.assert_each("each is a pixel", |image| lit(image).count() == count)
    };
    for mode in [
        DisplayMode::Shaded,
        DisplayMode::ShadedWithEdges,
        DisplayMode::Wireframe,
        DisplayMode::HiddenLine,
        DisplayMode::XRay,
    ] {
        view.set_display(mode).unwrap();
        assert_lit(backends.draw(&frame(&mut view, &tiny_balls(Material::default()), true)), 36);
    }
    let glass = tiny_balls(Material::new(RED.with_alpha(0.5)));
    assert_lit(backends.draw(&frame(&mut view, &glass, true)), 36);
    for renderer in &mut backends.renderers {
        let ticket = renderer.draw_ids(&frame(&mut view, &glass, true)).unwrap();
        assert_eq!(renderer.read_ids(ticket).unwrap().into_iter().filter(|&id| id > 0).count(), 36);
    }
    view.set_clip_planes([Plane::new(DVec3::ZERO, DVec3::X).unwrap()]).unwrap();
    assert_lit(backends.draw(&frame(&mut view, &glass, true)), 18);
}
