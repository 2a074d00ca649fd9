//! Turns the API's errors into [`RenderError`]s.

use glow::HasContext;
use pleach_frame::RenderError;

const CONTEXT_LOST_WEBGL: u32 = 0x9242;

/// Fails if a call has failed since the last time.
pub(crate) fn last_error(gl: &glow::Context) -> Result<(), RenderError> {
    // SAFETY: the call has no preconditions.
    match unsafe { gl.get_error() } {
        glow::NO_ERROR => Ok(()),
        glow::OUT_OF_MEMORY => Err(RenderError::OutOfMemory),
        glow::CONTEXT_LOST | CONTEXT_LOST_WEBGL => Err(RenderError::DeviceLost),
        other => Err(RenderError::Driver(format!("OpenGL reports error {other:#06x}"))),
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
