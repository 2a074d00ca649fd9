//! The buffers that a pass draws into before a composite reads them.

use std::rc::Rc;

use glow::{COLOR_ATTACHMENT0, COLOR_ATTACHMENT1, DRAW_FRAMEBUFFER, HasContext, TEXTURE_2D, TEXTURE0};
use pleach_frame::RenderError;
use pleach_frame::gpu::Attachments;
use pleach_geometry::glam::UVec2;
use pleach_shaders::SOURCE_BINDINGS;

use crate::device::context::Context;
use crate::resources::framebuffer::Framebuffer;
use crate::resources::texture::Texture;

const ATTACHMENTS: [u32; 2] = [COLOR_ATTACHMENT0, COLOR_ATTACHMENT1];

pub(crate) struct OffscreenBuffers {
    /// Resolved into the textures.
    multisampled: Option<Framebuffer>,
    resolved: Framebuffer,
    textures: Vec<Texture>,
}

impl OffscreenBuffers {
    /// `depth` is the render target's, if the buffers share it.
    pub(crate) fn new(
        gl: &Rc<Context>,
        size: UVec2,
        attachments: Attachments,
        samples: Option<u32>,
        depth: Option<glow::Renderbuffer>,
    ) -> Result<Self, RenderError> {
        let formats =
            if attachments == Attachments::Oit { &[glow::RGBA16F, glow::R16F][..] } else { &[glow::RGBA8] };
        // SAFETY: a framebuffer is bound whenever this is called, and has the depth's size and samples.
        let share_depth = || unsafe {
            gl.framebuffer_renderbuffer(DRAW_FRAMEBUFFER, glow::DEPTH_ATTACHMENT, glow::RENDERBUFFER, depth);
            gl.draw_buffers(&ATTACHMENTS[..formats.len()]);
        };
        let textures =
            formats.iter().map(|&format| Texture::empty(gl, size, format)).collect::<Result<Vec<_>, _>>()?;
        let mut resolved = Framebuffer::new(gl, size)?;
        for (attachment, texture) in ATTACHMENTS.into_iter().zip(&textures) {
            resolved.attach_texture(attachment, texture);
        }
        let Some(samples) = samples else {
            share_depth();
            return Ok(Self { multisampled: None, resolved: resolved.check_complete()?, textures });
        };
        let resolved = resolved.check_complete()?;
        let mut multisampled = Framebuffer::new(gl, size)?;
        for (attachment, &format) in ATTACHMENTS.into_iter().zip(formats) {
            multisampled.attach_renderbuffer(attachment, format, samples)?;
        }
        share_depth();
        Ok(Self { multisampled: Some(multisampled.check_complete()?), resolved, textures })
    }

    /// Makes draws add to the buffers. The first part of a pass clears them within the scissor.
    pub(crate) fn begin(&self, is_first: bool) {
        let Framebuffer { name, gl, .. } = self.multisampled.as_ref().unwrap_or(&self.resolved);
        // SAFETY: the framebuffer is complete, and has a colour buffer for each texture.
        unsafe {
            gl.bind_framebuffer(DRAW_FRAMEBUFFER, Some(*name));
            for index in (0..self.textures.len() as u32).filter(|_| is_first) {
                gl.clear_buffer_f32_slice(glow::COLOR, index, &[0.0, 0.0, 0.0, 1.0]);
            }
            gl.blend_func_separate(glow::ONE, glow::ONE, glow::ZERO, glow::ONE_MINUS_SRC_ALPHA);
        }
    }

    /// Resolves the buffers, and binds them as the source of the next draw.
    pub(crate) fn end(&self) {
        let gl = &self.resolved.gl;
        for (index, texture) in self.textures.iter().enumerate().rev() {
            if let Some(multisampled) = &self.multisampled {
                multisampled.resolve(index as u32, &self.resolved);
            }
            // SAFETY: the texture is complete. The last unit is the first, which all other draws expect to be active.
            unsafe {
                gl.active_texture(TEXTURE0 + SOURCE_BINDINGS[index]);
                gl.bind_texture(TEXTURE_2D, Some(texture.name));
            }
        }
    }
}
