//! Display modes, edges, lights and themes.

mod edges;
mod lights;
mod style;
mod theme;

pub(crate) use edges::{EdgeLines, RunScale, is_too_thin_for_lines, work_of_lines};
pub(crate) use lights::SceneLights;
pub use style::{DisplayMode, DisplayStyle, Exposure};
pub use theme::Theme;
