//! The buffers of weighted blended order-independent transparency.

use std::sync::Arc;

use ash::vk;
use pleach_frame::RenderError;
use pleach_frame::gpu::{Attachments, OitPart, TargetSpec};
use pleach_shaders::OIT_BINDINGS;

use crate::device::context::Context;
use crate::device::queue::Commands;
use crate::resources::attachment::ColorAttachment;
use crate::resources::descriptors::{DescriptorSet, SetLayout};
use crate::resources::image::{ImageState, color_formats};

/// The accumulation buffers of a pass: summed colours, and summed weights. The descriptor set reads both.
pub(crate) struct OitBuffers {
    pub(crate) descriptors: DescriptorSet,
    sums: [ColorAttachment; 2],
}

impl OitBuffers {
    pub(crate) fn new(
        context: &Arc<Context>,
        spec: &TargetSpec,
        layout: &SetLayout,
    ) -> Result<Self, RenderError> {
        let sum = |index: usize| {
            ColorAttachment::new(
                context,
                spec,
                color_formats(Attachments::Oit)[index],
                vk::ImageUsageFlags::SAMPLED,
            )
        };
        let sums = [sum(0)?, sum(1)?];
        let descriptors = DescriptorSet::new(context, layout)?;
        for (binding, sum) in OIT_BINDINGS.into_iter().zip(&sums) {
            let info = vk::DescriptorImageInfo::default().image_layout(ImageState::Sampled.layout());
            let info = [info.image_view(sum.resolved.view.handle)];
            // SAFETY: the set is new, and is dropped before the images.
            unsafe {
                context.device.update_descriptor_sets(&[descriptors.write(binding).image_info(&info)], &[])
            };
        }
        Ok(Self { descriptors, sums })
    }

    /// The attachments of a rendering that adds to the sums.
    pub(crate) fn begin<'a>(
        &self,
        commands: Commands<'_>,
        OitPart { is_first, is_last }: OitPart,
    ) -> [vk::RenderingAttachmentInfo<'a>; 2] {
        self.sums.each_ref().map(|sum| {
            sum.prepare(commands, if is_first { ImageState::Undefined } else { ImageState::ColorAttachment });
            sum.info(is_first.then_some([0.0, 0.0, 0.0, 1.0]), is_last)
        })
    }

    /// Makes the sums readable by the composite draw.
    pub(crate) fn end(&self, commands: Commands<'_>) {
        for sum in &self.sums {
            sum.resolved.transition(commands, ImageState::ColorAttachment, ImageState::Sampled);
        }
    }
}
