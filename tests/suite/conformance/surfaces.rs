use std::f64::consts::PI;
use std::sync::Arc;

use pleach::glam::{DAffine3, DVec3, UVec2, Vec2};
use pleach::{
    AlphaMode, Color, Filter, Material, Mesh, MeshBuilder, Placement, Sampler, Samples, Scene, Segment,
    Texture, Topology, View, Wrap, primitives,
};

use super::{Backends, Pictures, area, difference, pixel};
use crate::scenes::{BLUE, FixedSegment, GREEN, RED, add_uses, at, cube, flat_view, scene_of, square};

const GREY: Color = Color::linear(0.5, 0.5, 0.5);

fn mapped_square(repeats: f32) -> Arc<Mesh> {
    square(32.0).uvs([Vec2::Y, Vec2::ONE, Vec2::X, Vec2::ZERO].map(|uv| uv * repeats).into()).build().unwrap()
}

fn textured(size: [u32; 2], texels: impl IntoIterator<Item = Color>, wrap: Wrap) -> Material {
    let mut sampler = Sampler::default();
    sampler.wrap = [wrap; 2];
    sampler.filter = Filter::Nearest;
    let rgba = texels.into_iter().flat_map(Color::to_srgb8).collect();
    let mut material = Material::unlit(Color::WHITE);
    material.texture = Some(Texture::new(UVec2::from(size), rgba, sampler).unwrap());
    material
}

#[test]
fn a_square_covers_exactly_its_pixels_with_y_up() {
    let pictures =
        Pictures::of(&scene_of(square(10.0).build().unwrap(), Material::unlit(RED), [at(20.0, 10.0, 0.0)]));
    pictures.assert_area(RED, 100);
    pictures.assert_area(Color::BLACK, 64 * 64 - 100);
    pictures.assert_shows([15, 5], RED);
    pictures.assert_shows([24, 14], RED);
}

#[test]
fn srgb_colours_come_out_as_they_went_in() {
    let paint = Color::hex(0x8040c0);
    let mut view = flat_view();
    view.set_background(Color::hex(0x1e90a0)).unwrap();
    let scene = scene_of(square(10.0).build().unwrap(), Material::unlit(paint), [DAffine3::IDENTITY]);
    let pictures = Backends::new().draw(&view.frame(&scene).unwrap());
    pictures.assert_each("the paint", |image| difference(pixel(image, [0, 0]), [0x80, 0x40, 0xc0, 255]) <= 1);
    pictures.assert_each("the background", |image| {
        difference(pixel(image, [20, 0]), [0x1e, 0x90, 0xa0, 255]) <= 1
    });
}

#[test]
fn the_nearer_surface_wins_in_either_order() {
    for depth in [1.0, -1.0] {
        let mut scene = scene_of(square(10.0).build().unwrap(), Material::unlit(RED), [at(0.0, 0.0, depth)]);
        add_uses(&mut scene, square(10.0).build().unwrap(), Material::unlit(GREEN), [DAffine3::IDENTITY]);
        Pictures::of(&scene).assert_shows([0, 0], if depth > 0.0 { RED } else { GREEN });
    }
}

#[test]
fn vertex_colours_multiply_the_material_and_mix_linearly() {
    let mesh = square(32.0).colors(vec![RED, GREEN, GREEN, RED]).build().unwrap();
    let pictures =
        Pictures::of(&scene_of(mesh, Material::unlit(Color::linear(1.0, 0.5, 1.0)), [at(0.5, 0.0, 0.0)]));
    pictures.assert_shows([0, 3], Color::linear(0.5, 0.25, 0.0));
    pictures.assert_shows([8, 3], Color::linear(0.25, 0.375, 0.0));
}

#[test]
fn a_texture_starts_at_its_top_left_and_is_srgb() {
    let texels = [RED, GREEN, BLUE, Color::hex(0x808080)];
    let scene = scene_of(mapped_square(1.0), textured([2, 2], texels, Wrap::Repeat), [DAffine3::IDENTITY]);
    let pictures = Pictures::of(&scene);
    for (point, texel) in [[-8, 8], [8, 8], [-8, -8], [8, -8]].into_iter().zip(texels) {
        pictures.assert_shows(point, texel);
    }
}

#[test]
fn textures_repeat_mirror_and_clamp() {
    let mut backends = Backends::new();
    for (wrap, beyond) in
        [(Wrap::Repeat, [RED, GREEN]), (Wrap::Mirror, [GREEN, RED]), (Wrap::Clamp, [GREEN, GREEN])]
    {
        let scene = scene_of(mapped_square(2.0), textured([2, 1], [RED, GREEN], wrap), [DAffine3::IDENTITY]);
        let pictures = backends.draw(&flat_view().frame(&scene).unwrap());
        pictures.assert_shows([4, 0], beyond[0]);
        pictures.assert_shows([12, 0], beyond[1]);
    }
}

