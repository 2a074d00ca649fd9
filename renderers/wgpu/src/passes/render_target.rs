use pleach_frame::gpu::{Attachments, OffscreenPart, TargetSpec};
use pleach_frame::{RenderError, Samples};
use wgpu::TextureUsages as Usage;

use crate::device::context::Context;
use crate::passes::offscreen::{OffscreenBuffers, source_of};
use crate::resources::Resources;
use crate::resources::attachment::ColorAttachment;
use crate::resources::buffer::Readback;
use crate::resources::texture::{DEPTH_FORMAT, color_formats, empty_texture, extent, rows};

/// The textures that a frame is drawn into.
pub(crate) struct RenderTarget {
    pub(crate) spec: TargetSpec,
    pub(crate) color: ColorAttachment,
    pub(crate) depth: wgpu::TextureView,
    /// Reads the depth.
    depth_source: Option<wgpu::BindGroup>,
    oit: Option<OffscreenBuffers>,
    mask: Option<OffscreenBuffers>,
    filtered: Option<OffscreenBuffers>,
}

impl RenderTarget {
    pub(crate) fn new(
        Resources { context, programs, .. }: &Resources,
        spec: &TargetSpec,
    ) -> Result<Self, RenderError> {
        let device = &context.device;
        let read =
            if spec.shares_depth || spec.filters_depth { Usage::TEXTURE_BINDING } else { Usage::empty() };
        let offscreen = |is_needed: bool, samples, attachments| {
            is_needed.then(|| {
                OffscreenBuffers::new(device, &TargetSpec { samples, ..*spec }, attachments, programs)
            })
        };
        context.checked(|| {
            let depth = empty_texture(
                device,
                spec.size,
                1,
                spec.samples,
                DEPTH_FORMAT,
                Usage::RENDER_ATTACHMENT | read,
            );
            Ok(Self {
                spec: *spec,
                color: ColorAttachment::new(device, spec, color_formats(spec.output.attachments())[0]),
                depth_source: spec.filters_depth.then(|| source_of(device, [&depth; 2], programs)),
                depth,
                oit: offscreen(spec.has_oit, spec.samples, Attachments::Oit),
                mask: offscreen(spec.has_mask, spec.samples, Attachments::Mask),
                filtered: offscreen(spec.has_filter(), Samples::One, Attachments::Mask),
            })
        })
    }

    pub(crate) fn offscreen(&self, part: OffscreenPart) -> &OffscreenBuffers {
        let buffers = if part.attachments == Attachments::Oit { &self.oit } else { &self.mask };
        buffers.as_ref().expect("a plan gets a target with the buffers that it needs")
    }

    pub(crate) fn filtered(&self) -> &OffscreenBuffers {
        self.filtered.as_ref().expect("a plan with a filter gets a target with its buffer")
    }

    /// The group that reads the offscreen buffers, or else the depth.
    pub(crate) fn source(&self, part: Option<OffscreenPart>) -> &wgpu::BindGroup {
        let depth = || self.depth_source.as_ref().expect("a plan that filters depth gets a target for that");
        part.map_or_else(depth, |part| &self.offscreen(part).source)
    }

    /// Submits a copy of the finished colour buffer.
    pub(crate) fn start_readback(&self, context: &Context) -> Result<Readback, RenderError> {
        Readback::start(
            context,
            u64::from(self.row_bytes()) * u64::from(self.spec.size.y),
            |commands, buffer| {
                let destination = wgpu::TexelCopyBufferInfo { buffer, layout: rows(0, self.row_bytes()) };
                commands.copy_texture_to_buffer(
                    self.color.resolved.texture().as_image_copy(),
                    destination,
                    extent(self.spec.size),
                );
            },
        )
    }

    /// Waits for the copy, and returns its rows without their padding.
    pub(crate) fn finish_readback(
        &self,
        readback: &Readback,
        context: &Context,
    ) -> Result<Vec<u8>, RenderError> {
        let bytes = readback.read(context)?;
        let rows = bytes.chunks(self.row_bytes() as usize).map(|row| &row[..self.spec.size.x as usize * 4]);
        Ok(Vec::from_iter(rows).concat())
    }

    pub(crate) fn read(&self, context: &Context) -> Result<Vec<u8>, RenderError> {
        self.finish_readback(&self.start_readback(context)?, context)
    }

    fn row_bytes(&self) -> u32 {
        (self.spec.size.x * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
    }
}
