//! The scene as runs of cached blocks, for views to turn into draws. Applications do not need this.
//!
//! A group that shows few bodies is flattened whole into one block. A larger one is cut into spatial *chunks*.
//! Each has a block with its smaller children; a larger child is *nested*, and drawn from blocks of its own
//! that all its uses share.

mod cloud;
mod coarsening;
mod coverage;
mod exceptions;
mod flatten;
mod layout;
mod load;
mod visit;

pub use coarsening::{LodParams, Shown};
pub use coverage::InstanceRanges;
pub(crate) use layout::{BLOCK_SLOTS, Layout};
pub use load::DrawCost;
pub use visit::{Culler, Run};
