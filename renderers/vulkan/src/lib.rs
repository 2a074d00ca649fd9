//! Draws frames with Vulkan 1.3.
//!
//! This is an inner crate of Pleach. Applications use the `pleach` crate, and only what that re-exports is
//! stable.
//!
//! Two rules make its unsafe calls sound. Every object keeps its `Context` alive, so handles are valid for as
//! long as they can be named. And one submission is in flight at a time: the renderer waits for it before it
//! records, changes or drops anything.

mod attachment;
mod buffer;
mod context;
mod debug;
mod descriptors;
mod draw;
mod driver;
mod error;
mod image;
mod lane;
mod program;
mod queue;
mod renderer;
mod target;
mod texture;
mod upload;
mod weights;

pub use renderer::VulkanRenderer;
