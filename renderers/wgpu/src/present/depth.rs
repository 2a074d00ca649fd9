//! Copies depth between a render target and a host's texture.

use pleach_frame::gpu::{DepthCopy, Program};
use pleach_frame::{Rect, RenderError};
use pleach_shaders::{DEPTH_SOURCE_BINDING, DEPTH_UNIFORM_BINDING};
use wgpu::{BindingResource, TextureAspect};

use crate::passes::encoder::set_area;
use crate::passes::render_target::RenderTarget;
use crate::present::blit::first_level;
use crate::resources::Resources;
use crate::resources::attachment::depth_attachment;
use crate::resources::buffer::buffer_with;
use crate::resources::program::{LAST_GROUP, PipelineKey};
use crate::resources::texture::bind_group;

pub(crate) fn copy_depth(
    copy: &DepthCopy,
    target: &RenderTarget,
    host: (&wgpu::Texture, Rect),
    Resources { context, programs, .. }: &mut Resources,
) -> Result<(), RenderError> {
    let own = (target.depth.texture(), Rect::of_size(target.spec.size));
    let [(source, source_area), (destination, area)] =
        if copy.is_to_host { [own, host] } else { [host, own] };
    let is_multisampled = source.sample_count() > 1;
    let key = PipelineKey {
        write_depth: true,
        depth_test: copy.depth_test,
        external_format: Some(destination.format()),
        ..PipelineKey::plain(Program::depth_copy(true, is_multisampled), destination.sample_count())
    };
    let submitted = context.submit(|commands| {
        let uniforms = buffer_with(&context.device, &copy.uniforms(source_area), wgpu::BufferUsages::UNIFORM);
        let (source, destination) =
            (first_level(source, TextureAspect::DepthOnly), first_level(destination, TextureAspect::All));
        let resources = [
            (DEPTH_SOURCE_BINDING, BindingResource::TextureView(&source)),
            (DEPTH_UNIFORM_BINDING, uniforms.as_entire_binding()),
        ];
        let group =
            bind_group(&context.device, &programs.depth_layouts[usize::from(is_multisampled)], resources);
        let depth_stencil_attachment = depth_attachment(&destination, false, wgpu::StoreOp::Store);
        let mut rendering = commands.begin_render_pass(&wgpu::RenderPassDescriptor {
            depth_stencil_attachment,
            ..Default::default()
        });
        set_area(&mut rendering, area, area, 1.0);
        rendering.set_pipeline(programs.get(key));
        rendering.set_bind_group(LAST_GROUP, &group, &[]);
        rendering.draw(0..3, 0..1);
        Ok(())
    });
    submitted.map(drop)
}
