use std::sync::Arc;

use ash::vk::{self, AttachmentLoadOp, AttachmentStoreOp, ImageUsageFlags as Usage};
use gpu_allocator::MemoryLocation;
use pleach_frame::RenderError;
use pleach_frame::gpu::{OitPart, Plan, TargetSpec};

use crate::device::context::Context;
use crate::device::queue::{Commands, Queue};
use crate::passes::oit::OitBuffers;
use crate::resources::Resources;
use crate::resources::attachment::ColorAttachment;
use crate::resources::buffer::Buffer;
use crate::resources::image::{DEPTH_FORMAT, Image, ImageState, color_formats, extent, level_copy};

/// The images that a frame is drawn into. Each OIT pass interrupts the rendering into the colour buffer.
pub(crate) struct RenderTarget {
    pub(crate) spec: TargetSpec,
    color: ColorAttachment,
    /// Between the plans of a frame, it is in the state `DepthAttachment`.
    pub(crate) depth: Image,
    oit: Option<OitBuffers>,
}

impl RenderTarget {
    pub(crate) fn new(
        Resources { context, programs, .. }: &Resources,
        spec: &TargetSpec,
    ) -> Result<Self, RenderError> {
        let shared = if spec.shares_depth { Usage::SAMPLED } else { Usage::empty() };
        Ok(Self {
            spec: *spec,
            color: ColorAttachment::new(
                context,
                spec,
                color_formats(spec.output.attachments())[0],
                Usage::TRANSFER_SRC | Usage::SAMPLED,
            )?,
            depth: Image::new(
                context,
                spec.size,
                1,
                spec.samples,
                DEPTH_FORMAT,
                Usage::DEPTH_STENCIL_ATTACHMENT | shared,
            )?,
            oit: if spec.has_oit {
                Some(OitBuffers::new(context, spec, &programs.oit_layout)?)
            } else {
                None
            },
        })
    }

    /// Starts rendering into the images. A frame's first plan clears them.
    pub(crate) fn begin(&self, commands: Commands<'_>, plan: &Plan) {
        let is_last = plan.is_last && plan.passes.iter().all(|pass| pass.oit.is_none());
        let [color_state, depth_state] = match plan.clear_color {
            Some(_) => [ImageState::Undefined; 2],
            None => [ImageState::ColorAttachment, ImageState::DepthAttachment],
        };
        self.color.prepare(commands, color_state);
        let colors = [self.color.info(plan.clear_color, is_last)];
        self.begin_rendering(commands, &colors, extent(self.spec.size).into(), depth_state, is_last);
    }

    /// Switches from the colour buffer to the OIT buffers.
    pub(crate) fn begin_oit(&self, commands: Commands<'_>, area: vk::Rect2D, part: OitPart) {
        // SAFETY: this follows `begin`.
        unsafe { commands.device.cmd_end_rendering(commands.buffer) };
        self.begin_rendering(
            commands,
            &self.oit().begin(commands, part),
            area,
            ImageState::DepthAttachment,
            false,
        );
    }

    /// Switches back to the colour buffer. Returns the descriptor set that reads the OIT buffers.
    pub(crate) fn end_oit(&self, commands: Commands<'_>, is_last: bool) -> vk::DescriptorSet {
        // SAFETY: this follows `begin_oit`.
        unsafe { commands.device.cmd_end_rendering(commands.buffer) };
        self.oit().end(commands);
        self.color.prepare(commands, ImageState::ColorAttachment);
        let colors = [self.color.info(None, is_last)];
        self.begin_rendering(
            commands,
            &colors,
            extent(self.spec.size).into(),
            ImageState::DepthAttachment,
            is_last,
        );
        self.oit().descriptors.handle
    }

    pub(crate) fn end(&self, commands: Commands<'_>, plan: &Plan) {
        // SAFETY: this follows `begin`.
        unsafe { commands.device.cmd_end_rendering(commands.buffer) };
        if plan.is_last {
            self.color.resolved.transition(commands, ImageState::ColorAttachment, ImageState::CopySource);
        }
    }

    /// The colour buffer. After a frame's last plan, it is in the state `CopySource`.
    pub(crate) fn color(&self) -> &Image {
        &self.color.resolved
    }

    fn oit(&self) -> &OitBuffers {
        self.oit.as_ref().expect("a plan with OIT gets a target with OIT buffers")
    }

    fn begin_rendering(
        &self,
        commands: Commands<'_>,
        colors: &[vk::RenderingAttachmentInfo<'_>],
        area: vk::Rect2D,
        depth_state: ImageState,
        is_last: bool,
    ) {
        self.depth.transition(commands, depth_state, ImageState::DepthAttachment);
        let depth = vk::RenderingAttachmentInfo::default()
            .image_view(self.depth.view.handle)
            .image_layout(ImageState::DepthAttachment.layout())
            .load_op(if matches!(depth_state, ImageState::Undefined) {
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

    /// Submits a copy of the finished colour buffer. The buffer can be read, or dropped, once the queue is done.
    pub(crate) fn start_readback(&self, context: &Arc<Context>) -> Result<(Queue, Buffer), RenderError> {
        let size = self.spec.size.element_product() as usize * 4;
        let into = Buffer::new(context, size, vk::BufferUsageFlags::TRANSFER_DST, MemoryLocation::GpuToCpu)?;
        let image = self.color.resolved.image.handle;
        let layout = ImageState::CopySource.layout();
        let regions = [level_copy(0, self.spec.size, 0)];
        let mut queue = Queue::new(context)?;
        queue.submit(|commands| {
            // SAFETY: `end` left the image in this layout, and the buffer holds all of it.
            unsafe {
                commands.device.cmd_copy_image_to_buffer(
                    commands.buffer,
                    image,
                    layout,
                    into.handle(),
                    &regions,
                )
            };
            commands.barrier_after_copies(vk::PipelineStageFlags2::HOST, vk::AccessFlags2::HOST_READ);
            Ok(())
        })?;
        Ok((queue, into))
    }

    pub(crate) fn read(&self, context: &Arc<Context>) -> Result<Vec<u8>, RenderError> {
        let (mut queue, mut buffer) = self.start_readback(context)?;
        queue.wait()?;
        Ok(buffer.mapped().to_vec())
    }
}
