//! Saves and restores a host's OpenGL state, so that it and Pleach's drawing do not disturb each other.

use std::num::NonZero;
use std::rc::Rc;

use glow::HasContext;
use pleach_frame::RenderError;
use pleach_shaders::{ARENA_BINDING, DRAW_BINDING, PASS_BINDING, SOURCE_BINDINGS};

use crate::device::context::Context;

/// The capabilities that drawing changes or depends on, apart from blending and clip distances.
const CAPABILITIES: [u32; 9] = [
    glow::CULL_FACE,
    glow::DEPTH_TEST,
    glow::DITHER,
    glow::POLYGON_OFFSET_FILL,
    glow::RASTERIZER_DISCARD,
    glow::SAMPLE_ALPHA_TO_COVERAGE,
    glow::SAMPLE_COVERAGE,
    glow::SCISSOR_TEST,
    glow::STENCIL_TEST,
];

/// The same for what OpenGL ES 3.0 lacks.
const DESKTOP_CAPABILITIES: [u32; 9] = [
    glow::COLOR_LOGIC_OP,
    glow::DEPTH_CLAMP,
    glow::FRAMEBUFFER_SRGB,
    glow::MULTISAMPLE,
    glow::POLYGON_SMOOTH,
    glow::PRIMITIVE_RESTART,
    glow::PROGRAM_POINT_SIZE,
    glow::SAMPLE_ALPHA_TO_ONE,
    glow::SAMPLE_MASK,
];

/// The pixel store parameters, with their defaults.
const PIXEL_STORE: [(u32, i32); 8] = [
    (glow::PACK_ALIGNMENT, 4),
    (glow::PACK_ROW_LENGTH, 0),
    (glow::PACK_SKIP_PIXELS, 0),
    (glow::PACK_SKIP_ROWS, 0),
    (glow::UNPACK_ALIGNMENT, 4),
    (glow::UNPACK_ROW_LENGTH, 0),
    (glow::UNPACK_SKIP_PIXELS, 0),
    (glow::UNPACK_SKIP_ROWS, 0),
];

/// Each buffer target, with the parameter that queries its binding.
const BUFFERS: [(u32, u32); 4] = [
    (glow::COPY_READ_BUFFER, glow::COPY_READ_BUFFER_BINDING),
    (glow::PIXEL_PACK_BUFFER, glow::PIXEL_PACK_BUFFER_BINDING),
    (glow::PIXEL_UNPACK_BUFFER, glow::PIXEL_UNPACK_BUFFER_BINDING),
    (glow::UNIFORM_BUFFER, glow::UNIFORM_BUFFER_BINDING),
];

/// The same for targets that came after OpenGL 3.3, each with its extension.
const NEWER_BUFFERS: [(&str, (u32, u32)); 2] = [
    ("GL_ARB_multi_draw_indirect", (glow::DRAW_INDIRECT_BUFFER, glow::DRAW_INDIRECT_BUFFER_BINDING)),
    ("GL_ARB_query_buffer_object", (glow::QUERY_BUFFER, glow::QUERY_BUFFER_BINDING)),
];

const BLEND_FACTORS: [u32; 4] =
    [glow::BLEND_SRC_RGB, glow::BLEND_DST_RGB, glow::BLEND_SRC_ALPHA, glow::BLEND_DST_ALPHA];
const BLEND_EQUATIONS: [u32; 2] = [glow::BLEND_EQUATION_RGB, glow::BLEND_EQUATION_ALPHA];

/// A guard. While it lives, the context has the defaults that drawing relies on. Dropping it restores the host's state.
pub(crate) struct HostState {
    gl: Rc<Context>,
    /// Run from last to first.
    restorers: Vec<Restorer>,
}

type Restorer = Box<dyn FnOnce(&Context)>;

impl HostState {
    pub(crate) fn save(gl: &Rc<Context>) -> Result<Self, RenderError> {
        // The host's errors would be taken for ours. A driver keeps at most one of each kind.
        for error in (0..8).map_while(|_| gl.check().err()) {
            if error == RenderError::DeviceLost {
                return Err(error);
            }
        }
        let mut state = Self { gl: gl.clone(), restorers: Vec::new() };
        state.save_bindings(gl);
        state.save_textures(gl);
        state.save_rasterizer(gl);
        state.save_blending(gl);
        Ok(state)
    }

    fn on_restore(&mut self, restore: impl FnOnce(&Context) + 'static) {
        self.restorers.push(Box::new(restore));
    }

