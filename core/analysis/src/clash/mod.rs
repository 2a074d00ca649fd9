//! Clash and clearance checks.

mod check;
mod classify;
mod options;
mod report;

pub use check::{ClashCheck, ClashError};
pub use options::ClashOptions;
pub use report::{Clash, ClashKind, ClashReport};
