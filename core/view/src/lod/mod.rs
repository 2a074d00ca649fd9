//! Level of detail (LOD), and the frame budget that chooses it.

mod detail;
mod frame_budget;
mod search;

pub use detail::Detail;
pub(crate) use frame_budget::Pacing;
pub(crate) use search::{Effort, Fineness, Search, visit_shown};
