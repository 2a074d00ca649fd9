use std::sync::Arc;

use ash::vk::{self, AttachmentLoadOp, AttachmentStoreOp, ImageUsageFlags as Usage};
use gpu_allocator::MemoryLocation;
use pleach_frame::RenderError;
use pleach_frame::gpu::{Attachments, Output, Plan};
use pleach_geometry::glam::UVec2;

use crate::device::context::Context;
use crate::device::queue::Commands;
use crate::passes::oit::Weights;
use crate::passes::submission::Supplies;
use crate::resources::attachment::ColorAttachment;
use crate::resources::buffer::Buffer;
use crate::resources::image::{DEPTH_FORMAT, Image, Role, extent, formats_of, level_copy};

/// The images that a frame is drawn into. Each weighted pass interrupts the rendering into the picture.
pub(crate) struct Target {
    size: UVec2,
    picture: ColorAttachment,
    depth: Image,
    weights: Option<Weights>,
}

impl Target {
    pub(crate) fn new(
        Supplies { context, programs, .. }: &Supplies,
        plan: &Plan<'_>,
    ) -> Result<Self, RenderError> {
        let attachments = if plan.output == Output::Ids { Attachments::Ids } else { Attachments::Picture };
        let weights = || Weights::new(context, plan, &programs.sum_layout);
        Ok(Self {
            size: plan.size,
            picture: ColorAttachment::new(
                context,
                plan,
                formats_of(attachments)[0],
                Usage::TRANSFER_SRC | Usage::SAMPLED,
            )?,
            depth: Image::new(
                context,
                plan.size,
                1,
                plan.samples,
                DEPTH_FORMAT,
                Usage::DEPTH_STENCIL_ATTACHMENT,
            )?,
            weights: plan.needs_weights().then(weights).transpose()?,
        })
    }

    /// Clears the images, and starts rendering into them.
    pub(crate) fn begin(&self, commands: Commands<'_>, plan: &Plan<'_>) {
        let is_last = !plan.needs_weights();
        self.picture.prepare(commands, Role::Discarded);
        let colors = [self.picture.info(Some(plan.clear_color), is_last)];
        self.render(commands, &colors, extent(self.size).into(), Role::Discarded, is_last);
    }

    /// Turns from the picture to the sums of a weighted pass.
    pub(crate) fn begin_weights(&self, commands: Commands<'_>, area: vk::Rect2D, is_first: bool) {
        // SAFETY: this follows `begin`.
        unsafe { commands.device.cmd_end_rendering(commands.buffer) };
        self.render(commands, &self.weights().begin(commands, is_first), area, Role::DepthAttachment, false);
    }

    /// Turns back to the picture. Returns the set that reads the sums.
    pub(crate) fn end_weights(&self, commands: Commands<'_>, is_last: bool) -> vk::DescriptorSet {
        // SAFETY: this follows `begin_weights`.
        unsafe { commands.device.cmd_end_rendering(commands.buffer) };
        self.weights().end(commands);
        self.picture.prepare(commands, Role::ColorAttachment);
        let colors = [self.picture.info(None, is_last)];
        self.render(commands, &colors, extent(self.size).into(), Role::DepthAttachment, is_last);
        self.weights().descriptors.handle
    }

    pub(crate) fn end(&self, commands: Commands<'_>) {
        // SAFETY: this follows `begin`.
        unsafe { commands.device.cmd_end_rendering(commands.buffer) };
        self.picture.result.change_role(commands, Role::ColorAttachment, Role::CopySource);
    }

    /// Once it has been drawn, it is the source of copies.
    pub(crate) fn picture(&self) -> &Image {
        &self.picture.result
    }

    fn weights(&self) -> &Weights {
        self.weights.as_ref().expect("the canvas gives a weighted plan a target with weights")
    }

    fn render(
        &self,
        commands: Commands<'_>,
        colors: &[vk::RenderingAttachmentInfo<'_>],
        area: vk::Rect2D,
        depth_was: Role,
        is_last: bool,
    ) {
        self.depth.change_role(commands, depth_was, Role::DepthAttachment);
        let depth = vk::RenderingAttachmentInfo::default()
            .image_view(self.depth.view.handle)
            .image_layout(Role::DepthAttachment.layout())
            .load_op(if matches!(depth_was, Role::Discarded) {
                AttachmentLoadOp::CLEAR
            } else {
                AttachmentLoadOp::LOAD
            })
            .store_op(if is_last { AttachmentStoreOp::DONT_CARE } else { AttachmentStoreOp::STORE });
        let info = vk::RenderingInfo::default()
            .render_area(area)
            .layer_count(1)
            .color_attachments(colors)
            .depth_attachment(&depth);
        // SAFETY: the area lies in the images, which were just given these layouts.
        unsafe { commands.device.cmd_begin_rendering(commands.buffer, &info) }
    }

    /// A buffer that the host can read, with room for the picture.
    pub(crate) fn readback_buffer(&self, context: &Arc<Context>) -> Result<Buffer, RenderError> {
        let size = self.size.element_product() as usize * 4;
        Buffer::new(context, size, vk::BufferUsageFlags::TRANSFER_DST, MemoryLocation::GpuToCpu)
    }

    /// Copies the picture, once it has been drawn, into such a buffer.
    pub(crate) fn copy(&self, commands: Commands<'_>, into: &Buffer) {
        let image = self.picture.result.image.handle;
        let layout = Role::CopySource.layout();
        let regions = [level_copy(0, self.size, 0)];
        // SAFETY: `end` left the picture in this layout, and the buffer holds all of it.
        unsafe {
            commands.device.cmd_copy_image_to_buffer(commands.buffer, image, layout, into.handle(), &regions)
        };
        commands.finish_copies(vk::PipelineStageFlags2::HOST, vk::AccessFlags2::HOST_READ);
    }
}
