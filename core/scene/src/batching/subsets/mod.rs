//! Sets of instances, resolved to the slots that they occupy in the scene's own blocks.

mod labels;
mod locator;
mod ranges;

pub use labels::{InstanceLabels, ResolvedLabels, SlotLabels};
pub(super) use locator::ChunkSet;
pub use ranges::InstanceRanges;
pub(super) use ranges::SlotSubset;
