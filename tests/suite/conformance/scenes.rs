use pleach::glam::{DAffine3, DVec3, UVec2};
use pleach::{
    Camera, Color, Highlight, HighlightShape, HighlightStyle, Image, Material, MeshBuilder, Projection,
    Scene, StandardView, Topology, UpAxis, View, primitives, sample,
};

use super::{Backends, area, difference, differing_pixels};
use crate::scenes::{BLUE, RED, add_uses, at, cube, flat_view, scene_of, square};

fn changed_pixels(a: &Image, b: &Image) -> Vec<UVec2> {
    let all = (0..a.size().y).flat_map(|y| (0..a.size().x).map(move |x| UVec2::new(x, y)));
    all.filter(|&at| difference(a.pixel(at).unwrap(), b.pixel(at).unwrap()) > 0).collect()
}

#[test]
fn selecting_one_of_twenty_bolts_changes_only_the_pixels_of_that_bolt() {
    let mut car = sample::car();
    let bolt = car.find("/Front axle/Right wheel/Bolt[2]").unwrap();
    let mut view = View::new([640, 240]);
    let mut backends = Backends::new();
    view.set_camera(view.camera().with_projection(Projection::Orthographic));
    view.look_from(StandardView::Front, car.up_axis());
    view.fit_all(&car).unwrap();
    let highlight = view.augmentations_mut().add(Highlight::default());
    let before = backends.draw(&view.frame(&car).unwrap());

    let camera = view.camera();
    let sphere = car.world_bounds(&bolt).unwrap().sphere();
    let pixels_per_unit = 240.0 / camera.height();
    let seen = camera.world_to_view().transform_point3(sphere.center) * pixels_per_unit;
    let middle = pleach::glam::DVec2::new(320.0 + seen.x, 120.0 - seen.y);
    car.selection_mut().set([bolt]).unwrap();
    for shape in [HighlightShape::Tint, HighlightShape::Wireframe, HighlightShape::Box] {
        let mut style = HighlightStyle::default().with_shape(shape).with_color(RED);
        style.line_width = 3.0;
        view.augmentations_mut().get_mut(highlight).unwrap().style = style;
        let after = backends.draw(&view.frame(&car).unwrap());
        after.assert_each("it is lit", |image| area(image, RED) > 10);
        for ((_, before), (name, after)) in before.images.iter().zip(&after.images) {
            let distances = changed_pixels(before, after)
                .into_iter()
                .map(|pixel| (pixel.as_dvec2() + 0.5).distance(middle));
            assert!(distances.fold(0.0, f64::max) < sphere.radius * pixels_per_unit + 3.0, "{name}");
        }
    }
}

#[test]
fn the_highlight_keeps_its_colour_on_lines_with_vertex_colours() {
    let line = MeshBuilder::from_f64(Topology::Lines, &[DVec3::X * -20.0, DVec3::X * 20.0]);
    let line = line.colors(vec![BLUE; 2]).build().unwrap();
    let mut scene = scene_of(line, Material::unlit(Color::WHITE), [at(0.0, 0.5, 0.0)]);
    let mut view = flat_view();
    let root = scene.root_instance().clone();
    view.augmentations_mut().add(Highlight::new(HighlightStyle::default().with_color(RED)));
    scene.selection_mut().set([root]).unwrap();
    Backends::new().draw(&view.frame(&scene).unwrap()).assert_shows([0, 0], RED);
}

#[test]
fn a_small_cube_far_out_looks_as_it_does_at_the_origin() {
    let far = DVec3::new(5e9, -3e9, 4e9) + 0.123;
    let mut backends = Backends::new();
    let mut picture = |scene: Scene, center: DVec3| {
        let mut view = flat_view();
        // Shadows go by the size and the ground of the whole model, which the neighbour changes.
        view.set_display(view.display().without_shadows()).unwrap();
        view.set_camera(
            Camera::default().looking_at(center + DVec3::new(30.0, -22.0, 17.0), center, DVec3::Z).unwrap(),
        );
        backends.draw(&view.frame(&scene).unwrap())
    };
    let baked = |center: DVec3| {
        let corners: Vec<_> = cube(10.0).corners().map(|corner| corner + center).collect();
        MeshBuilder::from_f64(Topology::Triangles, &corners).build().unwrap()
    };
    let near = picture(scene_of(baked(DVec3::ZERO), Material::default(), [DAffine3::IDENTITY]), DVec3::ZERO);
    near.assert_each("the cube is there", |image| area(image, Color::BLACK) < 64 * 64 - 1000);

    let mut placed = scene_of(baked(DVec3::ZERO), Material::default(), [DAffine3::from_translation(far)]);
    // A neighbour in the same group that is nowhere near must not cost it precision.
    add_uses(&mut placed, cube(10.0), Material::default(), [at(0.0, 0.0, -9e9)]);
    for scene in [placed, scene_of(baked(far), Material::default(), [DAffine3::IDENTITY])] {
        for ((name, far), (_, near)) in picture(scene, far).images.iter().zip(&near.images) {
            assert!(differing_pixels(far, near) <= 2, "{name}");
        }
    }
}

#[test]
fn models_of_any_size_fit_and_look_alike() {
    let mut backends = Backends::new();
    for projection in [Projection::Perspective, Projection::Orthographic] {
        let [tiny, plain, vast] = [1e-9, 1.0, 1e12].map(|size| {
            let scene = scene_of(
                primitives::torus(size, size * 0.3, 24).unwrap(),
                Material::default(),
                [DAffine3::IDENTITY],
            );
            let mut view = flat_view();
            view.set_camera(Camera::default().with_projection(projection));
            view.look_from(StandardView::Isometric, UpAxis::Z);
            view.fit_all(&scene).unwrap();
            backends.draw(&view.frame(&scene).unwrap())
        });
        plain.assert_each("it is large", |image| area(image, Color::BLACK) < 64 * 64 - 1000);
        for other in [tiny, vast] {
            other.assert_each("alike", |image| differing_pixels(image, &plain.images[0].1) <= 20);
        }
    }
}

#[test]
fn a_thin_layer_does_not_flicker_through_its_base() {
    let tilt = DAffine3::from_rotation_x(-0.9) * DAffine3::from_rotation_z(0.3);
    let mut scene =
        scene_of(square(1000.0).build().unwrap(), Material::unlit(RED), [tilt * at(0.0, 0.0, 0.01)]);
    add_uses(&mut scene, square(990.0).build().unwrap(), Material::unlit(BLUE), [tilt]);
    let mut view = flat_view();
    view.set_camera(Camera::default());
    view.fit_all(&scene).unwrap();
    let pictures = Backends::new().draw(&view.frame(&scene).unwrap());
    pictures.assert_each("red", |image| {
        area(image, RED) > 1000 && image.pixels().iter().all(|pixel| pixel[2] == 0)
    });
}
