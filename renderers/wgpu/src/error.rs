//! Turns the API's errors into [`RenderError`]s.

use pleach_frame::RenderError;

pub(crate) fn render_error(error: wgpu::Error) -> RenderError {
    match error {
        wgpu::Error::OutOfMemory { .. } => RenderError::OutOfMemory,
        other => RenderError::Driver(format!("wgpu reports {other}")),
    }
}

pub(crate) fn unavailable(cause: impl std::fmt::Display) -> RenderError {
    let advice = match std::env::consts::OS {
        "windows" => "Install the newest driver from the maker of the graphics card",
        "macos" => "It needs a Mac that has Metal",
        _ => {
            "Install the Vulkan loader and a driver; on Debian and Ubuntu, the packages libvulkan1 and mesa-vulkan-drivers"
        }
    };
    RenderError::Unavailable(format!("wgpu is unavailable: {cause}. {advice}."))
}
