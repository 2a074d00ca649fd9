//! Dimensions, notes and tolerances (PMI) that are saved with the model.
//!
//! A node owns each [`Annotation`]. The augmentation [`Annotations`](crate::Annotations) draws them.

pub use pleach_scene::{
    AnnotationId, Attachment, Datum, DatumReference, Dimension, DimensionKind, Graphics, MeasureKind,
    Modifier, Requirement, ToleranceKind, ToleranceZone,
};

#[doc(alias = "attachment point")]
pub use pleach_scene::Anchor;
#[doc(alias("PMI", "note", "markup", "XCAFDoc_DimTolTool"))]
pub use pleach_scene::Annotation;
#[doc(alias("GD&T", "feature control frame", "XCAFDimTolObjects_GeomToleranceObject"))]
pub use pleach_scene::GeometricTolerance;
