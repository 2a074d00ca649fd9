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

/// A renderer that needs no window and no display. It prefers a GPU to software, and then Vulkan to OpenGL.
///
/// If no backend works, the error gives the cause for each.
pub fn headless_renderer(options: &RendererOptions) -> Result<Box<dyn Renderer>, RenderError> {
    best_of([Backend::Vulkan, Backend::OpenGl].into_iter().map(|backend| backend.headless(options)))
}

fn best_of(
    attempts: impl Iterator<Item = Result<Box<dyn Renderer>, RenderError>>,
) -> Result<Box<dyn Renderer>, RenderError> {
    let (mut software, mut causes) = (None, Vec::new());
    for attempt in attempts {
        match attempt {
            Ok(renderer) if renderer.info().is_software => _ = software.get_or_insert(renderer),
            Ok(renderer) => return Ok(renderer),
            Err(error) => causes.push(error.to_string()),
        }
    }
    software.ok_or_else(|| RenderError::Unavailable(causes.join("\n")))
}

#[cfg(not(all(feature = "vulkan", feature = "opengl")))]
fn not_built(feature: &str, _: &RendererOptions) -> Result<Box<dyn Renderer>, RenderError> {
    Err(RenderError::Unavailable(format!("Pleach was built without its `{feature}` feature.")))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{DrawStats, Frame, Image, RendererInfo};

    struct Named(RendererInfo);

    impl Renderer for Named {
        fn info(&self) -> &RendererInfo {
            &self.0
        }

        fn draw(&mut self, _: &Frame) -> Result<DrawStats, RenderError> {
            Err(RenderError::DeviceLost)
        }

        fn read_image(&mut self) -> Result<Image, RenderError> {
            Err(RenderError::NothingDrawn)
        }
    }

    #[test]
    fn a_gpu_comes_before_software_and_otherwise_the_first_wins() {
        for (are_software, expected) in [([true, false], "B"), ([true, true], "A"), ([false, false], "A")] {
            let attempts = ["A", "B"].into_iter().zip(are_software).map(|(api, is_software)| {
                Ok(Box::new(Named(RendererInfo::new(api, "").with_software(is_software))) as _)
            });
            assert_eq!(best_of(attempts).unwrap().info().api, expected);
        }
    }
}
