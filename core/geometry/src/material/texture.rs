use std::borrow::Cow;
use std::fmt;
use std::io::Cursor;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use glam::{UVec2, Vec2, Vec3};
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use super::Color;
use crate::error::{GeometryError, require};
use crate::packed::{AssetError, Digest, Packed, StoredBytes, Unpacker, decode_enum};
use crate::stamp::Stamp;

const MAX_SIDE: u32 = 16_384;

/// The wrap mode: how texture coordinates outside 0 to 1 are sampled.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub enum Wrap {
    /// The image repeats.
    #[default]
    Repeat,
    /// The image repeats, mirrored every other time.
    Mirror,
    /// The nearest edge texel is used.
    Clamp,
}

/// The magnification filter. A minified texture is always filtered through its mipmaps.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub enum Filter {
    /// Bilinear interpolation.
    #[default]
    Linear,
    /// The nearest texel, so texels appear as squares.
    Nearest,
}

/// A texture's wrap modes and filter.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
#[non_exhaustive]
pub struct Sampler {
    /// The wrap modes along u and along v.
    pub wrap: [Wrap; 2],
    /// The filter for magnification.
    pub filter: Filter,
}

/// One image of a texture's mipmap chain.
#[derive(Clone)]
#[non_exhaustive]
pub struct TextureLevel {
    /// Width and height in texels.
    pub size: UVec2,
    /// Red, green, blue and alpha bytes in sRGB, row by row from v = 0.
    pub rgba: Vec<u8>,
}

/// A texture: an immutable sRGB image with its sampler. Two textures are equal if they hold the same bits.
///
/// ```
/// use pleach::{Material, Sampler, Texture};
///
/// let mut material = Material::default();
/// material.texture = Some(Texture::new([2, 1].into(), vec![255, 0, 0, 255, 0, 0, 255, 255], Sampler::default())?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Texture {
    stamp: Stamp,
    sampler: Sampler,
    image: TextureLevel,
    is_opaque: bool,
    mipmaps: OnceLock<Vec<TextureLevel>>,
    /// The PNG or JPEG file that the image was decoded from.
    file: Option<Box<[u8]>>,
    failure: Option<AssetError>,
    digest: OnceLock<Digest>,
    storage: OnceLock<Box<StoredBytes>>,
}

impl Texture {
    /// A texture from red, green, blue and alpha bytes in sRGB, row by row from v = 0.
    pub fn new(size: UVec2, rgba: Vec<u8>, sampler: Sampler) -> Result<Arc<Self>, GeometryError> {
        check_size(size)?;
        let expected = size.element_product() as usize * 4;
        if rgba.len() != expected {
            return Err(GeometryError::WrongLength { what: "bytes of texels", expected, found: rgba.len() });
        }
        let is_opaque = rgba.as_chunks().0.iter().all(|&[_, _, _, alpha]| alpha == u8::MAX);
        let image = TextureLevel { size, rgba };
        Ok(Arc::new(Self {
            stamp: Stamp::fresh(),
            sampler,
            image,
            is_opaque,
            mipmaps: OnceLock::new(),
            file: None,
            failure: None,
            digest: OnceLock::new(),
            storage: OnceLock::new(),
        }))
    }

    /// A texture from the bytes of a PNG or JPEG file. A document stores those bytes, which are far fewer than the
    /// texels.
    pub fn decode(file: &[u8], sampler: Sampler) -> Result<Arc<Self>, GeometryError> {
        let invalid =
            |_| GeometryError::OutOfRange { what: "an image", expected: "a whole PNG or JPEG file" };
        let is_jpeg = image::guess_format(file).is_ok_and(|format| format == ImageFormat::Jpeg);
        let format = if is_jpeg { ImageFormat::Jpeg } else { ImageFormat::Png };
        let decoder = ImageReader::with_format(Cursor::new(file), format).into_decoder().map_err(invalid)?;
        let size = decoder.dimensions().into();
        check_size(size)?;
        let rgba = DynamicImage::from_decoder(decoder).map_err(invalid)?.into_rgba8().into_raw();
        let mut texture = Self::new(size, rgba, sampler)?;
        Arc::get_mut(&mut texture).expect("it was just made").file = Some(file.into());
        Ok(texture)
    }

