use std::sync::Arc;

use ash::vk;
use pleach_frame::{RenderError, RendererOptions};
use pleach_geometry::glam::UVec2;
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use crate::device::context::Context;
use crate::device::instance::Instance;
use crate::error::{render_error, unavailable};
use crate::present::host_image::HostImage;
use crate::present::surface::Surface;
use crate::present::swapchain::Swapchain;

/// During a resize, each new swapchain can be out of date at once.
const MAX_PRESENT_ATTEMPTS: usize = 3;

/// A window's surface and swapchain, and a device that can present to them.
pub(crate) struct WindowSurface {
    /// First, since it must be dropped before the surface.
    swapchain: Option<Swapchain>,
    pub(crate) context: Arc<Context>,
    surface: Surface,
}

impl WindowSurface {
    /// # Safety
    /// The window outlives the surface.
    pub(crate) unsafe fn new(
        window: &(impl HasDisplayHandle + HasWindowHandle),
        options: &RendererOptions,
    ) -> Result<Self, RenderError> {
        let display = window.display_handle().map_err(unavailable)?.as_raw();
        let extensions = ash_window::enumerate_required_extensions(display).map_err(render_error)?;
        let instance = Arc::new(Instance::load(options, extensions)?);
        let window = window.window_handle().map_err(unavailable)?.as_raw();
        // SAFETY: the caller keeps the window, and with it the display, for as long as the surface.
        let surface = unsafe { Surface::new(&instance, display, window) }?;
        let adapter =
            instance.best_adapter(options, |device, family| surface.is_supported_by(device, family))?;
        let context = Context::new(instance, adapter, &[ash::khr::swapchain::NAME.as_ptr()])?;
        // A window that refuses a swapchain must fail here, while another backend can still be tried.
        let swapchain = Swapchain::new(&context, &surface, UVec2::ONE, true)?;
        Ok(Self { swapchain, context, surface })
    }

    /// Lets `blit` fill the next swapchain image, and presents it. A swapchain that is out of date is replaced. Returns
    /// false if no image could be had.
    ///
    /// The image meets the requirements of [`show_in`](crate::VulkanRenderer::show_in) for a renderer on this context.
    pub(crate) fn present(
        &mut self,
        size: UVec2,
        vsync: bool,
        mut blit: impl FnMut(&HostImage) -> Result<(), RenderError>,
    ) -> Result<bool, RenderError> {
        for _ in 0..MAX_PRESENT_ATTEMPTS {
            self.swapchain.take_if(|swapchain| !swapchain.is_suitable(size, vsync));
            if self.swapchain.is_none() {
                self.swapchain = Swapchain::new(&self.context, &self.surface, size, vsync)?;
            }
            let Some(swapchain) = &mut self.swapchain else { return Ok(true) };
            // An image that was acquired and never presented is lost to the swapchain.
            let presented = swapchain.present(&mut blit).inspect_err(|_| self.swapchain = None)?;
            match presented {
                Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => self.swapchain = None,
                Ok(()) => return Ok(true),
                Err(vk::Result::TIMEOUT) => break,
                Err(other) => {
                    self.swapchain = None;
                    return Err(render_error(other));
                }
            }
        }
        Ok(false)
    }
}
