use std::sync::Arc;

use ash::vk::{self, AttachmentLoadOp, AttachmentStoreOp, ImageUsageFlags as Usage};
use pleach_frame::gpu::Plan;
use pleach_frame::{RenderError, Samples};

use crate::device::context::Context;
use crate::device::queue::Commands;
use crate::resources::image::{Image, Role};

/// Somewhere to draw colours, with any number of samples.
pub(crate) struct ColorAttachment {
    /// It has one sample.
    pub(crate) result: Image,
    /// Resolved into the result.
    multisampled: Option<Image>,
}

impl ColorAttachment {
    /// `usage` is what the result is for.
    pub(crate) fn new(
        context: &Arc<Context>,
        plan: &Plan<'_>,
        format: vk::Format,
        usage: Usage,
    ) -> Result<Self, RenderError> {
        let image = |samples, usage| {
            Image::new(context, plan.size, 1, samples, format, usage | Usage::COLOR_ATTACHMENT)
        };
        Ok(Self {
            result: image(Samples::One, usage)?,
            multisampled: (plan.samples != Samples::One)
                .then(|| image(plan.samples, Usage::empty()))
                .transpose()?,
        })
    }

    /// Makes it ready to be drawn into, given what the result was last used for.
    pub(crate) fn prepare(&self, commands: Commands<'_>, last: Role) {
        self.result.change_role(commands, last, Role::ColorAttachment);
        let last = if matches!(last, Role::Discarded) { last } else { Role::ColorAttachment };
        self.multisampled.iter().for_each(|image| image.change_role(commands, last, Role::ColorAttachment));
    }

    /// Without a colour to clear it to, it keeps what it has. Only the last rendering into it gives the result.
    pub(crate) fn info<'a>(&self, clear: Option<[f32; 4]>, is_last: bool) -> vk::RenderingAttachmentInfo<'a> {
        let layout = Role::ColorAttachment.layout();
        let info = vk::RenderingAttachmentInfo::default()
            .image_view(self.multisampled.as_ref().unwrap_or(&self.result).view.handle)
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
            .resolve_image_view(self.result.view.handle)
            .resolve_image_layout(layout)
    }
}
