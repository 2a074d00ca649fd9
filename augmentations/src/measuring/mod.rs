//! The results of measuring, shown on the model.

pub(crate) mod clash_markers;
pub(crate) mod measure;
