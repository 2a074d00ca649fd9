//! Takes a finished picture to a window or to a host's target.

#[cfg(feature = "window")]
pub(crate) mod window;
