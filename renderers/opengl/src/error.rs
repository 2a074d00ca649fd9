//! Turns the API's errors into [`RenderError`]s.

use pleach_frame::RenderError;

pub(crate) fn render_error(code: u32) -> RenderError {
    match code {
        glow::OUT_OF_MEMORY => RenderError::OutOfMemory,
        glow::CONTEXT_LOST => RenderError::DeviceLost,
        other => RenderError::Driver(format!("OpenGL reports error {other:#06x}")),
    }
}

pub(crate) fn unavailable(cause: impl std::fmt::Display) -> RenderError {
    RenderError::Unavailable(format!(
        "OpenGL is unavailable: {cause}. Install EGL and a driver for OpenGL 3.3; on Debian and Ubuntu, the \
         packages libegl1, libegl-mesa0 and libgl1-mesa-dri."
    ))
}
