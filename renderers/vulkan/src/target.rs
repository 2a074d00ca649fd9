use std::sync::Arc;

use ash::vk::{self, ImageUsageFlags as Usage};
use gpu_allocator::MemoryLocation;
use pleach_frame::{RenderError, Samples};
use pleach_geometry::glam::UVec2;

use crate::buffer::Buffer;
use crate::context::Context;
use crate::image::{Image, Role, extent, level_copy};
use crate::queue::{Commands, Queue};

/// The images that a frame is drawn into.
pub(crate) struct Target {
    size: UVec2,
    picture: Image,
    /// Resolved into the picture.
    multisampled: Option<Image>,
    depth: Image,
}

impl Target {
    pub(crate) fn new(context: &Arc<Context>, size: UVec2, samples: Samples) -> Result<Self, RenderError> {
        let image = |samples, usage| Image::new(context, size, 1, samples, usage);
        Ok(Self {
            size,
            picture: image(Samples::One, Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC)?,
            multisampled: (samples != Samples::One)
                .then(|| image(samples, Usage::COLOR_ATTACHMENT))
                .transpose()?,
            depth: image(samples, Usage::DEPTH_STENCIL_ATTACHMENT)?,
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

    /// The bytes of the picture, once a submission has drawn it.
    pub(crate) fn read(&self, context: &Arc<Context>, queue: &mut Queue) -> Result<Vec<u8>, RenderError> {
        let size = self.size.element_product() as usize * 4;
        let mut bytes =
            Buffer::new(context, size, vk::BufferUsageFlags::TRANSFER_DST, MemoryLocation::GpuToCpu)?;
        queue.submit(|commands| {
            let (image, layout) = (self.picture.image.handle, Role::CopySource.layout());
            let regions = [level_copy(0, self.size, 0)];
            // SAFETY: `end` left the picture in this layout, and the buffer holds all of it.
            unsafe {
                commands.device.cmd_copy_image_to_buffer(
                    commands.buffer,
                    image,
                    layout,
                    bytes.handle(),
                    &regions,
                )
            };
            commands.finish_copies(vk::PipelineStageFlags2::HOST, vk::AccessFlags2::HOST_READ);
            Ok(())
        })?;
        queue.wait()?;
        Ok(bytes.mapped().to_vec())
    }
}
