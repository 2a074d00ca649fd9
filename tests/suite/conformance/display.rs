use pleach::frame::Blending;
use pleach::glam::{DAffine3, DVec2, DVec3, UVec2};
use pleach::{
    Appearance, Color, Coloring, DisplayMode, DisplayStyle, Exposure, Image, Light, LightKind, Material,
    Plane, Samples, Scene, Section, StandardView, UpAxis, View, ViewStack, primitives, sample,
};

use super::{Backends, area, difference, differing_pixels, pixel};
use crate::scenes::{
    BLUE, GREEN, PROJECTIONS, RED, add_uses, at, cube, flat_view, place, scene_of, square, view_from_above,
};

fn with_green_edges(view: &mut View, mode: DisplayMode) {
    let mut display = DisplayStyle::from(mode).without_shadows();
    display.edge_color = Some(GREEN);
    view.set_display(display).unwrap();
}

/// The most green in the pixel at a place and in the eight around it.
fn green_near(image: &Image, place: DVec2) -> u8 {
    let around = (0..9).filter_map(|step| {
        image.pixel((place.as_uvec2() + UVec2::new(step % 3, step / 3)).saturating_sub(UVec2::ONE))
    });
    around.map(|pixel| pixel[1]).max().unwrap()
}

#[test]
fn a_screw_does_not_show_through_a_thin_plate_whose_edges_stay_unbroken() {
    let plate = primitives::cuboid(DVec3::new(400.0, 400.0, 0.5)).unwrap();
    let bare = scene_of(plate.clone(), Material::unlit(BLUE), [at(0.0, 0.0, -0.25)]);
    let mut scene = scene_of(plate, Material::unlit(BLUE), [at(0.0, 0.0, -0.25)]);
    let screw =
        [[0.0, -30.0], [4.0, -30.0], [4.0, -6.0], [12.0, -6.0], [12.0, 0.0], [0.0, 0.0]].map(DVec2::from);
    add_uses(
        &mut scene,
        primitives::revolve(&screw, 24).unwrap(),
        Material::unlit(RED),
        [at(0.0, 0.0, -0.5)],
    );
    let mut backends = Backends::new();
    for (projection, direction) in PROJECTIONS
        .into_iter()
        .flat_map(|each| [[0.0, 0.01, -1.0], [1.0, 1.0, -1.0], [0.3, 1.0, -0.4]].map(|way| (each, way)))
    {
        for (zoom, mode) in [1.0, 0.3, 0.1, 0.03, 0.01]
            .into_iter()
            .flat_map(|zoom| [(zoom, DisplayMode::ShadedWithEdges), (zoom, DisplayMode::HiddenLine)])
        {
            // At first a millimetre is 16 pixels, and at last the plate is a twelfth of one thick.
            let mut view = view_from_above(128, projection);
            view.set_camera(
                view.camera()
                    .looking_along(direction.into(), DVec3::Z)
                    .unwrap()
                    .with_height(8.0 / zoom)
                    .unwrap(),
            );
            with_green_edges(&mut view, mode);
            let [without, with] = [&bare, &scene].map(|scene| backends.draw(&view.frame(scene).unwrap()));
            let corners =
                [[-200.0, -200.0], [200.0, -200.0], [200.0, 200.0], [-200.0, 200.0], [-200.0, -200.0]];
            let rim = corners.array_windows().flat_map(|&[a, b]| {
                (0..100).map(move |step| DVec2::from(a).lerp(b.into(), f64::from(step) / 100.0))
            });
            let rim: Vec<_> = rim
                .filter_map(|point| view.lens().project(point.extend(0.0)))
                .filter(|at| at.is_visible)
                .collect();
            assert!(zoom > 0.01 || rim.len() > 300);
            for ((name, with), (_, without)) in with.images.iter().zip(&without.images) {
                let case = format!("{name} {projection:?} {direction:?} {zoom} {mode:?}");
                assert_eq!(differing_pixels(with, without), 0, "{case}");
                assert!(rim.iter().all(|at| green_near(with, at.pixel) > 140), "{case}");
            }
        }
    }
}

