use std::num::NonZero;

use glow::HasContext;
use pleach_frame::RenderError;
use pleach_frame::gpu::Program;

use crate::resources::Resources;
use crate::resources::texture::Texture;
use crate::resources::vertex_input::VertexArray;

/// Draws finished pictures into the framebuffer of a host or a window.
pub(crate) struct Blitter {
    empty_vertex_array: VertexArray,
}

impl Blitter {
    pub(crate) fn new(resources: &Resources) -> Result<Self, RenderError> {
        Ok(Self { empty_vertex_array: VertexArray::empty(&resources.gl)? })
    }

    /// Stretches a picture over a viewport of the framebuffer. Without `blend`, it replaces the pixels there.
    pub(crate) fn blit(
        &self,
        source: &Texture,
        framebuffer: u32,
        [x, y, width, height]: [i32; 4],
        blend: bool,
        Resources { gl, programs, .. }: &mut Resources,
    ) -> Result<(), RenderError> {
        // No query reliably tells whether a framebuffer encodes sRGB, so its encoding is off and the shader encodes.
        let program = programs.get(gl, Program::blit(true, true))?;
        // SAFETY: the program reads no attributes, and the driver refuses a wrong framebuffer or viewport.
        unsafe {
            gl.bind_framebuffer(
                glow::DRAW_FRAMEBUFFER,
                NonZero::new(framebuffer).map(glow::NativeFramebuffer),
            );
            gl.viewport(x, y, width, height);
            gl.check()?;
            for capability in
                [glow::FRAMEBUFFER_SRGB, glow::DEPTH_TEST, glow::SCISSOR_TEST, glow::CULL_FACE, glow::DITHER]
            {
                gl.disable(capability);
            }
            gl.set_enabled(glow::BLEND, blend);
            gl.blend_func(glow::ONE, glow::ONE_MINUS_SRC_ALPHA);
            gl.use_program(Some(program));
            gl.bind_vertex_array(Some(self.empty_vertex_array.name));
            gl.bind_texture(glow::TEXTURE_2D, Some(source.name));
            gl.draw_arrays(glow::TRIANGLES, 0, 3);
        }
        gl.check()
    }
}
