//! Takes a finished picture to a window or to a host's target.

pub(crate) mod blit;
#[cfg(target_family = "wasm")]
pub(crate) mod canvas;
#[cfg(not(target_family = "wasm"))]
pub(crate) mod depth;
#[cfg(feature = "window")]
pub(crate) mod window;
