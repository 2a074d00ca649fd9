//! Turns the passes of a plan into the API's commands.

use std::rc::Rc;

use glow::{HasContext, TRIANGLES, UNSIGNED_INT};
use pleach_frame::gpu::{
    DRAW_UNIFORM_BYTES, DepthRange, DepthTest, DrawCall, Indices, PASS_UNIFORM_BYTES, PassPlan, Plan,
    Program, ProgramKind,
};
use pleach_frame::{Rect, RenderError};
use pleach_shaders::{DRAW_BINDING, PASS_BINDING};

use crate::device::context::Context;
use crate::passes::render_target::RenderTarget;
use crate::resources::memory::DeviceMemory;
use crate::resources::program::ProgramCache;

/// Issues the passes of a plan. Its transfers must be made, and the render target must have begun.
pub(crate) struct PassEncoder<'a> {
    pub(crate) gl: &'a Rc<Context>,
    pub(crate) programs: &'a mut ProgramCache,
    pub(crate) memory: &'a DeviceMemory,
    pub(crate) plan: &'a Plan,
    pub(crate) target: &'a RenderTarget,
}

/// The state that the last call bound, since drivers do not skip a redundant binding.
#[derive(Default)]
struct BoundState {
    program: Option<Program>,
    /// Blending, culling, the front face and the writing of depth.
    raster_state: Option<[bool; 4]>,
}

impl PassEncoder<'_> {
    pub(crate) fn encode(mut self) -> Result<(), RenderError> {
        self.set_common_state();
        let mut bound = BoundState::default();
        for pass in &self.plan.passes {
            self.begin_pass(pass);
            bound.raster_state = None;
            if let Some(part) = pass.offscreen {
                self.target.offscreen(part).begin(part.is_first);
            }
            for call in &pass.calls {
                self.use_program(call.program, &mut bound)?;
                self.set_call_state(call, &mut bound);
                self.draw_call(call);
            }
            let Some(composite) = pass.composite else { continue };
            self.target.bind_source(pass.offscreen);
            if let Some(filter) = composite.filter {
                // The copy of the depth has one sample.
                let is_occlusion = matches!(filter.kind, ProgramKind::OcclusionFilter { .. });
                self.use_program(
                    if is_occlusion { Program::occlusion_filter(false) } else { filter },
                    &mut bound,
                )?;
                self.target.filtered().begin(false);
                self.draw_source(false);
                self.target.filtered().end();
            }
            self.target.bind();
            self.use_program(composite.program, &mut bound)?;
            self.draw_source(true);
        }
        Ok(())
    }

    fn use_program(&mut self, program: Program, bound: &mut BoundState) -> Result<(), RenderError> {
        if bound.program.replace(program) != Some(program) {
            let name = self.programs.get(self.gl, program)?;
            // SAFETY: the program is linked.
            unsafe { self.gl.use_program(Some(name)) };
        }
        Ok(())
    }

    fn draw_source(&self, blend: bool) {
        // SAFETY: the program reads only the source and the uniforms of the pass, which are bound.
        unsafe {
            self.gl.set_enabled(glow::BLEND, blend);
            self.gl.depth_mask(false);
            self.gl.disable(glow::CULL_FACE);
            self.gl.depth_func(glow::ALWAYS);
            self.gl.draw_arrays(TRIANGLES, 0, 3);
        }
    }

    fn set_common_state(&self) {
        let gl = self.gl;
        let is_from_zero = matches!(gl.depth_range(), DepthRange::ZeroToOne);
        let depth = if is_from_zero { glow::ZERO_TO_ONE } else { glow::NEGATIVE_ONE_TO_ONE };
        gl.platform.set_clip_control(glow::LOWER_LEFT, depth);
        // SAFETY: this is plain state.
        unsafe {
            gl.enable(glow::DEPTH_TEST);
            gl.enable(glow::SCISSOR_TEST);
            gl.set_enabled_on_desktop(glow::PROGRAM_POINT_SIZE, true);
        }
    }

    fn begin_pass(&self, pass: &PassPlan) {
        let gl = self.gl;
        self.bind_uniforms(PASS_BINDING, pass.uniform_offset, PASS_UNIFORM_BYTES);
        // SAFETY: this is plain state.
        unsafe {
            let [x, y, width, height] = rect(pass.viewport);
            gl.viewport(x, y, width, height);
            let [x, y, width, height] = rect(pass.scissor);
            gl.scissor(x, y, width, height);
            gl.depth_func(depth_func(pass.depth_test));
            if pass.clear_depth {
                gl.depth_mask(true);
                gl.clear(glow::DEPTH_BUFFER_BIT);
            }
        }
    }

    fn set_call_state(&self, call: &DrawCall, bound: &mut BoundState) {
        let gl = self.gl;
        let raster_state = [call.blend, call.cull, call.clockwise, call.write_depth];
        self.bind_uniforms(DRAW_BINDING, call.uniform_offset, DRAW_UNIFORM_BYTES);
        // SAFETY: the texture is on the device, and the rest is plain state.
        unsafe {
            if bound.raster_state.replace(raster_state) != Some(raster_state) {
                gl.set_enabled(glow::BLEND, call.blend);
                gl.set_enabled(glow::CULL_FACE, call.cull);
                // The picture is stored top row first, which to OpenGL is upside down.
                gl.front_face(if call.clockwise { glow::CCW } else { glow::CW });
                gl.depth_mask(call.write_depth);
            }
            if let Some(texture) = call.texture {
                gl.bind_texture(glow::TEXTURE_2D, Some(self.memory.textures[&texture].name));
            }
        }
    }

    fn draw_call(&self, call: &DrawCall) {
        let gl = self.gl;
        let mode = if call.program.kind == ProgramKind::Impostor { glow::POINTS } else { TRIANGLES };
        // SAFETY: the index arena is bound, and the planner has written the indices and commands that it names.
        unsafe {
            match call.indices {
                Indices::Direct { first, count, instances } => gl.draw_elements_instanced(
                    mode,
                    count as i32,
                    UNSIGNED_INT,
                    first as i32 * 4,
                    instances as i32,
                ),
                Indices::Indirect { offset, count } => {
                    let multi_draw = gl.platform.multi_draw.expect("the planner heeds the device's limits");
                    multi_draw(
                        mode,
                        UNSIGNED_INT,
                        std::ptr::without_provenance(offset as usize),
                        count as i32,
                        0,
                    )
                }
            }
            if call.flush_after {
                gl.flush();
            }
        }
    }

    fn bind_uniforms(&self, binding: u32, offset: u32, size: usize) {
        let buffer = self.memory.uniforms.as_ref().expect("a plan with passes has uniforms").name;
        // SAFETY: the planner has laid out the uniforms at the device's alignment.
        unsafe {
            self.gl.bind_buffer_range(glow::UNIFORM_BUFFER, binding, Some(buffer), offset as i32, size as i32)
        }
    }
}

pub(crate) fn depth_func(test: DepthTest) -> u32 {
    match test {
        DepthTest::GreaterOrEqual => glow::GEQUAL,
        DepthTest::Less => glow::LESS,
        DepthTest::Always => glow::ALWAYS,
    }
}

fn rect(Rect { origin, size }: Rect) -> [i32; 4] {
    [origin.x, origin.y, size.x, size.y].map(|value| value as i32)
}
