//! Turns the API's errors into [`RenderError`]s.

use ash::vk;
use gpu_allocator::AllocationError;
use pleach_frame::RenderError;

pub(crate) fn render_error(result: vk::Result) -> RenderError {
    match result {
        vk::Result::ERROR_OUT_OF_DEVICE_MEMORY | vk::Result::ERROR_OUT_OF_HOST_MEMORY => {
            RenderError::OutOfMemory
        }
        // A new renderer gets a new surface too.
        vk::Result::ERROR_DEVICE_LOST | vk::Result::ERROR_SURFACE_LOST_KHR => RenderError::DeviceLost,
        other => RenderError::Driver(format!("Vulkan reports {other:?}")),
    }
}

pub(crate) fn allocation_error(error: AllocationError) -> RenderError {
    match error {
        AllocationError::OutOfMemory => RenderError::OutOfMemory,
        other => RenderError::Driver(other.to_string()),
    }
}

pub(crate) fn unavailable(cause: impl std::fmt::Display) -> RenderError {
    let advice = match std::env::consts::OS {
        "windows" => "Install the newest driver from the maker of the graphics card",
        "macos" => "Install the Vulkan SDK, which has MoltenVK, or use the backend wgpu",
        _ => {
            "Install the Vulkan loader and a driver; on Debian and Ubuntu, the packages libvulkan1 and mesa-vulkan-drivers"
        }
    };
    RenderError::Unavailable(format!("Vulkan is unavailable: {cause}. {advice}."))
}
