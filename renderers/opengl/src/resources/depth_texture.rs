use std::rc::Rc;

use glow::{HasContext, READ_FRAMEBUFFER};
use pleach_frame::{Rect, RenderError};
use pleach_geometry::glam::UVec2;

use crate::device::context::Context;
use crate::resources::framebuffer::Framebuffer;
use crate::resources::texture::Texture;

/// A copy of a framebuffer's depth, since a shader cannot read a framebuffer.
pub(crate) struct DepthTexture {
    #[cfg_attr(target_arch = "wasm32", expect(dead_code, reason = "only a host's framebuffer can change"))]
    pub(crate) size_and_format: (UVec2, u32),
    framebuffer: Framebuffer,
    texture: Texture,
}

impl DepthTexture {
    pub(crate) fn new(gl: &Rc<Context>, size: UVec2, format: u32) -> Result<Self, RenderError> {
        let texture = Texture::empty(gl, size, format)?;
        let mut framebuffer = Framebuffer::new(gl, size)?;
        framebuffer.attach_texture(glow::DEPTH_ATTACHMENT, &texture);
        // SAFETY: the framebuffer is bound, and has no colours.
        unsafe {
            gl.bind_framebuffer(READ_FRAMEBUFFER, Some(framebuffer.name));
            gl.read_buffer(glow::NONE);
            gl.draw_buffers(&[glow::NONE]);
        }
        Ok(Self { size_and_format: (size, format), framebuffer: framebuffer.check_complete()?, texture })
    }

    /// Copies an area of a framebuffer with the same format, within any scissor, and binds the texture.
    pub(crate) fn copy_and_bind(&self, source: Option<glow::Framebuffer>, area: Rect) {
        self.framebuffer.copy_from(source, area, glow::DEPTH_BUFFER_BIT);
        // SAFETY: the texture is complete.
        unsafe { self.framebuffer.gl.bind_texture(glow::TEXTURE_2D, Some(self.texture.name)) };
    }
}
