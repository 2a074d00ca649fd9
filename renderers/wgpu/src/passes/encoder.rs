//! Turns the passes of a plan into the API's commands.

use std::num::NonZero;

use pleach_frame::Rect;
use pleach_frame::gpu::{
    DRAW_UNIFORM_BYTES, DrawCall, Indices, PASS_UNIFORM_BYTES, PassPlan, Plan, Program, ProgramKind,
};
use pleach_shaders::{ARENA_BINDING, DRAW_BINDING, IMPOSTOR_BINDING, PASS_BINDING};
use wgpu::{BindGroup, BindingResource, Buffer, CommandEncoder, RenderPass, StoreOp};

use crate::passes::render_target::RenderTarget;
use crate::passes::timestamps::Timestamps;
use crate::resources::attachment::depth_attachment;
use crate::resources::memory::DeviceMemory;
use crate::resources::program::{
    LAST_GROUP, PipelineKey, ProgramCache, SOURCE_GROUP, TEXTURE_GROUP, UNIFORM_GROUP,
};
use crate::resources::texture::{MASK_FORMAT, bind_group};

/// No device needs more, in indices, for the offset of a storage buffer.
const STORAGE_ALIGNMENT: u32 = 64;

/// Records the passes of a plan. Its transfers must be recorded.
pub(crate) struct PassEncoder<'a> {
    device: &'a wgpu::Device,
    programs: &'a mut ProgramCache,
    memory: &'a DeviceMemory,
    plan: &'a Plan,
    target: &'a RenderTarget,
    /// `None` if nothing has been drawn yet.
    uniforms: Option<BindGroup>,
}

impl<'a> PassEncoder<'a> {
    pub(crate) fn new(
        device: &'a wgpu::Device,
        programs: &'a mut ProgramCache,
        memory: &'a DeviceMemory,
        plan: &'a Plan,
        target: &'a RenderTarget,
    ) -> Self {
        let uniforms = memory.uniforms.as_ref().zip(memory.vertices.as_ref()).map(|(uniforms, vertices)| {
            let resources = [
                (PASS_BINDING, range_of(uniforms, 0, PASS_UNIFORM_BYTES as u64)),
                (DRAW_BINDING, range_of(uniforms, 0, DRAW_UNIFORM_BYTES as u64)),
                (ARENA_BINDING, BindingResource::TextureView(vertices)),
            ];
            bind_group(device, &programs.uniform_layout, resources)
        });
        Self { device, programs, memory, plan, target, uniforms }
    }

    /// Each offscreen pass and each filter interrupts the rendering into the colour buffer.
    pub(crate) fn encode(mut self, commands: &mut CommandEncoder, timestamps: Option<&Timestamps>) {
        let Self { plan, target, .. } = self;
        let samples = plan.target.samples.count();
        let mut is_first = true;
        let mut begin = |color_attachments: &[_], has_depth: bool, is_last: bool| {
            let is_first = std::mem::take(&mut is_first);
            let store = if is_last { StoreOp::Discard } else { StoreOp::Store };
            let described = wgpu::RenderPassDescriptor {
                color_attachments,
                depth_stencil_attachment: depth_attachment(
                    &target.depth,
                    is_first && plan.clear_color.is_some(),
                    store,
                )
                .filter(|_| has_depth),
                timestamp_writes: timestamps.map(|timestamps| timestamps.writes(is_first)),
                ..Default::default()
            };
            commands.begin_render_pass(&described).forget_lifetime()
        };
        let is_last = plan.ends_frame_from(0);
        let mut rendering = begin(&[target.color.info(plan.clear_color, is_last)], true, is_last);
        for (index, pass) in plan.passes.iter().enumerate() {
            if pass.clear_depth {
                set_area(&mut rendering, pass.scissor, pass.scissor, 0.0);
                let program = Program::depth_clear(plan.target.output.attachments());
                rendering.set_pipeline(
                    self.programs
                        .get(PipelineKey { write_depth: true, ..PipelineKey::plain(program, samples) }),
                );
                rendering.draw(0..3, 0..1);
            }
            if let Some(part) = pass.offscreen {
                drop(rendering);
                rendering = begin(
                    &target.offscreen(part).begin(part.is_first, pass.composite.is_some()),
                    true,
                    false,
                );
            }
            self.draw_calls(&mut rendering, pass);
            let Some(composite) = pass.composite else { continue };
            drop(rendering);
            let mut source = target.source(pass.offscreen);
            if let Some(filter) = composite.filter {
                let key = PipelineKey { external_format: Some(MASK_FORMAT), ..PipelineKey::plain(filter, 1) };
                self.draw_source(
                    &mut begin(&target.filtered().begin(true, true), false, false),
                    pass,
                    key,
                    source,
                );
                source = &target.filtered().source;
            }
            let is_last = plan.ends_frame_from(index + 1);
            rendering = begin(&[target.color.info(None, is_last)], true, is_last);
            let key = PipelineKey { blend: true, ..PipelineKey::plain(composite.program, samples) };
            self.draw_source(&mut rendering, pass, key, source);
        }
    }

