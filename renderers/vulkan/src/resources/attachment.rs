use std::sync::Arc;

use ash::vk::{self, AttachmentLoadOp, AttachmentStoreOp, ImageUsageFlags as Usage};
use pleach_frame::gpu::TargetSpec;
use pleach_frame::{RenderError, Samples};

use crate::device::context::Context;
use crate::device::queue::Commands;
use crate::resources::image::{Image, ImageState};

/// A colour attachment with any number of samples.
pub(crate) struct ColorAttachment {
    /// The image with one sample.
    pub(crate) resolved: Image,
    /// With more than one sample, the image that is drawn into.
    multisampled: Option<Image>,
}

impl ColorAttachment {
    /// `usage` is that of the resolved image.
    pub(crate) fn new(
        context: &Arc<Context>,
        spec: &TargetSpec,
        format: vk::Format,
        usage: Usage,
    ) -> Result<Self, RenderError> {
        let image = |samples, usage| {
            Image::new(context, spec.size, 1, samples, format, usage | Usage::COLOR_ATTACHMENT)
        };
        Ok(Self {
            resolved: image(Samples::One, usage)?,
            multisampled: if spec.samples == Samples::One {
                None
            } else {
                Some(image(spec.samples, Usage::empty())?)
            },
        })
    }

    /// Transitions the images for drawing. `last` is the state of the resolved image.
    pub(crate) fn prepare(&self, commands: Commands<'_>, last: ImageState) {
        self.resolved.transition(commands, last, ImageState::ColorAttachment);
        let last = if matches!(last, ImageState::Undefined) { last } else { ImageState::ColorAttachment };
        if let Some(image) = &self.multisampled {
            image.transition(commands, last, ImageState::ColorAttachment);
        }
    }

    /// Without a clear colour, the attachment keeps its contents. Only the last rendering into it resolves the samples.
    pub(crate) fn info<'a>(&self, clear: Option<[f32; 4]>, is_last: bool) -> vk::RenderingAttachmentInfo<'a> {
        let layout = ImageState::ColorAttachment.layout();
        let info = vk::RenderingAttachmentInfo::default()
            .image_view(self.multisampled.as_ref().unwrap_or(&self.resolved).view.handle)
            .image_layout(layout)
            .load_op(if clear.is_some() { AttachmentLoadOp::CLEAR } else { AttachmentLoadOp::LOAD })
            .clear_value(vk::ClearValue {
                color: vk::ClearColorValue { float32: clear.unwrap_or_default() },
            });
        if self.multisampled.is_none() || !is_last {
            return info.store_op(AttachmentStoreOp::STORE);
        }
        info.store_op(AttachmentStoreOp::DONT_CARE)
            .resolve_mode(vk::ResolveModeFlags::AVERAGE)
            .resolve_image_view(self.resolved.view.handle)
            .resolve_image_layout(layout)
    }
}
