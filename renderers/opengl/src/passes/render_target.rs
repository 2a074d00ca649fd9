use std::rc::Rc;

use glow::{DRAW_FRAMEBUFFER, HasContext, PixelPackData, READ_FRAMEBUFFER};
use pleach_frame::RenderError;
use pleach_frame::gpu::{Output, Plan};
use pleach_geometry::glam::UVec2;

use crate::device::context::Context;
use crate::passes::id_buffer::IdReadback;
use crate::passes::oit::Weights;
use crate::resources::framebuffer::Framebuffer;
use crate::resources::texture::Texture;

/// The picture that frames are drawn into.
pub(crate) struct Target {
    size: UVec2,
    drawn: Framebuffer,
    /// Only with more than one sample.
    resolved: Option<Framebuffer>,
    weights: Option<Weights>,
    /// The colours of whichever of the two has one sample. Ids have none.
    picture: Option<Texture>,
}

impl Target {
    pub(crate) fn new(gl: &Rc<Context>, plan: &Plan<'_>) -> Result<Self, RenderError> {
        let size = plan.size;
        let samples = Some(plan.samples.count()).filter(|&count| count > 1);
        let format = if plan.output == Output::Ids { glow::R32UI } else { glow::SRGB8_ALPHA8 };
        let picture =
            (plan.output == Output::Picture).then(|| Texture::blank(gl, size, format)).transpose()?;
        let colored = |samples: u32| {
            let mut framebuffer = Framebuffer::new(gl, size)?;
            match picture.as_ref().filter(|_| samples == 0) {
                Some(picture) => framebuffer.attach(glow::COLOR_ATTACHMENT0, picture),
                None => _ = framebuffer.attach_new(glow::COLOR_ATTACHMENT0, format, samples)?,
            }
            Ok::<_, RenderError>(framebuffer)
        };
        let mut drawn = colored(samples.unwrap_or(0))?;
        let depth =
            drawn.attach_new(glow::DEPTH_ATTACHMENT, glow::DEPTH_COMPONENT32F, samples.unwrap_or(0))?;
        Ok(Self {
            size,
            drawn: drawn.complete()?,
            resolved: samples.map(|_| colored(0)?.complete()).transpose()?,
            weights: plan.needs_weights().then(|| Weights::new(gl, size, samples, depth)).transpose()?,
            picture,
        })
    }

    pub(crate) fn picture(&self) -> &Texture {
        self.picture.as_ref().expect("a canvas holds pictures, and never ids")
    }

    pub(crate) fn weights(&self) -> &Weights {
        self.weights.as_ref().expect("the canvas gives a weighted plan a target with weights")
    }

    /// Makes draws go into the picture, over what is there.
    pub(crate) fn resume(&self) {
        let gl = &self.drawn.gl;
        // SAFETY: the framebuffer is complete.
        unsafe {
            gl.bind_framebuffer(DRAW_FRAMEBUFFER, Some(self.drawn.name));
            gl.blend_func(glow::ONE, glow::ONE_MINUS_SRC_ALPHA);
        }
    }

    pub(crate) fn begin(&self, plan: &Plan<'_>) {
        let gl = &self.drawn.gl;
        self.resume();
        // SAFETY: the framebuffer is complete.
        unsafe {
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
        let gl = &self.drawn.gl;
        // SAFETY: this is plain state.
        unsafe { gl.disable(glow::SCISSOR_TEST) };
        self.resolved.iter().for_each(|resolved| self.drawn.resolve(0, resolved));
        // SAFETY: the call has no preconditions.
        unsafe { gl.flush() };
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
        let width = self.size.x as i32;
        let height = self.size.y as i32;
        // SAFETY: the slice has four bytes for each pixel, and the pack state is the default.
        unsafe {
            gl.bind_framebuffer(READ_FRAMEBUFFER, Some(*name));
            let pixels = PixelPackData::Slice(Some(&mut bytes));
            gl.read_pixels(0, 0, width, height, glow::RGBA, glow::UNSIGNED_BYTE, pixels);
        }
        gl.check().map(|()| bytes)
    }
}
