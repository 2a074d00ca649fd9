//! Outlines, shadows, and the edges and the grid that go with them.

use pleach::frame::{Effect, Progression};
use pleach::glam::{DAffine3, DVec2, DVec3};
use pleach::{
    Color, DisplayMode, DisplayStyle, Frame, Grid, Highlight, HighlightStyle, Image, Material, Plane,
    RenderError, Samples, Scene, Theme, View, primitives,
};

use super::{Backends, difference, differing_pixels, pixel};
use crate::scenes::{
    BLUE, GREEN, PROJECTIONS, RED, add_uses, at, cube, flat_view, scene_of, view_from_above,
};

fn select_last(scene: &mut Scene) {
    let last = scene.child_instances(scene.root_instance()).unwrap().last();
    scene.selection_mut().set(last).unwrap();
}

fn highlighting() -> View {
    let mut view = flat_view();
    view.augmentations_mut().add(Highlight::new(HighlightStyle::default().with_color(GREEN)));
    view
}

/// A block on a plate, seen from the front and above.
fn block_on_a_plate(size: [u32; 2]) -> (Scene, View) {
    let plate = primitives::cuboid(DVec3::new(60.0, 60.0, 6.0)).unwrap();
    let mut scene = scene_of(plate, Material::default(), [at(0.0, 0.0, -3.0)]);
    add_uses(&mut scene, cube(20.0), Material::default(), [at(0.0, 0.0, 10.0)]);
    let mut view = View::new(size);
    view.set_display(DisplayMode::Shaded).unwrap();
    view.set_background(Theme::Light.background()).unwrap();
    let camera = view.camera().looking_at(DVec3::new(0.0, -130.0, 90.0), DVec3::ZERO, DVec3::Z).unwrap();
    view.set_camera(camera.with_height(100.0).unwrap());
    (scene, view)
}

fn has_shadows(frame: &Frame) -> bool {
    frame.passes.iter().any(|pass| matches!(pass.effect, Some(Effect::AmbientOcclusion(_))))
}

#[test]
fn an_outline_is_equally_wide_all_round_and_leaves_the_colour_to_be_seen() {
    let orange = Color::hex(0xf25c05);
    let mut scene =
        scene_of(primitives::sphere(20.0, 96).unwrap(), Material::unlit(orange), [DAffine3::IDENTITY]);
    select_last(&mut scene);
    let mut backends = Backends::new();
    for scale_factor in [1.0, 2.0] {
        let mut view = highlighting();
        view.set_scale_factor(scale_factor).unwrap();
        backends.draw(&view.frame(&scene).unwrap()).assert_each("an even ring round orange", |image| {
            // The line's area in each twelfth of the ring gives its width there.
            let mut areas = [0.0; 12];
            for point in (-32..32).flat_map(|x| (-32..32).map(move |y| [x, y])) {
                let place = DVec2::from(point.map(f64::from)) + 0.5;
                let Color { r, g, .. } = Color::from_srgb8(pixel(image, point));
                let sector = (place.to_angle().to_degrees() + 180.0) as usize / 30 % 12;
                // Where red is left, the green is the orange's and the tint's.
                areas[sector] += f64::from(g - r / orange.r * (orange.g + 0.03)).max(0.0);
            }
            let width = 2.5 * scale_factor;
            let expected = std::f64::consts::TAU * (20.0 + width / 2.0) * width / 12.0;
            areas.iter().all(|area| (area / expected - 1.0).abs() < 0.15)
                && difference(pixel(image, [0, 0]), orange.to_srgb8()) < 14
        });
    }
}

#[test]
fn a_hidden_selection_gives_a_faint_line_and_no_haze() {
    let mut scene = scene_of(cube(30.0), Material::unlit(BLUE), [at(-15.0, 0.0, 50.0)]);
    add_uses(&mut scene, cube(20.0), Material::unlit(RED), [DAffine3::IDENTITY]);
    select_last(&mut scene);
    let mut backends = Backends::new();
    let mut view = highlighting();
    let frame = view.frame(&scene).unwrap();
    let pictures = backends.draw(&frame);
    pictures.assert_shows([-6, 0], BLUE);
    pictures.assert_shows([10, 0], GREEN);
    pictures.assert_shows([-1, 0], GREEN);
    pictures.assert_each("faint", |image| (100..200).contains(&pixel(image, [-11, 0])[1]));

    // However the frame is cut into calls, the mask adds up.
    for (renderer, (name, whole)) in backends.renderers.iter_mut().zip(&pictures.images) {
        let mut in_parts = frame.clone();
        in_parts.progression = Some(Progression::new(5));
        let calls = (0..100).take_while(|_| renderer.draw(&in_parts).unwrap().is_unfinished).count();
        assert!((4..100).contains(&calls) && renderer.read_image().unwrap() == *whole, "{name}");
    }

    view.set_clip_planes([Plane::new(DVec3::ZERO, DVec3::NEG_Y).unwrap()]).unwrap();
    backends.draw(&view.frame(&scene).unwrap()).assert_each("what is cut away has no outline", |image| {
        let sides = [5, -5].map(|y| pixel(image, [10, y])[1]);
        sides == [0, 255]
    });
}

