//! Helpers that several augmentations use.

pub(crate) mod anchors;
pub(crate) mod dimension;
pub(crate) mod number_format;
pub(crate) mod polygons;
pub(crate) mod style;
