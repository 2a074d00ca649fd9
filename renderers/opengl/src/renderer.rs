use std::ffi::{CStr, c_void};
use std::fmt;
use std::mem::ManuallyDrop;
use std::num::NonZero;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::rc::Rc;
#[cfg(feature = "window")]
use std::sync::Arc;

use glow::HasContext;
#[cfg(feature = "window")]
use pleach_frame::gpu::Presenter;
use pleach_frame::gpu::{IdRequest, Scheduler, require_no_validation};
use pleach_frame::{
    DrawStats, Frame, HostProjection, Image, RenderError, Renderer, RendererInfo, RendererOptions,
};
use pleach_geometry::Stamp;
#[cfg(feature = "window")]
use pleach_geometry::glam::UVec2;
#[cfg(feature = "window")]
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use crate::device::context::Context;
use crate::device::host_state::HostState;
use crate::device::native::Platform;
use crate::device::own_context::OwnContext;
use crate::passes::id_buffer::IdReadback;
use crate::passes::render_target::RenderTarget;
use crate::passes::submission::Submitter;
use crate::present::blit::blit;
use crate::present::depth::{DepthCopier, HostArea};
#[cfg(feature = "window")]
use crate::present::window::WindowSurface;

/// Draws frames with OpenGL 3.3 core or OpenGL ES 3.0, and with what newer drivers add to them.
///
/// The renderer stays on the thread that made it. If it has a context of its own, that is current only during its calls,
/// and the thread then gets back the context that it had.
pub struct OpenGlRenderer {
    objects: ManuallyDrop<ContextObjects>,
    /// `None` in a host's context.
    context: Option<Rc<dyn OwnContext>>,
    info: RendererInfo,
}

// Only the type of `context` is unknown, and that never changes once it is made.
impl UnwindSafe for OpenGlRenderer {}
impl RefUnwindSafe for OpenGlRenderer {}

/// The part of a renderer that may be used or dropped only while its OpenGL context is current.
struct ContextObjects {
    submitter: Submitter,
    scheduler: Scheduler<RenderTarget>,
    id_request: IdRequest<IdReadback>,
    /// One reads the host's depth, and one writes it.
    depth_copiers: [DepthCopier; 2],
}

impl OpenGlRenderer {
    /// A renderer that needs no window and no display, on a hardware device if there is one.
    #[doc(alias = "offscreen")]
    #[cfg(feature = "context")]
    pub fn headless(options: &RendererOptions) -> Result<Self, RenderError> {
        Self::in_best_context(crate::device::platform::headless(options), options)
    }

    /// A renderer in the host's current context, whose functions the loader finds by name. It draws into buffers of its
    /// own, and [`show_in`](Self::show_in) blits the result into the host's framebuffer.
    ///
    /// No call depends on the state of the context, and each call restores that state, with two exceptions. Errors that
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
        let gl = Rc::new(Context::new(unsafe { Platform::load(loader, options) }?, options));
        let _state = HostState::save(&gl)?;
        Ok(Self {
            info: gl.info(),
            objects: ManuallyDrop::new(ContextObjects::new(gl, options)?),
            context: None,
        })
    }

    /// Blits the last picture over a framebuffer, of which 0 is the window's. The picture is stretched over the
    /// viewport, which is x, y, width and height from the bottom left, as for `glViewport`.
    ///
    /// The colours are written as sRGB, whatever the format, and the host's colours show where the picture is
    /// translucent. The framebuffer may be multisampled. Its depth and stencil are left alone.
    #[doc(alias("blit", "present"))]
    pub fn show_in(&mut self, framebuffer: u32, viewport: [i32; 4]) -> Result<(), RenderError> {
        self.with_context(|objects| objects.blit(framebuffer, viewport, true))
    }

    /// As [`draw`](Renderer::draw), but the host's objects hide the model, and the model's opaque parts are written to the
    /// framebuffer's depth. The frame is drawn whole and without its background. [`show_in`](Self::show_in) shows it, with
    /// the same framebuffer and viewport.
    #[doc(alias("shared depth", "depth buffer"))]
    pub fn draw_with_depth(
        &mut self,
        frame: &Frame,
        framebuffer: u32,
        viewport: [i32; 4],
        projection: &HostProjection,
    ) -> Result<DrawStats, RenderError> {
        let host = HostArea::new(framebuffer, viewport)?;
        self.with_context(|ContextObjects { submitter, scheduler, depth_copiers, .. }| {
            scheduler.draw_with_depth(frame, projection, submitter, |submitter, target, copy| {
                depth_copiers[usize::from(copy.is_to_host)].copy(copy, target, host, &mut submitter.resources)
            })
        })
    }

    /// A device tells its name only through a context.
    #[cfg(feature = "context")]
    fn in_best_context(
        contexts: impl IntoIterator<Item = Result<Rc<dyn OwnContext>, RenderError>>,
        options: &RendererOptions,
    ) -> Result<Self, RenderError> {
        let start = |context: Rc<dyn OwnContext>| {
            let _previous = context.enter()?;
            // SAFETY: the context is current, and the objects are only reached after making it current again.
            let loaded = unsafe { Platform::load(|name| context.proc_address(name), options) }?;
            let gl = Rc::new(Context::new(loaded, options));
            Ok(Self {
                info: gl.info(),
                objects: ManuallyDrop::new(ContextObjects::new(gl, options)?),
                context: Some(context.clone()),
            })
        };
        let mut failure = crate::error::unavailable("there is no device");
        let started = contexts
            .into_iter()
            .filter_map(|context| context.and_then(start).map_err(|error| failure = error).ok());
        let named = started.map(|renderer| (renderer.info.device.clone(), renderer));
        pleach_frame::gpu::choose_device(options, pleach_frame::Backend::OpenGl, named)?.ok_or(failure)
    }

    /// Makes the renderer's own context current for the work, or saves and restores a host's state around it.
    fn with_context<T>(
        &mut self,
        work: impl FnOnce(&mut ContextObjects) -> Result<T, RenderError>,
    ) -> Result<T, RenderError> {
        let _restorer = match &self.context {
            Some(context) => context.enter()?,
            None => Box::new(HostState::save(&self.objects.submitter.resources.gl)?),
        };
        work(&mut self.objects)
    }
}

