use std::rc::Rc;

use glow::{COLOR_ATTACHMENT0, COLOR_ATTACHMENT1, DRAW_FRAMEBUFFER, HasContext, TEXTURE_2D, TEXTURE0};
use pleach_frame::RenderError;
use pleach_geometry::glam::UVec2;
use pleach_shaders::SUM_BINDINGS;

use crate::device::context::Context;
use crate::resources::framebuffer::Framebuffer;
use crate::resources::texture::Texture;

const ATTACHMENTS: [u32; 2] = [COLOR_ATTACHMENT0, COLOR_ATTACHMENT1];
const FORMATS: [u32; 2] = [glow::RGBA16F, glow::R16F];

/// What a weighted pass is summed up in. It shares the depth of its target.
pub(crate) struct Weights {
    /// Resolved into the sums.
    multisampled: Option<Framebuffer>,
    summed: Framebuffer,
    sums: [Texture; 2],
}

impl Weights {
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
        let sums = [Texture::blank(gl, size, FORMATS[0])?, Texture::blank(gl, size, FORMATS[1])?];
        let mut summed = Framebuffer::new(gl, size)?;
        for (attachment, sum) in ATTACHMENTS.into_iter().zip(&sums) {
            summed.attach(attachment, sum);
        }
        let Some(samples) = samples else {
            share_depth();
            return Ok(Self { multisampled: None, summed: summed.complete()?, sums });
        };
        let summed = summed.complete()?;
        let mut multisampled = Framebuffer::new(gl, size)?;
        for (attachment, format) in ATTACHMENTS.into_iter().zip(FORMATS) {
            multisampled.attach_new(attachment, format, samples)?;
        }
        share_depth();
        Ok(Self { multisampled: Some(multisampled.complete()?), summed, sums })
    }

    /// Clears the sums within the scissor, and makes draws add to them.
    pub(crate) fn begin(&self) {
        let Framebuffer { name, gl, .. } = self.multisampled.as_ref().unwrap_or(&self.summed);
        // SAFETY: the framebuffer is complete, and has two colour buffers.
        unsafe {
            gl.bind_framebuffer(DRAW_FRAMEBUFFER, Some(*name));
            (0..2).for_each(|index| gl.clear_buffer_f32_slice(glow::COLOR, index, &[0.0, 0.0, 0.0, 1.0]));
            gl.blend_func_separate(glow::ONE, glow::ONE, glow::ZERO, glow::ONE_MINUS_SRC_ALPHA);
        }
    }

    /// Makes the sums the textures of the next draw.
    pub(crate) fn end(&self) {
        let gl = &self.summed.gl;
        for (index, sum) in self.sums.iter().enumerate().rev() {
            self.multisampled.iter().for_each(|drawn| drawn.resolve(index as u32, &self.summed));
            // SAFETY: the texture is complete. The last unit is the first, which all other draws expect to be active.
            unsafe {
                gl.active_texture(TEXTURE0 + SUM_BINDINGS[index]);
                gl.bind_texture(TEXTURE_2D, Some(sum.name));
            }
        }
    }
}
