//! Draws finished pictures into the framebuffer of a host or a window.

use glow::HasContext;
use pleach_frame::RenderError;
use pleach_frame::gpu::Program;

use crate::resources::Resources;
use crate::resources::texture::Texture;

/// Stretches a picture over a viewport of the framebuffer. Without `blend`, it replaces the pixels there.
pub(crate) fn blit(
    source: &Texture,
    framebuffer: Option<glow::Framebuffer>,
    [x, y, width, height]: [i32; 4],
    blend: bool,
    Resources { gl, programs, vertex_array, .. }: &mut Resources,
) -> Result<(), RenderError> {
    // SAFETY: the driver refuses a wrong framebuffer or viewport.
    unsafe {
        gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, framebuffer);
        gl.viewport(x, y, width, height);
        gl.check()?;
        // OpenGL ES cannot turn a framebuffer's encoding off. On the desktop, no query reliably tells whether it has one.
        let attachment = if framebuffer.is_none() { glow::BACK } else { glow::COLOR_ATTACHMENT0 };
        let encoding = glow::FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING;
        // A canvas has none.
        let encodes_srgb = gl.is_es
            && !cfg!(target_family = "wasm")
            && gl.get_framebuffer_attachment_parameter_i32(glow::DRAW_FRAMEBUFFER, attachment, encoding)
                == glow::SRGB as i32;
        let program = programs.get(gl, Program::blit(true, !encodes_srgb))?;
        gl.set_enabled_on_desktop(glow::FRAMEBUFFER_SRGB, false);
        for capability in [glow::DEPTH_TEST, glow::SCISSOR_TEST, glow::CULL_FACE, glow::DITHER] {
            gl.disable(capability);
        }
        gl.set_enabled(glow::BLEND, blend);
        gl.blend_func(glow::ONE, glow::ONE_MINUS_SRC_ALPHA);
        gl.use_program(Some(program));
        vertex_array.bind();
        gl.bind_texture(glow::TEXTURE_2D, Some(source.name));
        gl.draw_arrays(glow::TRIANGLES, 0, 3);
    }
    gl.check()
}