    fn save_bindings(&mut self, gl: &Context) {
        let newer =
            NEWER_BUFFERS.into_iter().filter(|(extension, _)| gl.supported_extensions().contains(*extension));
        // SAFETY: each parameter is one integer, and what is bound again is what the host had bound.
        unsafe {
            for (target, binding) in BUFFERS.into_iter().chain(newer.map(|(_, buffer)| buffer)) {
                let buffer = gl.get_parameter_buffer(binding);
                self.on_restore(move |gl| gl.bind_buffer(target, buffer));
                gl.bind_buffer(target, None);
            }
            for index in [PASS_BINDING, DRAW_BINDING] {
                let [name, start, size] =
                    [glow::UNIFORM_BUFFER_BINDING, glow::UNIFORM_BUFFER_START, glow::UNIFORM_BUFFER_SIZE]
                        .map(|parameter| gl.get_parameter_indexed_i32(parameter, index));
                let buffer = NonZero::new(name as u32).map(glow::NativeBuffer);
                self.on_restore(move |gl| match size {
                    1.. if buffer.is_some() => {
                        gl.bind_buffer_range(glow::UNIFORM_BUFFER, index, buffer, start, size)
                    }
                    _ => gl.bind_buffer_base(glow::UNIFORM_BUFFER, index, buffer),
                });
            }
            let draw_framebuffer = gl.get_parameter_framebuffer(glow::DRAW_FRAMEBUFFER_BINDING);
            let read_framebuffer = gl.get_parameter_framebuffer(glow::READ_FRAMEBUFFER_BINDING);
            let renderbuffer = gl.get_parameter_renderbuffer(glow::RENDERBUFFER_BINDING);
            let vertex_array = gl.get_parameter_vertex_array(glow::VERTEX_ARRAY_BINDING);
            let program = gl.get_parameter_program(glow::CURRENT_PROGRAM);
            self.on_restore(move |gl| {
                gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, draw_framebuffer);
                gl.bind_framebuffer(glow::READ_FRAMEBUFFER, read_framebuffer);
                gl.bind_renderbuffer(glow::RENDERBUFFER, renderbuffer);
                gl.bind_vertex_array(vertex_array);
                // A program that the host had deleted was destroyed when it went out of use.
                gl.use_program(program.filter(|&program| gl.is_program(program)));
            });
        }
    }

    fn save_textures(&mut self, gl: &Context) {
        // SAFETY: as for the other bindings.
        unsafe {
            let active = gl.get_parameter_i32(glow::ACTIVE_TEXTURE) as u32;
            self.on_restore(move |gl| gl.active_texture(active));
            // The first unit is left active.
            for unit in [ARENA_BINDING, SOURCE_BINDINGS[1], SOURCE_BINDINGS[0]] {
                gl.active_texture(glow::TEXTURE0 + unit);
                let texture = gl.get_parameter_texture(glow::TEXTURE_BINDING_2D);
                let sampler = gl.get_parameter_sampler(glow::SAMPLER_BINDING);
                self.on_restore(move |gl| {
                    gl.active_texture(glow::TEXTURE0 + unit);
                    gl.bind_texture(glow::TEXTURE_2D, texture);
                    gl.bind_sampler(unit, sampler);
                });
                gl.bind_sampler(unit, None);
            }
            let swaps =
                [(glow::PACK_SWAP_BYTES, 0), (glow::UNPACK_SWAP_BYTES, 0)].into_iter().filter(|_| !gl.is_es);
            for (parameter, default) in PIXEL_STORE.into_iter().chain(swaps) {
                let value = gl.get_parameter_i32(parameter);
                self.on_restore(move |gl| gl.pixel_store_i32(parameter, value));
                gl.pixel_store_i32(parameter, default);
            }
        }
    }

    fn save_rasterizer(&mut self, gl: &Context) {
        // SAFETY: this is plain state, and each array has room for its parameter.
        unsafe {
            let on_desktop =
                DESKTOP_CAPABILITIES.into_iter().chain(glow::CLIP_DISTANCE0..=glow::CLIP_DISTANCE7);
            let es_has_srgb_switch =
                gl.is_es && gl.supported_extensions().contains("GL_EXT_sRGB_write_control");
            let on_es = es_has_srgb_switch.then_some(glow::FRAMEBUFFER_SRGB);
            for capability in CAPABILITIES.into_iter().chain(on_desktop.filter(|_| !gl.is_es)).chain(on_es) {
                let is_on = gl.is_enabled(capability);
                self.on_restore(move |gl| gl.set_enabled(capability, is_on));
                gl.set_enabled(capability, [glow::MULTISAMPLE, glow::FRAMEBUFFER_SRGB].contains(&capability));
            }
            let get = |parameter| {
                let mut values = [0; 4];
                gl.get_parameter_i32_slice(parameter, &mut values);
                values
            };
            let viewport = get(glow::VIEWPORT);
            let scissor = get(glow::SCISSOR_BOX);
            let front_face = get(glow::FRONT_FACE)[0];
            let cull_face = get(glow::CULL_FACE_MODE)[0];
            let depth_func = get(glow::DEPTH_FUNC)[0];
            let writes_depth = gl.get_parameter_bool(glow::DEPTH_WRITEMASK);
            let mut depth_range = [0.0; 2];
            let clear_depth = gl.get_parameter_f32(glow::DEPTH_CLEAR_VALUE);
            gl.get_parameter_f32_slice(glow::DEPTH_RANGE, &mut depth_range);
            self.on_restore(move |gl| {
                gl.viewport(viewport[0], viewport[1], viewport[2], viewport[3]);
                gl.scissor(scissor[0], scissor[1], scissor[2], scissor[3]);
                gl.front_face(front_face as u32);
                gl.cull_face(cull_face as u32);
                gl.depth_func(depth_func as u32);
                gl.depth_mask(writes_depth);
                gl.clear_depth(clear_depth.into());
                HasContext::depth_range(&**gl, depth_range[0].into(), depth_range[1].into());
            });
            gl.cull_face(glow::BACK);
            HasContext::depth_range(&**gl, 0.0, 1.0);

            // Some core drivers refuse this query, and leave the value 0. The mode then stays as the host has set it.
            let polygon_mode = if gl.is_es { glow::FILL } else { get(glow::POLYGON_MODE)[0] as u32 };
            if [glow::LINE, glow::POINT].contains(&polygon_mode) {
                self.on_restore(move |gl| gl.polygon_mode(glow::FRONT_AND_BACK, polygon_mode));
                gl.polygon_mode(glow::FRONT_AND_BACK, glow::FILL);
            } else if polygon_mode != glow::FILL {
                gl.get_error();
            }
            if let Some(clip_control) = gl.platform.clip_control {
                let [origin, depth] = [glow::CLIP_ORIGIN, glow::CLIP_DEPTH_MODE]
                    .map(|parameter| gl.get_parameter_i32(parameter) as u32);
                self.on_restore(move |_| clip_control(origin, depth));
                clip_control(glow::LOWER_LEFT, glow::NEGATIVE_ONE_TO_ONE);
            }
        }
    }

    /// From 3.0 and ES 3.2 on, each draw buffer has its own blend enable and colour mask, and from 4.0 and ES 3.2 on its
    /// own blend function.
    fn save_blending(&mut self, gl: &Context) {
        // SAFETY: this is plain state, each array has room for its parameter, and the indices are below the driver's limit.
        unsafe {
            let [src_rgb, dst_rgb, src_alpha, dst_alpha] =
                BLEND_FACTORS.map(|name| gl.get_parameter_i32(name) as u32);
            let [rgb_equation, alpha_equation] =
                BLEND_EQUATIONS.map(|name| gl.get_parameter_i32(name) as u32);
            let blends = gl.is_enabled(glow::BLEND);
            let [red, green, blue, alpha] = gl.get_parameter_bool_array(glow::COLOR_WRITEMASK);
            if let Some((get_booleans, is_enabled)) = gl.platform.indexed_queries {
                for index in 1..gl.get_parameter_i32(glow::MAX_DRAW_BUFFERS) as u32 {
                    let mut mask = [0; 4];
                    get_booleans(glow::COLOR_WRITEMASK, index, mask.as_mut_ptr());
                    self.save_draw_buffer(
                        gl,
                        index,
                        is_enabled(glow::BLEND, index) != 0,
                        mask.map(|channel| channel != 0),
                    );
                }
            }
            // This sets all draw buffers to the state of the first, and so is restored before the others.
            self.on_restore(move |gl| {
                gl.set_enabled(glow::BLEND, blends);
                gl.color_mask(red, green, blue, alpha);
                gl.blend_func_separate(src_rgb, dst_rgb, src_alpha, dst_alpha);
                gl.blend_equation_separate(rgb_equation, alpha_equation);
            });
            gl.color_mask(true, true, true, true);
            gl.blend_equation(glow::FUNC_ADD);
        }
    }

    fn save_draw_buffer(
        &mut self,
        gl: &Context,
        index: u32,
        blends: bool,
        [red, green, blue, alpha]: [bool; 4],
    ) {
        // SAFETY: this is plain state, and the index is below the driver's limit.
        unsafe {
            let get = |parameter| gl.get_parameter_indexed_i32(parameter, index) as u32;
            let has_own_function = gl.is_es || gl.version().major >= 4;
            let function = has_own_function.then(|| (BLEND_FACTORS.map(get), BLEND_EQUATIONS.map(get)));
            self.on_restore(move |gl| {
                if blends {
                    gl.enable_draw_buffer(glow::BLEND, index)
                } else {
                    gl.disable_draw_buffer(glow::BLEND, index)
                }
                gl.color_mask_draw_buffer(index, red, green, blue, alpha);
                if let Some(([src_rgb, dst_rgb, src_alpha, dst_alpha], [rgb_equation, alpha_equation])) =
                    function
                {
                    gl.blend_func_separate_draw_buffer(index, src_rgb, dst_rgb, src_alpha, dst_alpha);
                    gl.blend_equation_separate_draw_buffer(index, rgb_equation, alpha_equation);
                }
            });
        }
    }
}

impl Drop for HostState {
    fn drop(&mut self) {
        for restore in self.restorers.drain(..).rev() {
            restore(&self.gl);
        }
    }
}
