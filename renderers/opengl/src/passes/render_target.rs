use glow::{DRAW_FRAMEBUFFER, HasContext, PixelPackData, READ_FRAMEBUFFER};
use pleach_frame::gpu::{Attachments, OffscreenPart, Output, Plan, TargetSpec};
use pleach_frame::{Rect, RenderError};
use pleach_geometry::glam::UVec2;

use crate::passes::offscreen::OffscreenBuffers;
use crate::resources::Resources;
use crate::resources::depth_texture::DepthTexture;
use crate::resources::framebuffer::Framebuffer;
use crate::resources::texture::Texture;

/// The framebuffers that a frame is drawn into.
pub(crate) struct RenderTarget {
    pub(crate) size: UVec2,
    pub(crate) drawn: Framebuffer,
    /// Only with more than one sample.
    resolved: Option<Framebuffer>,
    oit: Option<OffscreenBuffers>,
    mask: Option<OffscreenBuffers>,
    filtered: Option<OffscreenBuffers>,
    depth_source: Option<DepthTexture>,
    /// The colour attachment of whichever framebuffer has one sample. An ID buffer is a renderbuffer instead.
    color: Option<Texture>,
}

impl RenderTarget {
    pub(crate) fn new(Resources { gl, .. }: &Resources, spec: &TargetSpec) -> Result<Self, RenderError> {
        let size = spec.size;
        let samples = if spec.samples.count() > 1 { Some(spec.samples.count()) } else { None };
        let format = if spec.output == Output::IdBuffer { glow::R32UI } else { glow::SRGB8_ALPHA8 };
        let color = if spec.output == Output::Color { Some(Texture::empty(gl, size, format)?) } else { None };
        let color_framebuffer = |samples: u32| {
            let mut framebuffer = Framebuffer::new(gl, size)?;
            match &color {
                Some(color) if samples == 0 => framebuffer.attach_texture(glow::COLOR_ATTACHMENT0, color),
                _ => _ = framebuffer.attach_renderbuffer(glow::COLOR_ATTACHMENT0, format, samples)?,
            }
            Ok::<_, RenderError>(framebuffer)
        };
        let mut drawn = color_framebuffer(samples.unwrap_or(0))?;
        let depth = drawn.attach_renderbuffer(
            glow::DEPTH_ATTACHMENT,
            glow::DEPTH_COMPONENT32F,
            samples.unwrap_or(0),
        )?;
        let offscreen = |is_needed: bool, attachments, samples, depth| {
            is_needed.then(|| OffscreenBuffers::new(gl, size, attachments, samples, depth)).transpose()
        };
        Ok(Self {
            size,
            drawn: drawn.check_complete()?,
            resolved: if samples.is_some() { Some(color_framebuffer(0)?.check_complete()?) } else { None },
            oit: offscreen(spec.has_oit, Attachments::Oit, samples, Some(depth))?,
            mask: offscreen(spec.has_mask, Attachments::Mask, samples, Some(depth))?,
            filtered: offscreen(spec.has_filter(), Attachments::Mask, None, None)?,
            depth_source: spec
                .filters_depth
                .then(|| DepthTexture::new(gl, size, glow::DEPTH_COMPONENT32F))
                .transpose()?,
            color,
        })
    }

    pub(crate) fn color(&self) -> &Texture {
        self.color.as_ref().expect("the target cache never holds an ID buffer")
    }

    pub(crate) fn offscreen(&self, part: OffscreenPart) -> &OffscreenBuffers {
        let buffers = if part.attachments == Attachments::Oit { &self.oit } else { &self.mask };
        buffers.as_ref().expect("a plan gets a target with the buffers that it needs")
    }

    pub(crate) fn filtered(&self) -> &OffscreenBuffers {
        self.filtered.as_ref().expect("a plan with a filter gets a target with its buffer")
    }

    /// Binds the offscreen buffers, or else the depth, as the source of the next draw.
    pub(crate) fn bind_source(&self, part: Option<OffscreenPart>) {
        if let Some(part) = part {
            return self.offscreen(part).end();
        }
        let depth = self.depth_source.as_ref().expect("a plan that filters depth gets a target for that");
        depth.copy_and_bind(Some(self.drawn.name), Rect::of_size(self.size));
    }

    /// Binds the colour buffer for drawing, with premultiplied "over" blending.
    pub(crate) fn bind(&self) {
        let gl = &self.drawn.gl;
        // SAFETY: the framebuffer is complete.
        unsafe {
            gl.bind_framebuffer(DRAW_FRAMEBUFFER, Some(self.drawn.name));
            gl.blend_func(glow::ONE, glow::ONE_MINUS_SRC_ALPHA);
        }
    }

    pub(crate) fn begin(&self, plan: &Plan) {
        let gl = &self.drawn.gl;
        self.bind();
        // SAFETY: the framebuffer is complete.
        unsafe {
            gl.set_enabled_on_desktop(glow::FRAMEBUFFER_SRGB, true);
            gl.disable(glow::DITHER);
            // A later part of a frame clears depth too, after the host has got its own value back.
            gl.clear_depth(0.0);
            let Some(clear_color) = plan.clear_color else { return };
            gl.disable(glow::SCISSOR_TEST);
            gl.depth_mask(true);
            gl.clear(glow::DEPTH_BUFFER_BIT);
            match plan.target.output {
                Output::Color => gl.clear_buffer_f32_slice(glow::COLOR, 0, &clear_color),
                Output::IdBuffer => gl.clear_buffer_u32_slice(glow::COLOR, 0, &[0; 4]),
            }
        }
    }

    pub(crate) fn end(&self, plan: &Plan) {
        let gl = &self.drawn.gl;
        // SAFETY: this is plain state.
        unsafe { gl.disable(glow::SCISSOR_TEST) };
        if let Some(resolved) = self.resolved.as_ref().filter(|_| plan.is_last) {
            self.drawn.resolve(0, resolved);
        }
    }

    /// Binds the framebuffer that has one sample for reading.
    pub(crate) fn bind_for_reading(&self) {
        let Framebuffer { name, gl, .. } = self.resolved.as_ref().unwrap_or(&self.drawn);
        // SAFETY: the framebuffer is complete.
        unsafe { gl.bind_framebuffer(READ_FRAMEBUFFER, Some(*name)) };
    }

    pub(crate) fn read(&self) -> Result<Vec<u8>, RenderError> {
        let gl = &self.drawn.gl;
        let mut bytes = vec![0; self.size.x as usize * self.size.y as usize * 4];
        let width = self.size.x as i32;
        let height = self.size.y as i32;
        self.bind_for_reading();
        // SAFETY: the slice has four bytes for each pixel, and the pack state is the default.
        unsafe {
            let pixels = PixelPackData::Slice(Some(&mut bytes));
            gl.read_pixels(0, 0, width, height, glow::RGBA, glow::UNSIGNED_BYTE, pixels);
        }
        gl.check().map(|()| bytes)
    }
}
