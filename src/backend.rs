use crate::{RenderError, Renderer, RendererOptions};

/// A graphics API that Pleach can draw with. Each needs the feature of its name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// Vulkan 1.3.
    Vulkan,
    /// OpenGL 3.3 core, or later.
    OpenGl,
}

impl Backend {
    /// A renderer that needs no window and no display. Without a driver, the error says what to install.
    pub fn headless(self, options: &RendererOptions) -> Result<Box<dyn Renderer>, RenderError> {
        match self {
            Self::Vulkan => cfg_select! {
                feature = "vulkan" => Ok(Box::new(crate::VulkanRenderer::headless(options)?)),
                _ => not_built("vulkan", options),
            },
            Self::OpenGl => cfg_select! {
                feature = "opengl" => Ok(Box::new(crate::OpenGlRenderer::headless(options)?)),
                _ => not_built("opengl", options),
            },
        }
    }
}

/// A renderer that needs no window and no display, on the first backend that works: Vulkan, then OpenGL.
///
/// If none does, the error gives the cause for each.
pub fn headless_renderer(options: &RendererOptions) -> Result<Box<dyn Renderer>, RenderError> {
    let mut causes = Vec::new();
    for backend in [Backend::Vulkan, Backend::OpenGl] {
        match backend.headless(options) {
            Ok(renderer) => return Ok(renderer),
            Err(error) => causes.push(error.to_string()),
        }
    }
    Err(RenderError::Unavailable(causes.join("\n")))
}

#[cfg(not(all(feature = "vulkan", feature = "opengl")))]
fn not_built(feature: &str, _: &RendererOptions) -> Result<Box<dyn Renderer>, RenderError> {
    Err(RenderError::Unavailable(format!("Pleach was built without its `{feature}` feature.")))
}
