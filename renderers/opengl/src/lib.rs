//! Draws frames with OpenGL 3.3 core, OpenGL ES 3.0 or WebGL 2, and with what newer drivers add to them.
//!
//! This is an inner crate of Pleach. Applications use the `pleach` crate, and only what that re-exports is
//! stable.
//!
//! One rule makes this crate's unsafe calls sound. The renderer makes its context current, or a host has promised that
//! it is, before it touches or drops anything that holds a `Context`, and no such value can leave the thread. The
//! comment at each call states only what is needed beyond that.

mod device;
mod error;
mod passes;
mod present;
#[cfg(not(target_family = "wasm"))]
mod renderer;
mod resources;

#[cfg(target_family = "wasm")]
pub use present::canvas::WebGlRenderer;
#[cfg(not(target_family = "wasm"))]
pub use renderer::OpenGlRenderer;
#[cfg(feature = "window")]
pub use renderer::presenter;