#[test]
fn corners_and_the_ground_are_shaded_and_open_faces_are_not() {
    let mut backends = Backends::new();
    for (projection, samples) in PROJECTIONS.into_iter().zip([Samples::Four, Samples::One]) {
        let (scene, mut view) = block_on_a_plate([240, 240]);
        view.set_camera(view.camera().with_projection(projection));
        view.set_samples(samples);
        let shaded = backends.draw(&view.frame(&scene).unwrap());
        view.set_display(view.display().without_shadows()).unwrap();
        let plain = backends.renderers[0].render(&view.frame(&scene).unwrap()).unwrap();
        let darkening = |image: &Image, point: [f64; 3]| {
            let pixel = view.lens().project(point.into()).unwrap().pixel.as_uvec2();
            i32::from(plain.pixel(pixel).unwrap()[1]) - i32::from(image.pixel(pixel).unwrap()[1])
        };
        for (name, image) in &shaded.images {
            let [corner, ground] =
                [[0.0, -10.8, 0.0], [0.0, -31.5, -6.0]].map(|point| darkening(image, point));
            // The last lies behind the block in the picture, where a halo would be.
            let open = [[0.0, 0.0, 20.0], [20.0, -20.0, 0.0], [0.0, -48.0, -6.0], [11.5, 24.0, 0.0]];
            let open = open.map(|point| darkening(image, point));
            assert!(
                corner > 12 && ground > 12 && open == [0; 4],
                "{name} {projection:?}: {corner} {ground} {open:?}"
            );
        }
    }
}

#[test]
fn shadows_are_left_out_while_the_view_moves_and_come_with_one_more_frame() {
    let (scene, mut view) = block_on_a_plate([64, 64]);
    view.set_moving(true);
    assert!(!has_shadows(&view.frame(&scene).unwrap()) && !view.needs_frame(&scene));
    view.set_moving(false);
    assert!(
        view.needs_frame(&scene) && has_shadows(&view.frame(&scene).unwrap()) && !view.needs_frame(&scene)
    );
    for mode in [DisplayMode::Wireframe, DisplayMode::HiddenLine, DisplayMode::XRay] {
        view.set_display(mode).unwrap();
        assert!(!has_shadows(&view.frame(&scene).unwrap()));
    }
}

#[test]
fn tiles_leave_no_seam_in_an_effect() {
    let mut renderer = Backends::new().renderers.remove(0);
    // The wider picture is cut, and one cut lies some 170 pixels left of its middle.
    let pictures = [4096, 4104].map(|width: u32| {
        let (mut scene, mut view) = block_on_a_plate([width, 120]);
        select_last(&mut scene);
        view.augmentations_mut().add(Highlight::default());
        view.set_lens_shift([170.0 / f64::from(width), 0.0]).unwrap();
        let image = renderer.render(&view.frame(&scene).unwrap()).unwrap();
        let rows = image.pixels().chunks(width as usize).map(|row| &row[width as usize / 2 - 400..][..800]);
        Image::new([800, 120].into(), Vec::from_iter(rows.flatten().flatten().copied())).unwrap()
    });
    assert!(differing_pixels(&pictures[0], &pictures[1]) < 20);
}

#[test]
fn an_impossible_effect_is_refused() {
    let (scene, mut view) = block_on_a_plate([16, 16]);
    let mut frame = view.frame(&scene).unwrap();
    for pass in &mut frame.passes {
        if let Some(Effect::AmbientOcclusion(occlusion)) = &mut pass.effect {
            occlusion.radius = f64::NAN;
        }
    }
    assert!(matches!(Backends::new().renderers[0].draw(&frame), Err(RenderError::InvalidFrame(_))));
    let mut display = DisplayStyle::default();
    display.contact_shadow = 2.0;
    assert!(view.set_display(display).is_err());
}

#[test]
fn the_grid_does_not_run_across_a_part_below_it() {
    let scene = scene_of(cube(30.0), Material::unlit(BLUE), [at(0.0, 0.0, -40.0)]);
    let mut view = flat_view();
    let mut grid = Grid::default();
    grid.caption = None;
    view.augmentations_mut().add(grid);
    let pictures = Backends::new().draw(&view.frame(&scene).unwrap());
    pictures.assert_area(BLUE, 900);
    pictures.assert_each("the x axis shows beside it", |image| pixel(image, [20, 0])[0] > 100);
}

#[test]
fn the_edges_of_fine_detail_fade_instead_of_clotting() {
    // A disc with 40 grooves, each 0.5 wide.
    let groove = |index: i32| {
        [[0.0, 0.0], [0.0, -0.5], [-0.5, -0.5], [-0.5, 0.0]]
            .map(|corner| DVec2::from(corner) + DVec2::X * f64::from(41 - index))
    };
    let profile = [[0.0, -9.0], [60.0, -9.0], [60.0, 0.0]]
        .map(DVec2::from)
        .into_iter()
        .chain((0..40).flat_map(groove))
        .chain([DVec2::ZERO]);
    let scene = scene_of(
        primitives::revolve(&Vec::from_iter(profile), 64).unwrap(),
        Material::unlit(Color::WHITE),
        [DAffine3::IDENTITY],
    );
    let mut view = view_from_above(128, pleach::Projection::Orthographic);
    view.set_camera(view.camera().with_height(128.0).unwrap());
    view.set_background(Color::WHITE).unwrap();
    view.set_display(DisplayMode::ShadedWithEdges).unwrap();
    Backends::new().draw(&view.frame(&scene).unwrap()).assert_each(
        "grey grooves within a dark rim",
        |image| {
            let shade = |x: u32| image.pixel([64 + x, 64].into()).unwrap()[0];
            (5..38).all(|x| shade(x) > 150) && (58..62).any(|x| shade(x) < 110)
        },
    );
}
