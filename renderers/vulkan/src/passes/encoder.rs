//! Turns the passes of a plan into the API's commands.

use ash::vk;
use pleach_frame::gpu::{
    Composite, DRAW_UNIFORM_BYTES, DrawCall, INDIRECT_COMMAND_BYTES, Indices, PASS_UNIFORM_BYTES, PassPlan,
    Plan, Program,
};
use pleach_frame::{RenderError, Samples};
use pleach_shaders::{ARENA_BINDING, DRAW_BINDING, PASS_BINDING};

use crate::device::queue::Commands;
use crate::passes::render_target::RenderTarget;
use crate::passes::timestamps::Timestamps;
use crate::resources::descriptors::DescriptorSet;
use crate::resources::image::{ImageState, MASK_FORMAT, compare_op, rect, viewport};
use crate::resources::memory::DeviceMemory;
use crate::resources::program::{PipelineKey, ProgramCache, SOURCE_SET, TEXTURE_SET, UNIFORM_SET};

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
        if plan.passes.iter().any(|pass| !pass.calls.is_empty() || pass.composite.is_some()) {
            self.bind_memory();
        }
        let mut bound = None;
        for (index, pass) in plan.passes.iter().enumerate() {
            self.begin_pass(pass);
            if let Some(part) = pass.offscreen {
                self.target.begin_offscreen(
                    self.commands,
                    rect(pass.scissor),
                    part,
                    pass.composite.is_some(),
                );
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
            if let Some(composite) = pass.composite {
                self.composite(pass, composite, plan.ends_frame_from(index + 1))?;
                bound = None;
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

    fn composite(&mut self, pass: &PassPlan, composite: Composite, is_last: bool) -> Result<(), RenderError> {
        let Self { commands, target, .. } = *self;
        let mut source = target.end_source(commands, pass.offscreen);
        if let Some(program) = composite.filter {
            let key = PipelineKey {
                program,
                blend: false,
                samples: Samples::One,
                external_format: Some(MASK_FORMAT),
            };
            let pipeline = self.programs.get(key)?;
            source = target.filter(commands, rect(pass.scissor), || {
                // SAFETY: the pipeline is made for the filter's buffer.
                unsafe {
                    commands.device.cmd_bind_pipeline(
                        commands.buffer,
                        vk::PipelineBindPoint::GRAPHICS,
                        pipeline,
                    )
                };
                self.draw_source(pass, source);
            });
        }
        target.resume(commands, pass.offscreen, is_last);
        self.use_program(composite.program, true, &mut None)?;
        self.draw_source(pass, source);
        Ok(())
    }

    fn draw_source(&self, pass: &PassPlan, source: vk::DescriptorSet) {
        let Commands { device, buffer } = self.commands;
        let (graphics, layout) = (vk::PipelineBindPoint::GRAPHICS, self.programs.layout.handle);
        let offsets = [pass.uniform_offset; 2];
        // SAFETY: the pipeline reads these two sets alone, and a draw's uniforms are smaller than a pass's.
        unsafe {
            device.cmd_bind_descriptor_sets(
                buffer,
                graphics,
                layout,
                UNIFORM_SET,
                &[self.uniforms.handle],
                &offsets,
            );
            device.cmd_bind_descriptor_sets(buffer, graphics, layout, SOURCE_SET, &[source], &[]);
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
            unreachable!("a frame with calls has vertices, indices and uniforms")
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
