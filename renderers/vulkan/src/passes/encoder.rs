//! Turns the passes of a plan into the API's commands.

use ash::vk;
use pleach_frame::RenderError;
use pleach_frame::gpu::{
    DRAW_UNIFORM_BYTES, DrawCall, INDIRECT_COMMAND_BYTES, Indices, PASS_UNIFORM_BYTES, PassPlan, Plan,
    Program,
};
use pleach_shaders::{ARENA_BINDING, DRAW_BINDING, PASS_BINDING};

use crate::device::queue::Commands;
use crate::passes::render_target::RenderTarget;
use crate::passes::timestamps::Timestamps;
use crate::resources::descriptors::DescriptorSet;
use crate::resources::image::{ImageState, compare_op, rect, viewport};
use crate::resources::memory::DeviceMemory;
use crate::resources::program::{OIT_SET, PipelineKey, ProgramCache, TEXTURE_SET, UNIFORM_SET};

/// Records the passes of a plan. Its transfers must be recorded, and the render target must have begun.
pub(crate) struct PassEncoder<'a> {
    pub(crate) commands: Commands<'a>,
    pub(crate) programs: &'a mut ProgramCache,
    pub(crate) memory: &'a DeviceMemory,
    pub(crate) uniforms: &'a DescriptorSet,
    pub(crate) timestamps: Option<&'a mut Timestamps>,
    pub(crate) plan: &'a Plan,
    pub(crate) target: &'a RenderTarget,
}

impl PassEncoder<'_> {
    pub(crate) fn encode(mut self) -> Result<(), RenderError> {
        let plan = self.plan;
        if plan.calls().next().is_some() {
            self.bind_memory();
        }
        let mut bound = None;
        let last_with_oit = plan.passes.iter().rposition(|pass| pass.oit.is_some());
        for (index, pass) in plan.passes.iter().enumerate() {
            self.begin_pass(pass);
            if let Some(part) = pass.oit {
                self.target.begin_oit(self.commands, rect(pass.scissor), part);
            }
            let mut last = None;
            for call in &pass.calls {
                self.use_program(call.program, call.blend, &mut bound)?;
                self.draw_call(pass, call, last.replace(call));
                if call.flush_after
                    && let Some(timestamps) = &mut self.timestamps
                {
                    timestamps.flush(self.commands);
                }
            }
            if pass.oit.is_some_and(|part| part.is_last) {
                let sums = self.target.end_oit(self.commands, plan.is_last && last_with_oit == Some(index));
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
        let key = PipelineKey { program, blend, samples: self.plan.target.samples, external_format: None };
        if bound.replace(key) != Some(key) {
            let Commands { device, buffer } = self.commands;
            let pipeline = self.programs.get(key)?;
            // SAFETY: the pipeline is made for the formats and samples of what is being drawn into.
            unsafe { device.cmd_bind_pipeline(buffer, vk::PipelineBindPoint::GRAPHICS, pipeline) };
        }
        Ok(())
    }

    fn composite_oit(&self, sums: vk::DescriptorSet) {
        let Commands { device, buffer } = self.commands;
        let layout = self.programs.layout.handle;
        // SAFETY: the pipeline reads this set alone.
        unsafe {
            device.cmd_bind_descriptor_sets(
                buffer,
                vk::PipelineBindPoint::GRAPHICS,
                layout,
                OIT_SET,
                &[sums],
                &[],
            );
            self.commands.draw_full_screen(vk::CompareOp::ALWAYS, false);
        }
    }

    fn bind_memory(&self) {
        let Commands { device, buffer } = self.commands;
        let DeviceMemory {
            vertices: Some((vertices, _)),
            indices: Some(indices),
            uniforms: Some(uniforms),
            ..
        } = self.memory
        else {
            unreachable!("a plan with calls has vertices, indices and uniforms")
        };
        let [pass, draw] = [PASS_UNIFORM_BYTES, DRAW_UNIFORM_BYTES].map(|size| {
            [vk::DescriptorBufferInfo { buffer: uniforms.handle(), offset: 0, range: size as u64 }]
        });
        let arena = [vk::DescriptorImageInfo::default()
            .image_view(vertices.view.handle)
            .image_layout(ImageState::Sampled.layout())];
        let writes = [
            self.uniforms.write(PASS_BINDING).buffer_info(&pass),
            self.uniforms.write(DRAW_BINDING).buffer_info(&draw),
            self.uniforms.write(ARENA_BINDING).image_info(&arena),
        ];
        // SAFETY: the set's last submission is done, and this recording has not bound the set yet.
        unsafe {
            device.update_descriptor_sets(&writes, &[]);
            device.cmd_bind_index_buffer(buffer, indices.handle(), 0, vk::IndexType::UINT32);
        }
    }

    fn begin_pass(&self, pass: &PassPlan) {
        let Commands { device, buffer } = self.commands;
        // SAFETY: the planner has checked that both rectangles lie in the target.
        unsafe {
            device.cmd_set_viewport(buffer, 0, &[viewport(pass.viewport)]);
            device.cmd_set_scissor(buffer, 0, &[rect(pass.scissor)]);
            device.cmd_set_depth_compare_op(buffer, compare_op(pass.depth_test));
            if pass.clear_depth {
                let depth = vk::ClearAttachment::default().aspect_mask(vk::ImageAspectFlags::DEPTH);
                let area = vk::ClearRect::default().rect(rect(pass.scissor)).layer_count(1);
                device.cmd_clear_attachments(buffer, &[depth], &[area]);
            }
        }
    }

    /// State that `last` has set is not set again, since a software rasteriser drains its pipeline at each change of
    /// state.
    fn draw_call(&self, pass: &PassPlan, call: &DrawCall, last: Option<&DrawCall>) {
        let Commands { device, buffer } = self.commands;
        let graphics = vk::PipelineBindPoint::GRAPHICS;
        let layout = self.programs.layout.handle;
        let cull = if call.cull { vk::CullModeFlags::BACK } else { vk::CullModeFlags::NONE };
        let front = if call.clockwise { vk::FrontFace::CLOCKWISE } else { vk::FrontFace::COUNTER_CLOCKWISE };
        let raster = |call: &DrawCall| (call.cull, call.clockwise, call.write_depth);
        // SAFETY: the planner has written the indices and commands that it names, and laid out the uniforms.
        unsafe {
            if last.map(raster) != Some(raster(call)) {
                device.cmd_set_cull_mode(buffer, cull);
                device.cmd_set_front_face(buffer, front);
                device.cmd_set_depth_write_enable(buffer, call.write_depth);
            }
            let offsets = [pass.uniform_offset, call.uniform_offset];
            device.cmd_bind_descriptor_sets(
                buffer,
                graphics,
                layout,
                UNIFORM_SET,
                &[self.uniforms.handle],
                &offsets,
            );
            if let Some(texture) =
                call.texture.filter(|_| last.is_none_or(|last| last.texture != call.texture))
            {
                let set = self.memory.textures[&texture].descriptors.handle;
                device.cmd_bind_descriptor_sets(buffer, graphics, layout, TEXTURE_SET, &[set], &[]);
            }
            match call.indices {
                Indices::Direct { first, count, instances } => {
                    device.cmd_draw_indexed(buffer, count, instances, first, 0, 0)
                }
                Indices::Indirect { offset, count } => {
                    let commands =
                        self.memory.indices.as_ref().expect("a plan with calls has indices").handle();
                    device.cmd_draw_indexed_indirect(
                        buffer,
                        commands,
                        offset.into(),
                        count,
                        INDIRECT_COMMAND_BYTES,
                    )
                }
            }
        }
    }
}