#[test]
fn an_edge_inside_a_thin_dome_does_not_show_through_it() {
    let ball =
        || scene_of(primitives::sphere(60.0, 128).unwrap(), Material::unlit(BLUE), [DAffine3::IDENTITY]);
    let bare = ball();
    let mut lined = ball();
    let from_pole_to_rim =
        (0..=64).map(|step| DVec2::from_angle((f64::from(step) / 64.0 * 90.0).to_radians()));
    let lining: Vec<_> = from_pole_to_rim.map(|way| DVec2::new(way.y, way.x) * 58.0).collect();
    add_uses(
        &mut lined,
        primitives::revolve(&lining, 128).unwrap(),
        Material::unlit(RED),
        [DAffine3::IDENTITY],
    );
    let mut backends = Backends::new();
    for projection in PROJECTIONS {
        for tilt in [0.0, 0.03, 0.1, 0.5] {
            let mut view = view_from_above(256, projection);
            let camera = view.camera().looking_along(DVec3::new(tilt, 0.0, -1.0), DVec3::Y).unwrap();
            view.set_camera(camera.with_height(140.0).unwrap());
            with_green_edges(&mut view, DisplayMode::ShadedWithEdges);
            let [without, with] = [&bare, &lined].map(|scene| backends.draw(&view.frame(scene).unwrap()));
            for ((name, with), (_, without)) in with.images.iter().zip(&without.images) {
                assert_eq!(differing_pixels(with, without), 0, "{name} {projection:?} {tilt}");
            }
        }
    }
}

#[test]
fn edges_are_smooth_and_equally_wide_at_any_zoom_and_scale_factor() {
    let mut backends = Backends::new();
    for (side, scale_factor, samples) in
        [(1e-3, 1.0, Samples::One), (1e5, 1.0, Samples::Four), (1.0, 2.0, Samples::Four)]
    {
        let pose = DAffine3::from_rotation_z(0.1) * DAffine3::from_rotation_y(0.7);
        let scene = scene_of(cube(side), Material::unlit(Color::BLACK), [pose]);
        let mut view = flat_view();
        view.set_camera(view.camera().with_height(side * 0.5).unwrap());
        view.set_scale_factor(scale_factor).unwrap();
        view.set_samples(samples);
        with_green_edges(&mut view, DisplayMode::ShadedWithEdges);
        backends.draw(&view.frame(&scene).unwrap()).assert_each("one even line", |image| {
            let widths = image
                .pixels()
                .chunks(64)
                .map(|row| row.iter().map(|&pixel| Color::from_srgb8(pixel).g).sum::<f32>());
            let shades: std::collections::BTreeSet<_> = image.pixels().iter().map(|pixel| pixel[1]).collect();
            shades.len() > 30
                && widths.into_iter().all(|width| (f64::from(width) - 1.5 * scale_factor).abs() < 0.4)
        });
    }
}

#[test]
fn each_mode_shows_and_hides_what_it_should() {
    let mut scene = scene_of(cube(30.0), Material::unlit(BLUE), [at(-10.0, 0.0, 0.0)]);
    add_uses(&mut scene, primitives::sphere(14.5, 64).unwrap(), Material::unlit(RED), [at(10.0, 0.0, -40.0)]);
    let mut backends = Backends::new();
    for (mode, face, lines) in [
        (DisplayMode::Shaded, BLUE, [false, false, false]),
        (DisplayMode::ShadedWithEdges, BLUE, [true, false, false]),
        (DisplayMode::Wireframe, Color::BLACK, [true, true, true]),
        (DisplayMode::HiddenLine, Color::BLACK, [true, true, false]),
        (DisplayMode::XRay, Color::linear(0.0, 0.0, 0.25), [true, false, false]),
    ] {
        let mut view = flat_view();
        with_green_edges(&mut view, mode);
        let pictures = backends.draw(&view.frame(&scene).unwrap());
        pictures.assert_shows([-15, 0], face);
        pictures.assert_each(
            &format!("{mode:?}: the cube's edge, the ball's contour, and its hidden side"),
            |image| {
                let is_seen_through = pixel(image, [0, 0])[0] > 50;
                [7.0, 56.5, 27.5].map(|x| green_near(image, DVec2::new(x, 32.0)) > 140) == lines
                    && is_seen_through == (mode == DisplayMode::XRay)
            },
        );
    }
}

fn crossing_plates(order: [usize; 2]) -> Scene {
    let mut scene = Scene::new();
    for (color, tilt) in order.map(|index| [(RED, 0.7), (BLUE, -0.7)][index]) {
        add_uses(
            &mut scene,
            square(50.0).build().unwrap(),
            Material::unlit(color.with_alpha(0.5)),
            [DAffine3::from_rotation_y(tilt)],
        );
    }
    scene
}

