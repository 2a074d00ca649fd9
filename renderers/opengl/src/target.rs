use std::rc::Rc;

use glow::{DRAW_FRAMEBUFFER, HasContext, PixelPackData, READ_FRAMEBUFFER, RENDERBUFFER};
use pleach_frame::RenderError;
use pleach_frame::gpu::{Output, Plan};
use pleach_geometry::glam::UVec2;

use crate::context::Context;
use crate::ids::IdReadback;

const COLOR: (u32, u32) = (glow::COLOR_ATTACHMENT0, glow::SRGB8_ALPHA8);
const IDS: (u32, u32) = (glow::COLOR_ATTACHMENT0, glow::R32UI);
const DEPTH: (u32, u32) = (glow::DEPTH_ATTACHMENT, glow::DEPTH_COMPONENT32F);

/// The picture that frames are drawn into.
pub(crate) struct Target {
    size: UVec2,
    drawn: Framebuffer,
    /// Only with more than one sample.
    resolved: Option<Framebuffer>,
}

struct Framebuffer {
    name: glow::Framebuffer,
    attachments: Vec<glow::Renderbuffer>,
    gl: Rc<Context>,
}

impl Target {
    pub(crate) fn new(gl: &Rc<Context>, plan: &Plan<'_>) -> Result<Self, RenderError> {
        let (size, samples, color) =
            (plan.size, plan.samples, if plan.output == Output::Ids { IDS } else { COLOR });
        // To OpenGL, one sample still means multisampling, and none means a plain image.
        let multisampling = Some(samples.count()).filter(|&count| count > 1);
        Ok(Self {
            size,
            drawn: Framebuffer::new(gl, size, multisampling.unwrap_or(0), &[color, DEPTH])?,
            resolved: multisampling.map(|_| Framebuffer::new(gl, size, 0, &[COLOR])).transpose()?,
        })
    }

    pub(crate) fn begin(&self, plan: &Plan<'_>) {
        let gl = &self.drawn.gl;
        // SAFETY: the framebuffer is complete.
        unsafe {
            gl.bind_framebuffer(DRAW_FRAMEBUFFER, Some(self.drawn.name));
            gl.enable(glow::FRAMEBUFFER_SRGB);
            gl.disable(glow::DITHER);
            gl.disable(glow::SCISSOR_TEST);
            gl.depth_mask(true);
            gl.clear_depth_f64(0.0);
            gl.clear(glow::DEPTH_BUFFER_BIT);
            match plan.output {
                Output::Picture => gl.clear_buffer_f32_slice(glow::COLOR, 0, &plan.clear_color),
                Output::Ids => gl.clear_buffer_u32_slice(glow::COLOR, 0, &[0; 4]),
            }
        }
    }

    pub(crate) fn end(&self) {
        let (gl, [width, height]) = (&self.drawn.gl, self.size.to_array().map(|side| side as i32));
        // SAFETY: both framebuffers are complete, and alike in size and format.
        unsafe {
            if let Some(resolved) = &self.resolved {
                gl.disable(glow::SCISSOR_TEST);
                gl.bind_framebuffer(READ_FRAMEBUFFER, Some(self.drawn.name));
                gl.bind_framebuffer(DRAW_FRAMEBUFFER, Some(resolved.name));
                gl.blit_framebuffer(
                    0,
                    0,
                    width,
                    height,
                    0,
                    0,
                    width,
                    height,
                    glow::COLOR_BUFFER_BIT,
                    glow::NEAREST,
                );
            }
            gl.flush();
        }
    }

    pub(crate) fn start_reading_ids(&self) -> Result<IdReadback, RenderError> {
        let Framebuffer { name, gl, .. } = &self.drawn;
        // SAFETY: the framebuffer is complete.
        unsafe { gl.bind_framebuffer(READ_FRAMEBUFFER, Some(*name)) };
        IdReadback::start(gl, self.size)
    }

    pub(crate) fn read(&self) -> Result<Vec<u8>, RenderError> {
        let Framebuffer { name, gl, .. } = self.resolved.as_ref().unwrap_or(&self.drawn);
        let mut bytes = vec![0; self.size.x as usize * self.size.y as usize * 4];
        let (width, height) = (self.size.x as i32, self.size.y as i32);
        // SAFETY: the slice has four bytes for each pixel, and the pack state is the default.
        unsafe {
            gl.bind_framebuffer(READ_FRAMEBUFFER, Some(*name));
            let pixels = PixelPackData::Slice(Some(&mut bytes));
            gl.read_pixels(0, 0, width, height, glow::RGBA, glow::UNSIGNED_BYTE, pixels);
        }
        gl.check().map(|()| bytes)
    }
}

impl Framebuffer {
    fn new(
        gl: &Rc<Context>,
        size: UVec2,
        samples: u32,
        attachments: &[(u32, u32)],
    ) -> Result<Self, RenderError> {
        // SAFETY: every name is used only after it is made, and the planner has checked the size.
        let (framebuffer, status) = unsafe {
            let name = gl.create_framebuffer().map_err(RenderError::Driver)?;
            let mut framebuffer = Self { name, attachments: Vec::new(), gl: gl.clone() };
            gl.bind_framebuffer(DRAW_FRAMEBUFFER, Some(name));
            for &(attachment, format) in attachments {
                let storage = gl.create_renderbuffer().map_err(RenderError::Driver)?;
                framebuffer.attachments.push(storage);
                gl.bind_renderbuffer(RENDERBUFFER, Some(storage));
                gl.renderbuffer_storage_multisample(
                    RENDERBUFFER,
                    samples as i32,
                    format,
                    size.x as i32,
                    size.y as i32,
                );
                gl.framebuffer_renderbuffer(DRAW_FRAMEBUFFER, attachment, RENDERBUFFER, Some(storage));
            }
            (framebuffer, gl.check_framebuffer_status(DRAW_FRAMEBUFFER))
        };
        gl.check()?;
        if status != glow::FRAMEBUFFER_COMPLETE {
            return Err(RenderError::Driver(format!(
                "OpenGL cannot draw into a picture of {} by {} pixels (status {status:#06x})",
                size.x, size.y
            )));
        }
        Ok(framebuffer)
    }
}

impl Drop for Framebuffer {
    fn drop(&mut self) {
        // SAFETY: the driver keeps the data for as long as earlier draws need it.
        unsafe {
            self.gl.delete_framebuffer(self.name);
            self.attachments.iter().for_each(|&storage| self.gl.delete_renderbuffer(storage));
        }
    }
}
