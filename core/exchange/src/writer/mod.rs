//! What the writers of all formats share.

mod error;
mod files;
#[cfg(feature = "images")]
mod images;
mod model;
mod options;
pub(crate) mod text;
mod weld;

pub(crate) use error::Failure;
pub use error::{ExportError, ExportErrorKind};
pub(crate) use files::{Files, Output};
#[cfg(feature = "images")]
pub(crate) use images::png;
pub(crate) use model::{Convention, Model, Placed, Space};
pub use options::ExportOptions;
pub(crate) use weld::Welded;

use crate::progress::Progress;
use crate::warnings::Warnings;

pub(crate) type Writer = fn(&Model<'_>, &mut Job) -> Result<(), Failure>;

/// What a writer has besides the model.
pub(crate) struct Job {
    pub(crate) files: Files,
    pub(crate) warnings: Warnings,
    pub(crate) progress: Progress,
}
