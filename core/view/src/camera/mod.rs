//! How a view sees the world: its viewport, its projection, and conversions between pixels and the world.

mod depth_range;
mod lens;
mod projection;
mod viewport;

pub(crate) use depth_range::Depths;
pub use lens::{Lens, Projected};
pub(crate) use projection::Optics;
pub(crate) use viewport::{FARTHEST_PIXEL, Pane};
