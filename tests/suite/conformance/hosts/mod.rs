//! Each backend, drawing inside the hosts of the examples.

mod depth;
#[cfg(target_os = "linux")]
mod opengl;
#[cfg(target_os = "linux")]
mod vulkan;
#[cfg(windows)]
mod wgl;
mod wgpu;

use pleach::glam::UVec2;
use pleach::{Appearance, Color, Frame, Image, StandardView, View};

use super::difference;

const SIZE: UVec2 = UVec2::new(160, 120);
/// Where Pleach draws, from the top left.
const ORIGIN: UVec2 = UVec2::new(20, 10);
const INNER: UVec2 = UVec2::new(128, 96);
const BLUE: [f32; 3] = [0.0, 0.0, 1.0];
const YELLOW: [f32; 3] = [1.0, 1.0, 0.0];
/// The host's bar covers this many rows from the top.
const BAR: u32 = 30;

/// The car, with lines, textures and order-independent transparency, on a clear background.
fn frame() -> Frame {
    let car = pleach::sample::car();
    let mut view = View::new(INNER);
    view.set_background(Color::BLACK.with_alpha(0.0)).unwrap();
    view.set_appearance(
        Appearance::default().ghosting_all_but(car.child_instances(car.root_instance()).unwrap().skip(1)),
    );
    let mut cube = pleach::ViewCube::default();
    cube.inset.side = 40;
    view.augmentations_mut().add(cube);
    view.look_from(StandardView::Isometric, car.up_axis());
    view.fit_all(&car).unwrap();
    let frame = view.frame(&car).unwrap();
    assert!(frame.draws().any(|draw| draw.texture().is_some()));
    assert!(frame.passes.iter().any(|pass| pass.blending == pleach::frame::Blending::Weighted));
    frame
}

/// The host has filled its image in blue before Pleach drew, and laid its bar over that afterwards.
#[track_caller]
fn assert_composed(bytes: Vec<u8>, alone: &Image) {
    let whole = Image::new(SIZE, bytes).unwrap();
    let mut kinds = [0; 3];
    for at in (0..SIZE.y).flat_map(|y| (0..SIZE.x).map(move |x| UVec2::new(x, y))) {
        let found = whole.pixel(at).unwrap();
        let own = alone.pixel(at.wrapping_sub(ORIGIN)).unwrap_or_default();
        let (kind, expected) = match own {
            _ if at.y < BAR => (0, [255, 255, 0, 255]),
            [.., 0] => (1, [0, 0, 255, 255]),
            [.., 255] => (2, own),
            // Some formats blend in linear light, and others blend the encoded values.
            _ => {
                assert!(
                    found[2] >= own[2].saturating_sub(2)
                        && found[0] <= own[0].saturating_add(2)
                        && found[3] == 255,
                    "{at}"
                );
                continue;
            }
        };
        assert!(difference(found, expected) <= 2, "{found:?} at {at}, and not {expected:?}");
        kinds[kind] += 1;
    }
    assert!(kinds.iter().all(|&count| count > 500), "{kinds:?}");
}
