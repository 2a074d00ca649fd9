use pleach_frame::Samples;
use pleach_frame::gpu::TargetSpec;
use wgpu::{LoadOp, StoreOp, TextureUsages as Usage, TextureView};

use crate::resources::texture::empty_texture;

/// A colour attachment with any number of samples.
pub(crate) struct ColorAttachment {
    /// The texture with one sample.
    pub(crate) resolved: TextureView,
    /// With more than one sample, the texture that is drawn into.
    multisampled: Option<TextureView>,
}

impl ColorAttachment {
    pub(crate) fn new(device: &wgpu::Device, spec: &TargetSpec, format: wgpu::TextureFormat) -> Self {
        let texture = |samples, usage| {
            empty_texture(device, spec.size, 1, samples, format, usage | Usage::RENDER_ATTACHMENT)
        };
        Self {
            resolved: texture(Samples::One, Usage::TEXTURE_BINDING | Usage::COPY_SRC),
            multisampled: (spec.samples != Samples::One).then(|| texture(spec.samples, Usage::empty())),
        }
    }

    /// Without a clear colour, the attachment keeps its contents. Only the last rendering into it resolves the samples.
    pub(crate) fn info(
        &self,
        clear: Option<[f32; 4]>,
        is_last: bool,
    ) -> Option<wgpu::RenderPassColorAttachment<'_>> {
        let resolves = is_last && self.multisampled.is_some();
        let clear = clear.map(|color| color.map(f64::from));
        Some(wgpu::RenderPassColorAttachment {
            view: self.multisampled.as_ref().unwrap_or(&self.resolved),
            depth_slice: None,
            resolve_target: resolves.then_some(&self.resolved),
            ops: wgpu::Operations {
                load: clear.map_or(LoadOp::Load, |[r, g, b, a]| LoadOp::Clear(wgpu::Color { r, g, b, a })),
                store: if resolves { StoreOp::Discard } else { StoreOp::Store },
            },
        })
    }
}

/// Depth is cleared to zero, or else kept.
pub(crate) fn depth_attachment(
    view: &TextureView,
    clear: bool,
    store: StoreOp,
) -> Option<wgpu::RenderPassDepthStencilAttachment<'_>> {
    let load = if clear { LoadOp::Clear(0.0) } else { LoadOp::Load };
    Some(wgpu::RenderPassDepthStencilAttachment {
        view,
        depth_ops: Some(wgpu::Operations { load, store }),
        stencil_ops: None,
    })
}
