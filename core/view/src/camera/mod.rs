//! How a view sees the world: its viewport, its projection, and conversions between pixels and the world.

mod depth_range;
mod lens;
mod projection;
mod viewport;

pub(crate) use depth_range::DepthRange;
pub use lens::{Lens, Projected};
pub(crate) use projection::{ViewProjection, shifted};
pub(crate) use viewport::{MAX_PIXEL_COORDINATE, Viewport};
