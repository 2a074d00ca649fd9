//! Turns the API's errors into [`RenderError`]s.

use pleach_frame::RenderError;

pub(crate) fn render_error(code: u32) -> RenderError {
    match code {
        glow::OUT_OF_MEMORY => RenderError::OutOfMemory,
        glow::CONTEXT_LOST => RenderError::DeviceLost,
        other => RenderError::Driver(format!("OpenGL reports error {other:#06x}")),
    }
}

#[cfg(feature = "context")]
pub(crate) fn unavailable(cause: impl std::fmt::Display) -> RenderError {
    let advice = match std::env::consts::OS {
        "windows" => "Install the newest driver from the maker of the graphics card",
        "macos" => "Use the backend wgpu, which draws with Metal",
        _ => {
            "Install EGL and a driver for OpenGL 3.3; on Debian and Ubuntu, the packages libegl1, libegl-mesa0 and libgl1-mesa-dri"
        }
    };
    RenderError::Unavailable(format!("OpenGL is unavailable: {cause}. {advice}."))
}

#[cfg(feature = "context")]
pub(crate) fn context_error(error: glutin::error::Error) -> RenderError {
    match error.error_kind() {
        glutin::error::ErrorKind::ContextLost => RenderError::DeviceLost,
        _ => RenderError::Driver(format!("OpenGL's context reports {error}")),
    }
}