#[test]
fn a_shrunken_texture_shows_its_linear_average() {
    // No two neighbouring texels average to a quarter, so only mipmaps can give it.
    let stripes = (0..256 * 256).map(|index| if index % 4 == 0 { Color::WHITE } else { Color::BLACK });
    let scene =
        scene_of(mapped_square(1.0), textured([256, 256], stripes, Wrap::Repeat), [DAffine3::IDENTITY]);
    Pictures::of(&scene).assert_area(Color::linear(0.25, 0.25, 0.25), 32 * 32);
}

#[test]
fn what_is_below_the_alpha_cutoff_neither_shows_nor_hides() {
    let mut material = textured([2, 1], [RED.with_alpha(0.4), RED.with_alpha(0.6)], Wrap::Clamp);
    material.alpha_mode = AlphaMode::Cutoff(0.5);
    let mut scene = scene_of(mapped_square(1.0), material, [DAffine3::IDENTITY]);
    add_uses(&mut scene, square(32.0).build().unwrap(), Material::unlit(BLUE), [at(0.0, 0.0, -1.0)]);
    let pictures = Pictures::of(&scene);
    pictures.assert_shows([-8, 0], BLUE);
    pictures.assert_shows([8, 0], RED);
}

#[test]
fn translucent_surfaces_on_top_blend_linearly_from_back_to_front() {
    let mut segment = Segment::new(Placement::OnTop);
    let mut view = flat_view();
    for (color, depth) in [(RED, 2.0), (BLUE, 0.0), (GREEN, 1.0)] {
        add_uses(
            &mut segment.scene,
            square(10.0).build().unwrap(),
            Material::unlit(color.with_alpha(0.5)),
            [at(0.0, 0.0, depth)],
        );
    }
    view.augmentations_mut().add(FixedSegment(segment));
    Backends::new()
        .draw(&view.frame(&Scene::new()).unwrap())
        .assert_shows([0, 0], Color::linear(0.5, 0.25, 0.125));
}

#[test]
fn a_blended_surface_is_solid_unless_something_makes_it_translucent() {
    let mut backends = Backends::new();
    let half_red = RED.with_alpha(0.5);
    for (texel, vertex, expected) in [
        (RED, RED, RED),
        (half_red, RED, Color::linear(0.5, 0.0, 0.5)),
        (RED, half_red, Color::linear(0.5, 0.0, 0.5)),
    ] {
        let mut material = textured([1, 1], [texel], Wrap::Clamp);
        material.alpha_mode = AlphaMode::Blend;
        let mesh = square(10.0).uvs(vec![Vec2::ZERO; 4]).colors(vec![vertex; 4]).build().unwrap();
        let mut scene = scene_of(mesh, material, [DAffine3::IDENTITY]);
        add_uses(&mut scene, square(10.0).build().unwrap(), Material::unlit(BLUE), [at(0.0, 0.0, -1.0)]);
        backends.draw(&flat_view().frame(&scene).unwrap()).assert_shows([0, 0], expected);
    }
}

#[test]
fn a_solid_mesh_that_asks_for_blending_hides_its_own_far_side() {
    let near_then_far =
        [0.0, -1.0].map(|z| [[-9.0, -9.0], [9.0, -9.0], [0.0, 9.0]].map(|[x, y]| DVec3::new(x, y, z)));
    let mesh = MeshBuilder::from_f64(Topology::Triangles, near_then_far.as_flattened());
    let mut material = Material::unlit(Color::WHITE);
    material.alpha_mode = AlphaMode::Blend;
    let mesh = mesh.colors([[RED; 3], [BLUE; 3]].concat()).build().unwrap();
    Pictures::of(&scene_of(mesh, material, [DAffine3::IDENTITY])).assert_shows([0, 0], RED);
}

#[test]
fn far_surfaces_keep_their_order_when_the_target_is_close() {
    let mut scene = Scene::new();
    // This surface reaches past the camera, which brings the near plane as close as it may come.
    add_uses(&mut scene, cube(4.0), Material::default(), [DAffine3::IDENTITY]);
    for (color, depth) in [(RED, -500.0), (BLUE, -505.0)] {
        add_uses(&mut scene, square(300.0).build().unwrap(), Material::unlit(color), [at(0.0, 0.0, depth)]);
    }
    let frame = View::new([64, 64]).frame(&scene).unwrap();
    Backends::new().draw(&frame).assert_shows([0, 0], RED);
}

#[test]
fn a_clear_background_stays_clear_and_does_not_tint() {
    let mut view = flat_view();
    view.set_background(GREEN.with_alpha(0.0)).unwrap();
    let scene =
        scene_of(square(10.0).build().unwrap(), Material::unlit(RED.with_alpha(0.5)), [DAffine3::IDENTITY]);
    let pictures = Backends::new().draw(&view.frame(&scene).unwrap());
    pictures.assert_shows([0, 0], RED.with_alpha(0.5));
    pictures.assert_each("clear", |image| pixel(image, [20, 20])[3] == 0);
}

