//! Level of detail (LOD), and the frame budget that chooses it.

mod detail;
mod frame_budget;
mod level;
mod search;

pub use detail::Detail;
pub(crate) use frame_budget::{BudgetController, FrameBudget, FrameStats};
pub(crate) use level::{LodLevel, cull_shown};
pub(crate) use search::LodSearch;
