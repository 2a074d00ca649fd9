use std::fmt;
use std::mem::ManuallyDrop;

use pleach_frame::gpu::ids_from;
use pleach_frame::{DrawStats, Frame, Image, RenderError, Renderer, RendererInfo, RendererOptions};
use pleach_geometry::Stamp;

use crate::context::Context;
use crate::egl::HeadlessContext;
use crate::painter::Painter;

/// Draws frames with OpenGL 3.3 core, and with what newer drivers add to it.
///
/// It stays on the thread that made it, where drawing, reading and dropping make its own context the current one.
pub struct OpenGlRenderer {
    painter: ManuallyDrop<Painter>,
    context: HeadlessContext,
    info: RendererInfo,
}

impl OpenGlRenderer {
    /// A renderer that needs no window and no display, on a hardware device if there is one.
    pub fn headless(options: &RendererOptions) -> Result<Self, RenderError> {
        let context = HeadlessContext::new(options.validation.is_some())?;
        // SAFETY: the context is 3.3 core and current, and the painter is only reached after making it so again.
        let gl = unsafe { Context::new(|name| context.function(name), options) }?;
        Ok(Self {
            info: gl.info().with_software(context.is_software),
            painter: ManuallyDrop::new(Painter::new(gl)?),
            context,
        })
    }

    fn painter(&mut self) -> Result<&mut Painter, RenderError> {
        self.context.make_current()?;
        Ok(&mut self.painter)
    }
}

impl Renderer for OpenGlRenderer {
    fn info(&self) -> &RendererInfo {
        &self.info
    }

    fn draw(&mut self, frame: &Frame) -> Result<DrawStats, RenderError> {
        self.painter()?.draw(frame)
    }

    fn read_image(&mut self) -> Result<Image, RenderError> {
        self.painter()?.read_image()
    }

    fn draw_ids(&mut self, frame: &Frame) -> Result<Stamp, RenderError> {
        self.painter()?.draw_ids(frame)
    }

    fn ids_are_ready(&mut self, ticket: Stamp) -> Result<bool, RenderError> {
        self.painter()?.request.get(ticket)?.is_ready()
    }

    fn read_ids(&mut self, ticket: Stamp) -> Result<Vec<u32>, RenderError> {
        Ok(ids_from(&self.painter()?.request.get(ticket)?.read()?))
    }
}

impl Drop for OpenGlRenderer {
    fn drop(&mut self) {
        // In another context the same names mean other objects. Left alone, ours go with their context.
        if self.context.make_current().is_ok() {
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

    use super::*;

    /// Without this, a silent log would prove nothing.
    #[test]
    fn validation_reports_a_wrong_call() {
        let log = ValidationLog::default();
        let mut renderer =
            OpenGlRenderer::headless(&RendererOptions::default().with_validation(&log)).unwrap();
        let gl = &renderer.painter().unwrap().supplies.gl;
        assert_eq!(log.take(), [""; 0]);

        // SAFETY: the driver refuses the value.
        unsafe { gl.depth_func(glow::TRIANGLES) };
        assert_eq!(log.take().len(), 1);
        assert!(matches!(gl.check(), Err(RenderError::Driver(_))));
    }

    #[test]
    fn the_baseline_uses_nothing_newer_than_3_3() {
        let mut renderer = OpenGlRenderer::headless(&RendererOptions::default().with_baseline(true)).unwrap();
        assert_eq!(renderer.info().api, "OpenGL 3.3");
        let gl = &renderer.painter().unwrap().supplies.gl;
        assert!(gl.clip_control.is_none() && !gl.has_base_instance);
    }
}
