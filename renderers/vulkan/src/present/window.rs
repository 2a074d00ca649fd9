use std::sync::Arc;

use ash::vk;
use pleach_frame::gpu::Presenter;
use pleach_frame::{RenderError, Renderer, RendererOptions};
use pleach_geometry::glam::UVec2;
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use crate::VulkanRenderer;
use crate::device::context::Context;
use crate::device::instance::Driver;
use crate::error::{failed, unavailable};
use crate::present::surface::Surface;
use crate::present::swapchain::Swapchain;

/// A window that is being resized can outdate each swapchain at once. Its next event brings another picture.
const ATTEMPTS: usize = 3;

/// The fields are in the order in which they must be dropped.
struct OnWindow<W> {
    swapchain: Option<Swapchain>,
    renderer: VulkanRenderer,
    context: Arc<Context>,
    surface: Surface,
    _window: Arc<W>,
}

/// A renderer on a device that can present to this window, which must have no other.
pub fn presenter<W: HasDisplayHandle + HasWindowHandle + 'static>(
    window: Arc<W>,
    options: &RendererOptions,
) -> Result<Box<dyn Presenter>, RenderError> {
    let display = window.display_handle().map_err(unavailable)?.as_raw();
    let driver =
        Arc::new(Driver::load(options, ash_window::enumerate_required_extensions(display).map_err(failed)?)?);
    // SAFETY: the presenter keeps the window, and with it the display, for as long as the surface.
    let surface =
        unsafe { Surface::new(&driver, display, window.window_handle().map_err(unavailable)?.as_raw()) }?;
    let adapter = driver.best_adapter(|device, family| surface.is_served_by(device, family))?;
    let context = Context::new(driver, adapter, &[ash::khr::swapchain::NAME.as_ptr()])?;
    let renderer = VulkanRenderer::on(Arc::clone(&context))?;
    let mut presenter = OnWindow { swapchain: None, renderer, context, surface, _window: window };
    // A window that will not take a swapchain should say so now, while another backend can still be tried.
    presenter.swapchain = Swapchain::new(&presenter.context, &presenter.surface, UVec2::ONE, true)?;
    Ok(Box::new(presenter))
}

impl<W> Presenter for OnWindow<W> {
    fn renderer(&mut self) -> &mut dyn Renderer {
        &mut self.renderer
    }

    fn present(&mut self, size: UVec2, vsync: bool) -> Result<(), RenderError> {
        for _ in 0..ATTEMPTS {
            self.swapchain.take_if(|swapchain| !swapchain.suits(size, vsync));
            if self.swapchain.is_none() {
                self.swapchain = Swapchain::new(&self.context, &self.surface, size, vsync)?;
            }
            let Some(swapchain) = &mut self.swapchain else { break };
            // An image that was acquired and never presented is lost to the swapchain.
            let presented = swapchain.present(&mut self.renderer).inspect_err(|_| self.swapchain = None)?;
            match presented {
                Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => self.swapchain = None,
                // A hidden window may give no image.
                Ok(()) | Err(vk::Result::TIMEOUT) => break,
                Err(other) => {
                    self.swapchain = None;
                    return Err(failed(other));
                }
            }
        }
        Ok(())
    }
}