    fn draw_source(
        &mut self,
        rendering: &mut RenderPass<'_>,
        pass: &PassPlan,
        key: PipelineKey,
        source: &BindGroup,
    ) {
        set_area(rendering, pass.viewport, pass.scissor, 1.0);
        rendering.set_pipeline(self.programs.get(key));
        rendering.set_bind_group(UNIFORM_GROUP, self.uniforms.as_ref(), &[pass.uniform_offset; 2]);
        rendering.set_bind_group(SOURCE_GROUP, source, &[]);
        rendering.draw(0..3, 0..1);
    }

    fn draw_calls(&mut self, rendering: &mut RenderPass<'_>, pass: &PassPlan) {
        let Some(arena) = self.memory.indices.as_ref().filter(|_| !pass.calls.is_empty()) else { return };
        set_area(rendering, pass.viewport, pass.scissor, 1.0);
        rendering.set_index_buffer(arena.slice(..), wgpu::IndexFormat::Uint32);
        let mut bound = None;
        for call @ &DrawCall { program, blend, cull, clockwise, write_depth, .. } in &pass.calls {
            let samples = self.plan.target.samples.count();
            let key = PipelineKey {
                program,
                samples,
                blend,
                cull,
                clockwise,
                write_depth,
                depth_test: pass.depth_test,
                external_format: None,
            };
            if bound.replace(key) != Some(key) {
                rendering.set_pipeline(self.programs.get(key));
            }
            rendering.set_bind_group(
                UNIFORM_GROUP,
                self.uniforms.as_ref(),
                &[pass.uniform_offset, call.uniform_offset],
            );
            if let Some(texture) = call.texture {
                rendering.set_bind_group(TEXTURE_GROUP, &self.memory.textures[&texture], &[]);
            }
            let Indices::Direct { first, count, instances } = call.indices else {
                unreachable!("the planner heeds the device's limits")
            };
            if program.kind == ProgramKind::Impostor {
                let skipped = first % STORAGE_ALIGNMENT;
                let indices = range_of(arena, u64::from(first - skipped) * 4, u64::from(skipped + count) * 4);
                rendering.set_bind_group(
                    LAST_GROUP,
                    &bind_group(self.device, &self.programs.impostor_layout, [(IMPOSTOR_BINDING, indices)]),
                    &[],
                );
                rendering.draw(skipped * 6..(skipped + count) * 6, 0..instances);
            } else {
                rendering.draw_indexed(first..first + count, 0, 0..instances);
            }
        }
    }
}

/// All depths lie between 0 and `max_depth`.
pub(crate) fn set_area(rendering: &mut RenderPass<'_>, viewport: Rect, scissor: Rect, max_depth: f32) {
    let [[x, y], [width, height]] = [viewport.origin, viewport.size].map(|pair| pair.as_vec2().into());
    rendering.set_viewport(x, y, width, height, 0.0, max_depth);
    rendering.set_scissor_rect(scissor.origin.x, scissor.origin.y, scissor.size.x, scissor.size.y);
}

fn range_of(buffer: &Buffer, offset: u64, size: u64) -> BindingResource<'_> {
    BindingResource::Buffer(wgpu::BufferBinding { buffer, offset, size: NonZero::new(size) })
}
