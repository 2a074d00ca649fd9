//! Measures, least distances, clashes and explosions, on the exact surfaces of solids.
//!
//! This is an inner crate of Pleach. Applications use the `pleach` crate, and only what that re-exports is stable.
//!
//! From the top down: `clash`, `explosion`, `measures` and `distance` are the queries, `parts` lists the parts that they look at, `pair` compares
//! two parts, `shape` holds the geometry of one, and `spatial` has the general geometry.

#![forbid(unsafe_code)]

mod clash;
mod distance;
mod explosion;
mod measures;
mod pair;
mod parts;
mod shape;
mod spatial;

pub use clash::{Clash, ClashCheck, ClashError, ClashKind, ClashOptions, ClashReport};
pub use distance::{Distance, Element, least_distance};
pub use explosion::explode;
pub use measures::{
    DimensionGeometry, Measured, Measurement, Reading, ReadingKind, annotation_text, measure,
    measure_between, wall_thickness,
};
