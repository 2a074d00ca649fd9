use ash::vk;
use pleach_frame::Rect;

use crate::resources::image::{ImageState, aspects_of};

/// The host's image that [`VulkanRenderer::show_in`](crate::VulkanRenderer::show_in) blits a picture into, or the host's
/// depth buffer: the first level and layer of a 2D image with one sample.
#[derive(Debug, Clone, Copy)]
pub struct HostImage {
    pub(crate) image: vk::Image,
    pub(crate) view: vk::ImageView,
    pub(crate) format: vk::Format,
    pub(crate) area: Rect,
    pub(crate) layouts: [vk::ImageLayout; 2],
    pub(crate) wait: Option<vk::Semaphore>,
    pub(crate) signal: Option<vk::Semaphore>,
}

impl HostImage {
    /// An image, a view of it in this format, and the pixels that the picture is stretched over.
    ///
    /// The pixels are written as sRGB. An `_SRGB` format encodes that itself, and for any other format the shader does.
    pub fn new(image: vk::Image, view: vk::ImageView, format: vk::Format, area: Rect) -> Self {
        let is_color = aspects_of(format) == vk::ImageAspectFlags::COLOR;
        let layouts =
            [if is_color { ImageState::ColorAttachment } else { ImageState::DepthAttachment }.layout(); 2];
        Self { image, view, format, area, layouts, wait: None, signal: None }
    }

    /// The image's layouts before and after the blit. By default both are `COLOR_ATTACHMENT_OPTIMAL`, or
    /// `DEPTH_STENCIL_ATTACHMENT_OPTIMAL` for a depth format.
    ///
    /// If `before` is `UNDEFINED`, the picture replaces the area's pixels instead of blending over them.
    #[must_use]
    pub fn with_layouts(self, before: vk::ImageLayout, after: vk::ImageLayout) -> Self {
        Self { layouts: [before, after], ..self }
    }

    /// A binary semaphore to wait for and one to signal, as a swapchain or another queue needs them.
    #[must_use]
    pub fn with_semaphores(
        self,
        wait: impl Into<Option<vk::Semaphore>>,
        signal: impl Into<Option<vk::Semaphore>>,
    ) -> Self {
        Self { wait: wait.into(), signal: signal.into(), ..self }
    }

    /// Whether the format is a renderable one that encodes sRGB.
    pub(crate) fn is_srgb(&self) -> bool {
        use vk::Format as F;
        [
            F::R8_SRGB,
            F::R8G8_SRGB,
            F::R8G8B8_SRGB,
            F::B8G8R8_SRGB,
            F::R8G8B8A8_SRGB,
            F::B8G8R8A8_SRGB,
            F::A8B8G8R8_SRGB_PACK32,
        ]
        .contains(&self.format)
    }
}
