use pleach_frame::gpu::start_best;
use pleach_frame::{Backend, RenderError, Renderer, RendererOptions};

/// A renderer that needs no window and no display, of the [backend](RendererOptions::backend) that is asked for or
/// else the best. Without a driver, the error says what to install.
///
/// ```
/// let (car, mut view) = (pleach::sample::car(), pleach::View::new([320, 200]));
/// view.fit_all(&car)?;
/// let mut renderer = pleach::headless_renderer(&pleach::RendererOptions::default())?;
/// assert_eq!(renderer.render(&view.frame(&car)?)?.size(), view.size());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn headless_renderer(options: &RendererOptions) -> Result<Box<dyn Renderer>, RenderError> {
    let start = |backend: Backend| -> Result<Box<dyn Renderer>, RenderError> {
        match backend {
            #[cfg(feature = "vulkan")]
            Backend::Vulkan => Ok(Box::new(pleach_vulkan::VulkanRenderer::headless(options)?)),
            #[cfg(feature = "opengl")]
            Backend::OpenGl => Ok(Box::new(pleach_opengl::OpenGlRenderer::headless(options)?)),
            #[cfg(feature = "wgpu")]
            Backend::Wgpu => Ok(Box::new(pleach_wgpu::WgpuRenderer::headless(options)?)),
            other => Err(pleach_frame::gpu::not_built(other)),
        }
    };
    start_best(options, start, |renderer| renderer.info().is_software).map(|(_, renderer)| renderer)
}
