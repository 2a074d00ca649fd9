use pleach::frame::Rect;
use pleach::glam::{DVec2, DVec3, UVec2};
use pleach::{
    Appearance, Axes, Backend, Balloons, Color, Document, Eye, Gizmo, GizmoKind, Grid, Highlight,
    PickOptions, Plane, Projection, Renderer, RendererOptions, Scene, Scope, Section, Trails, View, ViewCube,
};

use crate::analysis::real_model;
use crate::conformance::differing_pixels;
use crate::scenes::{fitted_view, parts_of};

fn renderers() -> [Box<dyn Renderer>; 3] {
    [Backend::Vulkan, Backend::OpenGl, Backend::Wgpu]
        .map(|backend| pleach::headless_renderer(&RendererOptions::default().with_backend(backend)).unwrap())
}

/// Paints each part in a colour of its own, and compares what is picked with what an unlit picture shows there.
fn assert_picks_match_pixels(view: &mut View, scene: &Scene, renderer: &mut dyn Renderer) {
    let parts = parts_of(scene);
    let color = |index: usize| {
        Color::from_srgb8([40 + (index % 8) as u8 * 25, 40 + (index / 8) as u8 * 25, 200, 255])
    };
    view.set_appearance(view.appearance().clone().with_colors(parts.iter().cloned().zip((0..).map(color))));
    view.set_display(pleach::DisplayStyle::from(pleach::DisplayMode::Shaded).without_shadows()).unwrap();
    view.set_samples(pleach::Samples::One);
    let mut frame = view.frame(scene).unwrap();
    for draw in frame.passes.iter_mut().flat_map(|pass| &mut pass.draws) {
        std::sync::Arc::make_mut(&mut draw.material).unlit = true;
    }
    let image = renderer.render(&frame).unwrap();
    let (mut hits, mut wrong) = (0, 0);
    for pixel in (0..image.size().y)
        .step_by(3)
        .flat_map(|y| (0..image.size().x).step_by(3).map(move |x| UVec2::new(x, y)))
    {
        let hit = view.lens().pick(scene, pixel.as_dvec2() + 0.5, &PickOptions::default()).unwrap();
        hits += usize::from(hit.is_some());
        let expected = hit.map_or(view.background(), |hit| {
            color(parts.iter().position(|own| *own == hit.instance).unwrap())
        });
        wrong += usize::from(
            image.pixel(pixel).unwrap().into_iter().zip(expected.to_srgb8()).any(|(a, b)| a.abs_diff(b) > 3),
        );
    }
    assert!(hits > 300 && wrong * 200 < hits, "{wrong} of {hits}");
}

fn assert_two_views_agree_with_their_picks(document: &Document) {
    let scene = document.scene();
    let before = (scene.revision(), scene.nodes().len(), document.is_modified());
    let [mut assembled, mut exploded] = [(); 2].map(|()| fitted_view(scene));
    exploded.set_appearance(
        Appearance::default().exploded(&pleach::explode(scene, scene.root_instance()).unwrap(), 0.9),
    );
    for (mut renderer, shift) in renderers().into_iter().zip([[0.0, 0.0], [0.2, -0.1], [-0.1, 0.1]]) {
        for view in [&mut exploded, &mut assembled] {
            view.set_size([480, 360]);
            view.fit_all(scene).unwrap();
            view.set_lens_shift(shift).unwrap();
            assert_picks_match_pixels(view, scene, &mut *renderer);
        }
    }
    assert_eq!((scene.revision(), scene.nodes().len(), document.is_modified()), before);
}

#[test]
fn picks_match_pixels_in_an_exploded_view_and_in_an_assembled_one() {
    assert_two_views_agree_with_their_picks(&Document::new(pleach::sample::car()));
}

#[test]
#[ignore = "it needs the folder of real models that PLEACH_MODELS names"]
fn picks_match_pixels_in_two_views_of_as1() {
    assert_two_views_agree_with_their_picks(&Document::new(real_model("as1-oc-214.stp")));
}

#[test]
fn a_picture_has_no_widgets_and_leaves_its_view_as_it_was() {
    let mut car = pleach::sample::car();
    let axle = car.find("/Front axle").unwrap();
    car.selection_mut().set([axle]).unwrap();
    let [mut bare, mut busy] = [(); 2].map(|()| fitted_view(&car));
    let mut section = Section::new(Plane::new(DVec3::ZERO, DVec3::Y).unwrap());
    busy.augmentations_mut().add(Section::new(section.plane));
    (section.handles, section.border_color) = (None, None);
    bare.augmentations_mut().add(section);
    let all = busy.augmentations_mut();
    _ = (
        all.add(Grid::default()),
        all.add(Axes::default()),
        all.add(ViewCube::default()),
        all.add(Highlight::default()),
    );
    all.add(Gizmo::new(GizmoKind::Translate, Scope::AllUses));
    let [mut renderer, ..] = renderers();
    let before = renderer.render(&busy.frame(&car).unwrap()).unwrap();
    let [first, second] = [&mut bare, &mut busy].map(|view| {
        renderer.render(&view.picture(&car, [900, 500], Color::WHITE.with_alpha(0.0)).unwrap()).unwrap()
    });
    assert!(first == second && first.size() == UVec2::new(900, 500) && first.pixels()[0][3] == 0);
    assert!(first.pixels().iter().filter(|pixel| pixel[3] == 255).count() > 10_000);
    assert!(busy.needs_frame(&car) && renderer.render(&busy.frame(&car).unwrap()).unwrap() == before);
}

