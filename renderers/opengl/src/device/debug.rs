//! Sends the API's validation messages to a [`ValidationLog`].

use glow::HasContext;
use pleach_frame::{RenderError, ValidationLog};

/// Turns on debug output, into this log.
pub(crate) fn enable_validation(gl: &mut glow::Context, log: &ValidationLog) -> Result<(), RenderError> {
    if !gl.supports_debug() {
        return Err(RenderError::Unavailable(
            "This OpenGL driver cannot validate: it lacks KHR_debug.".into(),
        ));
    }
    let log = log.clone();
    let receive = move |_source, kind, _id, _severity, message: &str| {
        // The other kinds are the driver's remarks on its own work, such as where it has put a buffer.
        if matches!(
            kind,
            glow::DEBUG_TYPE_ERROR
                | glow::DEBUG_TYPE_UNDEFINED_BEHAVIOR
                | glow::DEBUG_TYPE_DEPRECATED_BEHAVIOR
                | glow::DEBUG_TYPE_PORTABILITY
        ) {
            log.push(message);
        }
    };
    // SAFETY: the context has debug output, and glow owns the callback until it has unregistered it.
    unsafe {
        gl.enable(glow::DEBUG_OUTPUT);
        gl.enable(glow::DEBUG_OUTPUT_SYNCHRONOUS);
        gl.debug_message_callback(receive);
    }
    Ok(())
}
