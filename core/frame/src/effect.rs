use pleach_geometry::glam::DVec4;
use pleach_geometry::{Color, Material};

use crate::draws::Draws;

/// A screen-space effect, which a [`Pass`](crate::Pass) adds to the picture after its draws. The effect reads and changes
/// only the pixels of the pass's scissor. A renderer that ignores effects still draws a right picture.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Effect {
    /// A line around some draws.
    Outline(Outline),
    /// Shade in the corners of what earlier passes have drawn.
    AmbientOcclusion(AmbientOcclusion),
}

/// A line of even width around the pixels that some draws cover, with a thin rim that sets it off from any colour.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Outline {
    /// What is outlined. The draws themselves do not show.
    pub draws: Draws,
    /// The colour of the line. Its alpha is the opacity with which it also tints the draws.
    pub color: Color,
    /// In logical pixels, up to [`Material::MAX_STROKE_WIDTH`].
    pub width: f32,
    /// The opacity of the line around what earlier passes hide, from 0 to 1. Nothing is tinted there.
    pub hidden_opacity: f32,
}

/// Screen-space ambient occlusion, from the depth that earlier passes with the same projection have left. A frame that
/// shares depth with a host goes without it.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct AmbientOcclusion {
    /// How far a surface shades another, in view space. It is cut to [`MAX_PIXELS`](Self::MAX_PIXELS) in the picture.
    pub radius: f64,
    /// The opacity of the deepest shade on a surface, from 0 to 1.
    pub opacity: f32,
    /// A plane in view space that takes a contact shadow where nothing is drawn, if the eye is on its positive side. The
    /// shadow reaches twice as far as the shade on surfaces.
    pub ground: DVec4,
    /// The opacity of the deepest shadow on that plane, from 0 to 1.
    pub ground_opacity: f32,
}

impl Effect {
    /// How far the effect reaches beyond what is drawn, in logical pixels.
    pub fn reach(&self) -> f32 {
        let width = match self {
            Self::Outline(outline) => outline.width.clamp(0.0, Material::MAX_STROKE_WIDTH),
            Self::AmbientOcclusion(_) => 2.0 * AmbientOcclusion::MAX_PIXELS,
        };
        // The rim of an outline, or the blur of the shade.
        width + 4.0
    }
}

impl Outline {
    /// An outline that shows nothing of what is hidden.
    pub fn new(draws: Draws, color: Color, width: f32) -> Self {
        Self { draws, color, width, hidden_opacity: 0.0 }
    }
}

impl AmbientOcclusion {
    /// The largest radius, in logical pixels.
    pub const MAX_PIXELS: f32 = 40.0;

    /// Ambient occlusion without a ground.
    pub fn new(radius: f64, opacity: f32) -> Self {
        Self { radius, opacity, ground: DVec4::ZERO, ground_opacity: 0.0 }
    }
}
