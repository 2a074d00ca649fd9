use std::sync::Arc;

use ash::prelude::VkResult;
use ash::vk::{self, CompositeAlphaFlagsKHR as Alpha, PresentModeKHR as Mode};
use pleach_frame::RenderError;
use pleach_geometry::glam::UVec2;
use raw_window_handle::{RawDisplayHandle, RawWindowHandle};

use crate::device::instance::Driver;
use crate::error::failed;
use crate::resources::image::extent;

pub(super) struct Surface {
    handle: vk::SurfaceKHR,
    functions: ash::khr::surface::Instance,
    pub(super) driver: Arc<Driver>,
}

impl Surface {
    /// # Safety
    /// The driver has the display's extensions, and the window outlives the surface.
    pub(super) unsafe fn new(
        driver: &Arc<Driver>,
        display: RawDisplayHandle,
        window: RawWindowHandle,
    ) -> Result<Self, RenderError> {
        let Driver { entry, instance, .. } = &**driver;
        // SAFETY: the caller promises what the call needs.
        let handle =
            unsafe { ash_window::create_surface(entry, instance, display, window, None) }.map_err(failed)?;
        Ok(Self {
            handle,
            functions: ash::khr::surface::Instance::new(entry, instance),
            driver: Arc::clone(driver),
        })
    }

    pub(super) fn is_served_by(&self, device: vk::PhysicalDevice, family: u32) -> bool {
        // SAFETY: the device is this instance's, and has the family.
        unsafe { self.functions.get_physical_device_surface_support(device, family, self.handle) == Ok(true) }
    }

    /// The swapchain that it can have just now. The size counts only where the window system leaves that open.
    pub(super) fn terms<'a>(
        &self,
        device: vk::PhysicalDevice,
        size: UVec2,
        vsync: bool,
    ) -> VkResult<vk::SwapchainCreateInfoKHR<'a>> {
        let Self { functions, handle, .. } = self;
        // SAFETY: the device serves this surface.
        let (limits, formats, modes) = unsafe {
            (
                functions.get_physical_device_surface_capabilities(device, *handle)?,
                functions.get_physical_device_surface_formats(device, *handle)?,
                functions.get_physical_device_surface_present_modes(device, *handle)?,
            )
        };
        let usual = [
            vk::Format::B8G8R8A8_SRGB,
            vk::Format::R8G8B8A8_SRGB,
            vk::Format::B8G8R8A8_UNORM,
            vk::Format::R8G8B8A8_UNORM,
        ];
        let rank = |offer: &vk::SurfaceFormatKHR| {
            (
                offer.color_space != vk::ColorSpaceKHR::SRGB_NONLINEAR,
                usual.iter().position(|&format| format == offer.format).unwrap_or(usual.len()),
            )
        };
        let format = formats.into_iter().min_by_key(rank).ok_or(vk::Result::ERROR_FORMAT_NOT_SUPPORTED)?;
        let at_once =
            [Mode::MAILBOX, Mode::IMMEDIATE].into_iter().find(|mode| !vsync && modes.contains(mode));
        let alpha = [Alpha::OPAQUE, Alpha::INHERIT, Alpha::PRE_MULTIPLIED]
            .into_iter()
            .find(|&alpha| limits.supported_composite_alpha.contains(alpha));
        let [least, most, current] =
            [limits.min_image_extent, limits.max_image_extent, limits.current_extent]
                .map(|extent| UVec2::new(extent.width, extent.height));
        let most_images = if limits.max_image_count == 0 { u32::MAX } else { limits.max_image_count };
        Ok(vk::SwapchainCreateInfoKHR::default()
            .surface(*handle)
            .min_image_count((limits.min_image_count + 1).min(most_images))
            .image_format(format.format)
            .image_color_space(format.color_space)
            .image_extent(extent(if current == UVec2::MAX { size.max(least).min(most) } else { current }))
            .image_array_layers(1)
            .image_usage(vk::ImageUsageFlags::COLOR_ATTACHMENT)
            .pre_transform(limits.current_transform)
            .composite_alpha(alpha.unwrap_or(Alpha::POST_MULTIPLIED))
            .present_mode(at_once.unwrap_or(Mode::FIFO))
            .clipped(true))
    }
}

impl Drop for Surface {
    fn drop(&mut self) {
        // SAFETY: the presenter drops its swapchain first.
        unsafe { self.functions.destroy_surface(self.handle, None) }
    }
}
