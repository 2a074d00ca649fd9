//! Text that is attached to instances.

pub(crate) mod anchor;
pub(crate) mod labels;
pub(crate) mod tooltips;
