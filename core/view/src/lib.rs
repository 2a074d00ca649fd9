//! Views, which turn a scene and its augmentations into frames.
//!
//! This is an inner crate of Pleach. Applications use the `pleach` crate, and only what that re-exports is
//! stable.

#![forbid(unsafe_code)]

mod augmentation;
mod augmentations;
mod compose;
mod error;
mod lens;
mod segment;
mod standard_view;
mod view;

pub use augmentation::{Augmentation, AugmentationError, Update};
pub use augmentations::{AugmentationId, Augmentations};
pub use error::ViewError;
pub use segment::{Placement, Reference, Segment};
pub use standard_view::StandardView;
pub use view::View;
