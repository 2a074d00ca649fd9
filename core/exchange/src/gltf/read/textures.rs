use std::io::Cursor;
use std::sync::Arc;

use image::{DynamicImage, ImageDecoder, ImageReader};
use pleach_geometry::{Filter, Sampler, Texture, Wrap};
use rustc_hash::FxHashMap;

use super::json::{self, Int};
use super::{Source, buffers};
use crate::error::{Fault, Locate};

const LONGEST_SIDE: u32 = 16_384;
/// For all the images of a file. That is 2 GiB, or 32 images of 4096 by 4096.
const MOST_TEXELS: u64 = 1 << 29;

/// Decodes each image when it is first used. One that fails is a warning, since the geometry is still right.
#[derive(Default)]
pub(super) struct Textures {
    decoded: FxHashMap<(Int, Sampler), Option<Arc<Texture>>>,
    texels: u64,
}

impl Textures {
    pub(super) fn get(&mut self, source: &mut Source<'_, '_>, index: Int) -> Option<Arc<Texture>> {
        self.load(source, index).unwrap_or_else(|fault| {
            source.warnings.add(format!("texture {index} is left out: {}", fault.message));
            None
        })
    }

    fn load(&mut self, source: &mut Source<'_, '_>, index: Int) -> Result<Option<Arc<Texture>>, Fault> {
        let file = source.file;
        let texture = index.of(&file.textures, "texture")?;
        let image = texture.source.ok_or_else(|| Fault::unsupported("it has no PNG or JPEG image"))?;
        let sampler = texture.sampler.map(|sampler| sampler.of(&file.samplers, "sampler")).transpose()?;
        let sampler = sampler.map(convert_sampler).unwrap_or_default();
        if let Some(known) = self.decoded.get(&(image, sampler)) {
            return Ok(known.clone());
        }
        let decoded = self.read(source, image.of(&file.images, "image")?, sampler).at("image", image);
        self.decoded.insert((image, sampler), decoded.as_ref().ok().cloned());
        decoded.map(Some)
    }

    fn read(
        &mut self,
        source: &mut Source<'_, '_>,
        image: &json::Image,
        sampler: Sampler,
    ) -> Result<Arc<Texture>, Fault> {
        match (&image.uri, image.buffer_view) {
            (Some(uri), _) => self.decode(&buffers::fetch(uri, source.side_files)?, sampler),
            (None, Some(view)) => self.decode(source.buffers.view(view)?.0, sampler),
            (None, None) => Err(Fault::malformed("it has neither a URI nor a buffer view")),
        }
    }

    fn decode(&mut self, bytes: &[u8], sampler: Sampler) -> Result<Arc<Texture>, Fault> {
        let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(Fault::unreadable)?;
        let decoder = reader.into_decoder().map_err(Fault::malformed)?;
        let (width, height) = decoder.dimensions();
        if width.max(height) > LONGEST_SIDE {
            return Err(Fault::too_large(format!(
                "it is {width} by {height}, and the limit is {LONGEST_SIDE} a side"
            )));
        }
        self.texels += u64::from(width) * u64::from(height);
        if self.texels > MOST_TEXELS {
            return Err(Fault::too_large("the file's images unpack to more than 2 GiB"));
        }
        let rgba = DynamicImage::from_decoder(decoder).map_err(Fault::malformed)?.into_rgba8().into_raw();
        Ok(Texture::new([width, height].into(), rgba, sampler)?)
    }
}

fn convert_sampler(from: &json::Sampler) -> Sampler {
    let mut sampler = Sampler::default();
    sampler.wrap = [from.wrap_s, from.wrap_t].map(|Int(code)| match code {
        33071 => Wrap::Clamp,
        33648 => Wrap::Mirror,
        _ => Wrap::Repeat,
    });
    sampler.filter = if from.mag_filter == Int(9728) { Filter::Nearest } else { Filter::Linear };
    sampler
}
