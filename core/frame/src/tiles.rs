//! Cuts frames into tiles, and joins frames and their pictures.

use pleach_geometry::glam::{DMat4, DVec2, UVec2};

use crate::error::RenderError;
use crate::frame::{Frame, Pass, Rect};
use crate::image::Image;

/// A larger picture is drawn in tiles of half this side, which keeps the device's buffers small.
const MAX_UNTILED_SIDE: u32 = 4096;
/// The picture then takes 4 GiB.
const MAX_PIXELS: u64 = 1 << 30;
/// The name of the limit that smaller tiles can meet.
pub(crate) const LONGER_SIDE: &str = "the picture's longer side";

impl Frame {
    /// The frame of one rectangle of this frame's picture. An [effect](crate::Effect) differs within its reach of the
    /// rectangle's sides.
    pub fn tile(&self, area: Rect) -> Self {
        let moved = |rect: Rect| Rect { origin: rect.origin - area.origin, ..rect };
        let cut = |pass: &Pass| {
            let (viewport, scissor) = (pass.viewport.overlap(area)?, pass.scissor.overlap(area)?);
            let projection = pass.viewport.crop_to(viewport) * pass.projection;
            Some(Pass { viewport: moved(viewport), scissor: moved(scissor), projection, ..pass.clone() })
        };
        let passes = self.passes.iter().filter_map(cut).collect();
        Self { size: area.size, passes, progression: None, ..*self }
    }

    /// One frame with this picture on the left and another on its right, on this frame's background.
    #[must_use]
    pub fn beside(mut self, right: Self) -> Self {
        for mut pass in right.passes {
            pass.viewport.origin.x += self.size.x;
            pass.scissor.origin.x += self.size.x;
            self.passes.push(pass);
        }
        self.size = UVec2::new(self.size.x + right.size.x, self.size.y.max(right.size.y));
        self
    }
}

impl Rect {
    /// The transform from the clip space of this rectangle to that of an area in it.
    #[doc(hidden)]
    pub fn crop_to(self, area: Self) -> DMat4 {
        let middle = |rect: Self| rect.origin.as_dvec2() + rect.size.as_dvec2() * 0.5;
        let shift = (middle(self) - middle(area)) * DVec2::new(2.0, -2.0) / area.size.as_dvec2();
        DMat4::from_translation(shift.extend(0.0))
            * DMat4::from_scale((self.size.as_dvec2() / area.size.as_dvec2()).extend(1.0))
    }

    fn overlap(self, other: Self) -> Option<Self> {
        let origin = self.origin.max(other.origin);
        let end = self.origin.saturating_add(self.size).min(other.origin.saturating_add(other.size));
        origin.cmplt(end).all().then(|| Self { origin, size: end - origin })
    }
}

/// `render_whole` draws a frame that is small enough.
pub(crate) fn render(
    frame: &Frame,
    mut render_whole: impl FnMut(&Frame) -> Result<Image, RenderError>,
) -> Result<Image, RenderError> {
    let pixels = u64::from(frame.size.x) * u64::from(frame.size.y);
    if pixels > MAX_PIXELS {
        return Err(RenderError::TooLarge {
            what: "the picture's number of pixels",
            found: pixels,
            limit: MAX_PIXELS,
        });
    }
    let first = if frame.size.max_element() <= MAX_UNTILED_SIDE || pixels == 0 {
        render_whole(frame)
    } else {
        render_in_tiles(frame, MAX_UNTILED_SIDE / 2, &mut render_whole)
    };
    match first {
        Err(RenderError::TooLarge { what: LONGER_SIDE, limit: limit @ 1.., .. }) => {
            render_in_tiles(frame, limit as u32, render_whole)
        }
        other => other,
    }
}

fn render_in_tiles(
    frame: &Frame,
    side: u32,
    mut render_whole: impl FnMut(&Frame) -> Result<Image, RenderError>,
) -> Result<Image, RenderError> {
    let mut image = Image::transparent(frame.size)?;
    // Tiles overlap, since an effect reads the pixels around its own.
    let reaches =
        frame.passes.iter().filter_map(|pass| Some(pass.effect.as_ref()?.reach() * pass.pixel_ratio));
    let margin = (reaches.fold(0.0, f32::max).ceil() as u32).min(side / 4);
    let step = side - 2 * margin;
    let starts = |length: u32| (0..length).step_by(step as usize);
    for origin in starts(frame.size.y).flat_map(|y| starts(frame.size.x).map(move |x| UVec2::new(x, y))) {
        let start = origin.saturating_sub(UVec2::splat(margin));
        let area = Rect { origin: start, size: (origin + step + margin).min(frame.size) - start };
        let kept = Rect { origin: origin - start, size: (frame.size - origin).min(UVec2::splat(step)) };
        image.paste(&render_whole(&frame.tile(area))?, kept, origin);
    }
    Ok(image)
}
