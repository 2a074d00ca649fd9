//! The buffers that a pass draws into before a composite reads them.

use std::sync::Arc;

use ash::vk;
use pleach_frame::RenderError;
use pleach_frame::gpu::{Attachments, TargetSpec};
use pleach_shaders::SOURCE_BINDINGS;

use crate::device::context::Context;
use crate::device::queue::Commands;
use crate::resources::attachment::ColorAttachment;
use crate::resources::descriptors::{DescriptorSet, SetLayout};
use crate::resources::image::{Image, ImageState, color_formats};

pub(crate) struct OffscreenBuffers {
    /// Reads the buffers.
    source: DescriptorSet,
    buffers: Vec<ColorAttachment>,
}

impl OffscreenBuffers {
    pub(crate) fn new(
        context: &Arc<Context>,
        spec: &TargetSpec,
        attachments: Attachments,
        layout: &SetLayout,
    ) -> Result<Self, RenderError> {
        let buffer = |&format| ColorAttachment::new(context, spec, format, vk::ImageUsageFlags::SAMPLED);
        let buffers = color_formats(attachments).iter().map(buffer).collect::<Result<Vec<_>, _>>()?;
        Ok(Self {
            source: source_of(context, layout, buffers.iter().map(|buffer| &buffer.resolved))?,
            buffers,
        })
    }

    /// The attachments of a rendering that adds to the buffers.
    pub(crate) fn begin<'a>(
        &self,
        commands: Commands<'_>,
        is_first: bool,
        is_last: bool,
    ) -> Vec<vk::RenderingAttachmentInfo<'a>> {
        Vec::from_iter(self.buffers.iter().map(|buffer| {
            buffer.prepare(
                commands,
                if is_first { ImageState::Undefined } else { ImageState::ColorAttachment },
            );
            buffer.info(is_first.then_some([0.0, 0.0, 0.0, 1.0]), is_last)
        }))
    }

    /// Makes the buffers readable, and returns the set that reads them.
    pub(crate) fn end(&self, commands: Commands<'_>) -> vk::DescriptorSet {
        for buffer in &self.buffers {
            buffer.resolved.transition(commands, ImageState::ColorAttachment, ImageState::Sampled);
        }
        self.source.handle
    }
}

/// A set through which a filter or a composite reads images. It must be dropped before them.
pub(crate) fn source_of<'a>(
    context: &Arc<Context>,
    layout: &SetLayout,
    images: impl IntoIterator<Item = &'a Image>,
) -> Result<DescriptorSet, RenderError> {
    let set = DescriptorSet::new(context, layout)?;
    for (binding, image) in SOURCE_BINDINGS.into_iter().zip(images) {
        let info = vk::DescriptorImageInfo::default().image_layout(ImageState::Sampled.layout());
        let info = [info.image_view(image.view.handle)];
        // SAFETY: the set is new.
        unsafe { context.device.update_descriptor_sets(&[set.write(binding).image_info(&info)], &[]) };
    }
    Ok(set)
}
