use std::sync::Arc;

use ash::vk;
use pleach_frame::{RenderError, Samples};
use pleach_geometry::{Filter, Sampler, Wrap};
use pleach_shaders::{SAMPLER_BINDING, TEXTURE_BINDING};

use crate::device::context::{Context, Owned};
use crate::resources::descriptors::{DescriptorSet, SetLayout};
use crate::resources::image::{COLOR_FORMAT, Image, ImageState};

/// An image, and the descriptor set that binds it with its sampler.
pub(crate) struct Texture {
    pub(crate) descriptors: DescriptorSet,
    pub(crate) image: Image,
}

/// Samplers are shared, since a device may allow only 4,000.
#[derive(Default)]
pub(crate) struct Samplers(Vec<(Sampler, Owned<vk::Sampler>)>);

impl Texture {
    /// The image is left for the caller to fill.
    pub(crate) fn new(
        context: &Arc<Context>,
        source: &pleach_geometry::Texture,
        layout: &SetLayout,
        samplers: &mut Samplers,
    ) -> Result<Self, RenderError> {
        let usage = vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::TRANSFER_DST;
        let image = Image::new(
            context,
            source.image().size,
            source.levels().count() as u32,
            Samples::One,
            COLOR_FORMAT,
            usage,
        )?;
        let descriptors = DescriptorSet::new(context, layout)?;
        samplers.write_descriptors(context, &descriptors, &image, source.sampler())?;
        Ok(Self { descriptors, image })
    }
}

impl Samplers {
    /// Points a set that is not in flight at an image.
    pub(crate) fn write_descriptors(
        &mut self,
        context: &Arc<Context>,
        set: &DescriptorSet,
        image: &Image,
        sampler: Sampler,
    ) -> Result<(), RenderError> {
        let info = [vk::DescriptorImageInfo {
            sampler: self.get(context, sampler)?,
            image_view: image.view.handle,
            image_layout: ImageState::Sampled.layout(),
        }];
        let writes = [TEXTURE_BINDING, SAMPLER_BINDING].map(|binding| set.write(binding).image_info(&info));
        // SAFETY: the renderer drops its samplers after its sets.
        unsafe { context.device.update_descriptor_sets(&writes, &[]) };
        Ok(())
    }

    fn get(&mut self, context: &Arc<Context>, sampler: Sampler) -> Result<vk::Sampler, RenderError> {
        if let Some((_, known)) = self.0.iter().find(|(key, _)| *key == sampler) {
            return Ok(known.handle);
        }
        let [u, v] = sampler.wrap.map(|wrap| match wrap {
            Wrap::Repeat => vk::SamplerAddressMode::REPEAT,
            Wrap::Mirror => vk::SamplerAddressMode::MIRRORED_REPEAT,
            Wrap::Clamp => vk::SamplerAddressMode::CLAMP_TO_EDGE,
        });
        let info = vk::SamplerCreateInfo::default()
            .mag_filter(match sampler.filter {
                Filter::Linear => vk::Filter::LINEAR,
                Filter::Nearest => vk::Filter::NEAREST,
            })
            .min_filter(vk::Filter::LINEAR)
            .mipmap_mode(vk::SamplerMipmapMode::LINEAR)
            .max_lod(vk::LOD_CLAMP_NONE)
            .address_mode_u(u)
            .address_mode_v(v);
        // SAFETY: the sampler uses no optional feature.
        let created =
            unsafe { context.own(context.device.create_sampler(&info, None), ash::Device::destroy_sampler) }?;
        Ok(self.0.push_mut((sampler, created)).1.handle)
    }
}