    /// A white texel in place of a texture that a file holds in a damaged form. A save copies those bytes.
    #[doc(hidden)]
    pub fn unreadable(digest: Digest, bytes: StoredBytes, failure: AssetError) -> Arc<Self> {
        let mut texture =
            Self::new(UVec2::ONE, vec![u8::MAX; 4], Sampler::default()).expect("it is one texel");
        let new = Arc::get_mut(&mut texture).expect("it was just made");
        new.failure = Some(failure);
        new.digest = digest.into();
        new.storage = Box::new(bytes).into();
        texture
    }

    /// Why the texture could not be read from its document's file. It is then one white texel.
    pub fn failure(&self) -> Option<&AssetError> {
        self.failure.as_ref()
    }

    /// The texture's unique identity, for keying caches.
    pub fn stamp(&self) -> Stamp {
        self.stamp
    }

    /// The wrap modes and the filter.
    pub fn sampler(&self) -> Sampler {
        self.sampler
    }

    /// The image at full size.
    pub fn image(&self) -> &TextureLevel {
        &self.image
    }

    /// Whether every texel is fully opaque.
    #[doc(hidden)]
    pub fn is_opaque(&self) -> bool {
        self.is_opaque
    }

    /// Samples the alpha of the full-size image, as a GPU does.
    pub(crate) fn sample_alpha(&self, uv: Vec2) -> f32 {
        let TextureLevel { size, rgba } = &self.image;
        let texel = |at: Vec2| {
            let [x, y] =
                [0, 1].map(|axis| self.sampler.wrap[axis].apply(at[axis].floor() as i64, size[axis].into()));
            f32::from(rgba[(y * size.x as usize + x) * 4 + 3]) / 255.0
        };
        let at = uv * size.as_vec2();
        if self.sampler.filter == Filter::Nearest {
            return texel(at);
        }
        let first = at - 0.5;
        let fraction = (at - 0.5).fract_gl();
        let row = |at: Vec2| texel(at) * (1.0 - fraction.x) + texel(at + Vec2::X) * fraction.x;
        row(first) * (1.0 - fraction.y) + row(first + Vec2::Y) * fraction.y
    }

    /// The image and then its mipmaps down to one texel, which are computed on first use.
    pub fn levels(&self) -> impl Iterator<Item = &TextureLevel> {
        let mipmaps = || std::iter::successors(self.image.downsampled(), TextureLevel::downsampled).collect();
        std::iter::once(&self.image).chain(self.mipmaps.get_or_init(mipmaps))
    }
}

fn check_size(size: UVec2) -> Result<(), GeometryError> {
    require(size.min_element() > 0 && size.max_element() <= MAX_SIDE, "a texture's side", "from 1 to 16,384")
}

impl Wrap {
    fn apply(self, texel: i64, side: i64) -> usize {
        let in_double_period = texel.rem_euclid(2 * side);
        (match self {
            Self::Repeat => texel.rem_euclid(side),
            Self::Mirror => in_double_period.min(2 * side - 1 - in_double_period),
            Self::Clamp => texel.clamp(0, side - 1),
        }) as usize
    }
}

impl PartialEq for Texture {
    fn eq(&self, other: &Self) -> bool {
        self.stamp == other.stamp || self.digest() == other.digest()
    }
}

impl Texture {
    /// Deserialises and validates the concatenated [`chunks`](Packed::chunks).
    #[doc(hidden)]
    pub fn from_chunks(bytes: &[u8]) -> Result<Arc<Self>, GeometryError> {
        let mut unpacker = Unpacker(bytes);
        let [x, y, u, v, filter] = unpacker.read::<[u32; 5]>()?;
        let wrap =
            |code| decode_enum(code, &[Wrap::Repeat, Wrap::Mirror, Wrap::Clamp], "a texture's wrapping");
        let filter = decode_enum(filter, &[Filter::Linear, Filter::Nearest], "a texture's filter")?;
        let sampler = Sampler { wrap: [wrap(u)?, wrap(v)?], filter };
        match [x, y] {
            [0, 0] => Self::decode(unpacker.0, sampler),
            size => Self::new(size.into(), unpacker.0.to_vec(), sampler),
        }
    }
}

