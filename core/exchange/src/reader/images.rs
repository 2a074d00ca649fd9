use std::collections::HashMap;
use std::io::Cursor;
use std::rc::Rc;
use std::sync::Arc;

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};
use pleach_geometry::{Sampler, Texture};

use super::{ImportJob, ReadError, WithLocation};

const MAX_SIDE: u32 = 16_384;
/// The limit for all images of a file together: 2 GiB, or 32 images of 4096 by 4096.
const MAX_TEXELS: u64 = 1 << 29;

/// Decodes the images of one model, within limits on each image and on their total.
#[derive(Default)]
pub(crate) struct Images {
    texels: u64,
    /// Keyed by the address of the file's bytes, which `SideFiles` keeps alive.
    files: HashMap<(*const Vec<u8>, Sampler), Option<Arc<Texture>>>,
}

impl Images {
    /// Loads a texture from a side file. A failure is only a warning, since the geometry is still right.
    pub(crate) fn find(&mut self, name: &str, sampler: Sampler, job: &mut ImportJob) -> Option<Arc<Texture>> {
        let mut load = || {
            let bytes = job.side_files.find(name)?;
            let key = (Rc::as_ptr(&bytes), sampler);
            if let Some(known) = self.files.get(&key) {
                return Ok(known.clone());
            }
            let decoded = self.decode(&bytes, ImageFormat::from_path(name).ok(), sampler);
            self.files.insert(key, decoded.as_ref().ok().cloned());
            decoded.map(Some).at("the file", format_args!("{name:?}"))
        };
        load()
            .inspect_err(|error| job.warnings.add(format!("a texture is left out: {}", error.message)))
            .ok()?
    }

    /// `format_hint` is needed for TGA, which has no magic number.
    pub(crate) fn decode(
        &mut self,
        bytes: &[u8],
        format_hint: Option<ImageFormat>,
        sampler: Sampler,
    ) -> Result<Arc<Texture>, ReadError> {
        let reader = ImageReader::with_format(Cursor::new(bytes), format_hint.unwrap_or(ImageFormat::Png));
        let reader = reader.with_guessed_format().map_err(ReadError::unreadable)?;
        let keeps_file = matches!(reader.format(), Some(ImageFormat::Png | ImageFormat::Jpeg));
        let decoder = reader.into_decoder().map_err(ReadError::malformed)?;
        let (width, height) = decoder.dimensions();
        if width.max(height) > MAX_SIDE {
            return Err(ReadError::too_large(format!(
                "it is {width} by {height}, and the limit is {MAX_SIDE} a side"
            )));
        }
        self.texels += u64::from(width) * u64::from(height);
        if self.texels > MAX_TEXELS {
            return Err(ReadError::too_large("the file's images unpack to more than 2 GiB"));
        }
        if keeps_file {
            return Texture::decode(bytes, sampler).map_err(ReadError::malformed);
        }
        let rgba = DynamicImage::from_decoder(decoder).map_err(ReadError::malformed)?.into_rgba8().into_raw();
        Ok(Texture::new([width, height].into(), rgba, sampler)?)
    }
}
