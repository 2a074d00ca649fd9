use std::fmt;
use std::sync::Arc;

use pleach_frame::gpu::{Presenter, not_built};
use pleach_frame::{Backend, DrawStats, Frame, RenderError, Renderer, RendererOptions};
use pleach_geometry::glam::UVec2;
use pleach_view::Event;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::WindowAttributes;

use crate::backend::ActiveBackend;
use crate::error::WindowError;
use crate::events::EventTranslator;

/// A winit window that shows frames, for an application that runs winit's event loop itself. [`Viewer`](crate::Viewer)
/// is a window with an event loop of its own.
pub struct Window {
    active_backend: ActiveBackend,
    native: Arc<winit::window::Window>,
    translator: EventTranslator,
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
        let owned_options = options.clone();
        let active_backend = ActiveBackend::new(
            options,
            Box::new(move |backend| create_presenter(backend, &shared, &owned_options)),
        )?;
        let translator = EventTranslator {
            is_mac: cfg!(target_vendor = "apple"),
            size: inner_size(&native),
            scale_factor: native.scale_factor(),
            mouse: Default::default(),
        };
        Ok(Self { active_backend, native, translator, vsync: true })
    }

    /// winit's window, for its title, its id and to ask for a redraw.
    pub fn winit(&self) -> &winit::window::Window {
        &self.native
    }

    /// The event that gives a new view this window's size and scale factor.
    pub fn resized(&self) -> Event {
        self.translator.resized()
    }

    /// Translates one of the window's events into a view's event, if it means anything to a view. Pass all of the
    /// window's events, in order.
    pub fn translate(&mut self, event: &WindowEvent) -> Option<Event> {
        if *event == WindowEvent::Occluded(false) {
            self.native.request_redraw();
        }
        self.translator.translate(event)
    }

    /// Draws a frame and presents it, stretched over the window. If the window has no pixels, nothing happens.
    ///
    /// A swapchain that is out of date is replaced, and so is a lost device, once for each call. If the window system
    /// does not take the picture in time, the window asks for a redraw.
    #[doc(alias("present", "swap buffers"))]
    pub fn show(&mut self, frame: &Frame) -> Result<DrawStats, RenderError> {
        let size = inner_size(&self.native);
        if size.min_element() == 0 {
            return Ok(DrawStats::default());
        }
        self.native.pre_present_notify();
        let (stats, is_shown) = self.active_backend.present(frame, size, self.vsync)?;
        if !is_shown {
            self.native.request_redraw();
        }
        Ok(stats)
    }

    /// The window's renderer, for screenshots and ID-buffer picks. Frames drawn through it do not reach the window.
    pub fn renderer(&mut self) -> Result<&mut dyn Renderer, RenderError> {
        Ok(self.active_backend.presenter()?.renderer())
    }

    /// The backend in use.
    pub fn backend(&self) -> Backend {
        self.active_backend.backend
    }

    /// Replaces the backend, and asks for a redraw. If the new one does not start, the old one comes back.
    ///
    /// Windows and macOS tie a window to its first API, so there this fails, and another backend needs a new window.
    pub fn set_backend(&mut self, backend: Backend) -> Result<(), RenderError> {
        // The new backend would start, but the old one's last picture would stay on top.
        if cfg!(any(windows, target_vendor = "apple")) && backend != self.backend() {
            return Err(RenderError::Unavailable(
                "On this system, another backend needs a new window.".into(),
            ));
        }
        self.native.request_redraw();
        self.active_backend.set_backend(backend)
    }

    /// Sets whether frames wait for the display's refresh, as they do by default. The driver may override this.
    pub fn set_vsync(&mut self, vsync: bool) {
        self.vsync = vsync;
    }
}

fn inner_size(window: &winit::window::Window) -> UVec2 {
    <[u32; 2]>::from(window.inner_size()).into()
}

#[cfg_attr(not(any(feature = "opengl", feature = "vulkan", feature = "wgpu")), expect(unused_variables))]
fn create_presenter(
    backend: Backend,
    window: &Arc<winit::window::Window>,
    options: &RendererOptions,
) -> Result<Box<dyn Presenter>, RenderError> {
    match backend {
        #[cfg(feature = "vulkan")]
        Backend::Vulkan => pleach_vulkan::presenter(Arc::clone(window), options),
        #[cfg(feature = "opengl")]
        Backend::OpenGl => pleach_opengl::presenter(Arc::clone(window), options),
        #[cfg(feature = "wgpu")]
        Backend::Wgpu => pleach_wgpu::presenter(Arc::clone(window), options),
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
