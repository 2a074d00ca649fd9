//! Level of detail (LOD), and the frame budget that chooses it.

mod detail;
mod frame_budget;
mod level;
mod search;

pub use detail::Detail;
pub(crate) use frame_budget::{Pacing, Tally};
pub(crate) use level::{Fineness, visit_shown};
pub(crate) use search::{Effort, Search};
