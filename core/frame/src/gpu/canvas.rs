use pleach_geometry::glam::UVec2;

use super::Plan;
use crate::{Image, RenderError, Samples};

/// Keeps a backend's target from frame to frame, and knows whether it holds a whole picture.
#[derive(Debug)]
pub struct Canvas<T> {
    target: Option<(UVec2, Samples, T)>,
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
        self.target.take_if(|(size, samples, _)| (*size, *samples) != (plan.size, plan.samples));
        let (.., target) = match &mut self.target {
            Some(kept) => kept,
            none => none.insert((plan.size, plan.samples, make()?)),
        };
        Ok(target)
    }

    /// Comes after a draw that has succeeded.
    pub fn finish(&mut self) {
        self.has_picture = true;
    }

    /// The last picture. `read` gives the bytes of the target's sRGB colour buffer.
    pub fn image(&self, read: impl FnOnce(&T) -> Result<Vec<u8>, RenderError>) -> Result<Image, RenderError> {
        let (size, _, target) =
            self.target.as_ref().filter(|_| self.has_picture).ok_or(RenderError::NothingDrawn)?;
        Ok(Image::from_premultiplied(*size, read(target)?))
    }
}

impl<T> Default for Canvas<T> {
    fn default() -> Self {
        Self { target: None, has_picture: false }
    }
}
