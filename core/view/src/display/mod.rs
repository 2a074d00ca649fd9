//! Display modes, edges and lights.

mod edges;
mod lights;
mod style;

pub(crate) use edges::{EdgeLines, RunScale, is_too_thin_for_lines, work_of_lines};
pub(crate) use lights::SceneLights;
pub use style::{DisplayMode, DisplayStyle, Exposure};
