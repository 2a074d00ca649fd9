use std::num::NonZero;
use std::sync::Arc;

use glutin::api::egl::context::PossiblyCurrentContext;
use glutin::api::egl::display::Display;
use glutin::api::egl::surface::Surface;
use glutin::config::{Api, ConfigTemplateBuilder};
use glutin::error::ErrorKind;
use glutin::prelude::*;
use glutin::surface::{SurfaceAttributesBuilder, SwapInterval, WindowSurface};
use pleach_frame::gpu::Presenter;
use pleach_frame::{RenderError, Renderer, RendererOptions};
use pleach_geometry::glam::UVec2;
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use crate::OpenGlRenderer;
use crate::device::egl::{OwnContext, create_context, failed};
use crate::error::unavailable;

struct OnWindow<W> {
    renderer: OpenGlRenderer,
    vsync: Option<bool>,
    /// Last, since it must outlive the surface.
    _window: Arc<W>,
}

/// A renderer with a context for this window, which must have no other.
pub fn presenter<W: HasDisplayHandle + HasWindowHandle + 'static>(
    window: Arc<W>,
    options: &RendererOptions,
) -> Result<Box<dyn Presenter>, RenderError> {
    let context = context_for(&*window, options.validation.is_some())
        .map_err(|error| unavailable(format!("EGL cannot draw into the window ({error})")))?;
    Ok(Box::new(OnWindow {
        renderer: OpenGlRenderer::in_own(context, options)?,
        vsync: None,
        _window: window,
    }))
}

fn context_for(
    window: &(impl HasDisplayHandle + HasWindowHandle),
    debug: bool,
) -> Result<OwnContext, Box<dyn std::error::Error>> {
    let display = window.display_handle()?.as_raw();
    let window = window.window_handle()?.as_raw();
    let template = ConfigTemplateBuilder::new().with_api(Api::OPENGL).compatible_with_native_window(window);
    let template = template.with_alpha_size(0).with_depth_size(0).with_stencil_size(0);
    // Only Wayland heeds this size, and it is set again before each use.
    let attributes = SurfaceAttributesBuilder::<WindowSurface>::new().build(
        window,
        NonZero::<u32>::MIN,
        NonZero::<u32>::MIN,
    );
    // SAFETY: the presenter keeps the window, and with it the display, for as long as the surface.
    unsafe {
        let display = Display::new(display)?;
        // With an alpha channel, the desktop would show through.
        let configs = display.find_configs(template.build())?;
        let config = configs.min_by_key(|config| (config.alpha_size(), config.num_samples()));
        let config = config.ok_or_else(|| glutin::error::Error::from(ErrorKind::BadConfig))?;
        let context = create_context(&config, debug)?.treat_as_possibly_current();
        Ok(OwnContext { surface: Some(display.create_window_surface(&config, &attributes)?), context })
    }
}

impl<W> Presenter for OnWindow<W> {
    fn renderer(&mut self) -> &mut dyn Renderer {
        &mut self.renderer
    }

    fn present(&mut self, size: UVec2, vsync: bool) -> Result<(), RenderError> {
        let [width, height] = size.to_array().map(|side| NonZero::new(side).unwrap_or(NonZero::<u32>::MIN));
        let (surface, context) = surface_of(&self.renderer);
        surface.resize(context, width, height);
        self.renderer.paint(|painter| painter.show(0, [0, 0, size.x as i32, size.y as i32], false))?;

        let (surface, context) = surface_of(&self.renderer);
        if self.vsync.replace(vsync) != Some(vsync) {
            let interval =
                if vsync { SwapInterval::Wait(NonZero::<u32>::MIN) } else { SwapInterval::DontWait };
            // It is a wish, which some drivers refuse.
            _ = surface.set_swap_interval(context, interval);
        }
        surface.swap_buffers(context).map_err(failed)
    }
}

fn surface_of(renderer: &OpenGlRenderer) -> (&Surface<WindowSurface>, &PossiblyCurrentContext) {
    let own = renderer.context.as_ref().and_then(|own| Some((own.surface.as_ref()?, &own.context)));
    own.expect("a window's renderer has a context with a surface")
}
