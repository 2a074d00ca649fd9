use pleach_geometry::glam::UVec2;

use super::Plan;
use crate::{DrawStats, Image, RenderError, Samples};

/// Keeps a backend's target from frame to frame, and knows whether it holds a whole picture.
#[derive(Debug)]
pub struct Canvas<T> {
    target: Option<(UVec2, Samples, T)>,
    /// Whether the target can take weighted passes.
    has_weights: bool,
    has_picture: bool,
}

impl<T> Canvas<T> {
    /// Comes before anything in a draw that can fail, so that an older picture is never read in its place.
    pub fn begin(&mut self) {
        self.has_picture = false;
    }

    /// The target for a plan. One that does not fit is dropped before the new one is made.
    pub fn target(
        &mut self,
        plan: &Plan<'_>,
        make: impl FnOnce() -> Result<T, RenderError>,
    ) -> Result<&T, RenderError> {
        let lacks_weights = plan.needs_weights() && !self.has_weights;
        self.target
            .take_if(|(size, samples, _)| lacks_weights || (*size, *samples) != (plan.size, plan.samples));
        let (.., target) = match &mut self.target {
            Some(kept) => kept,
            none => {
                self.has_weights = plan.needs_weights();
                none.insert((plan.size, plan.samples, make()?))
            }
        };
        Ok(target)
    }

    /// Comes after a draw that has succeeded, and completes its figures.
    pub fn finish(&mut self, stats: DrawStats) -> DrawStats {
        self.has_picture = true;
        let Some((size, samples, _)) = self.target else { return stats };
        let colors = if self.has_weights { 4 + 8 + 2 } else { 4 };
        let samples = u64::from(samples.count());
        let pixel = (colors + 4) * samples + if samples > 1 { colors } else { 0 };
        DrawStats { target_bytes: u64::from(size.x) * u64::from(size.y) * pixel, ..stats }
    }

    /// The last picture. `read` gives the bytes of the target's sRGB colour buffer.
    pub fn image(&self, read: impl FnOnce(&T) -> Result<Vec<u8>, RenderError>) -> Result<Image, RenderError> {
        let (size, target) = self.picture()?;
        Ok(Image::from_premultiplied(size, read(target)?))
    }

    /// The target that holds the last picture, with its size.
    pub fn picture(&self) -> Result<(UVec2, &T), RenderError> {
        let kept = self.target.as_ref().filter(|_| self.has_picture);
        kept.map(|(size, _, target)| (*size, target)).ok_or(RenderError::NothingDrawn)
    }
}

impl<T> Default for Canvas<T> {
    fn default() -> Self {
        Self { target: None, has_weights: false, has_picture: false }
    }
}
