use std::rc::Rc;

use glow::{COLOR_ATTACHMENT0, DRAW_FRAMEBUFFER, HasContext, READ_FRAMEBUFFER, RENDERBUFFER};
use pleach_frame::{Rect, RenderError};
use pleach_geometry::glam::UVec2;

use crate::device::context::Context;
use crate::resources::texture::Texture;

pub(crate) struct Framebuffer {
    pub(crate) name: glow::Framebuffer,
    size: UVec2,
    /// The renderbuffers that this framebuffer owns.
    renderbuffers: Vec<glow::Renderbuffer>,
    pub(crate) gl: Rc<Context>,
}

impl Framebuffer {
    /// The framebuffer has no attachments yet, and stays bound for drawing so that it can be given some.
    pub(crate) fn new(gl: &Rc<Context>, size: UVec2) -> Result<Self, RenderError> {
        // SAFETY: the name is used only after it is made.
        unsafe {
            let name = gl.create_framebuffer().map_err(RenderError::Driver)?;
            gl.bind_framebuffer(DRAW_FRAMEBUFFER, Some(name));
            Ok(Self { name, size, renderbuffers: Vec::new(), gl: gl.clone() })
        }
    }

    /// Attaches a new renderbuffer. To OpenGL, one sample still means multisampling, and zero means a plain image.
    pub(crate) fn attach_renderbuffer(
        &mut self,
        attachment: u32,
        format: u32,
        samples: u32,
    ) -> Result<glow::Renderbuffer, RenderError> {
        let gl = &self.gl;
        let [width, height] = self.size.as_ivec2().into();
        // SAFETY: the name is used only after it is made, and the planner has checked the size.
        unsafe {
            let storage =
                *self.renderbuffers.push_mut(gl.create_renderbuffer().map_err(RenderError::Driver)?);
            gl.bind_renderbuffer(RENDERBUFFER, Some(storage));
            gl.renderbuffer_storage_multisample(RENDERBUFFER, samples as i32, format, width, height);
            gl.framebuffer_renderbuffer(DRAW_FRAMEBUFFER, attachment, RENDERBUFFER, Some(storage));
            Ok(storage)
        }
    }

    /// The texture must have the framebuffer's size, and outlive it.
    pub(crate) fn attach_texture(&mut self, attachment: u32, texture: &Texture) {
        // SAFETY: the framebuffer is still bound.
        unsafe {
            self.gl.framebuffer_texture_2d(
                DRAW_FRAMEBUFFER,
                attachment,
                glow::TEXTURE_2D,
                Some(texture.name),
                0,
            )
        };
    }

    /// Call this after the last attachment.
    pub(crate) fn check_complete(self) -> Result<Self, RenderError> {
        // SAFETY: the call only asks.
        let status = unsafe { self.gl.check_framebuffer_status(DRAW_FRAMEBUFFER) };
        self.gl.check()?;
        if status != glow::FRAMEBUFFER_COMPLETE {
            return Err(RenderError::Driver(format!(
                "OpenGL cannot draw into a picture of {} by {} pixels (status {status:#06x})",
                self.size.x, self.size.y
            )));
        }
        Ok(self)
    }

    /// Averages the samples of one colour attachment into that of another framebuffer, within any scissor.
    pub(crate) fn resolve(&self, index: u32, into: &Self) {
        let gl = &self.gl;
        let mut draw_buffers = [glow::NONE; 2];
        draw_buffers[index as usize] = COLOR_ATTACHMENT0 + index;
        // SAFETY: both framebuffers are complete, and have the attachment.
        unsafe {
            gl.bind_framebuffer(READ_FRAMEBUFFER, Some(self.name));
            gl.bind_framebuffer(DRAW_FRAMEBUFFER, Some(into.name));
            gl.read_buffer(COLOR_ATTACHMENT0 + index);
            gl.draw_buffers(&draw_buffers);
        }
        into.copy_from(Some(self.name), Rect::of_size(self.size), glow::COLOR_BUFFER_BIT);
    }

    /// Copies an area of another framebuffer, which has the same format, to the same pixels of this one.
    pub(crate) fn copy_from(&self, source: Option<glow::Framebuffer>, area: Rect, buffers: u32) {
        let gl = &self.gl;
        let [[left, bottom], [right, top]] =
            [area.origin, area.origin + area.size].map(|corner| corner.as_ivec2().into());
        // SAFETY: the driver refuses framebuffers that do not match.
        unsafe {
            gl.bind_framebuffer(READ_FRAMEBUFFER, source);
            gl.bind_framebuffer(DRAW_FRAMEBUFFER, Some(self.name));
            gl.blit_framebuffer(left, bottom, right, top, left, bottom, right, top, buffers, glow::NEAREST);
        }
    }
}

impl Drop for Framebuffer {
    fn drop(&mut self) {
        // SAFETY: the driver keeps the data for as long as earlier draws need it.
        unsafe {
            self.gl.delete_framebuffer(self.name);
            for &storage in &self.renderbuffers {
                self.gl.delete_renderbuffer(storage);
            }
        }
    }
}