impl Packed for Texture {
    fn chunks(&self) -> Vec<Cow<'_, [u8]>> {
        let UVec2 { x, y } = if self.file.is_some() { UVec2::ZERO } else { self.image.size };
        let Sampler { wrap: [u, v], filter } = self.sampler;
        let header = [x, y, u as u32, v as u32, filter as u32];
        vec![
            header.map(u32::to_le_bytes).concat().into(),
            self.file.as_deref().unwrap_or(&self.image.rgba).into(),
        ]
    }

    fn known_storage(&self) -> &OnceLock<Box<StoredBytes>> {
        &self.storage
    }

    fn known_digest(&self) -> &OnceLock<Digest> {
        &self.digest
    }

    fn weight(&self) -> usize {
        self.image.rgba.len()
    }
}

impl TextureLevel {
    /// The next mipmap level. Texels are averaged in linear light, and weighted by alpha so that the colour of
    /// transparent texels does not bleed into their neighbours.
    fn downsampled(&self) -> Option<Self> {
        if self.size == UVec2::ONE {
            return None;
        }
        let linear: [f32; 256] = std::array::from_fn(|byte| Color::from_srgb8([byte as u8; 4]).r);
        let size = (self.size / 2).max(UVec2::ONE);
        let footprint =
            |at: u32, from: u32, to: u32| -> Range<u32> { at * from / to..((at + 1) * from).div_ceil(to) };
        let (texels, _) = self.rgba.as_chunks::<4>();
        let mut rgba = Vec::with_capacity(size.element_product() as usize * 4);
        for y in 0..size.y {
            for x in 0..size.x {
                let mut light = Vec3::ZERO;
                let mut weights = 0.0;
                let mut opacity = 0.0;
                let mut count = 0.0;
                for row in footprint(y, self.size.y, size.y) {
                    for column in footprint(x, self.size.x, size.x) {
                        let [r, g, b, a] = texels[(row * self.size.x + column) as usize];
                        let weight = f32::from(a) + 0.01;
                        light += Vec3::from([r, g, b].map(|byte| linear[usize::from(byte)])) * weight;
                        weights += weight;
                        opacity += f32::from(a) / 255.0;
                        count += 1.0;
                    }
                }
                let [r, g, b] = (light / weights).into();
                rgba.extend(Color { r, g, b, a: opacity / count }.to_srgb8());
            }
        }
        Some(Self { size, rgba })
    }
}

impl fmt::Debug for Texture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Texture")
            .field("size", &self.image.size)
            .field("sampler", &self.sampler)
            .finish_non_exhaustive()
    }
}

impl fmt::Debug for TextureLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TextureLevel").field("size", &self.size).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn smallest(texels: [[u8; 4]; 2]) -> Vec<u8> {
        let texture = Texture::new(UVec2::new(2, 1), texels.concat(), Sampler::default()).unwrap();
        texture.levels().last().unwrap().rgba.clone()
    }

    #[test]
    fn mipmaps_average_light_and_ignore_the_colour_of_holes() {
        assert_eq!(smallest([[0, 0, 0, 255], [255; 4]]), [188, 188, 188, 255]);
        assert_eq!(smallest([[255, 0, 0, 255], [0, 255, 0, 0]]), [255, 0, 0, 128]);
    }

    #[test]
    fn odd_sizes_halve_down_to_one_texel() {
        let texture = Texture::new(UVec2::new(13, 3), vec![9; 13 * 3 * 4], Sampler::default()).unwrap();
        let sizes: Vec<_> = texture.levels().map(|level| level.size.to_array()).collect();
        assert_eq!(sizes, [[13, 3], [6, 1], [3, 1], [1, 1]]);
        assert!(texture.levels().all(|level| level.rgba.iter().all(|&byte| byte == 9)));
    }
}
