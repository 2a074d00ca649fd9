use pleach_geometry::glam::DVec2;
use pleach_scene::{Hit, Revision, Scene};

use super::options::PickOptions;
use crate::camera::Lens;
use crate::error::ViewError;

/// Picks, and remembers the last answer for as long as nothing changes.
#[derive(Debug, Default)]
pub(crate) struct Probe {
    last: Option<(Aim, Option<Hit>)>,
    pub(crate) picks: u64,
}

/// All that a pick depends on.
#[derive(Debug, PartialEq)]
struct Aim(Revision, DVec2, Lens, PickOptions);

impl Probe {
    pub(crate) fn forget(&mut self) {
        self.last = None;
    }

    /// A pick that fails is a miss from then on, so that it is reported once.
    pub(crate) fn pick(
        &mut self,
        lens: &Lens,
        scene: &Scene,
        pixel: DVec2,
        options: &PickOptions,
    ) -> Result<Option<Hit>, ViewError> {
        let aim = Aim(scene.revision(), pixel, lens.clone(), options.clone());
        if let Some((_, hit)) = self.last.as_ref().filter(|(last, _)| *last == aim) {
            return Ok(hit.clone());
        }
        self.picks += 1;
        let (_, hit) = self.last.insert((aim, None));
        *hit = lens.pick(scene, pixel, options)?;
        Ok(hit.clone())
    }
}
