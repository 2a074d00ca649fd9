//! What the writers of all formats share.

mod error;
mod files;
#[cfg(feature = "images")]
mod images;
mod model;
mod options;
pub(crate) mod text;
mod weld;

pub(crate) use error::WriteError;
pub use error::{ExportError, ExportErrorKind};
pub(crate) use files::{Output, OutputFiles};
#[cfg(feature = "images")]
pub(crate) use images::encode_png;
pub(crate) use model::{Convention, CoordinateSystem, ExportModel, PartInstance};
pub use options::ExportOptions;
pub(crate) use weld::WeldedVertices;

use crate::progress::Progress;
use crate::warnings::Warnings;

pub(crate) type WriteFn = fn(&ExportModel<'_>, &mut ExportJob) -> Result<(), WriteError>;

/// The state of one export, which every format's writer gets.
pub(crate) struct ExportJob {
    pub(crate) files: OutputFiles,
    pub(crate) warnings: Warnings,
    pub(crate) progress: Progress,
}
