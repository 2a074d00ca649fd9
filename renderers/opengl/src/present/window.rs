use std::num::NonZero;
use std::rc::Rc;

use glutin::api::egl::display::Display;
use glutin::config::{Api, ConfigTemplateBuilder};
use glutin::error::ErrorKind;
use glutin::prelude::*;
use glutin::surface::{self, SurfaceAttributesBuilder, SwapInterval};
use pleach_frame::{RenderError, RendererOptions};
use pleach_geometry::glam::UVec2;
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use crate::device::egl::{EglContext, create_context, egl_error};
use crate::error::unavailable;

/// A window's surface, and a context that can present to it.
pub(crate) struct WindowSurface {
    pub(crate) context: Rc<EglContext>,
    /// The setting that the driver was last given.
    vsync: Option<bool>,
}

impl WindowSurface {
    /// # Safety
    /// The window outlives the surface and its context.
    pub(crate) unsafe fn new(
        window: &(impl HasDisplayHandle + HasWindowHandle),
        options: &RendererOptions,
    ) -> Result<Self, RenderError> {
        // SAFETY: the caller promises the same.
        let context = unsafe { context_for(window, options.validation.is_some()) }
            .map_err(|error| unavailable(format!("EGL cannot draw into the window ({error})")))?;
        Ok(Self { context: Rc::new(context), vsync: None })
    }

    /// Resizes the surface, lets `blit` fill a viewport of the default framebuffer, and swaps the buffers.
    pub(crate) fn present(
        &mut self,
        size: UVec2,
        vsync: bool,
        blit: impl FnOnce([i32; 4]) -> Result<(), RenderError>,
    ) -> Result<(), RenderError> {
        let EglContext { surface, context } = &*self.context;
        let surface = surface.as_ref().expect("a window's context has a surface");
        let [width, height] = size.to_array().map(|side| NonZero::new(side).unwrap_or(NonZero::<u32>::MIN));
        surface.resize(context, width, height);
        blit([0, 0, size.x as i32, size.y as i32])?;

        if self.vsync.replace(vsync) != Some(vsync) {
            let interval =
                if vsync { SwapInterval::Wait(NonZero::<u32>::MIN) } else { SwapInterval::DontWait };
            // Some drivers refuse a swap interval, which is no error.
            _ = surface.set_swap_interval(context, interval);
        }
        surface.swap_buffers(context).map_err(egl_error)
    }
}

/// # Safety
/// The window outlives the context.
unsafe fn context_for(
    window: &(impl HasDisplayHandle + HasWindowHandle),
    debug: bool,
) -> Result<EglContext, Box<dyn std::error::Error>> {
    let display = window.display_handle()?.as_raw();
    let window = window.window_handle()?.as_raw();
    let template = ConfigTemplateBuilder::new().with_api(Api::OPENGL).compatible_with_native_window(window);
    let template = template.with_alpha_size(0).with_depth_size(0).with_stencil_size(0);
    // Only Wayland heeds this size, and it is set again before each use.
    let attributes = SurfaceAttributesBuilder::<surface::WindowSurface>::new().build(
        window,
        NonZero::<u32>::MIN,
        NonZero::<u32>::MIN,
    );
    // SAFETY: the caller keeps the window, and with it the display, for as long as the surface.
    unsafe {
        let display = Display::new(display)?;
        // With an alpha channel, the desktop would show through.
        let configs = display.find_configs(template.build())?;
        let config = configs.min_by_key(|config| (config.alpha_size(), config.num_samples()));
        let config = config.ok_or_else(|| glutin::error::Error::from(ErrorKind::BadConfig))?;
        let context = create_context(&config, debug)?.treat_as_possibly_current();
        Ok(EglContext { surface: Some(display.create_window_surface(&config, &attributes)?), context })
    }
}
