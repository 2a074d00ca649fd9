use std::sync::Arc;

use ash::prelude::VkResult;
use ash::vk::{self, CompositeAlphaFlagsKHR as Alpha, PresentModeKHR as Mode};
use pleach_frame::RenderError;
use pleach_geometry::glam::UVec2;
use raw_window_handle::{RawDisplayHandle, RawWindowHandle};

use crate::device::instance::Instance;
use crate::error::render_error;
use crate::resources::image::extent;

pub(super) struct Surface {
    handle: vk::SurfaceKHR,
    functions: ash::khr::surface::Instance,
    pub(super) instance: Arc<Instance>,
}

impl Surface {
    /// # Safety
    /// The instance has the display's extensions, and the window outlives the surface.
    pub(super) unsafe fn new(
        instance: &Arc<Instance>,
        display: RawDisplayHandle,
        window: RawWindowHandle,
    ) -> Result<Self, RenderError> {
        let entry = &instance.entry;
        // SAFETY: the caller promises what the call needs.
        let handle = unsafe { ash_window::create_surface(entry, &instance.handle, display, window, None) }
            .map_err(render_error)?;
        Ok(Self {
            handle,
            functions: ash::khr::surface::Instance::new(entry, &instance.handle),
            instance: Arc::clone(instance),
        })
    }

    pub(super) fn is_supported_by(&self, device: vk::PhysicalDevice, family: u32) -> bool {
        // SAFETY: the device is this instance's, and has the family.
        unsafe { self.functions.get_physical_device_surface_support(device, family, self.handle) == Ok(true) }
    }

    /// The parameters of a swapchain that the surface can have at present. `size` counts only where the window system
    /// leaves the extent open.
    pub(super) fn swapchain_info<'a>(
        &self,
        device: vk::PhysicalDevice,
        size: UVec2,
        vsync: bool,
    ) -> VkResult<vk::SwapchainCreateInfoKHR<'a>> {
        let Self { functions, handle, .. } = self;
        // SAFETY: the device supports this surface.
        let capabilities = unsafe { functions.get_physical_device_surface_capabilities(device, *handle) }?;
        // SAFETY: the same.
        let formats = unsafe { functions.get_physical_device_surface_formats(device, *handle) }?;
        // SAFETY: the same.
        let modes = unsafe { functions.get_physical_device_surface_present_modes(device, *handle) }?;
        let preferred = [
            vk::Format::B8G8R8A8_SRGB,
            vk::Format::R8G8B8A8_SRGB,
            vk::Format::B8G8R8A8_UNORM,
            vk::Format::R8G8B8A8_UNORM,
        ];
        let rank = |format: &vk::SurfaceFormatKHR| {
            (
                format.color_space != vk::ColorSpaceKHR::SRGB_NONLINEAR,
                preferred.iter().position(|&known| known == format.format).unwrap_or(preferred.len()),
            )
        };
        let format = formats.into_iter().min_by_key(rank).ok_or(vk::Result::ERROR_FORMAT_NOT_SUPPORTED)?;
        let no_vsync_mode =
            [Mode::MAILBOX, Mode::IMMEDIATE].into_iter().find(|mode| !vsync && modes.contains(mode));
        let alpha = [Alpha::OPAQUE, Alpha::INHERIT, Alpha::PRE_MULTIPLIED]
            .into_iter()
            .find(|&alpha| capabilities.supported_composite_alpha.contains(alpha));
        let [min_extent, max_extent, current] =
            [capabilities.min_image_extent, capabilities.max_image_extent, capabilities.current_extent]
                .map(|extent| UVec2::new(extent.width, extent.height));
        let max_images =
            if capabilities.max_image_count == 0 { u32::MAX } else { capabilities.max_image_count };
        Ok(vk::SwapchainCreateInfoKHR::default()
            .surface(*handle)
            .min_image_count((capabilities.min_image_count + 1).min(max_images))
            .image_format(format.format)
            .image_color_space(format.color_space)
            .image_extent(extent(if current == UVec2::MAX {
                size.max(min_extent).min(max_extent)
            } else {
                current
            }))
            .image_array_layers(1)
            .image_usage(vk::ImageUsageFlags::COLOR_ATTACHMENT)
            .pre_transform(capabilities.current_transform)
            .composite_alpha(alpha.unwrap_or(Alpha::POST_MULTIPLIED))
            .present_mode(no_vsync_mode.unwrap_or(Mode::FIFO))
            .clipped(true))
    }
}

impl Drop for Surface {
    fn drop(&mut self) {
        // SAFETY: `WindowSurface` drops its swapchain first.
        unsafe { self.functions.destroy_surface(self.handle, None) }
    }
}
