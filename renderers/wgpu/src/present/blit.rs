//! Draws finished pictures into the texture of a host or a window.

use pleach_frame::gpu::Program;
use pleach_frame::{Rect, RenderError};
use pleach_geometry::{Sampler, Wrap};
use wgpu::{LoadOp, TextureView};

use crate::passes::encoder::set_area;
use crate::resources::Resources;
use crate::resources::program::{PipelineKey, TEXTURE_GROUP};
use crate::resources::texture::sampling_group;

/// Stretches a picture over an area of the texture. Without `blend`, it replaces the whole texture.
pub(crate) fn blit(
    source: &TextureView,
    texture: &wgpu::Texture,
    area: Rect,
    blend: bool,
    Resources { context, programs, .. }: &mut Resources,
) -> Result<(), RenderError> {
    let mut sampler = Sampler::default();
    sampler.wrap = [Wrap::Clamp; 2];
    let plain = PipelineKey::plain(Program::blit(true, !texture.format().is_srgb()), texture.sample_count());
    let submitted = context.submit(|commands| {
        let view = &first_level(texture, wgpu::TextureAspect::All);
        let load = if blend { LoadOp::Load } else { LoadOp::Clear(wgpu::Color::BLACK) };
        let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
        let color_attachments =
            &[Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })];
        let mut rendering = commands
            .begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() });
        set_area(&mut rendering, area, area, 1.0);
        rendering.set_pipeline(programs.get(PipelineKey {
            blend,
            external_format: Some(texture.format()),
            ..plain
        }));
        rendering.set_bind_group(
            TEXTURE_GROUP,
            &sampling_group(&context.device, &programs.texture_layout, source, sampler),
            &[],
        );
        rendering.draw(0..3, 0..1);
        Ok(())
    });
    submitted.map(drop)
}

/// A view of the first level and layer.
pub(crate) fn first_level(texture: &wgpu::Texture, aspect: wgpu::TextureAspect) -> TextureView {
    texture.create_view(&wgpu::TextureViewDescriptor {
        dimension: Some(wgpu::TextureViewDimension::D2),
        aspect,
        mip_level_count: Some(1),
        array_layer_count: Some(1),
        ..Default::default()
    })
}
