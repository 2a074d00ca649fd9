//! Finds what the pointer is over, and whether that must be found again.

use pleach_geometry::glam::DVec2;
use pleach_scene::{Revision, Scene};
use web_time::Instant;

use super::View;
use super::pointer::PointerTarget;
use crate::camera::Lens;

/// Everything that hover depends on.
#[derive(Debug, PartialEq)]
pub(super) struct HoverKey {
    lens: Lens,
    /// The pointer's position, with the revisions of the scene and then of the segments on the screen.
    pointer: Option<(DVec2, Vec<Revision>)>,
}

impl View {
    /// What the pointer would be over at a pixel.
    pub(crate) fn target_at(&mut self, scene: &Scene, pixel: DVec2) -> Option<PointerTarget> {
        if !self.lens.contains(pixel) {
            return None;
        }
        let segments = self.augmentations.screen_segments();
        let picking = &self.selector.picking;
        let find = || match PointerTarget::on_screen(segments, pixel, picking.tolerance)? {
            Some(target) => Ok(Some(target)),
            None => {
                let hit = self.pick_cache.pick(&self.lens, scene, pixel, picking)?;
                Ok(hit.map(|hit| PointerTarget::new(scene, hit, None)))
            }
        };
        find().unwrap_or_else(|error| {
            self.note_error(error);
            None
        })
    }

    pub(super) fn update_hover(&mut self, scene: &Scene, pixel: Option<DVec2>, time: Instant) {
        let target = if self.capture.is_hover_blocked {
            None
        } else {
            pixel.and_then(|pixel| self.target_at(scene, pixel))
        };
        self.is_stale |= self.pointer_tracker.set_target(target, pixel, time);
    }

    pub(super) fn is_hover_outdated(&self, scene: &Scene) -> bool {
        self.hover_key != Some(self.current_hover_key(scene))
    }

    pub(super) fn current_hover_key(&self, scene: &Scene) -> HoverKey {
        let scenes = || {
            [scene].into_iter().chain(self.augmentations.screen_segments().map(|(_, segment)| &segment.scene))
        };
        let pointer =
            self.input.position().map(|position| (position, scenes().map(Scene::revision).collect()));
        HoverKey { lens: self.lens.clone(), pointer }
    }

    /// Whether hover was last found in this revision of the scene.
    pub(super) fn has_hover_for(&self, scene: &Scene) -> bool {
        let pointer = self.hover_key.as_ref().and_then(|key| key.pointer.as_ref());
        pointer.is_some_and(|(_, revisions)| revisions[0] == scene.revision())
    }
}
