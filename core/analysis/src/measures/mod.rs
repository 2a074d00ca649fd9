//! What an engineer wants to know of one selected thing, or of two.

mod annotation;
mod dimension;
mod measurement;
mod one;
mod reading;
mod thickness;
mod two;

pub use annotation::annotation_text;
pub use dimension::{DimensionGeometry, Measured};
pub use measurement::Measurement;
pub use one::measure;
pub use reading::{Reading, ReadingKind};
pub use thickness::wall_thickness;
pub use two::measure_between;
