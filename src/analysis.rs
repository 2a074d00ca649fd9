//! Measures, distances and clashes, on the exact surfaces of solids.
//!
//! [`measure()`] tells the facts of one thing, [`measure_between`] those of two, and a [`ClashCheck`] compares all the parts of an assembly.

pub use pleach_analysis::{
    ClashError, ClashKind, ClashOptions, ClashReport, DimensionGeometry, Distance, Element, Measured,
    Measurement, Reading, ReadingKind, annotation_text, least_distance, measure, measure_between,
    wall_thickness,
};

#[doc(alias("collision", "interference", "contact", "clearance"))]
pub use pleach_analysis::Clash;
#[doc(alias("collision detection", "interference check", "BRepExtrema_ShapeProximity"))]
pub use pleach_analysis::ClashCheck;
