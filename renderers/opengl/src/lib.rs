//! Draws frames with OpenGL 3.3 core, and with what newer drivers add to it.
//!
//! This is an inner crate of Pleach. Applications use the `pleach` crate, and only what that re-exports is
//! stable.
//!
//! One rule makes its unsafe calls sound. The renderer makes its context current, or a host has promised that it is,
//! before it touches or drops anything that holds a `Context`, and none of those can leave the thread. The comments
//! at each call state only what is needed beyond that.

mod device;
mod error;
mod painter;
mod passes;
mod present;
mod renderer;
mod resources;

#[cfg(feature = "window")]
pub use present::window::presenter;
pub use renderer::OpenGlRenderer;
