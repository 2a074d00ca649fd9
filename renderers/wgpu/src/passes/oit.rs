//! The buffers of weighted blended order-independent transparency.

use pleach_frame::gpu::{Attachments, OitPart, TargetSpec};
use pleach_shaders::OIT_BINDINGS;

use crate::resources::attachment::ColorAttachment;
use crate::resources::texture::{bind_group, color_formats};

/// The accumulation buffers of a pass: summed colours, and summed weights. The group reads both.
pub(crate) struct OitBuffers {
    pub(crate) group: wgpu::BindGroup,
    sums: [ColorAttachment; 2],
}

impl OitBuffers {
    pub(crate) fn new(device: &wgpu::Device, spec: &TargetSpec, layout: &wgpu::BindGroupLayout) -> Self {
        let sums =
            [0, 1].map(|index| ColorAttachment::new(device, spec, color_formats(Attachments::Oit)[index]));
        let resources = [0, 1]
            .map(|index| (OIT_BINDINGS[index], wgpu::BindingResource::TextureView(&sums[index].resolved)));
        Self { group: bind_group(device, layout, resources), sums }
    }

    /// The attachments of a rendering that adds to the sums.
    pub(crate) fn begin(
        &self,
        OitPart { is_first, is_last }: OitPart,
    ) -> [Option<wgpu::RenderPassColorAttachment<'_>>; 2] {
        self.sums.each_ref().map(|sum| sum.info(is_first.then_some([0.0, 0.0, 0.0, 1.0]), is_last))
    }
}
