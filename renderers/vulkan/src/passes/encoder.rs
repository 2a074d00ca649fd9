use ash::vk;
use pleach_frame::RenderError;
use pleach_frame::gpu::{
    Call, DRAW_UNIFORM_BYTES, DepthTest, PASS_UNIFORM_BYTES, PassPlan, Plan, Program, Store,
};
use pleach_shaders::{DRAW_BINDING, PASS_BINDING};

use crate::device::queue::Commands;
use crate::passes::flush::Flushes;
use crate::passes::render_target::Target;
use crate::resources::buffer::Buffer;
use crate::resources::descriptors::DescriptorSet;
use crate::resources::image::{rect, viewport};
use crate::resources::program::{
    BLOCK_BUFFER, MESH_BUFFER, Programs, SUM_SET, TEXTURE_SET, UNIFORM_SET, Variant,
};
use crate::resources::texture::Texture;

/// Records the passes of a plan that the store is prepared for, into a target that has begun.
pub(crate) struct Drawer<'a> {
    pub(crate) commands: Commands<'a>,
    pub(crate) programs: &'a mut Programs,
    pub(crate) store: &'a Store<Buffer, Texture>,
    pub(crate) uniforms: &'a DescriptorSet,
    pub(crate) flushes: Option<&'a mut Flushes>,
    pub(crate) plan: &'a Plan<'a>,
    pub(crate) target: &'a Target,
}

impl Drawer<'_> {
    pub(crate) fn draw(mut self) -> Result<(), RenderError> {
        let plan = self.plan;
        if plan.calls().next().is_none() {
            return Ok(());
        }
        self.point_at_uniforms();
        let mut bound = None;
        let mut summed = 0;
        let to_sum = plan.passes.iter().filter(|pass| pass.is_weighted).count();
        for pass in &plan.passes {
            self.begin_pass(pass);
            if pass.is_weighted {
                self.target.begin_weights(self.commands, rect(pass.scissor), summed == 0);
            }
            let mut last = None;
            for call in &pass.calls {
                self.bind(call.program, call.blend, &mut bound)?;
                self.draw_call(pass, call, last.replace(call));
                self.flushes
                    .iter_mut()
                    .filter(|_| call.then_flush)
                    .for_each(|flushes| flushes.flush(self.commands));
            }
            if pass.is_weighted {
                summed += 1;
                let sums = self.target.end_weights(self.commands, summed == to_sum);
                self.bind(Program::SUMS, true, &mut bound)?;
                self.draw_sums(sums);
            }
        }
        Ok(())
    }

    fn bind(
        &mut self,
        program: Program,
        blend: bool,
        bound: &mut Option<Variant>,
    ) -> Result<(), RenderError> {
        let variant = Variant { program, blend, samples: self.plan.samples, foreign_format: None };
        if bound.replace(variant) != Some(variant) {
            let Commands { device, buffer } = self.commands;
            let pipeline = self.programs.get(variant)?;
            // SAFETY: the pipeline is made for the formats and samples of what is being drawn into.
            unsafe { device.cmd_bind_pipeline(buffer, vk::PipelineBindPoint::GRAPHICS, pipeline) };
        }
        Ok(())
    }

    /// The weighted calls have left the writing of depth off.
    fn draw_sums(&self, sums: vk::DescriptorSet) {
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
                SUM_SET,
                &[sums],
                &[],
            );
            device.cmd_draw(buffer, 3, 1, 0, 0);
        }
    }

    fn point_at_uniforms(&self) {
        let buffer = self.store.uniforms(self.plan).expect("a plan with calls has uniforms").handle();
        let [pass, draw] = [PASS_UNIFORM_BYTES, DRAW_UNIFORM_BYTES]
            .map(|size| [vk::DescriptorBufferInfo { buffer, offset: 0, range: size as u64 }]);
        let writes = [
            self.uniforms.write(PASS_BINDING).buffer_info(&pass),
            self.uniforms.write(DRAW_BINDING).buffer_info(&draw),
        ];
        // SAFETY: the set is this lane's, whose last submission is done, and this recording has not bound the set yet.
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

    /// What `last` has set is not set again, since a software device drains its pipeline at each change of state.
    fn draw_call(&self, pass: &PassPlan<'_>, call: &Call<'_>, last: Option<&Call<'_>>) {
        let Commands { device, buffer } = self.commands;
        let graphics = vk::PipelineBindPoint::GRAPHICS;
        let layout = self.programs.layout.handle;
        let (mesh, index_offset) = self.store.mesh(call.mesh);
        let cull = if call.cull { vk::CullModeFlags::BACK } else { vk::CullModeFlags::NONE };
        let front = if call.clockwise { vk::FrontFace::CLOCKWISE } else { vk::FrontFace::COUNTER_CLOCKWISE };
        let raster = |call: &Call<'_>| (call.cull, call.clockwise, call.write_depth);
        // SAFETY: a mesh's indices are in range, and the planner has checked the slots and laid out the uniforms.
        unsafe {
            if last.map(raster) != Some(raster(call)) {
                device.cmd_set_cull_mode(buffer, cull);
                device.cmd_set_front_face(buffer, front);
                device.cmd_set_depth_write_enable(buffer, call.write_depth);
            }
            if last.is_none_or(|last| last.uniforms != call.uniforms) {
                let sets = [self.uniforms.handle];
                let offsets = [pass.uniforms, call.uniforms];
                device.cmd_bind_descriptor_sets(buffer, graphics, layout, UNIFORM_SET, &sets, &offsets);
            }
            if let Some(texture) = call.texture {
                let set = self.store.texture(texture).descriptors.handle;
                device.cmd_bind_descriptor_sets(buffer, graphics, layout, TEXTURE_SET, &[set], &[]);
            }
            device.cmd_bind_vertex_buffers(buffer, MESH_BUFFER, &[mesh.handle()], &[0]);
            device.cmd_bind_vertex_buffers(
                buffer,
                BLOCK_BUFFER,
                &[self.store.block(call.block).handle()],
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
