//! Takes a finished picture to a window or to a host's target.

pub(crate) mod blit;
pub(crate) mod depth;
#[cfg(feature = "window")]
pub(crate) mod window;
