//! What the Vulkan and OpenGL backends share, so that each decision and byte layout exists once. Applications
//! do not need this.
//!
//! A [`Planner`] checks a frame and turns it into a [`Plan`] of state and draw calls, and a [`Store`] keeps on
//! the [`Device`] what those calls name. Both backends put the picture's top row first in memory.

mod check;
mod plan;
mod store;
mod uniforms;
mod vertices;

pub use plan::{Call, DepthTest, Limits, PassPlan, Plan, Planner, Program};
pub use store::{Device, Store};
pub use uniforms::{DRAW_UNIFORM_BYTES, DepthRange, PASS_UNIFORM_BYTES};
pub use vertices::{Attribute, AttributeFormat, INSTANCE_LAYOUT, Layout, MeshData, VERTEX_LAYOUT};

use pleach_geometry::glam::UVec2;

use crate::Image;

/// The picture in the bytes of an sRGB colour buffer.
pub fn image_from_color_buffer(size: UVec2, bytes: Vec<u8>) -> Image {
    Image::from_premultiplied(size, bytes)
}