#[test]
fn only_a_two_sided_surface_has_a_back_and_it_is_lit_like_the_front() {
    let mesh = square(10.0).normals(vec![pleach::glam::Vec3::Z; 4]).build().unwrap();
    let turned = DAffine3::from_rotation_y(PI);
    let mut two_sided = Material::default();
    two_sided.two_sided = true;
    let mut scene = scene_of(mesh.clone(), Material::default(), [at(-20.0, 0.0, 0.0), turned]);
    add_uses(&mut scene, mesh, two_sided, [at(20.0, 0.0, 0.0) * turned]);
    let pictures = Pictures::of(&scene);
    pictures.assert_shows([0, 0], Color::BLACK);
    pictures.assert_each("lit", |image| pixel(image, [-20, 0])[0] > 120);
    pictures.assert_each("alike", |image| difference(pixel(image, [-20, 0]), pixel(image, [20, 0])) <= 1);
}

#[test]
fn mirrored_uses_of_one_mesh_are_lit_on_the_outside() {
    let ball = primitives::sphere(9.0, 48).unwrap();
    let scaled = |x, scale: [f64; 3]| at(x, 0.0, 0.0) * DAffine3::from_scale(scale.into());
    let uses = [scaled(-20.0, [1.0; 3]), scaled(0.0, [-1.0, 1.0, 1.0]), scaled(20.0, [-1.0, -1.0, 1.0])];
    let mut scene = scene_of(ball, Material::default(), uses);
    // It lies inside all three, and would show through one that is inside out.
    add_uses(
        &mut scene,
        primitives::cuboid(DVec3::new(50.0, 2.0, 2.0)).unwrap(),
        Material::unlit(RED),
        [DAffine3::IDENTITY],
    );
    let pictures = Pictures::of(&scene);
    pictures.assert_each("lit from the upper left", |image| {
        pixel(image, [-24, 4])[1] > pixel(image, [-16, -5])[1] + 30
    });
    for [x, y] in [[0, 0], [-4, 4], [4, -5], [5, 2]] {
        pictures.assert_each("the three look alike", |image| {
            [0, 20]
                .into_iter()
                .all(|shift| difference(pixel(image, [x - 20, y]), pixel(image, [x + shift, y])) <= 3)
        });
    }
}

#[test]
fn normals_stay_square_to_a_sheared_surface() {
    let shear = DAffine3::from_cols(
        DVec3::new(2.0, 0.0, 1.5),
        DVec3::new(0.0, 0.7, -0.4),
        DVec3::new(0.5, 0.0, 0.9),
        DVec3::ZERO,
    );
    let with_normals = square(10.0).normals(vec![pleach::glam::Vec3::Z; 4]).build().unwrap();
    let mut scene = scene_of(with_normals, Material::default(), [at(0.0, 10.0, 0.0) * shear]);
    // Without normals, the shader takes them from the placed triangle itself.
    add_uses(&mut scene, square(10.0).build().unwrap(), Material::default(), [at(0.0, -10.0, 0.0) * shear]);
    Pictures::of(&scene).assert_each("alike and lit", |image| {
        difference(pixel(image, [0, 10]), pixel(image, [0, -10])) <= 2 && pixel(image, [0, 10])[0] > 100
    });
}

#[test]
fn the_default_lights_leave_no_side_dark_and_tell_a_cubes_sides_apart() {
    let mut backends = Backends::new();
    for material in [Material::default(), Material::metal(Color::hex(0xc0c0c0))] {
        let ball = scene_of(primitives::sphere(30.0, 64).unwrap(), material, [DAffine3::IDENTITY]);
        let pictures = backends.draw(&flat_view().frame(&ball).unwrap());
        let points =
            (-28..28).flat_map(|x| (-28..28).map(move |y| [x, y])).filter(|[x, y]| x * x + y * y < 28 * 28);
        pictures
            .assert_each("nothing is dark", |image| points.clone().all(|point| pixel(image, point)[1] > 60));
    }
    let corner_on = DAffine3::from_rotation_x(0.6155) * DAffine3::from_rotation_y(PI / 4.0);
    let frame = flat_view().frame(&scene_of(cube(30.0), Material::default(), [corner_on])).unwrap();
    backends.draw(&frame).assert_each("three shades", |image| {
        let [top, left, right] = [[0, 12], [-10, -6], [10, -6]].map(|point| pixel(image, point));
        difference(top, left).min(difference(left, right)).min(difference(top, right)) > 12
    });
}

#[test]
fn four_samples_smooth_an_edge_in_linear_light_and_one_does_not() {
    let scene = scene_of(square(10.0).build().unwrap(), Material::unlit(Color::WHITE), [at(0.5, 0.0, 0.0)]);
    let mut backends = Backends::new();
    let mut view = flat_view();
    let smooth = backends.draw(&view.frame(&scene).unwrap());
    smooth.assert_area(GREY, 20);
    smooth.assert_area(Color::WHITE, 90);
    view.set_samples(Samples::One);
    let jagged = backends.draw(&view.frame(&scene).unwrap());
    jagged
        .assert_each("two colours", |image| area(image, Color::WHITE) + area(image, Color::BLACK) == 64 * 64);
    jagged.assert_area(Color::WHITE, 100);
}
