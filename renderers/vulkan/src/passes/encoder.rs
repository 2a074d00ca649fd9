//! Turns the passes of a plan into the API's commands.

use ash::vk;
use pleach_frame::RenderError;
use pleach_frame::gpu::{
    DRAW_UNIFORM_BYTES, DepthTest, DrawCall, PASS_UNIFORM_BYTES, PassPlan, Plan, Program, ResourceCache,
};
use pleach_shaders::{DRAW_BINDING, PASS_BINDING};

use crate::device::queue::Commands;
use crate::passes::flush::TimestampFlusher;
use crate::passes::render_target::RenderTarget;
use crate::resources::buffer::Buffer;
use crate::resources::descriptors::DescriptorSet;
use crate::resources::image::{rect, viewport};
use crate::resources::program::{OIT_SET, PipelineKey, ProgramCache, TEXTURE_SET, UNIFORM_SET};
use crate::resources::texture::Texture;
use crate::resources::vertex_input::{BLOCK_BUFFER, MESH_BUFFER};

/// Records the passes of a plan. The cache must be prepared for the plan, and the render target must have begun.
pub(crate) struct PassEncoder<'a> {
    pub(crate) commands: Commands<'a>,
    pub(crate) programs: &'a mut ProgramCache,
    pub(crate) cache: &'a ResourceCache<Buffer, Texture>,
    pub(crate) uniforms: &'a DescriptorSet,
    pub(crate) flusher: Option<&'a mut TimestampFlusher>,
    pub(crate) plan: &'a Plan<'a>,
    pub(crate) target: &'a RenderTarget,
}

