use pleach::frame::{DepthPolicy, Pass, Rect};
use pleach::glam::{DAffine3, DMat4, DVec2, UVec2};
use pleach::{Color, Echo, Frame, Material, Placement, RenderError, Scene, Segment};

use super::{Backends, Pictures};
use crate::scenes::{BLUE, FixedSegment, GREEN, RED, add_uses, at, flat_view, scene_of, square};

/// A blue wall over the left half, and a red square behind its edge.
fn behind_a_wall(placement: Placement, hidden_opacity: f32) -> Frame {
    let wall = scene_of(square(20.0).build().unwrap(), Material::unlit(BLUE), [at(-10.0, 0.0, 0.0)]);
    let mut segment = Segment::new(placement);
    add_uses(&mut segment.scene, square(10.0).build().unwrap(), Material::unlit(RED), [at(0.0, 0.0, -5.0)]);
    segment.hidden_opacity = hidden_opacity;
    let mut view = flat_view();
    view.augmentations_mut().add(FixedSegment(segment));
    view.frame(&wall).unwrap()
}

fn assert_sides(frame: &Frame, hidden: Color) -> Pictures {
    let pictures = Backends::new().draw(frame);
    pictures.assert_shows([-3, 0], hidden);
    pictures.assert_shows([3, 0], RED);
    pictures
}

#[test]
fn the_scene_hides_a_segment_in_the_world() {
    assert_sides(&behind_a_wall(Placement::World, 0.0), BLUE);
}

#[test]
fn a_segment_can_show_faintly_where_it_is_hidden() {
    assert_sides(&behind_a_wall(Placement::World, 0.25), Color::linear(0.25, 0.0, 0.75));
}

#[test]
fn a_segment_on_top_covers_the_scene() {
    assert_sides(&behind_a_wall(Placement::OnTop, 0.0), RED).assert_shows([-15, 0], BLUE);
}

#[test]
fn a_pass_without_depth_covers_everything() {
    let mut frame = behind_a_wall(Placement::World, 0.0);
    frame.passes[1].depth = DepthPolicy::Off;
    assert_sides(&frame, RED);
}

#[test]
fn an_echo_repaints_one_use_of_a_part() {
    let mut scene = Scene::new();
    let uses = [at(-20.0, 0.0, 0.0), at(0.0, 0.0, 0.0), at(20.0, 0.0, 0.0)];
    let links = add_uses(&mut scene, square(10.0).build().unwrap(), Material::unlit(BLUE), uses);
    let mut backends = Backends::new();
    // Each use in turn, so that some start in the middle of the block.
    for (link, x) in links.into_iter().zip([-20, 0, 20]) {
        let mut segment = Segment::default();
        let mut view = flat_view();
        segment.echoes.push(Echo::surface(scene.instance([link]), Material::unlit(GREEN)));
        view.augmentations_mut().add(FixedSegment(segment));
        let pictures = backends.draw(&view.frame(&scene).unwrap());
        pictures.assert_shows([x, 0], GREEN);
        pictures.assert_area(GREEN, 100);
        pictures.assert_area(BLUE, 200);
    }
}

#[test]
fn viewport_and_scissor_count_from_the_top_left() {
    let scene = scene_of(square(64.0).build().unwrap(), Material::unlit(RED), [DAffine3::IDENTITY]);
    let mut frame = flat_view().frame(&scene).unwrap();
    frame.passes[0].viewport = Rect { origin: UVec2::new(32, 0), size: UVec2::new(32, 16) };
    frame.passes[0].scissor = Rect { origin: UVec2::new(0, 4), size: UVec2::new(40, 60) };
    let pictures = Backends::new().draw(&frame);
    pictures.assert_area(RED, 8 * 12);
    pictures.assert_each("in place", |image| image.pixel(UVec2::new(32, 4)) == Some(RED.to_srgb8()));
}

#[test]
fn a_bad_frame_is_refused_and_the_next_one_is_drawn() {
    let good = behind_a_wall(Placement::World, 0.0);
    let spoilers: [fn(&mut Frame); 6] = [
        |frame| frame.size.x = 0,
        |frame| frame.size.x = 1 << 24,
        |frame| frame.passes[0].draws[0].slots = 0..2,
        |frame| frame.passes[0].draws[0].to_view = DAffine3::NAN,
        |frame| frame.passes[0].scissor.origin.x = u32::MAX,
        |frame| frame.passes.push(Pass::new(Rect::of_size(frame.size), DMat4::NAN)),
    ];
    let mut backends = Backends::new();
    for spoil in spoilers {
        let mut bad = good.clone();
        spoil(&mut bad);
        for renderer in &mut backends.renderers {
            let error = renderer.draw(&bad).unwrap_err();
            assert!(
                matches!(error, RenderError::InvalidFrame { .. } | RenderError::TooLarge { .. }),
                "{error}"
            );
            assert!(matches!(renderer.read_image(), Err(RenderError::NothingDrawn)));
        }
        backends.draw(&good).assert_shows([3, 0], RED);
    }
}

#[test]
fn pictures_can_change_size_and_be_empty() {
    let mut backends = Backends::new();
    let mut view = flat_view();
    view.set_background(GREEN).unwrap();
    for [width, height] in [[1, 1], [333, 7], [5, 129]] {
        view.set_size([width, height]);
        backends.draw(&view.frame(&Scene::new()).unwrap()).assert_area(GREEN, (width * height) as usize);
    }
}

#[test]
fn a_segment_over_a_whole_frame_is_clipped_link_by_link() {
    let mut segment = Segment::new(Placement::Screen);
    let mut frame = Frame::new(UVec2::splat(64), Color::BLACK);
    let [red, green, blue] = [0xff0000, 0x00ff00, 0x0000ff].map(Color::hex);
    for (color, clip) in [
        (red, [[-9.0, 2.0], [10.0, 5.0]]),
        (green, [[30.0, 30.0], [99.0, 99.0]]),
        (blue, [[9.0, 9.0], [2.0, 20.0]]),
    ] {
        let everywhere = square(500.0).build().unwrap();
        let link = segment.add("", everywhere, Material::new(color), DAffine3::IDENTITY).unwrap();
        segment.clips.insert(link, clip.map(DVec2::from));
    }
    segment.draw_over(&mut frame, 2.0).unwrap();
    let pictures = Backends::new().draw(&frame);
    for (color, area) in [(red, 20 * 6), (green, 4 * 4), (blue, 0)] {
        pictures.assert_area(color, area);
    }
}
