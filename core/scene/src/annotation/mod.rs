//! Dimensions, notes and tolerances that are saved with the model, and the anchors that attach them to it.

mod anchor;
mod data;
mod graphics;
mod place;
mod requirement;
mod spot;
mod store;

pub use anchor::Anchor;
pub use data::{Annotation, Attachment, MeasureKind};
pub use graphics::Graphics;
pub use requirement::{
    Datum, DatumReference, Dimension, DimensionKind, GeometricTolerance, Modifier, Requirement,
    ToleranceKind, ToleranceZone,
};
pub use store::SHOWN_ANNOTATIONS;