impl PassEncoder<'_> {
    pub(crate) fn encode(mut self) -> Result<(), RenderError> {
        let plan = self.plan;
        if plan.calls().next().is_none() {
            return Ok(());
        }
        self.write_uniform_descriptors();
        let mut bound = None;
        let mut oit_passes_done = 0;
        let oit_pass_count = plan.passes.iter().filter(|pass| pass.is_oit).count();
        for pass in &plan.passes {
            self.begin_pass(pass);
            if pass.is_oit {
                self.target.begin_oit(self.commands, rect(pass.scissor), oit_passes_done == 0);
            }
            let mut last = None;
            for call in &pass.calls {
                self.use_program(call.program, call.blend, &mut bound)?;
                self.draw_call(pass, call, last.replace(call));
                if call.flush_after
                    && let Some(flusher) = &mut self.flusher
                {
                    flusher.flush(self.commands);
                }
            }
            if pass.is_oit {
                oit_passes_done += 1;
                let sums = self.target.end_oit(self.commands, oit_passes_done == oit_pass_count);
                self.use_program(Program::OIT_COMPOSITE, true, &mut bound)?;
                self.composite_oit(sums);
            }
        }
        Ok(())
    }

    fn use_program(
        &mut self,
        program: Program,
        blend: bool,
        bound: &mut Option<PipelineKey>,
    ) -> Result<(), RenderError> {
        let key = PipelineKey { program, blend, samples: self.plan.samples, external_format: None };
        if bound.replace(key) != Some(key) {
            let Commands { device, buffer } = self.commands;
            let pipeline = self.programs.get(key)?;
            // SAFETY: the pipeline is made for the formats and samples of what is being drawn into.
            unsafe { device.cmd_bind_pipeline(buffer, vk::PipelineBindPoint::GRAPHICS, pipeline) };
        }
        Ok(())
    }

    /// The pass's calls have left depth writes off.
    fn composite_oit(&self, sums: vk::DescriptorSet) {
        let Commands { device, buffer } = self.commands;
        let layout = self.programs.layout.handle;
        // SAFETY: the pipeline reads this set alone, and no attributes.
        unsafe {
            device.cmd_set_cull_mode(buffer, vk::CullModeFlags::NONE);
            device.cmd_set_depth_compare_op(buffer, vk::CompareOp::ALWAYS);
            device.cmd_bind_descriptor_sets(
                buffer,
                vk::PipelineBindPoint::GRAPHICS,
                layout,
                OIT_SET,
                &[sums],
                &[],
            );
            device.cmd_draw(buffer, 3, 1, 0, 0);
        }
    }

    fn write_uniform_descriptors(&self) {
        let buffer = self.cache.uniforms(self.plan).expect("a plan with calls has uniforms").handle();
        let [pass, draw] = [PASS_UNIFORM_BYTES, DRAW_UNIFORM_BYTES]
            .map(|size| [vk::DescriptorBufferInfo { buffer, offset: 0, range: size as u64 }]);
        let writes = [
            self.uniforms.write(PASS_BINDING).buffer_info(&pass),
            self.uniforms.write(DRAW_BINDING).buffer_info(&draw),
        ];
        // SAFETY: the set's last submission is done, and this recording has not bound the set yet.
        unsafe { self.commands.device.update_descriptor_sets(&writes, &[]) };
    }

    fn begin_pass(&self, pass: &PassPlan<'_>) {
        let Commands { device, buffer } = self.commands;
        let compare = match pass.depth_test {
            DepthTest::GreaterOrEqual => vk::CompareOp::GREATER_OR_EQUAL,
            DepthTest::Less => vk::CompareOp::LESS,
            DepthTest::Always => vk::CompareOp::ALWAYS,
        };
        // SAFETY: the planner has checked that both rectangles lie in the target.
        unsafe {
            device.cmd_set_viewport(buffer, 0, &[viewport(pass.viewport)]);
            device.cmd_set_scissor(buffer, 0, &[rect(pass.scissor)]);
            device.cmd_set_depth_compare_op(buffer, compare);
            if pass.clear_depth {
                let depth = vk::ClearAttachment::default().aspect_mask(vk::ImageAspectFlags::DEPTH);
                let area = vk::ClearRect::default().rect(rect(pass.scissor)).layer_count(1);
                device.cmd_clear_attachments(buffer, &[depth], &[area]);
            }
        }
    }

    /// State that `last` has set is not set again, since a software rasteriser drains its pipeline at each change of
    /// state.
    fn draw_call(&self, pass: &PassPlan<'_>, call: &DrawCall<'_>, last: Option<&DrawCall<'_>>) {
        let Commands { device, buffer } = self.commands;
        let graphics = vk::PipelineBindPoint::GRAPHICS;
        let layout = self.programs.layout.handle;
        let (mesh, index_offset) = self.cache.mesh(call.mesh);
        let cull = if call.cull { vk::CullModeFlags::BACK } else { vk::CullModeFlags::NONE };
        let front = if call.clockwise { vk::FrontFace::CLOCKWISE } else { vk::FrontFace::COUNTER_CLOCKWISE };
        let raster = |call: &DrawCall<'_>| (call.cull, call.clockwise, call.write_depth);
        // SAFETY: a mesh's indices are in range, and the planner has checked the slots and laid out the uniforms.
        unsafe {
            if last.map(raster) != Some(raster(call)) {
                device.cmd_set_cull_mode(buffer, cull);
                device.cmd_set_front_face(buffer, front);
                device.cmd_set_depth_write_enable(buffer, call.write_depth);
            }
            if last.is_none_or(|last| last.uniform_offset != call.uniform_offset) {
                let sets = [self.uniforms.handle];
                let offsets = [pass.uniform_offset, call.uniform_offset];
                device.cmd_bind_descriptor_sets(buffer, graphics, layout, UNIFORM_SET, &sets, &offsets);
            }
            if let Some(texture) = call.texture {
                let set = self.cache.texture(texture).descriptors.handle;
                device.cmd_bind_descriptor_sets(buffer, graphics, layout, TEXTURE_SET, &[set], &[]);
            }
            device.cmd_bind_vertex_buffers(buffer, MESH_BUFFER, &[mesh.handle()], &[0]);
            device.cmd_bind_vertex_buffers(
                buffer,
                BLOCK_BUFFER,
                &[self.cache.block(call.block).handle()],
                &[0],
            );
            device.cmd_bind_index_buffer(buffer, mesh.handle(), index_offset.into(), vk::IndexType::UINT32);
            device.cmd_draw_indexed(
                buffer,
                call.index_count,
                call.slots.len() as u32,
                0,
                0,
                call.slots.start,
            );
        }
    }
}
