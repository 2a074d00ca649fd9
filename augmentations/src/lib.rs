//! The augmentations that come with Pleach. They use nothing that an application's own could not.
//!
//! This is an inner crate of Pleach. Applications use the `pleach` crate, and only what that re-exports is
//! stable.

#![forbid(unsafe_code)]

mod highlight;

pub use highlight::{Highlight, HighlightShape, HighlightStyle};
