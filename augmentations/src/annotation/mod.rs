//! Text that is attached to instances.

pub(crate) mod anchor;
mod attachment;
pub(crate) mod labels;
pub(crate) mod tooltips;
