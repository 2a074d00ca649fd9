//! Draws frames with Vulkan 1.3.
//!
//! This is an inner crate of Pleach. Applications use the `pleach` crate, and only what that re-exports is
//! stable.
//!
//! Two rules make this crate's unsafe calls sound. Every object keeps its `Context` alive, so handles are valid for as
//! long as they can be named. And each command buffer has at most one submission in flight: the renderer waits for that
//! submission before it records into the buffer, or drops anything that the submission uses. Barriers order what
//! two submissions do to the same memory.

mod device;
mod error;
mod passes;
mod present;
mod renderer;
mod resources;

pub use ash;
pub use present::host_image::HostImage;
pub use renderer::VulkanRenderer;
#[cfg(feature = "window")]
pub use renderer::presenter;
