//! Finds what the pointer is over, and whether that must be found again.

use std::time::Instant;

use pleach_geometry::glam::DVec2;
use pleach_scene::{Revision, Scene};

use super::View;
use super::pointer::Target;
use crate::camera::Lens;

/// What the last tick left, of all that hover depends on.
#[derive(Debug, PartialEq)]
pub(super) struct Aim {
    lens: Lens,
    /// With the scene's revision and then those of the segments on the screen.
    pointer: Option<(DVec2, Vec<Revision>)>,
}

impl View {
    /// What the pointer would be over at a pixel.
    pub(crate) fn target_at(&mut self, scene: &Scene, pixel: DVec2) -> Option<Target> {
        let segments = self.augmentations.screen_segments();
        let picking = &self.selector.picking;
        let find = || match Target::on_screen(segments, pixel, picking.tolerance)? {
            Some(target) => Ok(Some(target)),
            None => {
                let hit = self.probe.pick(&self.lens, scene, pixel, picking)?;
                Ok(hit.map(|hit| Target::new(scene, hit, None)))
            }
        };
        let found = self.lens.contains(pixel).then(find)?;
        found.map_err(|error| self.note_error(error)).ok().flatten()
    }

    pub(super) fn aim(&mut self, scene: &Scene, pixel: Option<DVec2>, time: Instant) {
        let target =
            pixel.filter(|_| !self.capture.is_shielded).and_then(|pixel| self.target_at(scene, pixel));
        self.is_stale |= self.tracker.point_at(target, pixel, time);
    }

    pub(super) fn is_aim_outdated(&self, scene: &Scene) -> bool {
        self.hover_key != Some(self.present_aim(scene))
    }

    pub(super) fn present_aim(&self, scene: &Scene) -> Aim {
        let scenes = || {
            [scene].into_iter().chain(self.augmentations.screen_segments().map(|(_, segment)| &segment.scene))
        };
        let pointer =
            self.input.position().map(|position| (position, scenes().map(Scene::revision).collect()));
        Aim { lens: self.lens.clone(), pointer }
    }

    /// Whether hover was last found in this revision of the scene.
    pub(super) fn is_aimed_at(&self, scene: &Scene) -> bool {
        let pointer = self.hover_key.as_ref().and_then(|key| key.pointer.as_ref());
        pointer.is_some_and(|(_, revisions)| revisions[0] == scene.revision())
    }
}
