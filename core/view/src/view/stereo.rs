//! Frames for two eyes, from one culling.

use pleach_frame::{Effect, Frame};
use pleach_geometry::glam::{DAffine3, DVec2, DVec3};
use pleach_scene::Scene;

use super::View;
use super::camera::MAX_SHIFT;
use crate::camera::{Lens, shifted};
use crate::error::{ViewError, require};

/// One eye of a [stereo pair](View::stereo_frames). It looks the same way as the camera, with the same field of view.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Eye {
    /// From the camera to the eye, in world units, to the right and upward.
    pub offset: DVec2,
    /// A [lens shift](View::set_lens_shift) that adds to the view's. A headset's asymmetric frusta go here.
    pub shift: DVec2,
}

impl Eye {
    /// An eye with this [`offset`](Self::offset) and [`shift`](Self::shift).
    pub fn new(offset: impl Into<DVec2>, shift: impl Into<DVec2>) -> Self {
        Self { offset: offset.into(), shift: shift.into() }
    }

    /// A left and a right eye that are `separation` apart. The camera's target seems to lie in the screen.
    pub fn pair(lens: &Lens, separation: f64) -> [Self; 2] {
        let width = lens.camera().height() * lens.aspect();
        [-0.5, 0.5].map(|side| Self::new([side * separation, 0.0], [-side * separation / width, 0.0]))
    }
}

/// # Stereo
impl View {
    /// As [`frame`](Self::frame), once for each eye. The scene is culled once, and both frames share their draws.
    /// [`Frame::beside`] puts them side by side. Overlays on the screen are the same in both. The camera must be in
    /// perspective.
    #[doc(alias("VR", "XR", "headset"))]
    pub fn stereo_frames(&mut self, scene: &Scene, eyes: [Eye; 2]) -> Result<[Frame; 2], ViewError> {
        require(self.lens.is_perspective(), "the camera of a stereo pair", "in perspective")?;
        let is_valid =
            |eye: &Eye| eye.offset.is_finite() && eye.shift.abs().cmple(DVec2::splat(MAX_SHIFT)).all();
        require(eyes.iter().all(is_valid), "an eye", "finite, with a shift from −100 to 100")?;
        let [left, right] = eyes;
        self.lens.eye_reach =
            (left.offset.length().max(right.offset.length()), left.shift.abs().max(right.shift.abs()) * 2.0);
        // A frame that is drawn in parts would have been culled for one eye.
        self.completion.progressive = None;
        let frame = self.frame(scene);
        self.lens.eye_reach = (0.0, DVec2::ZERO);
        self.completion.progressive = None;
        let (frame, distance) = (frame?, self.camera().distance());
        Ok(eyes.map(|Eye { offset, shift }| {
            // In a frame's view space, the target is 1 away.
            let offset: DVec3 = offset.extend(0.0) / distance;
            let mut own = frame.clone();
            own.progression = None;
            for pass in &mut own.passes[..self.frames.world_passes] {
                pass.projection = shifted(pass.projection, shift);
                pass.draws.transform(DAffine3::from_translation(-offset));
                pass.clip_planes.iter_mut().for_each(|plane| plane.w += plane.truncate().dot(offset));
                pass.lighting.lamps.iter_mut().for_each(|lamp| lamp.position -= offset.as_vec3());
                pass.scissor = pass.viewport;
                match &mut pass.effect {
                    Some(Effect::Outline(outline)) => {
                        outline.draws.transform(DAffine3::from_translation(-offset))
                    }
                    Some(Effect::AmbientOcclusion(occlusion)) => {
                        occlusion.ground.w += occlusion.ground.truncate().dot(offset)
                    }
                    _ => {}
                }
            }
            own
        }))
    }
}
