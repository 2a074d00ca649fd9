//! Text that is attached to instances: the document's annotations and tooltips.

pub(crate) mod annotations;
mod graphics;
mod placed;
pub(crate) mod tooltips;
