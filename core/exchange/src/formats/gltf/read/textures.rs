use std::sync::Arc;

use pleach_geometry::{Filter, Sampler, Texture, Wrap};
use rustc_hash::FxHashMap;

use super::json::{self, Int};
use super::{Context, buffers};
use crate::reader::{Images, ReadError, WithLocation};

/// Decodes each image when it is first used. A failure is only a warning, since the geometry is still right.
#[derive(Default)]
pub(super) struct Textures {
    decoded: FxHashMap<(Int, Sampler), Option<Arc<Texture>>>,
    images: Images,
}

impl Textures {
    pub(super) fn get(&mut self, context: &mut Context<'_>, index: Int) -> Option<Arc<Texture>> {
        self.load(context, index).unwrap_or_else(|error| {
            context.warnings.add(format!("texture {index} is left out: {}", error.message));
            None
        })
    }

    fn load(&mut self, context: &mut Context<'_>, index: Int) -> Result<Option<Arc<Texture>>, ReadError> {
        let file = context.file;
        let texture = index.of(&file.textures, "texture")?;
        let image = texture.source.ok_or_else(|| ReadError::unsupported("it has no PNG or JPEG image"))?;
        let sampler = texture.sampler.map(|sampler| sampler.of(&file.samplers, "sampler")).transpose()?;
        let sampler = sampler.map(convert_sampler).unwrap_or_default();
        if let Some(known) = self.decoded.get(&(image, sampler)) {
            return Ok(known.clone());
        }
        let decoded = self.read(context, image.of(&file.images, "image")?, sampler).at("image", image);
        self.decoded.insert((image, sampler), decoded.as_ref().ok().cloned());
        decoded.map(Some)
    }

    fn read(
        &mut self,
        context: &mut Context<'_>,
        image: &json::Image,
        sampler: Sampler,
    ) -> Result<Arc<Texture>, ReadError> {
        match (&image.uri, image.buffer_view) {
            (Some(uri), _) => self.images.decode(&buffers::fetch(uri, context.side_files)?, None, sampler),
            (None, Some(view)) => self.images.decode(context.buffers.view(view)?.0, None, sampler),
            (None, None) => Err(ReadError::malformed("it has neither a URI nor a buffer view")),
        }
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