#[test]
fn crossing_translucent_plates_look_the_same_in_either_order() {
    let mut backends = Backends::new();
    for (projection, samples) in PROJECTIONS.into_iter().zip([Samples::One, Samples::Four]) {
        let mut view = view_from_above(64, projection);
        view.set_samples(samples);
        let mut frames = [[0, 1], [1, 0], [0, 1]].map(|order| view.frame(&crossing_plates(order)).unwrap());
        frames[2]
            .passes
            .iter_mut()
            .filter(|pass| pass.blending == Blending::Weighted)
            .for_each(|pass| pass.draws.reverse());
        let [first, others @ ..] = frames.map(|frame| backends.draw(&frame));
        for ((name, first), (_, other)) in
            others.iter().flat_map(|other| first.images.iter().zip(&other.images))
        {
            assert!(
                first.pixels().iter().zip(other.pixels()).all(|(&a, &b)| difference(a, b) <= 1),
                "{name}"
            );
        }
        first.assert_each("the nearer counts more, and together they cover three quarters", |image| {
            let [left, right] = [-12, 11].map(|x| Color::from_srgb8(pixel(image, [x, 0])));
            left.r > left.b * 2.0 && right.b > right.r * 2.0 && (left.r + left.b - 0.75).abs() < 0.01
        });
    }
}

#[test]
fn thousands_of_layers_and_several_weighted_passes_come_out_right() {
    let mut scene = scene_of(
        square(20.0).build().unwrap(),
        Material::unlit(RED.with_alpha(0.9)),
        vec![at(0.0, 0.0, 9.0); 20_000],
    );
    add_uses(
        &mut scene,
        square(4.0).build().unwrap(),
        Material::unlit(GREEN),
        [at(0.0, 0.0, 10.0), at(0.0, 0.0, -500.0)],
    );
    let mut stack = ViewStack::new([64, 64]);
    for left in [0.0, 0.5] {
        stack.add(flat_view(), [left, 0.0], [left + 0.5, 1.0]).unwrap();
    }
    let pictures = Backends::new().draw(&stack.frame(&scene).unwrap());
    pictures.assert_area(RED, 2 * (400 - 16));
    pictures.assert_area(GREEN, 2 * 16);
}

#[test]
fn ghosts_are_faint_and_colours_replace_materials() {
    let mut scene = Scene::new();
    let parts = [-15.0, 15.0].map(|x| place(&mut scene, cube(20.0), at(x, 0.0, 0.0)));
    let mut view = flat_view();
    let coloring = Coloring::by("app:hot").with_palette(|_| Some(RED));
    scene.edit(|edit| edit.set_attribute(&parts[0], "app:hot", true)).unwrap();
    view.set_appearance(Appearance::default().colored(coloring).ghosting_all_but(&parts[..1]));
    Backends::new().draw(&view.frame(&scene).unwrap()).assert_each("red, and a ghost", |image| {
        let [hot, ghost] = [-15, 15].map(|x| pixel(image, [x, 0]));
        hot[0] > 180 && hot[1] < 80 && (20..80).contains(&ghost[1])
    });
}

#[test]
fn a_scenes_own_lights_shine_when_asked_for() {
    let mut backends = Backends::new();
    let mut lit = |kind, range, exposure: Option<Exposure>| {
        let mut matt = Material::new(Color::WHITE);
        matt.roughness = 1.0;
        let mut scene = scene_of(square(64.0).build().unwrap(), matt, [DAffine3::IDENTITY]);
        let mut light = Light::new(kind);
        let mut view = flat_view();
        light.color = RED;
        light.intensity = 400.0;
        light.range = range;
        scene
            .edit(|edit| {
                edit.add_light("Lamp", light)
                    .and_then(|lamp| edit.add_child(edit.root(), lamp, at(0.0, 0.0, 20.0)))
            })
            .unwrap();
        view.set_display(view.display().with_scene_lights(exposure)).unwrap();
        let pictures = backends.draw(&view.frame(&scene).unwrap());
        [0, 20]
            .map(|x| Color::from_srgb8(pixel(&pictures.images[0].1, [x, 0])))
            .map(|color| color.r - color.g)
    };
    let spot = LightKind::Spot { inner: 0.3, outer: 0.6 };
    for (found, expected) in [
        (lit(LightKind::Point, None, None), [0.0, 0.0]),
        (lit(LightKind::Point, None, Some(Exposure::Lux(2.0))), [0.5, 0.5 / 8_f32.sqrt()]),
        (lit(LightKind::Point, Some(25.0), Some(Exposure::Lux(2.0))), [0.5 * (1.0 - 0.8_f32.powi(4)), 0.0]),
        (lit(spot, None, Some(Exposure::Lux(2.0))), [0.5, 0.0]),
        (lit(LightKind::Directional, None, Some(Exposure::Lux(1600.0))), [0.25, 0.25]),
    ] {
        assert!(
            found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 0.02),
            "{found:?} {expected:?}"
        );
    }
    assert!(lit(LightKind::Point, None, Some(Exposure::Automatic))[0] > 0.8);
}

