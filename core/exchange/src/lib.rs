//! Reads the files of other programs into scenes. Each format is a feature.
//!
//! This is an inner crate of Pleach. Applications use the `pleach` crate, and only what that re-exports is
//! stable.

#![forbid(unsafe_code)]
#![cfg_attr(not(feature = "gltf"), expect(dead_code, reason = "what formats share has no user without one"))]

mod error;
#[cfg(feature = "gltf")]
mod gltf;
mod import;
mod side_files;
mod warnings;

pub use error::{ImportError, ImportErrorKind};
pub use import::{Imported, import};
