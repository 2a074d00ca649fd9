use std::collections::HashMap;
use std::io::Cursor;
use std::rc::Rc;
use std::sync::Arc;

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};
use pleach_geometry::{Sampler, Texture};

use super::{Fault, Job, Locate};

const LONGEST_SIDE: u32 = 16_384;
/// For all the images of a file. That is 2 GiB, or 32 images of 4096 by 4096.
const MAX_TEXELS: u64 = 1 << 29;

/// Decodes the images of one model, within limits for each and for all.
#[derive(Default)]
pub(crate) struct Images {
    texels: u64,
    /// By the address of the file's bytes, which `SideFiles` keeps.
    files: HashMap<(*const Vec<u8>, Sampler), Option<Arc<Texture>>>,
}

impl Images {
    /// The texture in a side file, or a warning, since the geometry is still right without it.
    pub(crate) fn find(&mut self, name: &str, sampler: Sampler, job: &mut Job) -> Option<Arc<Texture>> {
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
            .inspect_err(|fault| job.warnings.add(format!("a texture is left out: {}", fault.message)))
            .ok()?
    }

    /// `named` is for TGA, whose bytes do not say what they are.
    pub(crate) fn decode(
        &mut self,
        bytes: &[u8],
        named: Option<ImageFormat>,
        sampler: Sampler,
    ) -> Result<Arc<Texture>, Fault> {
        let reader = ImageReader::with_format(Cursor::new(bytes), named.unwrap_or(ImageFormat::Png));
        let reader = reader.with_guessed_format().map_err(Fault::unreadable)?;
        let decoder = reader.into_decoder().map_err(Fault::malformed)?;
        let (width, height) = decoder.dimensions();
        if width.max(height) > LONGEST_SIDE {
            return Err(Fault::too_large(format!(
                "it is {width} by {height}, and the limit is {LONGEST_SIDE} a side"
            )));
        }
        self.texels += u64::from(width) * u64::from(height);
        if self.texels > MAX_TEXELS {
            return Err(Fault::too_large("the file's images unpack to more than 2 GiB"));
        }
        let rgba = DynamicImage::from_decoder(decoder).map_err(Fault::malformed)?.into_rgba8().into_raw();
        Ok(Texture::new([width, height].into(), rgba, sampler)?)
    }
}