#[test]
fn a_face_in_a_clip_plane_leaves_no_speckles() {
    let pose = DAffine3::from_rotation_x(0.4) * at(3.0, 1.0, 7.0);
    let scene = scene_of(square(40.0).build().unwrap(), Material::unlit(RED), [pose]);
    let mut view = flat_view();
    view.look_from(StandardView::Isometric, UpAxis::Z);
    view.set_clip_planes(Plane::new(pose.translation, -pose.matrix3.z_axis)).unwrap();
    Backends::new()
        .draw(&view.frame(&scene).unwrap())
        .assert_each("none of it", |image| area(image, Color::BLACK) == 64 * 64);
}

#[test]
fn lines_keep_to_their_parts_and_outlines_are_whole_in_every_standard_view() {
    use StandardView::{Back, Isometric, Right, Top};
    let car = sample::car();
    let mut backends = Backends::new();
    for (side, projection) in [(Back, 1), (Right, 1), (Top, 1), (Isometric, 0)] {
        let mut view = view_from_above(320, PROJECTIONS[projection]);
        view.set_background(RED).unwrap();
        view.look_from(side, car.up_axis());
        view.fit_all(&car).unwrap();
        view.set_display(view.display().without_shadows()).unwrap();
        let shaded = backends.draw(&view.frame(&car).unwrap()).images.remove(0).1;
        let is_car = |at: UVec2| shaded.pixel(at).is_some_and(|pixel| pixel != RED.to_srgb8());
        let is_near_car = |at: UVec2| {
            (0..25).any(|step| is_car((at + UVec2::new(step % 5, step / 5)).saturating_sub(UVec2::splat(2))))
        };
        let all = || (0..320 * 320).map(|index| UVec2::new(index % 320, index / 320));
        let rim: Vec<_> =
            all().filter(|&at| is_car(at) && !(is_car(at - UVec2::Y) && is_car(at + UVec2::X))).collect();
        for mode in [DisplayMode::ShadedWithEdges, DisplayMode::Wireframe, DisplayMode::HiddenLine] {
            with_green_edges(&mut view, mode);
            backends.draw(&view.frame(&car).unwrap()).assert_each(&format!("{side:?} {mode:?}"), |image| {
                all().all(|at| image.pixel(at) == Some(RED.to_srgb8()) || is_near_car(at))
                    && (mode == DisplayMode::ShadedWithEdges
                        || rim.iter().all(|at| green_near(image, at.as_dvec2()) > 100))
            });
        }
    }
}

#[test]
fn caps_of_overlapping_solids_do_not_flicker_and_a_part_that_only_touches_the_plane_is_gone() {
    let pose = DAffine3::from_rotation_x(0.7) * DAffine3::from_rotation_z(0.3);
    let mut scene = scene_of(cube(50.0), Material::unlit(BLUE), [pose]);
    add_uses(&mut scene, primitives::cylinder(12.0, 9.0, 24).unwrap(), Material::unlit(RED), [pose]);
    let mut backends = Backends::new();
    for projection in PROJECTIONS {
        let mut view = view_from_above(128, projection);
        let mut section = Section::new(Plane::new(DVec3::ZERO, -pose.matrix3.z_axis).unwrap());
        section.is_hatched = false;
        section.handles = None;
        section.border_color = None;
        with_green_edges(&mut view, DisplayMode::ShadedWithEdges);
        let id = view.augmentations_mut().add(section);
        let inside = || (0..144).map(|step| UVec2::new(58 + step % 12, 58 + step / 12));
        backends
            .draw(&view.frame(&scene).unwrap())
            .assert_each("all red", |image| inside().all(|at| image.pixel(at) == Some(RED.to_srgb8())));
        view.augmentations_mut().get_mut(id).unwrap().plane =
            Plane::new(pose.matrix3.z_axis * 25.0, pose.matrix3.z_axis).unwrap();
        backends.draw(&view.frame(&scene).unwrap()).assert_area(Color::BLACK, 128 * 128);
    }
}
