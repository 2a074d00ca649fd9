//! Display modes, edges and lights.

mod edges;
mod lights;
mod style;

pub(crate) use edges::EdgeLines;
pub(crate) use lights::SceneLights;
pub use style::{DisplayMode, DisplayStyle, Exposure};
