use std::any::Any;
use std::ffi::{CStr, c_void};
use std::num::NonZero;

use glutin::config::{Api, ColorBufferType, Config, ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::context::{
    ContextApi, ContextAttributesBuilder, GlProfile, PossiblyCurrentContext, Robustness, Version,
};
use glutin::display::{Display, GetGlDisplay};
use glutin::error::{Error, ErrorKind};
use glutin::prelude::*;
use glutin::surface::{Surface, SurfaceAttributesBuilder, WindowSurface};
use pleach_frame::{RenderError, RendererOptions};
use raw_window_handle::HasWindowHandle;

use super::system::Previous;
use crate::device::own_context::OwnContext;
use crate::error::{context_error, unavailable};

/// A context, and the surface of its window if it has one. The fields are in the order in which they must be dropped.
pub(crate) struct GlutinContext {
    pub(crate) surface: Option<Surface<WindowSurface>>,
    pub(crate) context: PossiblyCurrentContext,
    _window: Option<Box<dyn HasWindowHandle>>,
}

impl GlutinContext {
    /// Desktop OpenGL comes before OpenGL ES, unless the options ask for that.
    pub(crate) fn new(
        display: &Display,
        window: Option<Box<dyn HasWindowHandle>>,
        options: &RendererOptions,
    ) -> Result<Self, RenderError> {
        let _previous = Previous::save(display);
        let create = |is_es| create(display, window.as_deref(), is_es, options.validation.is_some());
        let created = create(options.opengl_es)
            .or_else(|error| if options.opengl_es { Err(error) } else { create(true).or(Err(error)) });
        let (context, surface) =
            created.map_err(|error| unavailable(format!("the driver makes no context ({error})")))?;
        Ok(Self { surface, context, _window: window })
    }

    #[cfg(feature = "window")]
    pub(crate) fn display_of(
        window: &(impl raw_window_handle::HasDisplayHandle + HasWindowHandle),
    ) -> Result<Display, RenderError> {
        #[cfg(windows)]
        let _previous = Previous::current();
        let display = window.display_handle().map_err(unavailable)?.as_raw();
        let preference = super::system::preference(window.window_handle().map_err(unavailable)?.as_raw());
        // SAFETY: the handles are borrowed from a window, which the context that is made on the display keeps.
        unsafe { Display::new(display, preference) }.map_err(unavailable)
    }

    /// As [`enter`](OwnContext::enter), with the window's surface as framebuffer 0.
    #[cfg(any(windows, feature = "window"))]
    pub(crate) fn enter_surface(
        &self,
        surface: &Surface<WindowSurface>,
    ) -> Result<Box<dyn Any>, RenderError> {
        let previous = Previous::save(&self.context.display());
        self.context.make_current(surface).map_err(context_error).map(|()| Box::new(previous) as _)
    }
}

impl OwnContext for GlutinContext {
    /// EGL binds no surface here. On Wayland that would fix the size of the window's next buffer too early.
    #[cfg(not(any(windows, target_vendor = "apple")))]
    fn enter(&self) -> Result<Box<dyn Any>, RenderError> {
        let previous = Previous::save(&self.context.display());
        #[allow(irrefutable_let_patterns, reason = "a host may build glutin with GLX")]
        let PossiblyCurrentContext::Egl(context) = &self.context else {
            unreachable!("only EGL makes displays")
        };
        match (context.make_current_surfaceless(), &self.surface) {
            (Err(_), Some(surface)) => self.context.make_current(surface),
            (entered, _) => entered,
        }
        .map_err(context_error)
        .map(|()| Box::new(previous) as _)
    }

    #[cfg(any(windows, target_vendor = "apple"))]
    fn enter(&self) -> Result<Box<dyn Any>, RenderError> {
        self.enter_surface(self.surface.as_ref().expect("only EGL has contexts without a window"))
    }

    fn proc_address(&self, name: &CStr) -> *const c_void {
        self.context.display().get_proc_address(name)
    }
}

fn create(
    display: &Display,
    window: Option<&dyn HasWindowHandle>,
    is_es: bool,
    debug: bool,
) -> Result<(PossiblyCurrentContext, Option<Surface<WindowSurface>>), Error> {
    let window =
        window.map(|window| window.window_handle().or(Err(ErrorKind::BadNativeWindow))).transpose()?;
    let window = window.map(|handle| handle.as_raw());
    let template = ConfigTemplateBuilder::new().with_api(if is_es { Api::GLES3 } else { Api::OPENGL });
    let template = match window {
        Some(window) => template.compatible_with_native_window(window),
        None => template.with_surface_type(ConfigSurfaceTypes::empty()),
    };
    let template = template.with_alpha_size(0).with_depth_size(0).with_stencil_size(0);
    let attributes = |robustness| {
        let attributes = ContextAttributesBuilder::new().with_robustness(robustness).with_debug(debug);
        if is_es {
            return attributes.with_context_api(ContextApi::Gles(Some(Version::new(3, 0)))).build(window);
        }
        attributes
            .with_context_api(ContextApi::OpenGl(Some(Version::new(3, 3))))
            .with_profile(GlProfile::Core)
            .build(window)
    };
    // Only Wayland heeds this size, and it is set before each use.
    let surface = window.map(|window| {
        SurfaceAttributesBuilder::<WindowSurface>::new().build(
            window,
            NonZero::<u32>::MIN,
            NonZero::<u32>::MIN,
        )
    });
    // SAFETY: the caller keeps the window for as long as the context and the surface.
    unsafe {
        // With an alpha channel, the desktop would show through. Not every compositor shows more than eight bits.
        let eight_bits = Some(ColorBufferType::Rgb { r_size: 8, g_size: 8, b_size: 8 });
        let rank = |config: &Config| {
            (
                !config.hardware_accelerated(),
                config.color_buffer_type() != eight_bits,
                config.alpha_size(),
                config.num_samples(),
            )
        };
        let config = display.find_configs(template.build())?.min_by_key(rank);
        let config = config.ok_or(ErrorKind::BadConfig)?;
        // A robust context reports a reset of the device, instead of silently drawing nothing.
        let context = display
            .create_context(&config, &attributes(Robustness::RobustLoseContextOnReset))
            .or_else(|_| display.create_context(&config, &attributes(Robustness::NotRobust)))?;
        let surface = surface.map(|surface| display.create_window_surface(&config, &surface)).transpose()?;
        Ok((context.treat_as_possibly_current(), surface))
    }
}
