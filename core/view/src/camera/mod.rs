//! How a view sees the world: its viewport, its projection, and conversions between pixels and the world.

mod lens;
mod projection;
mod viewport;

pub use lens::{Lens, Projected};
pub(crate) use projection::{Depths, Optics};
pub(crate) use viewport::Pane;
