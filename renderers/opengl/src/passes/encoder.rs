//! Turns the passes of a plan into the API's commands.

use std::rc::Rc;

use glow::{HasContext, TRIANGLES, UNSIGNED_INT};
use pleach_frame::gpu::{
    DRAW_UNIFORM_BYTES, DepthRange, DepthTest, DrawCall, INSTANCE_LAYOUT, PASS_UNIFORM_BYTES, PassPlan, Plan,
    Program, ProgramKind, ResourceCache, VERTEX_LAYOUT,
};
use pleach_frame::{Rect, RenderError};
use pleach_shaders::{DRAW_BINDING, PASS_BINDING};

use crate::device::context::Context;
use crate::passes::render_target::RenderTarget;
use crate::resources::buffer::Buffer;
use crate::resources::program::ProgramCache;
use crate::resources::texture::Texture;
use crate::resources::vertex_input::{VertexArray, set_attribute_pointers};

/// Issues the passes of a plan. The cache must be prepared for the plan, and the render target must have begun.
pub(crate) struct PassEncoder<'a> {
    pub(crate) gl: &'a Rc<Context>,
    pub(crate) vertex_array: &'a VertexArray,
    pub(crate) programs: &'a mut ProgramCache,
    pub(crate) cache: &'a ResourceCache<Buffer, Texture>,
    pub(crate) plan: &'a Plan<'a>,
    pub(crate) target: &'a RenderTarget,
}

/// The state that the last call bound, since drivers do not skip a redundant binding.
#[derive(Default)]
struct BoundState {
    program: Option<Program>,
    uniform_offset: Option<u32>,
    /// Blending, culling, the front face and the writing of depth.
    raster_state: Option<[bool; 4]>,
    mesh: Option<glow::Buffer>,
    /// The block's buffer, and the slot that the attribute pointers start at.
    block: Option<(glow::Buffer, u32)>,
}

