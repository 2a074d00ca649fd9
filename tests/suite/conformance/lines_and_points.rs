use std::sync::Arc;

use pleach::glam::{DAffine3, DVec3, Vec3};
use pleach::{Camera, Color, Material, Mesh, MeshBuilder, Topology};

use super::{Backends, Pictures};
use crate::scenes::{BLUE, GREEN, RED, add_uses, at, flat_view, scene_of, square};

fn line(from: [f32; 3], to: [f32; 3]) -> Arc<Mesh> {
    MeshBuilder::new(Topology::Lines, vec![from.into(), to.into()]).build().unwrap()
}

fn stroke_material(color: Color, width: f32) -> Material {
    let mut material = Material::new(color);
    material.line_width = width;
    material.point_size = width;
    material
}

#[test]
fn a_line_keeps_its_width_in_pixels_at_any_scale() {
    for scale in [1.0, 0.01] {
        let half = 10.0 / scale;
        let mesh = line([-half, 0.0, 0.0], [half, 0.0, 0.0]);
        let scene =
            scene_of(mesh, stroke_material(RED, 4.0), [DAffine3::from_scale(DVec3::splat(scale.into()))]);
        // Each end has a square cap.
        Pictures::of(&scene).assert_area(RED, (20 + 4) * 4);
    }
}

#[test]
fn points_are_squares_in_their_own_colours() {
    let points =
        MeshBuilder::new(Topology::Points, vec![Vec3::X * -10.0, Vec3::X * 10.0]).colors(vec![RED, GREEN]);
    let pictures = Pictures::of(&scene_of(
        points.build().unwrap(),
        stroke_material(Color::WHITE, 6.0),
        [DAffine3::IDENTITY],
    ));
    pictures.assert_area(RED, 36);
    pictures.assert_area(GREEN, 36);
    pictures.assert_shows([-10, 0], RED);
}

#[test]
fn a_point_just_outside_the_picture_still_reaches_into_it() {
    let point = MeshBuilder::new(Topology::Points, vec![Vec3::ZERO]).build().unwrap();
    Pictures::of(&scene_of(point, stroke_material(RED, 10.0), [at(34.0, 0.0, 0.0)])).assert_area(RED, 30);
}

#[test]
fn a_line_shows_on_the_face_it_lies_in_but_not_through_one() {
    let mut scene =
        scene_of(square(40.0).build().unwrap(), Material::unlit(BLUE), [DAffine3::from_rotation_x(0.6)]);
    add_uses(
        &mut scene,
        line([-10.0, 0.0, 0.0], [10.0, 0.0, 0.0]),
        stroke_material(RED, 2.0),
        [DAffine3::IDENTITY],
    );
    add_uses(
        &mut scene,
        line([-10.0, 6.0, -3.0], [10.0, 6.0, -3.0]),
        stroke_material(GREEN, 2.0),
        [DAffine3::IDENTITY],
    );
    let pictures = Pictures::of(&scene);
    pictures.assert_area(RED, 44);
    pictures.assert_area(GREEN, 0);
}

#[test]
fn a_line_that_passes_behind_the_eye_is_cut_there() {
    let scene = scene_of(
        line([0.0, -1.0, -50.0], [0.0, -1.0, 50.0]),
        stroke_material(RED, 2.0),
        [DAffine3::IDENTITY],
    );
    let mut view = flat_view();
    view.set_camera(Camera::default());
    let pictures = Backends::new().draw(&view.frame(&scene).unwrap());
    pictures.assert_shows([0, -10], RED);
    pictures.assert_shows([0, -32], RED);
    pictures.assert_shows([0, 10], Color::BLACK);
}
