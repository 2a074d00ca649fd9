use std::num::NonZero;
use std::rc::Rc;
use std::sync::Arc;

use glutin::prelude::*;
use glutin::surface::SwapInterval;
use pleach_frame::{RenderError, RendererOptions};
use pleach_geometry::glam::UVec2;
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use crate::device::platform::glutin_context::GlutinContext;
use crate::error::context_error;

/// A window's surface, and a context that can present to it.
pub(crate) struct WindowSurface {
    pub(crate) context: Rc<GlutinContext>,
    /// The setting that the driver was last given.
    vsync: Option<bool>,
}

impl WindowSurface {
    pub(crate) fn new<W: HasDisplayHandle + HasWindowHandle + 'static>(
        window: Arc<W>,
        options: &RendererOptions,
    ) -> Result<Self, RenderError> {
        let context =
            GlutinContext::new(&GlutinContext::display_of(&*window)?, Some(Box::new(window)), options)?;
        Ok(Self { context: Rc::new(context), vsync: None })
    }

    /// Resizes the surface, lets `blit` fill a viewport of the default framebuffer, and swaps the buffers. The context is
    /// current meanwhile.
    pub(crate) fn present(
        &mut self,
        size: UVec2,
        vsync: bool,
        blit: impl FnOnce([i32; 4]) -> Result<(), RenderError>,
    ) -> Result<(), RenderError> {
        let GlutinContext { surface, context, .. } = &*self.context;
        let surface = surface.as_ref().expect("a window's context has a surface");
        let [width, height] = size.to_array().map(|side| NonZero::new(side).unwrap_or(NonZero::<u32>::MIN));
        // Binding the surface fixes the size of its next buffer.
        surface.resize(context, width, height);
        let _previous = self.context.enter_surface(surface)?;
        blit([0, 0, size.x as i32, size.y as i32])?;

        if self.vsync.replace(vsync) != Some(vsync) {
            let interval =
                if vsync { SwapInterval::Wait(NonZero::<u32>::MIN) } else { SwapInterval::DontWait };
            // Some drivers refuse a swap interval, which is no error.
            _ = surface.set_swap_interval(context, interval);
        }
        surface.swap_buffers(context).map_err(context_error)
    }
}
