//! Draws frames with Vulkan 1.3.
//!
//! This is an inner crate of Pleach. Applications use the `pleach` crate, and only what that re-exports is
//! stable.
//!
//! Two rules make its unsafe calls sound. Every object keeps its `Context` alive, so handles are valid for as
//! long as they can be named. And each command buffer has one submission in flight at most: the renderer waits
//! for it before it records into that buffer, or changes or drops anything that it uses.

mod device;
mod error;
mod passes;
mod present;
mod renderer;
mod resources;

pub use ash;
pub use present::host_image::HostImage;
#[cfg(feature = "window")]
pub use present::window::presenter;
pub use renderer::VulkanRenderer;
