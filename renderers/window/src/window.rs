use std::fmt;
use std::sync::Arc;

use pleach_frame::gpu::{Presenter, not_built};
use pleach_frame::{Backend, DrawStats, Frame, RenderError, Renderer, RendererOptions};
use pleach_geometry::glam::UVec2;
use pleach_view::Event;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::WindowAttributes;

use crate::WindowError;
use crate::backend::Output;
use crate::events::Translator;

/// A winit window that shows frames, for an application that runs winit's loop itself. For one that does not, there is
/// [`Viewer`](crate::Viewer).
pub struct Window {
    output: Output,
    native: Arc<winit::window::Window>,
    translator: Translator,
    vsync: bool,
}

impl Window {
    /// Opens a window, and starts the [backend](RendererOptions::backend) that is asked for or else the best.
    pub fn new(
        event_loop: &ActiveEventLoop,
        attributes: WindowAttributes,
        options: &RendererOptions,
    ) -> Result<Self, WindowError> {
        let native = Arc::new(event_loop.create_window(attributes)?);
        let shared = Arc::clone(&native);
        let kept = options.clone();
        let output = Output::new(options, Box::new(move |backend| start(backend, &shared, &kept)))?;
        let translator = Translator {
            size: size_of(&native),
            scale_factor: native.scale_factor(),
            mouse: Default::default(),
        };
        Ok(Self { output, native, translator, vsync: true })
    }

    /// winit's window, for its title, its id and to ask for a redraw.
    pub fn winit(&self) -> &winit::window::Window {
        &self.native
    }

    /// The event that gives a new view this window's size and scale factor.
    pub fn resized(&self) -> Event {
        self.translator.resized()
    }

    /// What one of its events means to a view, if anything. Give it all of them, in order.
    pub fn translate(&mut self, event: &WindowEvent) -> Option<Event> {
        self.translator.translate(event)
    }

    /// Draws a frame and stretches it over the window. If the window has no pixels, it does nothing.
    ///
    /// A swapchain that is out of date is replaced, and so is a lost device, once for each call.
    pub fn show(&mut self, frame: &Frame) -> Result<DrawStats, RenderError> {
        let size = size_of(&self.native);
        if size.min_element() == 0 {
            return Ok(DrawStats::default());
        }
        self.native.pre_present_notify();
        self.output.show(frame, size, self.vsync)
    }

    /// What draws, for screenshots and id picks. What it draws by itself does not reach the window.
    pub fn renderer(&mut self) -> Result<&mut dyn Renderer, RenderError> {
        Ok(self.output.presenter()?.renderer())
    }

    /// The backend in use.
    pub fn backend(&self) -> Backend {
        self.output.backend
    }

    /// Replaces the backend, and asks for a redraw. If the new one does not start, the old one comes back.
    ///
    /// A window system that ties a window to its first API needs a new window instead.
    pub fn set_backend(&mut self, backend: Backend) -> Result<(), RenderError> {
        self.native.request_redraw();
        self.output.set_backend(backend)
    }

    /// Whether frames wait for the display's refresh, as they do by default. The driver has the last word.
    pub fn set_vsync(&mut self, vsync: bool) {
        self.vsync = vsync;
    }
}

fn size_of(window: &winit::window::Window) -> UVec2 {
    <[u32; 2]>::from(window.inner_size()).into()
}

#[cfg_attr(not(any(feature = "opengl", feature = "vulkan")), expect(unused_variables))]
fn start(
    backend: Backend,
    window: &Arc<winit::window::Window>,
    options: &RendererOptions,
) -> Result<Box<dyn Presenter>, RenderError> {
    match backend {
        #[cfg(feature = "vulkan")]
        Backend::Vulkan => pleach_vulkan::presenter(Arc::clone(window), options),
        #[cfg(feature = "opengl")]
        Backend::OpenGl => pleach_opengl::presenter(Arc::clone(window), options),
        other => Err(not_built(other)),
    }
}

impl fmt::Debug for Window {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Window")
            .field("id", &self.native.id())
            .field("backend", &self.backend())
            .finish_non_exhaustive()
    }
}
