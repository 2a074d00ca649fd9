use std::ffi::{CStr, c_void};
use std::fmt;
use std::mem::ManuallyDrop;

use pleach_frame::gpu::{ids_from, require_no_validation};
use pleach_frame::{DrawStats, Frame, Image, RenderError, Renderer, RendererInfo, RendererOptions};
use pleach_geometry::Stamp;

use crate::device::context::Context;
use crate::device::egl::OwnContext;
use crate::device::host_state::HostState;
use crate::painter::Painter;

/// Draws frames with OpenGL 3.3 core, and with what newer drivers add to it.
///
/// It stays on the thread that made it. If it has a context of its own, drawing, reading and dropping make that the
/// current one.
pub struct OpenGlRenderer {
    painter: ManuallyDrop<Painter>,
    /// `None` in a host's.
    pub(crate) context: Option<OwnContext>,
    info: RendererInfo,
}

impl OpenGlRenderer {
    /// A renderer that needs no window and no display, on a hardware device if there is one.
    pub fn headless(options: &RendererOptions) -> Result<Self, RenderError> {
        Self::in_own(OwnContext::headless(options.validation.is_some())?, options)
    }

    /// A renderer in the context that is current, whose functions the loader finds by name. It draws into buffers of its
    /// own, and [`show_in`](Self::show_in) puts the result into the host's.
    ///
    /// No call depends on the state of the context, and each leaves that as it was. There are two exceptions. Errors that
    /// `glGetError` has not yet reported are discarded, and all viewports of an array get the values of the first.
    ///
    /// # Safety
    /// The loader gives that context's functions, or null. The context is current whenever the renderer is called or
    /// dropped. If it has gone, [`forget`](std::mem::forget) the renderer.
    pub unsafe fn hosted(
        loader: impl Fn(&CStr) -> *const c_void,
        options: &RendererOptions,
    ) -> Result<Self, RenderError> {
        require_no_validation(options)?;
        // SAFETY: the caller promises the same.
        let gl = unsafe { Context::new(loader, options) }?;
        let _state = HostState::set_aside(&gl)?;
        Ok(Self { info: gl.info(), painter: ManuallyDrop::new(Painter::new(gl)?), context: None })
    }

    /// Lays the last picture over a framebuffer, of which 0 is the window's. It is stretched over the viewport, which is
    /// x, y, width and height from the bottom left, as for `glViewport`.
    ///
    /// The colours are written as sRGB, whatever the format, and the host's show where the picture is translucent. The
    /// framebuffer may have several samples. Its depth and stencil are left alone.
    pub fn show_in(&mut self, framebuffer: u32, viewport: [i32; 4]) -> Result<(), RenderError> {
        self.paint(|painter| painter.show(framebuffer, viewport, true))
    }

    pub(crate) fn in_own(context: OwnContext, options: &RendererOptions) -> Result<Self, RenderError> {
        context.make_current()?;
        // SAFETY: the context is current, and the painter is only reached after making it so again.
        let gl = unsafe { Context::new(|name| context.function(name), options) }?;
        Ok(Self { info: gl.info(), painter: ManuallyDrop::new(Painter::new(gl)?), context: Some(context) })
    }

    pub(crate) fn paint<T>(
        &mut self,
        work: impl FnOnce(&mut Painter) -> Result<T, RenderError>,
    ) -> Result<T, RenderError> {
        let _state = match &self.context {
            Some(own) => own.make_current().map(|()| None)?,
            None => Some(HostState::set_aside(&self.painter.supplies.gl)?),
        };
        work(&mut self.painter)
    }
}

impl Renderer for OpenGlRenderer {
    fn info(&self) -> &RendererInfo {
        &self.info
    }

    fn draw(&mut self, frame: &Frame) -> Result<DrawStats, RenderError> {
        self.paint(|painter| painter.draw(frame))
    }

    fn wait(&mut self) -> Result<(), RenderError> {
        self.paint(|painter| painter.wait())
    }

    fn read_image(&mut self) -> Result<Image, RenderError> {
        self.paint(|painter| painter.read_image())
    }

    fn draw_ids(&mut self, frame: &Frame) -> Result<Stamp, RenderError> {
        self.paint(|painter| painter.draw_ids(frame))
    }

    fn ids_are_ready(&mut self, ticket: Stamp) -> Result<bool, RenderError> {
        self.paint(|painter| painter.request.get(ticket)?.is_ready())
    }

    fn read_ids(&mut self, ticket: Stamp) -> Result<Vec<u32>, RenderError> {
        self.paint(|painter| Ok(ids_from(&painter.request.get(ticket)?.read()?)))
    }
}

impl Drop for OpenGlRenderer {
    fn drop(&mut self) {
        // In another context the same names mean other objects. Left alone, ours go with their context.
        if self.context.as_ref().is_none_or(|own| own.make_current().is_ok()) {
            // SAFETY: the painter is not used again.
            unsafe { ManuallyDrop::drop(&mut self.painter) }
        }
    }
}

impl fmt::Debug for OpenGlRenderer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("OpenGlRenderer").field("info", &self.info).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use glow::HasContext;
    use pleach_frame::ValidationLog;
    use pleach_frame::gpu::DepthRange;

    use super::*;

    /// Without this, a silent log would prove nothing.
    #[test]
    fn validation_reports_a_wrong_call() {
        let log = ValidationLog::default();
        let renderer = OpenGlRenderer::headless(&RendererOptions::default().with_validation(&log)).unwrap();
        let gl = &renderer.painter.supplies.gl;
        assert_eq!(log.take(), [""; 0]);

        // SAFETY: the driver refuses the value.
        unsafe { gl.depth_func(glow::TRIANGLES) };
        assert_eq!(log.take().len(), 1);
        assert!(matches!(gl.check(), Err(RenderError::Driver(_))));
    }

    #[test]
    fn the_baseline_uses_nothing_newer_than_3_3() {
        let renderer = OpenGlRenderer::headless(&RendererOptions::default().with_baseline(true)).unwrap();
        assert_eq!(renderer.info().api, "OpenGL 3.3");
        let gl = &renderer.painter.supplies.gl;
        assert!(matches!(gl.depth_range(), DepthRange::MinusOneToOne) && !gl.has_base_instance);
    }
}
