//! Draws frames with Vulkan 1.3.
//!
//! This is an inner crate of Pleach. Applications use the `pleach` crate, and only what that re-exports is
//! stable.
//!
//! Two rules make its unsafe calls sound. Every object keeps its `Context` alive, so handles are valid for as
//! long as they can be named. And each command buffer has one submission in flight at most: the renderer waits
//! for it before it records into that buffer, or changes or drops anything that it uses.

mod attachment;
mod buffer;
mod context;
mod debug;
mod descriptors;
mod draw;
mod driver;
mod error;
mod flushes;
mod host_image;
mod image;
mod lane;
mod program;
mod queue;
mod renderer;
mod show;
mod target;
mod texture;
mod upload;
mod weights;
#[cfg(feature = "window")]
mod window;

pub use ash;
pub use host_image::HostImage;
pub use renderer::VulkanRenderer;
#[cfg(feature = "window")]
pub use window::presenter;
