//! Takes a finished picture to a window or to a host's target.

pub(crate) mod blit;
pub(crate) mod depth;
mod full_screen;
pub(crate) mod host_image;
#[cfg(feature = "window")]
pub(crate) mod surface;
#[cfg(feature = "window")]
pub(crate) mod swapchain;
#[cfg(feature = "window")]
pub(crate) mod window;
