//! Overlays that show the selection, and the box or lasso that is making one.

pub(crate) mod highlight;
pub(crate) mod rubber_band;
