//! Occlusion culling on the CPU, which needs nothing from the device and is conservative.
//!
//! The large flat faces of the largest bodies are drawn into a coarse buffer. A cell of the buffer keeps the plane of
//! the nearest face that covers all of it. A box is hidden if it lies behind the plane of every cell that it touches.
//! Planes tell a part from the floor just above it, which depths could not at this resolution.

mod buffer;
mod occluders;
mod scanline;
mod screen;

pub use buffer::{OcclusionBuffer, Reach};
pub use screen::OcclusionView;
