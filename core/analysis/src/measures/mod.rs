//! What an engineer wants to know of one selected thing, or of two.

mod one;
mod reading;
mod thickness;
mod two;

pub use one::measure;
pub use reading::{Reading, ReadingKind};
pub use thickness::wall_thickness;
pub use two::measure_between;
