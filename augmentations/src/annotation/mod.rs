//! Text that is attached to instances: the document's annotations, labels and tooltips.

pub(crate) mod annotations;
mod graphics;
pub(crate) mod labels;
mod placed;
pub(crate) mod tooltips;
