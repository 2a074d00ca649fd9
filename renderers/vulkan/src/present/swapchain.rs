use std::sync::Arc;

use ash::prelude::VkResult;
use ash::vk;
use pleach_frame::{Rect, RenderError};
use pleach_geometry::glam::UVec2;

use crate::device::context::{Context, Owned};
use crate::error::render_error;
use crate::present::host_image::HostImage;
use crate::present::surface::Surface;
use crate::resources::image::FIRST_COLOR_LEVEL;

const ACQUIRE_TIMEOUT_NANOSECONDS: u64 = 1_000_000_000;

pub(super) struct Swapchain {
    handle: vk::SwapchainKHR,
    functions: ash::khr::swapchain::Device,
    /// Each image with its view, and the semaphore that its presentation waits for.
    images: Vec<(HostImage, Owned<vk::ImageView>, Owned<vk::Semaphore>)>,
    /// The two semaphores alternate, since the last submission may still be waiting for one.
    acquired: [Owned<vk::Semaphore>; 2],
    /// The size and the vsync that were asked for. `None` once the swapchain is suboptimal.
    created_for: Option<(UVec2, bool)>,
    context: Arc<Context>,
}

impl Swapchain {
    /// `None` if the window has no pixels at present.
    pub(super) fn new(
        context: &Arc<Context>,
        surface: &Surface,
        size: UVec2,
        vsync: bool,
    ) -> Result<Option<Self>, RenderError> {
        let device = &context.device;
        let info = surface.swapchain_info(context.adapter.handle, size, vsync).map_err(render_error)?;
        let area = Rect::of_size(UVec2::new(info.image_extent.width, info.image_extent.height));
        if area.size.min_element() == 0 {
            return Ok(None);
        }
        let functions = ash::khr::swapchain::Device::new(&surface.instance.handle, device);
        // SAFETY: the parameters are the surface's own, the surface has no other swapchain, and the views are destroyed
        // before their images.
        unsafe {
            let semaphore = || {
                context
                    .own(device.create_semaphore(&Default::default(), None), ash::Device::destroy_semaphore)
            };
            let mut swapchain = Self {
                acquired: [semaphore()?, semaphore()?],
                handle: functions.create_swapchain(&info, None).map_err(render_error)?,
                functions,
                images: Vec::new(),
                created_for: Some((size, vsync)),
                context: Arc::clone(context),
            };
            for image in swapchain.functions.get_swapchain_images(swapchain.handle).map_err(render_error)? {
                let view = vk::ImageViewCreateInfo::default().view_type(vk::ImageViewType::TYPE_2D);
                let view = view.image(image).format(info.image_format).subresource_range(FIRST_COLOR_LEVEL);
                let view =
                    context.own(device.create_image_view(&view, None), ash::Device::destroy_image_view)?;
                let target = HostImage::new(image, view.handle, info.image_format, area)
                    .with_layouts(vk::ImageLayout::UNDEFINED, vk::ImageLayout::PRESENT_SRC_KHR);
                swapchain.images.push((target, view, semaphore()?));
            }
            Ok(Some(swapchain))
        }
    }

    pub(super) fn is_suitable(&self, size: UVec2, vsync: bool) -> bool {
        self.created_for == Some((size, vsync))
    }

    /// Acquires an image, lets `blit` fill it, and presents it. The inner result is the window system's answer.
    pub(super) fn present(
        &mut self,
        blit: impl FnOnce(&HostImage) -> Result<(), RenderError>,
    ) -> Result<VkResult<()>, RenderError> {
        let acquired = self.acquired[0].handle;
        // SAFETY: each blit waits for the previous one, so the blit before last is done with this semaphore.
        let next = unsafe {
            self.functions.acquire_next_image(
                self.handle,
                ACQUIRE_TIMEOUT_NANOSECONDS,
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
        blit(&image.with_semaphores(acquired, drawn[0]))?;
        // SAFETY: the image is acquired, and dropping waits for the queue.
        let is_suboptimal = unsafe { self.functions.queue_present(self.context.queue, &info) };
        if is_suboptimal == Ok(true) {
            self.created_for = None;
        }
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
