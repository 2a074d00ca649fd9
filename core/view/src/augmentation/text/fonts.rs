use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use pleach_geometry::glam::{DVec2, Mat2};
use pleach_geometry::{Stamp, Texture};

use super::TextStyle;
use super::atlas::Atlas;
use super::font_file::FontFile;
use super::layout::Layout;
use super::raster::rasterize;
use crate::error::{ViewError, require};

/// The fonts of a view. Each character is set in the first font that has it. Cloning is cheap.
///
/// The default is DejaVu Sans, which has Latin, Greek, Cyrillic, Hebrew, Arabic and signs such as ⌀. The system's fonts
/// supply what none of the view's has, such as Chinese, Japanese and Korean.
#[derive(Clone)]
pub struct Fonts {
    files: Vec<FontFile>,
    uses_system_fonts: bool,
    cache: Arc<Mutex<TextureCache>>,
}

/// A text is rendered once for as long as any segment shows it.
#[derive(Default)]
struct TextureCache {
    textures: HashMap<(String, StyleKey), Weak<Texture>>,
    prune_at: usize,
    /// By the texts in them.
    atlases: HashMap<Vec<Stamp>, Weak<Texture>>,
}

/// The bits of the size in texels, the bits of the slant, the text's colour and the plate's colour.
type StyleKey = (u32, [u32; 4], [u8; 4], Option<[u8; 4]>);

impl Fonts {
    /// Puts a TrueType or OpenType font before the others.
    pub fn with_main(self, file: impl Into<Cow<'static, [u8]>>) -> Result<Self, ViewError> {
        self.with(0, file.into())
    }

    /// Puts a fallback font after the others, for the scripts that they lack.
    pub fn with_fallback(self, file: impl Into<Cow<'static, [u8]>>) -> Result<Self, ViewError> {
        let last = self.files.len();
        self.with(last, file.into())
    }

    /// Leaves out the system's fonts, so that text looks the same on every machine.
    #[must_use]
    pub fn without_system_fonts(self) -> Self {
        Self { uses_system_fonts: false, cache: Arc::default(), ..self }
    }

    /// The font in which a character is set, if any has it.
    pub fn file_for(&self, character: char) -> Option<FontFile> {
        let own = self.files.iter().find(|file| file.has(character)).cloned();
        own.or_else(|| self.uses_system_fonts.then(|| FontFile::of_system(character))?)
    }

    /// The first font.
    pub fn main(&self) -> &FontFile {
        &self.files[0]
    }

    /// `size` is that of an em.
    pub(crate) fn lay_out(&self, text: &str, size: f32) -> Layout {
        Layout::new(text, size, |character| self.file_for(character).unwrap_or_else(|| self.main().clone()))
    }

    /// One texture with all of these, and the texture coordinates of each one's corners in it.
    pub(crate) fn atlas(&self, texts: &[Arc<Texture>]) -> Result<(Arc<Texture>, Vec<[DVec2; 2]>), ViewError> {
        let atlas = Atlas::new(texts);
        let known = &mut self.cache.lock().unwrap_or_else(PoisonError::into_inner).atlases;
        known.retain(|_, texture| texture.strong_count() > 0);
        let kept = known.entry(atlas.key()).or_default();
        let texture = kept.upgrade().map_or_else(|| atlas.texture(), Ok)?;
        *kept = Arc::downgrade(&texture);
        Ok((texture, texts.iter().map(|text| atlas.area_of(text)).collect()))
    }

    /// Rasterises a text. `density` is in texels for each logical pixel.
    pub(crate) fn render(
        &self,
        text: &str,
        style: &TextStyle,
        density: f64,
        slant: Mat2,
    ) -> Result<Arc<Texture>, ViewError> {
        require((1.0..=256.0).contains(&style.size), "a text's size", "from 1 to 256 pixels")?;
        require(
            style.plate.iter().chain([&style.color]).all(|color| color.is_finite()),
            "a text's colour",
            "finite",
        )?;
        require(
            slant.to_cols_array().iter().all(|entry| entry.abs() <= 2.0),
            "a text's slant",
            "from −2 to 2",
        )?;
        let size = style.size * density as f32;
        let key = (
            size.to_bits(),
            slant.to_cols_array().map(f32::to_bits),
            style.color.to_srgb8(),
            style.plate.map(|plate| plate.to_srgb8()),
        );
        let mut cache = self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        if cache.textures.len() > cache.prune_at {
            cache.textures.retain(|_, texture| texture.strong_count() > 0);
            cache.prune_at = cache.textures.len() * 2 + 64;
        }
        let kept = cache.textures.entry((text.into(), key)).or_default();
        if let Some(texture) = kept.upgrade() {
            return Ok(texture);
        }
        let texture = rasterize(&self.lay_out(text, size), slant, style)?;
        *kept = Arc::downgrade(&texture);
        Ok(texture)
    }

    fn with(mut self, rank: usize, file: Cow<'static, [u8]>) -> Result<Self, ViewError> {
        self.files.insert(rank, FontFile::new(file, 0).ok_or(ViewError::NotAFont)?);
        Ok(Self { cache: Arc::default(), ..self })
    }
}

impl Default for Fonts {
    fn default() -> Self {
        let main = FontFile::new(dejavu::sans::regular().into(), 0).expect("it is a font");
        Self { files: vec![main], uses_system_fonts: true, cache: Arc::default() }
    }
}

impl fmt::Debug for Fonts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Fonts").field("count", &self.files.len()).finish_non_exhaustive()
    }
}
