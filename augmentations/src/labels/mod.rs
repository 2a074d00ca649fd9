//! Labels and balloons, which find a point that shows and a place beside the model by themselves.

mod arrangement;
mod balloons;
mod text_labels;
mod tips;

pub use arrangement::PlacedLabel;
pub use balloons::Balloons;
pub use text_labels::{Label, Labels};