#[test]
fn tiles_add_up_to_the_picture_and_go_past_the_devices_limit() {
    let car = pleach::sample::car();
    let mut view = fitted_view(&car);
    view.set_size([400, 300]);
    view.set_appearance(
        Appearance::default().exploded(&pleach::explode(&car, car.root_instance()).unwrap(), 0.5),
    );
    view.fit_all(&car).unwrap();
    let all = view.augmentations_mut();
    _ = (all.add(Trails::default()), all.add(Balloons::default()), all.add(ViewCube::default()));
    // Shadows need the pixels around a tile. The conformance suite has the test of tiles that overlap.
    view.set_display(view.display().without_shadows()).unwrap();
    let frame = view.frame(&car).unwrap();
    for mut renderer in renderers() {
        let whole = renderer.render(&frame).unwrap();
        for area in [
            Rect { origin: UVec2::ZERO, size: UVec2::new(210, 300) },
            Rect { origin: UVec2::new(210, 40), size: UVec2::new(150, 130) },
        ] {
            let rows = whole.pixels().chunks(400).skip(area.origin.y as usize).take(area.size.y as usize);
            let expected = rows.flat_map(|row| {
                row[area.origin.x as usize..][..area.size.x as usize].as_flattened().to_vec()
            });
            let tile = renderer.render(&frame.tile(area)).unwrap();
            let differing =
                differing_pixels(&tile, &pleach::Image::new(area.size, expected.collect()).unwrap());
            assert!(differing * 200 < tile.pixels().len(), "{differing}");
        }
        let wide = view.picture(&car, [40_000, 30], Color::WHITE).unwrap();
        assert!(renderer.draw(&wide).is_err());
        let image = renderer.render(&wide).unwrap();
        let inked = Vec::from_iter(
            image
                .pixels()
                .iter()
                .enumerate()
                .filter(|(_, pixel)| **pixel != [255; 4])
                .map(|(at, _)| at % 40_000),
        );
        assert!(inked.len() > 30 && inked.iter().all(|x| x.abs_diff(20_000) < 25));
    }
}

#[test]
fn each_eye_sees_what_a_camera_in_its_place_would() {
    let car = pleach::sample::car();
    let view_of_car = || {
        let mut view = fitted_view(&car);
        view.set_size([320, 240]);
        view.set_camera(view.camera().with_height(1500.0).unwrap());
        view.set_clip_planes(Plane::new(DVec3::ZERO, DVec3::new(1.0, 2.0, 0.0))).unwrap();
        view
    };
    let mut view = view_of_car();
    let (camera, eyes) = (view.camera(), Eye::pair(view.lens(), 600.0));
    let frames = view.stereo_frames(&car, eyes).unwrap();
    let [mut renderer, ..] = renderers();
    for (eye, frame) in eyes.iter().zip(&frames) {
        let mut single = view_of_car();
        single.set_camera(
            camera
                .with_pose(
                    camera.target() + camera.rotation() * eye.offset.extend(0.0),
                    camera.rotation(),
                    camera.distance(),
                )
                .unwrap(),
        );
        single.set_lens_shift(eye.shift).unwrap();
        assert!(
            single.lens().project(camera.target()).unwrap().pixel.abs_diff_eq(DVec2::new(160.0, 120.0), 1e-6)
        );
        let [found, expected] =
            [frame, &single.frame(&car).unwrap()].map(|frame| renderer.render(frame).unwrap());
        assert!(differing_pixels(&found, &expected) < 300);
    }
    let [left, right] = frames;
    assert!(left.draws().zip(right.draws()).all(|(a, b)| std::sync::Arc::ptr_eq(&a.block, &b.block)));
    let images = [&left, &right].map(|frame| renderer.render(frame).unwrap());
    let both = renderer.render(&left.beside(right)).unwrap();
    let right_half = pleach::Image::new(
        images[1].size(),
        both.pixels().chunks(640).flat_map(|row| row[320..].as_flattened().to_vec()).collect(),
    );
    assert!(
        differing_pixels(&images[0], &images[1]) > 3000
            && differing_pixels(&right_half.unwrap(), &images[1]) < 300
    );
    view.set_camera(camera.with_projection(Projection::Orthographic));
    assert!(view.stereo_frames(&car, eyes).unwrap_err().to_string().contains("in perspective"));
}
