use std::sync::Arc;

use ash::vk::{self, ImageUsageFlags as Usage};
use gpu_allocator::MemoryLocation;
use pleach_frame::gpu::Plan;
use pleach_frame::{RenderError, Samples};
use pleach_geometry::glam::UVec2;

use crate::buffer::Buffer;
use crate::context::Context;
use crate::image::{DEPTH_FORMAT, Image, Role, extent, format_of, level_copy};
use crate::queue::Commands;

/// The images that a frame is drawn into.
pub(crate) struct Target {
    size: UVec2,
    picture: Image,
    /// Resolved into the picture.
    multisampled: Option<Image>,
    depth: Image,
}

impl Target {
    pub(crate) fn new(context: &Arc<Context>, plan: &Plan<'_>) -> Result<Self, RenderError> {
        let (size, samples, format) = (plan.size, plan.samples, format_of(plan.output));
        let image = |samples, format, usage| Image::new(context, size, 1, samples, format, usage);
        Ok(Self {
            size,
            picture: image(Samples::One, format, Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC)?,
            multisampled: (samples != Samples::One)
                .then(|| image(samples, format, Usage::COLOR_ATTACHMENT))
                .transpose()?,
            depth: image(samples, DEPTH_FORMAT, Usage::DEPTH_STENCIL_ATTACHMENT)?,
        })
    }

    /// Clears the images, and starts rendering into them.
    pub(crate) fn begin(&self, commands: Commands<'_>, clear_color: [f32; 4]) {
        let attachment = |image: &Image, role: Role| {
            image.change_role(commands, Role::Discarded, role);
            vk::RenderingAttachmentInfo::default()
                .image_view(image.view.handle)
                .image_layout(role.layout())
                .load_op(vk::AttachmentLoadOp::CLEAR)
                .store_op(vk::AttachmentStoreOp::DONT_CARE)
        };
        let picture = attachment(&self.picture, Role::ColorAttachment);
        let color = match &self.multisampled {
            Some(multisampled) => attachment(multisampled, Role::ColorAttachment)
                .resolve_mode(vk::ResolveModeFlags::AVERAGE)
                .resolve_image_view(picture.image_view)
                .resolve_image_layout(picture.image_layout),
            None => picture.store_op(vk::AttachmentStoreOp::STORE),
        };
        let colors =
            [color.clear_value(vk::ClearValue { color: vk::ClearColorValue { float32: clear_color } })];
        let depth = attachment(&self.depth, Role::DepthAttachment);
        let info = vk::RenderingInfo::default()
            .render_area(extent(self.size).into())
            .layer_count(1)
            .color_attachments(&colors)
            .depth_attachment(&depth);
        // SAFETY: the images have this size, and were just given these layouts.
        unsafe { commands.device.cmd_begin_rendering(commands.buffer, &info) }
    }

    pub(crate) fn end(&self, commands: Commands<'_>) {
        // SAFETY: this follows `begin`.
        unsafe { commands.device.cmd_end_rendering(commands.buffer) };
        self.picture.change_role(commands, Role::ColorAttachment, Role::CopySource);
    }

    /// A buffer that the host can read, with room for the picture.
    pub(crate) fn readback_buffer(&self, context: &Arc<Context>) -> Result<Buffer, RenderError> {
        let size = self.size.element_product() as usize * 4;
        Buffer::new(context, size, vk::BufferUsageFlags::TRANSFER_DST, MemoryLocation::GpuToCpu)
    }

    /// Copies the picture, once it has been drawn, into such a buffer.
    pub(crate) fn copy(&self, commands: Commands<'_>, into: &Buffer) {
        let (image, layout) = (self.picture.image.handle, Role::CopySource.layout());
        let regions = [level_copy(0, self.size, 0)];
        // SAFETY: `end` left the picture in this layout, and the buffer holds all of it.
        unsafe {
            commands.device.cmd_copy_image_to_buffer(commands.buffer, image, layout, into.handle(), &regions)
        };
        commands.finish_copies(vk::PipelineStageFlags2::HOST, vk::AccessFlags2::HOST_READ);
    }
}