impl ContextObjects {
    fn blit(&mut self, framebuffer: u32, viewport: [i32; 4], blend: bool) -> Result<(), RenderError> {
        blit(
            self.scheduler.last_drawn()?.color(),
            NonZero::new(framebuffer).map(glow::NativeFramebuffer),
            viewport,
            blend,
            &mut self.submitter.resources,
        )
    }

    fn new(gl: Rc<Context>, options: &RendererOptions) -> Result<Self, RenderError> {
        let scheduler = Scheduler::new(gl.limits(), options);
        Ok(Self {
            submitter: Submitter::new(gl)?,
            scheduler,
            id_request: IdRequest::default(),
            depth_copiers: Default::default(),
        })
    }
}

impl Renderer for OpenGlRenderer {
    fn info(&self) -> &RendererInfo {
        &self.info
    }

    fn draw(&mut self, frame: &Frame) -> Result<DrawStats, RenderError> {
        self.with_context(|objects| objects.scheduler.draw(frame, &mut objects.submitter))
    }

    fn wait(&mut self) -> Result<(), RenderError> {
        self.with_context(|ContextObjects { submitter: Submitter { resources, .. }, .. }| {
            // SAFETY: the call has no preconditions.
            unsafe { resources.gl.finish() };
            resources.gl.check()
        })
    }

    fn read_image(&mut self) -> Result<Image, RenderError> {
        self.with_context(|objects| objects.scheduler.read_image(RenderTarget::read))
    }

    fn draw_ids(&mut self, frame: &Frame) -> Result<Stamp, RenderError> {
        self.with_context(|ContextObjects { submitter, scheduler, id_request, .. }| {
            let target = scheduler.draw_ids(frame, submitter)?;
            Ok(id_request.replace(IdReadback::new(&submitter.resources.gl, &target)?))
        })
    }

    fn ids_are_ready(&mut self, ticket: Stamp) -> Result<bool, RenderError> {
        self.with_context(|objects| objects.id_request.get(ticket)?.is_ready())
    }

    fn read_ids(&mut self, ticket: Stamp) -> Result<Vec<u32>, RenderError> {
        self.with_context(|objects| objects.id_request.get(ticket)?.read())
    }
}

impl Drop for OpenGlRenderer {
    fn drop(&mut self) {
        // In another context the same names mean other objects. If ours are not deleted, they go with their context.
        if let Ok(_previous) = self.context.as_ref().map(|context| context.enter()).transpose() {
            // SAFETY: the objects are not used again.
            unsafe { ManuallyDrop::drop(&mut self.objects) }
        }
    }
}

impl fmt::Debug for OpenGlRenderer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("OpenGlRenderer").field("info", &self.info).finish_non_exhaustive()
    }
}

#[cfg(feature = "window")]
struct WindowPresenter {
    surface: WindowSurface,
    renderer: OpenGlRenderer,
}

/// A renderer with a context for this window. The window must have no other renderer.
#[cfg(feature = "window")]
pub fn presenter<W: HasDisplayHandle + HasWindowHandle + 'static>(
    window: Arc<W>,
    options: &RendererOptions,
) -> Result<Box<dyn Presenter>, RenderError> {
    let surface = WindowSurface::new(window, options)?;
    let renderer = OpenGlRenderer::in_best_context([Ok(surface.context.clone() as _)], options)?;
    Ok(Box::new(WindowPresenter { surface, renderer }))
}

#[cfg(feature = "window")]
impl Presenter for WindowPresenter {
    fn renderer(&mut self) -> &mut dyn Renderer {
        &mut self.renderer
    }

    fn present(&mut self, size: UVec2, vsync: bool) -> Result<bool, RenderError> {
        let objects = &mut *self.renderer.objects;
        let blit = |viewport| {
            let gl = &objects.submitter.resources.gl;
            // SAFETY: the surface is bound. A context that was first current without one draws to no buffer.
            unsafe {
                gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, None);
                if gl.is_es { gl.draw_buffers(&[glow::BACK]) } else { gl.draw_buffer(glow::BACK) }
            }
            objects.blit(0, viewport, false)
        };
        self.surface.present(size, vsync, blit).map(|()| true)
    }
}

#[cfg(feature = "context")]
#[cfg(test)]
mod tests {
    use pleach_frame::ValidationLog;
    use pleach_frame::gpu::DepthRange;

    use super::*;

    /// Without this, a silent log would prove nothing.
    #[test]
    fn validation_reports_a_wrong_call() {
        let log = ValidationLog::default();
        let renderer = OpenGlRenderer::headless(&RendererOptions::default().with_validation(&log)).unwrap();
        let gl = &renderer.objects.submitter.resources.gl;
        let _previous = renderer.context.as_ref().unwrap().enter().unwrap();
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
        let gl = &renderer.objects.submitter.resources.gl;
        assert!(matches!(gl.depth_range(), DepthRange::MinusOneToOne) && gl.platform.multi_draw.is_none());
    }
}
