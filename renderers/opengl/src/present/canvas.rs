//! The renderer for a canvas in a browser.

use std::fmt;
use std::rc::Rc;

use glow::{HasContext, PixelPackData};
use pleach_frame::gpu::{IdRequest, Scheduler, require_no_validation};
use pleach_frame::{DrawStats, Frame, Image, RenderError, Renderer, RendererInfo, RendererOptions};
use pleach_geometry::Stamp;
use pleach_geometry::glam::UVec2;
use web_sys::WebGl2RenderingContext;

use crate::device::context::Context;
use crate::device::webgl::Platform;
use crate::error::last_error;
use crate::passes::id_buffer::IdReadback;
use crate::passes::render_target::RenderTarget;
use crate::passes::submission::Submitter;
use crate::present::blit::blit;

/// Draws frames with WebGL 2. It takes the context for itself, and does not restore its state.
///
/// [`draw`](Renderer::draw) reports only a lost context, and [`wait`](Renderer::wait) every error. After either, drop the
/// renderer and make a new one.
pub struct WebGlRenderer {
    submitter: Submitter,
    scheduler: Scheduler<RenderTarget>,
    id_request: IdRequest<IdReadback>,
    info: RendererInfo,
}

impl WebGlRenderer {
    /// A renderer in a context. That needs neither depth nor antialiasing, since the renderer draws into buffers of its own.
    pub fn new(context: WebGl2RenderingContext, options: &RendererOptions) -> Result<Self, RenderError> {
        require_no_validation(options)?;
        let gl = Rc::new(Context::new(Platform::load(context)?, options));
        Ok(Self {
            info: gl.info(),
            scheduler: Scheduler::new(gl.limits(), options),
            submitter: Submitter::new(gl)?,
            id_request: IdRequest::default(),
        })
    }

    /// Stretches the last picture over the canvas, whose drawing buffer has this size.
    pub fn present(&mut self, size: UVec2) -> Result<(), RenderError> {
        let viewport = [0, 0, size.x as i32, size.y as i32];
        blit(self.scheduler.last_drawn()?.color(), None, viewport, false, &mut self.submitter.resources)
    }
}

impl Renderer for WebGlRenderer {
    fn info(&self) -> &RendererInfo {
        &self.info
    }

    fn draw(&mut self, frame: &Frame) -> Result<DrawStats, RenderError> {
        self.scheduler.draw(frame, &mut self.submitter)
    }

    fn wait(&mut self) -> Result<(), RenderError> {
        let gl = &self.submitter.resources.gl;
        // SAFETY: the slice holds the one pixel. Unlike `finish`, reading it does wait.
        unsafe {
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, None);
            gl.read_pixels(
                0,
                0,
                1,
                1,
                glow::RGBA,
                glow::UNSIGNED_BYTE,
                PixelPackData::Slice(Some(&mut [0; 4])),
            );
        }
        last_error(gl)
    }

    fn read_image(&mut self) -> Result<Image, RenderError> {
        let image = self.scheduler.read_image(RenderTarget::read)?;
        last_error(&self.submitter.resources.gl).map(|()| image)
    }

    fn draw_ids(&mut self, frame: &Frame) -> Result<Stamp, RenderError> {
        let target = self.scheduler.draw_ids(frame, &mut self.submitter)?;
        Ok(self.id_request.replace(IdReadback::new(&self.submitter.resources.gl, &target)?))
    }

    fn ids_are_ready(&mut self, ticket: Stamp) -> Result<bool, RenderError> {
        self.id_request.get(ticket)?.is_ready()
    }

    fn read_ids(&mut self, ticket: Stamp) -> Result<Vec<u32>, RenderError> {
        self.id_request.get(ticket)?.read()
    }
}

impl fmt::Debug for WebGlRenderer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WebGlRenderer").field("info", &self.info).finish_non_exhaustive()
    }
}
