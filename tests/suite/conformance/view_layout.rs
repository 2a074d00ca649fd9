//! Clip planes, device pixel ratios, letterbox bars, screen segments and stacked views.

use pleach::glam::{DAffine3, DVec3};
use pleach::{Color, Material, Placement, Plane, Scene, Segment, ViewStack};

use super::Backends;
use crate::scenes::{BLUE, FixedSegment, GREEN, RED, SIDE, add_uses, at, flat_view, line, scene_of, square};

fn tile(side: f32, color: Color) -> Scene {
    scene_of(square(side).build().unwrap(), Material::unlit(color), [DAffine3::IDENTITY])
}

fn stroke(scene: &mut Scene, y: f64) {
    let mut material = Material::unlit(BLUE);
    material.line_width = 2.0;
    add_uses(scene, line([-99.0, y, 0.0], [99.0, y, 0.0]), material, [DAffine3::IDENTITY]);
}

#[test]
fn clip_planes_cut_surfaces_and_lines_but_not_segments() {
    let mut scene = tile(20.0, RED);
    let mut view = flat_view();
    let mut segment = Segment::new(Placement::World);
    stroke(&mut scene, -20.0);
    add_uses(&mut segment.scene, square(4.0).build().unwrap(), Material::unlit(GREEN), [at(-20.0, 0.0, 0.0)]);
    view.augmentations_mut().add(FixedSegment(segment));
    let planes = [(DVec3::X * 2.0, DVec3::X), (DVec3::Y * 5.0, DVec3::NEG_Y)];
    view.set_clip_planes(planes.map(|(point, normal)| Plane::new(point, normal).unwrap())).unwrap();
    let pictures = Backends::new().draw(&view.frame(&scene).unwrap());
    [(RED, 8 * 15), (BLUE, 30 * 2), (GREEN, 16)]
        .into_iter()
        .for_each(|(color, area)| pictures.assert_area(color, area));
}

#[test]
fn lines_keep_their_logical_width_and_bars_stay_empty() {
    let mut scene = Scene::new();
    let mut view = flat_view();
    stroke(&mut scene, 0.0);
    view.set_scale_factor(2.0).unwrap();
    view.set_aspect(Some(0.5)).unwrap();
    let pictures = Backends::new().draw(&view.frame(&scene).unwrap());
    pictures.assert_area(BLUE, 32 * 4);
    pictures.assert_shows([-17, 0], Color::BLACK);
}

#[test]
fn a_segment_on_the_screen_is_drawn_in_the_order_of_its_links() {
    let mut view = flat_view();
    let mut segment = Segment::new(Placement::Screen);
    let mesh = square(8.0).build().unwrap();
    for (color, x, z) in [(GREEN, 4.0, 1e6), (BLUE, 6.0, -1e6)] {
        add_uses(&mut segment.scene, mesh.clone(), Material::new(color), [at(x, 4.0, z)]);
    }
    view.augmentations_mut().add(FixedSegment(segment));
    view.set_scale_factor(2.0).unwrap();
    let pictures = Backends::new().draw(&view.frame(&tile(99.0, RED)).unwrap());
    pictures.assert_area(BLUE, 16 * 16);
    pictures.assert_area(GREEN, 4 * 16);
    pictures.assert_shows([-32, 31], GREEN);
}

#[test]
fn stacked_views_make_one_picture() {
    let mut stack = ViewStack::new([SIDE, SIDE]);
    for (background, height, corners) in [
        (GREEN, 64.0, [[0.0, 0.0], [0.5, 1.0]]),
        (BLUE, 64.0, [[0.5, 0.0], [1.0, 1.0]]),
        (Color::WHITE.with_alpha(0.0), 32.0, [[0.0, 0.0], [0.25, 0.25]]),
    ] {
        let mut view = flat_view();
        view.set_background(background).unwrap();
        view.set_camera(view.camera().with_height(height).unwrap());
        stack.add(view, corners[0], corners[1]).unwrap();
    }
    let pictures = Backends::new().draw(&stack.frame(&tile(8.0, RED)).unwrap());
    pictures.assert_area(RED, 64 + 64 + 16);
    pictures.assert_area(BLUE, 32 * 64 - 64);
    pictures.assert_area(GREEN, 32 * 64 - 64 - 16);
}

#[test]
fn a_view_is_not_hidden_by_the_depth_of_one_below_it() {
    let mut stack = ViewStack::new([SIDE, SIDE]);
    for (near, far) in [(0.99, 9.0), (0.01, 1.01)] {
        let mut view = flat_view();
        let distance = view.camera().distance();
        view.set_camera(view.camera().with_depth_range(Some((distance * near, distance * far))).unwrap());
        stack.add(view, [0.0; 2], [1.0; 2]).unwrap();
    }
    Backends::new().draw(&stack.frame(&tile(8.0, RED)).unwrap()).assert_area(RED, 64);
}

#[test]
fn a_translucent_background_is_laid_once_over_the_view_below() {
    let mut stack = ViewStack::new([SIDE, SIDE]);
    for background in [BLUE, RED.with_alpha(0.5)] {
        let mut view = flat_view();
        view.set_background(background).unwrap();
        stack.add(view, [0.0; 2], [1.0; 2]).unwrap();
    }
    Backends::new()
        .draw(&stack.frame(&Scene::new()).unwrap())
        .assert_area(Color::linear(0.5, 0.0, 0.5), 64 * 64);
}
