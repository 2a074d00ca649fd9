//! The buffers that a pass draws into before a composite reads them.

use pleach_frame::gpu::{Attachments, TargetSpec};
use pleach_shaders::SOURCE_BINDINGS;

use crate::resources::attachment::ColorAttachment;
use crate::resources::program::ProgramCache;
use crate::resources::texture::{bind_group, color_formats};

pub(crate) struct OffscreenBuffers {
    /// Reads the buffers.
    pub(crate) source: wgpu::BindGroup,
    buffers: Vec<ColorAttachment>,
}

impl OffscreenBuffers {
    pub(crate) fn new(
        device: &wgpu::Device,
        spec: &TargetSpec,
        attachments: Attachments,
        programs: &ProgramCache,
    ) -> Self {
        let formats = color_formats(attachments).iter();
        let buffers = Vec::from_iter(formats.map(|&format| ColorAttachment::new(device, spec, format)));
        let views = [0, buffers.len() - 1].map(|index| &buffers[index].resolved);
        Self { source: source_of(device, views, programs), buffers }
    }

    /// The attachments of a rendering that adds to the buffers.
    pub(crate) fn begin(
        &self,
        is_first: bool,
        is_last: bool,
    ) -> Vec<Option<wgpu::RenderPassColorAttachment<'_>>> {
        Vec::from_iter(
            self.buffers.iter().map(|buffer| buffer.info(is_first.then_some([0.0, 0.0, 0.0, 1.0]), is_last)),
        )
    }
}

/// A group through which a filter or a composite reads textures. Every binding must be filled, so a single one comes twice.
pub(crate) fn source_of(
    device: &wgpu::Device,
    views: [&wgpu::TextureView; 2],
    programs: &ProgramCache,
) -> wgpu::BindGroup {
    let layout = &programs.source_layouts[usize::from(views[0].texture().sample_count() > 1)];
    bind_group(
        device,
        layout,
        [0, 1].map(|index| (SOURCE_BINDINGS[index], wgpu::BindingResource::TextureView(views[index]))),
    )
}
