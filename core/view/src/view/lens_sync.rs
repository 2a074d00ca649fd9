//! Copies the augmentations' clip planes and proxy geometry into the lens, so that picks see what the picture shows.

use pleach_frame::Pass;
use pleach_geometry::Plane;

use super::View;
use crate::augmentation::Augmentation;
use crate::error::{ViewError, require};

impl View {
    /// Sets the clip planes, which cut away what lies behind any of them from the picture and from picks. Together with
    /// the planes of the augmentations, there may be at most six.
    #[doc(alias("section", "clippingPlanes"))]
    pub fn set_clip_planes(&mut self, planes: impl IntoIterator<Item = Plane>) -> Result<(), ViewError> {
        let planes: Vec<_> = planes.into_iter().take(Pass::MAX_CLIP_PLANES + 1).collect();
        self.check_clip_planes(planes.len())?;
        self.clip_planes = planes;
        self.sync_lens();
        Ok(())
    }

    /// `own` is the number of the view's own clip planes.
    pub(super) fn check_clip_planes(&self, own: usize) -> Result<(), ViewError> {
        let all = own + self.augmentations.visible().flat_map(Augmentation::clip_planes).count();
        require(all <= Pass::MAX_CLIP_PLANES, "the number of clip planes", "at most six")
    }

    /// Whether a plane has moved since the lens got it.
    pub(super) fn has_outdated_clip_planes(&self) -> bool {
        !self.all_clip_planes().eq(self.lens.clip_planes.iter())
    }

    fn all_clip_planes(&self) -> impl Iterator<Item = &Plane> {
        let of_augmentations = self.augmentations.visible().flat_map(Augmentation::clip_planes);
        self.clip_planes.iter().chain(of_augmentations).take(Pass::MAX_CLIP_PLANES)
    }

    pub(super) fn sync_lens(&mut self) {
        if self.has_outdated_clip_planes() {
            self.lens.clip_planes = self.all_clip_planes().copied().collect();
        }
        self.augmentations.give_stand_ins(&mut self.lens, self.frames.output);
        if self.picked_stand_ins != self.lens.stand_ins {
            self.picked_stand_ins = self.lens.stand_ins.clone();
            self.pick_cache.clear();
            self.hover_key = None;
        }
    }
}
