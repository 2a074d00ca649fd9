//! Draws frames with wgpu, on Direct3D 12, Metal or Vulkan.
//!
//! This is an inner crate of Pleach. Applications use the `pleach` crate, and only what that re-exports is
//! stable.

#![forbid(unsafe_code)]

mod device;
mod error;
mod passes;
mod present;
mod renderer;
mod resources;

pub use renderer::WgpuRenderer;
#[cfg(feature = "window")]
pub use renderer::presenter;
pub use wgpu;
