use std::sync::Arc;

use ash::vk::{self, AttachmentLoadOp, AttachmentStoreOp, ImageUsageFlags as Usage};
use gpu_allocator::MemoryLocation;
use pleach_frame::gpu::{Attachments, OffscreenPart, Plan, TargetSpec};
use pleach_frame::{RenderError, Samples};

use crate::device::context::Context;
use crate::device::queue::{Commands, Queue};
use crate::passes::offscreen::{OffscreenBuffers, source_of};
use crate::resources::Resources;
use crate::resources::attachment::ColorAttachment;
use crate::resources::buffer::Buffer;
use crate::resources::descriptors::DescriptorSet;
use crate::resources::image::{DEPTH_FORMAT, Image, ImageState, color_formats, extent, level_copy};

/// The images that a frame is drawn into. Each offscreen pass and each filter interrupts the rendering into the colour buffer.
pub(crate) struct RenderTarget {
    pub(crate) spec: TargetSpec,
    /// Reads the depth.
    depth_source: Option<DescriptorSet>,
    color: ColorAttachment,
    /// Between the plans of a frame, it is in the state `DepthAttachment`.
    pub(crate) depth: Image,
    oit: Option<OffscreenBuffers>,
    mask: Option<OffscreenBuffers>,
    filtered: Option<OffscreenBuffers>,
}

impl RenderTarget {
    pub(crate) fn new(
        Resources { context, programs, .. }: &Resources,
        spec: &TargetSpec,
    ) -> Result<Self, RenderError> {
        let read = if spec.shares_depth || spec.filters_depth { Usage::SAMPLED } else { Usage::empty() };
        let usage = Usage::DEPTH_STENCIL_ATTACHMENT | read;
        let depth = Image::new(context, spec.size, 1, spec.samples, DEPTH_FORMAT, usage)?;
        let layout = &programs.source_layout;
        let offscreen = |is_needed: bool, samples, attachments| {
            let spec = &TargetSpec { samples, ..*spec };
            is_needed.then(|| OffscreenBuffers::new(context, spec, attachments, layout)).transpose()
        };
        Ok(Self {
            spec: *spec,
            depth_source: spec.filters_depth.then(|| source_of(context, layout, [&depth])).transpose()?,
            color: ColorAttachment::new(
                context,
                spec,
                color_formats(spec.output.attachments())[0],
                Usage::TRANSFER_SRC | Usage::SAMPLED,
            )?,
            depth,
            oit: offscreen(spec.has_oit, spec.samples, Attachments::Oit)?,
            mask: offscreen(spec.has_mask, spec.samples, Attachments::Mask)?,
            filtered: offscreen(spec.has_filter(), Samples::One, Attachments::Mask)?,
        })
    }

    /// Starts rendering into the images. A frame's first plan clears them.
    pub(crate) fn begin(&self, commands: Commands<'_>, plan: &Plan) {
        let is_last = plan.ends_frame_from(0);
        let [color_state, depth_state] = match plan.clear_color {
            Some(_) => [ImageState::Undefined; 2],
            None => [ImageState::ColorAttachment, ImageState::DepthAttachment],
        };
        self.color.prepare(commands, color_state);
        let colors = [self.color.info(plan.clear_color, is_last)];
        self.begin_rendering(commands, &colors, extent(self.spec.size).into(), depth_state, is_last);
    }

    /// Switches to offscreen buffers. `is_last` says that a composite follows.
    pub(crate) fn begin_offscreen(
        &self,
        commands: Commands<'_>,
        area: vk::Rect2D,
        part: OffscreenPart,
        is_last: bool,
    ) {
        // SAFETY: this follows `begin`.
        unsafe { commands.device.cmd_end_rendering(commands.buffer) };
        let colors = self.offscreen(part).begin(commands, part.is_first, is_last);
        self.begin_rendering(commands, &colors, area, ImageState::DepthAttachment, false);
    }

    /// Ends the rendering. Returns the set that reads the offscreen buffers, or else the depth.
    pub(crate) fn end_source(
        &self,
        commands: Commands<'_>,
        part: Option<OffscreenPart>,
    ) -> vk::DescriptorSet {
        // SAFETY: this follows `begin`.
        unsafe { commands.device.cmd_end_rendering(commands.buffer) };
        if let Some(part) = part {
            return self.offscreen(part).end(commands);
        }
        self.depth.transition(commands, ImageState::DepthAttachment, ImageState::Sampled);
        self.depth_source.as_ref().expect("a plan that filters depth gets a target for that").handle
    }

    /// Has `draw` fill the buffer of filters, between two renderings. Returns the set that reads that buffer.
    pub(crate) fn filter(
        &self,
        commands: Commands<'_>,
        area: vk::Rect2D,
        draw: impl FnOnce(),
    ) -> vk::DescriptorSet {
        let filtered = self.filtered.as_ref().expect("a plan with a filter gets a target with its buffer");
        let colors = filtered.begin(commands, true, true);
        let info = vk::RenderingInfo::default().render_area(area).layer_count(1).color_attachments(&colors);
        // SAFETY: the area lies in the image, which was just given its layout.
        unsafe {
            commands.device.cmd_begin_rendering(commands.buffer, &info);
            draw();
            commands.device.cmd_end_rendering(commands.buffer);
        }
        filtered.end(commands)
    }

    /// Goes on rendering into the colour buffer, after `end_source` with the same part.
    pub(crate) fn resume(&self, commands: Commands<'_>, part: Option<OffscreenPart>, is_last: bool) {
        self.color.prepare(commands, ImageState::ColorAttachment);
        let colors = [self.color.info(None, is_last)];
        let depth_state = if part.is_some() { ImageState::DepthAttachment } else { ImageState::Sampled };
        self.begin_rendering(commands, &colors, extent(self.spec.size).into(), depth_state, is_last);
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

    fn offscreen(&self, part: OffscreenPart) -> &OffscreenBuffers {
        let buffers = if part.attachments == Attachments::Oit { &self.oit } else { &self.mask };
        buffers.as_ref().expect("a plan gets a target with the buffers that it needs")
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