impl PassEncoder<'_> {
    pub(crate) fn encode(mut self) -> Result<(), RenderError> {
        self.set_common_state();
        let mut bound = BoundState::default();
        for pass in &self.plan.passes {
            self.begin_pass(pass);
            bound.raster_state = None;
            if pass.is_oit {
                self.target.oit().begin();
            }
            for call in &pass.calls {
                self.use_program(call.program, &mut bound)?;
                self.set_call_state(call, &mut bound);
                self.draw_call(call, &mut bound);
            }
            if pass.is_oit {
                self.target.oit().end();
                self.target.bind();
                self.use_program(Program::OIT_COMPOSITE, &mut bound)?;
                self.composite_oit();
            }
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

    /// The pass's calls have left blending on and depth writes off.
    fn composite_oit(&self) {
        // SAFETY: the program reads no attributes.
        unsafe {
            self.gl.disable(glow::CULL_FACE);
            self.gl.depth_func(glow::ALWAYS);
            self.gl.draw_arrays(TRIANGLES, 0, 3);
        }
    }

    fn set_common_state(&self) {
        let gl = self.gl;
        // SAFETY: the context has clip control if it has the function, and the rest is plain state.
        unsafe {
            if let Some(clip_control) = gl.clip_control {
                let is_from_zero = matches!(gl.depth_range(), DepthRange::ZeroToOne);
                clip_control(
                    glow::LOWER_LEFT,
                    if is_from_zero { glow::ZERO_TO_ONE } else { glow::NEGATIVE_ONE_TO_ONE },
                );
            }
            gl.bind_vertex_array(Some(self.vertex_array.name));
            gl.enable(glow::DEPTH_TEST);
            gl.enable(glow::SCISSOR_TEST);
            gl.enable(glow::PROGRAM_POINT_SIZE);
        }
    }

    fn begin_pass(&self, pass: &PassPlan<'_>) {
        let gl = self.gl;
        let compare = match pass.depth_test {
            DepthTest::GreaterOrEqual => glow::GEQUAL,
            DepthTest::Less => glow::LESS,
            DepthTest::Always => glow::ALWAYS,
        };
        self.bind_uniforms(PASS_BINDING, pass.uniform_offset, PASS_UNIFORM_BYTES);
        // SAFETY: this is plain state.
        unsafe {
            let [x, y, width, height] = rect(pass.viewport);
            gl.viewport(x, y, width, height);
            let [x, y, width, height] = rect(pass.scissor);
            gl.scissor(x, y, width, height);
            gl.depth_func(compare);
            if pass.clear_depth {
                gl.depth_mask(true);
                gl.clear(glow::DEPTH_BUFFER_BIT);
            }
        }
    }

    fn set_call_state(&self, call: &DrawCall<'_>, bound: &mut BoundState) {
        let gl = self.gl;
        let raster_state = [call.blend, call.cull, call.clockwise, call.write_depth];
        if bound.uniform_offset.replace(call.uniform_offset) != Some(call.uniform_offset) {
            self.bind_uniforms(DRAW_BINDING, call.uniform_offset, DRAW_UNIFORM_BYTES);
        }
        // SAFETY: the texture is in the cache, and the rest is plain state.
        unsafe {
            if bound.raster_state.replace(raster_state) != Some(raster_state) {
                gl.set_enabled(glow::BLEND, call.blend);
                gl.set_enabled(glow::CULL_FACE, call.cull);
                // The picture is stored top row first, which to OpenGL is upside down.
                gl.front_face(if call.clockwise { glow::CCW } else { glow::CW });
                gl.depth_mask(call.write_depth);
            }
            if let Some(texture) = call.texture {
                gl.bind_texture(glow::TEXTURE_2D, Some(self.cache.texture(texture).name));
            }
        }
    }

    fn draw_call(&self, call: &DrawCall<'_>, bound: &mut BoundState) {
        let gl = self.gl;
        let (mesh, index_offset) = self.cache.mesh(call.mesh);
        let block = self.cache.block(call.block);
        let mode = if call.program.kind == ProgramKind::Impostor { glow::POINTS } else { TRIANGLES };
        let pointer_slot = if gl.has_base_instance { 0 } else { call.slots.start };
        let indices = call.index_count as i32;
        let offset = index_offset as i32;
        let instances = call.slots.len() as i32;
        // SAFETY: a mesh's indices are in range, and the planner has checked the slots.
        unsafe {
            if bound.mesh.replace(mesh.name) != Some(mesh.name) {
                gl.bind_buffer(glow::ELEMENT_ARRAY_BUFFER, Some(mesh.name));
                set_attribute_pointers(gl, &VERTEX_LAYOUT, mesh, 0);
            }
            if bound.block.replace((block.name, pointer_slot)) != Some((block.name, pointer_slot)) {
                set_attribute_pointers(gl, &INSTANCE_LAYOUT, block, pointer_slot);
            }
            match call.slots.start - pointer_slot {
                0 => gl.draw_elements_instanced(mode, indices, UNSIGNED_INT, offset, instances),
                first => gl.draw_elements_instanced_base_vertex_base_instance(
                    mode,
                    indices,
                    UNSIGNED_INT,
                    offset,
                    instances,
                    0,
                    first,
                ),
            }
            if call.flush_after {
                gl.flush();
            }
        }
    }

    fn bind_uniforms(&self, binding: u32, offset: u32, size: usize) {
        let buffer = self.cache.uniforms(self.plan).expect("a plan with passes has uniforms").name;
        // SAFETY: the planner has laid out the uniforms at the device's alignment.
        unsafe {
            self.gl.bind_buffer_range(glow::UNIFORM_BUFFER, binding, Some(buffer), offset as i32, size as i32)
        }
    }
}

fn rect(Rect { origin, size }: Rect) -> [i32; 4] {
    [origin.x, origin.y, size.x, size.y].map(|value| value as i32)
}
