use std::sync::Arc;

use ash::prelude::VkResult;
use ash::vk;
use pleach_frame::{Rect, RenderError};
use pleach_geometry::glam::UVec2;

use crate::device::context::{Context, Owned};
use crate::error::failed;
use crate::present::surface::Surface;
use crate::resources::image::FIRST_COLOR_LEVEL;
use crate::{HostImage, VulkanRenderer};

const PATIENCE_IN_NANOSECONDS: u64 = 1_000_000_000;

pub(super) struct Swapchain {
    handle: vk::SwapchainKHR,
    functions: ash::khr::swapchain::Device,
    /// Each with the semaphore that its presentation waits for.
    images: Vec<(HostImage, Owned<vk::ImageView>, Owned<vk::Semaphore>)>,
    /// They take turns, since the last submission may still be waiting for one.
    acquired: [Owned<vk::Semaphore>; 2],
    /// The size and the vsync that were asked for. `None` once the window system would prefer another.
    made_for: Option<(UVec2, bool)>,
    context: Arc<Context>,
}

impl Swapchain {
    /// `None` if the window has no pixels just now.
    pub(super) fn new(
        context: &Arc<Context>,
        surface: &Surface,
        size: UVec2,
        vsync: bool,
    ) -> Result<Option<Self>, RenderError> {
        let device = &context.device;
        let terms = surface.terms(context.adapter.handle, size, vsync).map_err(failed)?;
        let area = Rect::of_size(UVec2::new(terms.image_extent.width, terms.image_extent.height));
        if area.size.min_element() == 0 {
            return Ok(None);
        }
        let functions = ash::khr::swapchain::Device::new(&surface.driver.instance, device);
        // SAFETY: the terms are the surface's own, it has no other swapchain, and the views go before their images.
        unsafe {
            let semaphore = || {
                context
                    .own(device.create_semaphore(&Default::default(), None), ash::Device::destroy_semaphore)
            };
            let mut swapchain = Self {
                acquired: [semaphore()?, semaphore()?],
                handle: functions.create_swapchain(&terms, None).map_err(failed)?,
                functions,
                images: Vec::new(),
                made_for: Some((size, vsync)),
                context: Arc::clone(context),
            };
            for image in swapchain.functions.get_swapchain_images(swapchain.handle).map_err(failed)? {
                let view = vk::ImageViewCreateInfo::default().view_type(vk::ImageViewType::TYPE_2D);
                let view = view.image(image).format(terms.image_format).subresource_range(FIRST_COLOR_LEVEL);
                let view =
                    context.own(device.create_image_view(&view, None), ash::Device::destroy_image_view)?;
                let target = HostImage::new(image, view.handle, terms.image_format, area)
                    .with_layouts(vk::ImageLayout::UNDEFINED, vk::ImageLayout::PRESENT_SRC_KHR);
                swapchain.images.push((target, view, semaphore()?));
            }
            Ok(Some(swapchain))
        }
    }

    pub(super) fn suits(&self, size: UVec2, vsync: bool) -> bool {
        self.made_for == Some((size, vsync))
    }

    /// The inner result is the window system's answer.
    pub(super) fn present(&mut self, renderer: &mut VulkanRenderer) -> Result<VkResult<()>, RenderError> {
        let acquired = self.acquired[0].handle;
        // SAFETY: each showing waits for the one before it, so the one before last is done with this semaphore.
        let next = unsafe {
            self.functions.acquire_next_image(
                self.handle,
                PATIENCE_IN_NANOSECONDS,
                acquired,
                vk::Fence::null(),
            )
        };
        let Ok((index, _)) = next else { return Ok(next.map(drop)) };
        self.acquired.reverse();
        let (image, _, drawn) = &self.images[index as usize];
        let drawn = [drawn.handle];
        let swapchains = [self.handle];
        let indices = [index];
        let info = vk::PresentInfoKHR::default()
            .wait_semaphores(&drawn)
            .swapchains(&swapchains)
            .image_indices(&indices);
        // SAFETY: the image is acquired, and dropping waits for the queue.
        let is_suboptimal = unsafe {
            renderer.show_in(&image.with_semaphores(acquired, drawn[0]))?;
            self.functions.queue_present(self.context.queue, &info)
        };
        self.made_for.take_if(|_| is_suboptimal == Ok(true));
        Ok(is_suboptimal.map(drop))
    }
}

impl Drop for Swapchain {
    fn drop(&mut self) {
        // SAFETY: the queue is Pleach's own, and is idle unless the device is lost, which runs nothing.
        unsafe {
            let _ = self.context.device.queue_wait_idle(self.context.queue);
            self.images.clear();
            self.functions.destroy_swapchain(self.handle, None);
        }
    }
}
