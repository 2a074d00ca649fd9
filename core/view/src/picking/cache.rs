use pleach_geometry::glam::DVec2;
use pleach_scene::{Hit, Revision, Scene};

use super::options::PickOptions;
use crate::camera::Lens;
use crate::error::ViewError;

/// Picks, and remembers the last result for as long as nothing changes.
#[derive(Debug, Default)]
pub(crate) struct PickCache {
    last: Option<(PickKey, Option<Hit>)>,
    pub(crate) picks: u64,
}

/// Everything that a pick depends on.
#[derive(Debug, PartialEq)]
struct PickKey(Revision, DVec2, Lens, PickOptions);

impl PickCache {
    pub(crate) fn clear(&mut self) {
        self.last = None;
    }

    /// A pick that fails is cached as a miss, so that the error is reported once.
    pub(crate) fn pick(
        &mut self,
        lens: &Lens,
        scene: &Scene,
        pixel: DVec2,
        options: &PickOptions,
    ) -> Result<Option<Hit>, ViewError> {
        let key = PickKey(scene.revision(), pixel, lens.clone(), options.clone());
        if let Some((_, hit)) = self.last.as_ref().filter(|(last, _)| *last == key) {
            return Ok(hit.clone());
        }
        self.picks += 1;
        let (_, hit) = self.last.insert((key, None));
        *hit = lens.pick(scene, pixel, options)?;
        Ok(hit.clone())
    }
}
