//! Helpers that several augmentations use.

pub(crate) mod number_format;
pub(crate) mod polygons;
pub(crate) mod style;
