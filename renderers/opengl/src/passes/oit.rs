//! The buffers of weighted blended order-independent transparency.

use std::rc::Rc;

use glow::{COLOR_ATTACHMENT0, COLOR_ATTACHMENT1, DRAW_FRAMEBUFFER, HasContext, TEXTURE_2D, TEXTURE0};
use pleach_frame::RenderError;
use pleach_geometry::glam::UVec2;
use pleach_shaders::OIT_BINDINGS;

use crate::device::context::Context;
use crate::resources::framebuffer::Framebuffer;
use crate::resources::texture::Texture;

const ATTACHMENTS: [u32; 2] = [COLOR_ATTACHMENT0, COLOR_ATTACHMENT1];
const FORMATS: [u32; 2] = [glow::RGBA16F, glow::R16F];

/// The accumulation buffers of a pass: summed colours, and summed weights. They share the render target's depth buffer.
pub(crate) struct OitBuffers {
    /// Resolved into the sums.
    multisampled: Option<Framebuffer>,
    resolved: Framebuffer,
    sums: [Texture; 2],
}

impl OitBuffers {
    pub(crate) fn new(
        gl: &Rc<Context>,
        size: UVec2,
        samples: Option<u32>,
        depth: glow::Renderbuffer,
    ) -> Result<Self, RenderError> {
        // SAFETY: a framebuffer is bound whenever this is called, and has the depth's size and samples.
        let share_depth = || unsafe {
            gl.framebuffer_renderbuffer(
                DRAW_FRAMEBUFFER,
                glow::DEPTH_ATTACHMENT,
                glow::RENDERBUFFER,
                Some(depth),
            );
            gl.draw_buffers(&ATTACHMENTS);
        };
        let sums = [Texture::empty(gl, size, FORMATS[0])?, Texture::empty(gl, size, FORMATS[1])?];
        let mut resolved = Framebuffer::new(gl, size)?;
        for (attachment, sum) in ATTACHMENTS.into_iter().zip(&sums) {
            resolved.attach_texture(attachment, sum);
        }
        let Some(samples) = samples else {
            share_depth();
            return Ok(Self { multisampled: None, resolved: resolved.check_complete()?, sums });
        };
        let resolved = resolved.check_complete()?;
        let mut multisampled = Framebuffer::new(gl, size)?;
        for (attachment, format) in ATTACHMENTS.into_iter().zip(FORMATS) {
            multisampled.attach_renderbuffer(attachment, format, samples)?;
        }
        share_depth();
        Ok(Self { multisampled: Some(multisampled.check_complete()?), resolved, sums })
    }

    /// Makes draws add to the sums. The first part of a pass clears them within the scissor.
    pub(crate) fn begin(&self, is_first: bool) {
        let Framebuffer { name, gl, .. } = self.multisampled.as_ref().unwrap_or(&self.resolved);
        // SAFETY: the framebuffer is complete, and has two colour buffers.
        unsafe {
            gl.bind_framebuffer(DRAW_FRAMEBUFFER, Some(*name));
            for index in (0..2).filter(|_| is_first) {
                gl.clear_buffer_f32_slice(glow::COLOR, index, &[0.0, 0.0, 0.0, 1.0]);
            }
            gl.blend_func_separate(glow::ONE, glow::ONE, glow::ZERO, glow::ONE_MINUS_SRC_ALPHA);
        }
    }

    /// Resolves the sums, and binds them as the textures of the composite draw.
    pub(crate) fn end(&self) {
        let gl = &self.resolved.gl;
        for (index, sum) in self.sums.iter().enumerate().rev() {
            if let Some(multisampled) = &self.multisampled {
                multisampled.resolve(index as u32, &self.resolved);
            }
            // SAFETY: the texture is complete. The last unit is the first, which all other draws expect to be active.
            unsafe {
                gl.active_texture(TEXTURE0 + OIT_BINDINGS[index]);
                gl.bind_texture(TEXTURE_2D, Some(sum.name));
            }
        }
    }
}
