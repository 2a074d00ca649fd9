//! Text shaping and rasterisation: from a string to a texture with one texel for each pixel of the frame.

mod atlas;
mod font_file;
mod fonts;
mod layout;
mod raster;

use pleach_geometry::Color;

pub use font_file::FontFile;
pub use fonts::Fonts;
pub(crate) use layout::{Layout, printable};

/// The size and colours of text.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct TextStyle {
    /// The font's size in pixels, from 1 to 256.
    pub size: f32,
    /// The colour of the letters.
    pub color: Color,
    /// The colour of a rounded plate behind the letters.
    pub plate: Option<Color>,
}

impl TextStyle {
    /// Letters of 12 pixels, with no plate.
    pub fn plain(color: Color) -> Self {
        Self { size: 12.0, color, plate: None }
    }

    /// Sets [`size`](Self::size).
    #[must_use]
    pub fn with_size(self, size: f32) -> Self {
        Self { size, ..self }
    }
}

impl Default for TextStyle {
    /// Light letters on a dark plate, which can be read against anything.
    fn default() -> Self {
        Self { plate: Some(Color::hex(0x16191f).with_alpha(0.98)), ..Self::plain(Color::hex(0xf2f4f7)) }
    }
}
