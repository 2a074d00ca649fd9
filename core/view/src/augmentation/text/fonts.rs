use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use pleach_geometry::Texture;
use pleach_geometry::glam::Mat2;

use super::TextStyle;
use super::layout::{Face, Layout};
use super::raster::rasterize;
use crate::error::{ViewError, require};

/// The fonts of a view. Each character is set in the first font that has it. Cloning is cheap.
///
/// The default is DejaVu Sans, which has Latin, Greek, Cyrillic, Hebrew, Arabic and signs such as ⌀.
#[derive(Clone)]
pub struct Fonts {
    files: Vec<Arc<Cow<'static, [u8]>>>,
    cache: Arc<Mutex<TextureCache>>,
}

/// A text is rendered once for as long as any segment shows it.
#[derive(Default)]
struct TextureCache {
    textures: HashMap<(String, StyleKey), Weak<Texture>>,
    prune_at: usize,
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
        let faces: Vec<_> = self.files.iter().filter_map(|file| Face::parse(file)).collect();
        let texture = rasterize(&Layout::new(&faces, text, size, slant), style)?;
        *kept = Arc::downgrade(&texture);
        Ok(texture)
    }

    fn with(mut self, rank: usize, file: Cow<'static, [u8]>) -> Result<Self, ViewError> {
        Face::parse(&file).ok_or(ViewError::NotAFont)?;
        self.files.insert(rank, Arc::new(file));
        Ok(Self { cache: Arc::default(), ..self })
    }
}

impl Default for Fonts {
    fn default() -> Self {
        Self { files: vec![Arc::new(dejavu::sans::regular().into())], cache: Arc::default() }
    }
}

impl fmt::Debug for Fonts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Fonts").field("count", &self.files.len()).finish_non_exhaustive()
    }
}
