use pleach_frame::RenderError;
use pleach_frame::gpu::TargetSpec;
use wgpu::TextureUsages as Usage;

use crate::device::context::Context;
use crate::passes::oit::OitBuffers;
use crate::resources::Resources;
use crate::resources::attachment::ColorAttachment;
use crate::resources::buffer::Readback;
use crate::resources::texture::{DEPTH_FORMAT, color_formats, empty_texture, extent, rows};

/// The textures that a frame is drawn into.
pub(crate) struct RenderTarget {
    pub(crate) spec: TargetSpec,
    pub(crate) color: ColorAttachment,
    pub(crate) depth: wgpu::TextureView,
    oit: Option<OitBuffers>,
}

impl RenderTarget {
    pub(crate) fn new(
        Resources { context, programs, .. }: &Resources,
        spec: &TargetSpec,
    ) -> Result<Self, RenderError> {
        let device = &context.device;
        let shared = if spec.shares_depth { Usage::TEXTURE_BINDING } else { Usage::empty() };
        context.checked(|| {
            Ok(Self {
                spec: *spec,
                color: ColorAttachment::new(device, spec, color_formats(spec.output.attachments())[0]),
                depth: empty_texture(
                    device,
                    spec.size,
                    1,
                    spec.samples,
                    DEPTH_FORMAT,
                    Usage::RENDER_ATTACHMENT | shared,
                ),
                oit: spec.has_oit.then(|| OitBuffers::new(device, spec, &programs.oit_layout)),
            })
        })
    }

    pub(crate) fn oit(&self) -> &OitBuffers {
        self.oit.as_ref().expect("a plan with OIT gets a target with OIT buffers")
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
