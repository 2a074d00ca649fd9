//! Level of detail (LOD), and the frame budget that chooses it.

mod close_up;
mod detail;
mod frame_budget;
mod level;
mod refiner;
mod search;

pub(crate) use close_up::{CloseUp, CoarseMeshes, refinable_deviation};
pub use detail::Detail;
pub(crate) use frame_budget::{BudgetController, FrameBudget, FrameStats};
pub(crate) use level::LodLevel;
pub(crate) use refiner::Refiner;
pub(crate) use search::{LodSearch, SearchMemory};
