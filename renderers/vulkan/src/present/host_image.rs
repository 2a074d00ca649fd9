use ash::vk;
use pleach_frame::Rect;

/// Where [`VulkanRenderer::show_in`](crate::VulkanRenderer::show_in) puts a picture: the first level and layer of a
/// 2D image with one sample.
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
    /// They get sRGB: an `_SRGB` format encodes that itself, and for any other the shader does.
    pub fn new(image: vk::Image, view: vk::ImageView, format: vk::Format, area: Rect) -> Self {
        let layouts = [vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL; 2];
        Self { image, view, format, area, layouts, wait: None, signal: None }
    }

    /// The layout in which it is found, and that in which it is left. Both are `COLOR_ATTACHMENT_OPTIMAL` by default.
    ///
    /// If it is found `UNDEFINED`, the picture replaces what is in the area instead of going over it.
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

    /// Whether the format is one of those that can be drawn into and that encode sRGB.
    pub(crate) fn encodes(&self) -> bool {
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
