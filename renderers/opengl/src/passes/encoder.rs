use std::rc::Rc;

use glow::{HasContext, TRIANGLES, UNSIGNED_INT};
use pleach_frame::gpu::{
    AttributeFormat, Call, DRAW_UNIFORM_BYTES, DepthRange, DepthTest, INSTANCE_LAYOUT, Layout,
    PASS_UNIFORM_BYTES, PassPlan, Plan, Program, Shape, Store, VERTEX_LAYOUT,
};
use pleach_frame::{Rect, RenderError};
use pleach_shaders::{DRAW_BINDING, PASS_BINDING};

use crate::device::context::Context;
use crate::passes::render_target::Target;
use crate::resources::buffer::Buffer;
use crate::resources::program::Programs;
use crate::resources::texture::Texture;
use crate::resources::vertex_input::VertexArray;

/// Issues the passes of a plan that the store is prepared for, into a target that has begun.
pub(crate) struct Drawer<'a> {
    pub(crate) gl: &'a Rc<Context>,
    pub(crate) vertex_array: &'a VertexArray,
    pub(crate) programs: &'a mut Programs,
    pub(crate) store: &'a Store<Buffer, Texture>,
    pub(crate) plan: &'a Plan<'a>,
    pub(crate) target: &'a Target,
}

/// What the last call bound, since drivers do not skip a binding that changes nothing.
#[derive(Default)]
struct Bound {
    program: Option<Program>,
    uniforms: Option<u32>,
    /// Blending, culling, the front face and the writing of depth.
    switches: Option<[bool; 4]>,
    mesh: Option<glow::Buffer>,
    /// With the slot that the attributes point at.
    block: Option<(glow::Buffer, u32)>,
}

impl Drawer<'_> {
    pub(crate) fn draw(mut self) -> Result<(), RenderError> {
        self.set_common_state();
        let mut bound = Bound::default();
        for pass in &self.plan.passes {
            self.begin_pass(pass);
            bound.switches = None;
            let weights = pass.is_weighted.then(|| self.target.weights());
            weights.iter().for_each(|weights| weights.begin());
            for call in &pass.calls {
                self.use_program(call.program, &mut bound)?;
                self.set_call_state(call, &mut bound);
                self.draw_call(call, &mut bound);
            }
            if let Some(weights) = weights {
                weights.end();
                self.target.resume();
                self.use_program(Program::SUMS, &mut bound)?;
                self.draw_sums();
            }
        }
        Ok(())
    }

    fn use_program(&mut self, program: Program, bound: &mut Bound) -> Result<(), RenderError> {
        if bound.program.replace(program) != Some(program) {
            let name = self.programs.get(self.gl, program)?;
            // SAFETY: the program is linked.
            unsafe { self.gl.use_program(Some(name)) };
        }
        Ok(())
    }

    /// The weighted calls have left blending on, and the writing of depth off.
    fn draw_sums(&self) {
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
        self.bind_uniforms(PASS_BINDING, pass.uniforms, PASS_UNIFORM_BYTES);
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

    fn set_call_state(&self, call: &Call<'_>, bound: &mut Bound) {
        let gl = self.gl;
        let switches = [call.blend, call.cull, call.clockwise, call.write_depth];
        if bound.uniforms.replace(call.uniforms) != Some(call.uniforms) {
            self.bind_uniforms(DRAW_BINDING, call.uniforms, DRAW_UNIFORM_BYTES);
        }
        // SAFETY: the texture is in the store, and the rest is plain state.
        unsafe {
            if bound.switches.replace(switches) != Some(switches) {
                gl.set_enabled(glow::BLEND, call.blend);
                gl.set_enabled(glow::CULL_FACE, call.cull);
                // The picture is stored top row first, which to OpenGL is upside down.
                gl.front_face(if call.clockwise { glow::CCW } else { glow::CW });
                gl.depth_mask(call.write_depth);
            }
            if let Some(texture) = call.texture {
                gl.bind_texture(glow::TEXTURE_2D, Some(self.store.texture(texture).name));
            }
        }
    }

    fn draw_call(&self, call: &Call<'_>, bound: &mut Bound) {
        let gl = self.gl;
        let (mesh, index_offset) = self.store.mesh(call.mesh);
        let block = self.store.block(call.block);
        let mode = if call.program.shape == Shape::Specks { glow::POINTS } else { TRIANGLES };
        let pointed_slot = if gl.has_base_instance { 0 } else { call.slots.start };
        let indices = call.index_count as i32;
        let offset = index_offset as i32;
        let instances = call.slots.len() as i32;
        // SAFETY: a mesh's indices are in range, and the planner has checked the slots.
        unsafe {
            if bound.mesh.replace(mesh.name) != Some(mesh.name) {
                gl.bind_buffer(glow::ELEMENT_ARRAY_BUFFER, Some(mesh.name));
                self.point_attributes(&VERTEX_LAYOUT, mesh, 0);
            }
            if bound.block.replace((block.name, pointed_slot)) != Some((block.name, pointed_slot)) {
                self.point_attributes(&INSTANCE_LAYOUT, block, pointed_slot);
            }
            match call.slots.start - pointed_slot {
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
            if call.then_flush {
                gl.flush();
            }
        }
    }

    fn bind_uniforms(&self, binding: u32, offset: u32, size: usize) {
        let buffer = self.store.uniforms(self.plan).expect("a plan with passes has uniforms").name;
        // SAFETY: the planner has laid out the uniforms at the device's alignment.
        unsafe {
            self.gl.bind_buffer_range(glow::UNIFORM_BUFFER, binding, Some(buffer), offset as i32, size as i32)
        }
    }

    fn point_attributes(&self, layout: &Layout, buffer: &Buffer, first: u32) {
        // SAFETY: with a buffer bound, the offsets are into it and not into memory.
        unsafe {
            self.gl.bind_buffer(glow::ARRAY_BUFFER, Some(buffer.name));
            for attribute in layout.attributes {
                let (size, kind, normalized) = match attribute.format {
                    AttributeFormat::Float2 => (2, glow::FLOAT, false),
                    AttributeFormat::Float3 => (3, glow::FLOAT, false),
                    AttributeFormat::Float4 => (4, glow::FLOAT, false),
                    AttributeFormat::Unorm16x4 => (4, glow::UNSIGNED_SHORT, true),
                };
                let stride = layout.stride as i32;
                let offset = (first * layout.stride + attribute.offset) as i32;
                self.gl.vertex_attrib_pointer_f32(attribute.location, size, kind, normalized, stride, offset);
            }
        }
    }
}

fn rect(Rect { origin, size }: Rect) -> [i32; 4] {
    [origin.x, origin.y, size.x, size.y].map(|value| value as i32)
}
