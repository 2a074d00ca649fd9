use std::fmt;

use pleach_geometry::Color;
use pleach_geometry::glam::UVec2;

use crate::error::RenderError;
use crate::frame::Rect;

/// An 8-bit RGBA image in sRGB, with straight (not premultiplied) alpha.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    size: UVec2,
    rgba: Vec<u8>,
}

impl Image {
    /// An image from red, green, blue and alpha bytes, row by row from the top. `None` if the number of bytes does not
    /// match the size.
    pub fn new(size: UVec2, rgba: Vec<u8>) -> Option<Self> {
        let pixels = u64::from(size.x) * u64::from(size.y);
        (pixels.checked_mul(4) == Some(rgba.len() as u64)).then_some(Self { size, rgba })
    }

    pub(crate) fn transparent(size: UVec2) -> Result<Self, RenderError> {
        let length =
            usize::try_from(u64::from(size.x) * u64::from(size.y) * 4).or(Err(RenderError::OutOfMemory))?;
        let mut rgba = Vec::new();
        rgba.try_reserve_exact(length).or(Err(RenderError::OutOfMemory))?;
        rgba.resize(length, 0);
        Ok(Self { size, rgba })
    }

    /// Copies an area of another image into this one, with its top left corner at `origin`.
    pub(crate) fn paste(&mut self, tile: &Self, area: Rect, origin: UVec2) {
        let rows = self.rgba.chunks_mut(self.size.x as usize * 4).skip(origin.y as usize);
        let sources = tile.rgba.chunks(tile.size.x as usize * 4).skip(area.origin.y as usize);
        let bytes = area.size.x as usize * 4;
        for (row, source) in rows.zip(sources).take(area.size.y as usize) {
            row[origin.x as usize * 4..][..bytes]
                .copy_from_slice(&source[area.origin.x as usize * 4..][..bytes]);
        }
    }

    /// Converts from the premultiplied alpha that blending leaves.
    pub(crate) fn from_premultiplied(size: UVec2, mut rgba: Vec<u8>) -> Self {
        for pixel in rgba.as_chunks_mut::<4>().0.iter_mut().filter(|pixel| matches!(pixel[3], 1..=254)) {
            let Color { r, g, b, a } = Color::from_srgb8(*pixel);
            *pixel = Color { r: r / a, g: g / a, b: b / a, a }.to_srgb8();
        }
        Self { size, rgba }
    }

    /// Width and height in pixels.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// Red, green, blue and alpha of each pixel, row by row from the top.
    pub fn pixels(&self) -> &[[u8; 4]] {
        self.rgba.as_chunks().0
    }

    /// The pixel in this column and row, counted from the top left, if there is one.
    pub fn pixel(&self, at: UVec2) -> Option<[u8; 4]> {
        if at.cmplt(self.size).all() {
            Some(self.pixels()[at.y as usize * self.size.x as usize + at.x as usize])
        } else {
            None
        }
    }

    /// The same bytes as [`pixels`](Self::pixels).
    pub fn into_bytes(self) -> Vec<u8> {
        self.rgba
    }

    /// Writes a PNG file.
    #[cfg(feature = "png")]
    pub fn save_png(&self, path: impl AsRef<std::path::Path>) -> std::io::Result<()> {
        let mut file = Vec::new();
        self.write_png(&mut file)?;
        std::fs::write(path, file)
    }

    /// Writes the bytes of a PNG file.
    #[cfg(feature = "png")]
    pub fn write_png(&self, writer: impl std::io::Write) -> std::io::Result<()> {
        let mut encoder = png::Encoder::new(writer, self.size.x, self.size.y);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&self.rgba)?;
        Ok(writer.finish()?)
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Image").field("size", &self.size).finish_non_exhaustive()
    }
}
