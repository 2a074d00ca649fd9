use pleach_geometry::glam::UVec2;

use super::plan::Plan;
use crate::error::RenderError;
use crate::frame::Samples;
use crate::image::Image;
use crate::renderer::DrawStats;

/// Keeps a backend's render target from frame to frame, and knows whether it holds a complete picture.
#[derive(Debug)]
pub struct RenderTargetCache<T> {
    cached: Option<CachedTarget<T>>,
    has_picture: bool,
}

#[derive(Debug)]
struct CachedTarget<T> {
    target: T,
    size: UVec2,
    samples: Samples,
    /// Whether the target has the buffers for order-independent transparency.
    has_oit: bool,
}

impl<T> RenderTargetCache<T> {
    /// Call this before any step of a draw that can fail, so that no older picture is read in place of a failed one.
    pub fn begin(&mut self) {
        self.has_picture = false;
    }

    /// The render target for a plan. A cached target that does not fit is dropped before the new one is created.
    pub fn get_or_create(
        &mut self,
        plan: &Plan<'_>,
        create: impl FnOnce() -> Result<T, RenderError>,
    ) -> Result<&T, RenderError> {
        let needs_oit = plan.needs_oit();
        self.cached.take_if(|cached| {
            (needs_oit && !cached.has_oit) || cached.size != plan.size || cached.samples != plan.samples
        });
        let cached = match &mut self.cached {
            Some(cached) => cached,
            none => none.insert(CachedTarget {
                target: create()?,
                size: plan.size,
                samples: plan.samples,
                has_oit: needs_oit,
            }),
        };
        Ok(&cached.target)
    }

    /// Call this after a successful draw. It adds the target's size to the statistics.
    pub fn finish(&mut self, stats: DrawStats) -> DrawStats {
        self.has_picture = true;
        let Some(CachedTarget { size, samples, has_oit, .. }) = self.cached else { return stats };
        let color_bytes = if has_oit { 4 + 8 + 2 } else { 4 };
        let samples = u64::from(samples.count());
        let pixel_bytes = (color_bytes + 4) * samples + if samples > 1 { color_bytes } else { 0 };
        DrawStats { target_bytes: u64::from(size.x) * u64::from(size.y) * pixel_bytes, ..stats }
    }

    /// Reads back the last picture. `read` returns the bytes of the target's sRGB colour buffer.
    pub fn read_image(
        &self,
        read: impl FnOnce(&T) -> Result<Vec<u8>, RenderError>,
    ) -> Result<Image, RenderError> {
        let cached = self.complete()?;
        Ok(Image::from_premultiplied(cached.size, read(&cached.target)?))
    }

    /// The render target that holds the last picture.
    pub fn last_drawn(&self) -> Result<&T, RenderError> {
        Ok(&self.complete()?.target)
    }

    fn complete(&self) -> Result<&CachedTarget<T>, RenderError> {
        match &self.cached {
            Some(cached) if self.has_picture => Ok(cached),
            _ => Err(RenderError::NothingDrawn),
        }
    }
}

impl<T> Default for RenderTargetCache<T> {
    fn default() -> Self {
        Self { cached: None, has_picture: false }
    }
}
