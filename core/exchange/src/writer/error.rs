use std::io;
use std::path::{Path, PathBuf};

use pleach_scene::SceneError;

use crate::progress::Cancelled;

/// Why a scene could not be exported. Its message names the file and the cause. The file is as it was.
#[derive(Debug, thiserror::Error)]
#[error("{}: {}", path.display(), failure.message)]
pub struct ExportError {
    path: PathBuf,
    failure: Failure,
}

/// What sort of [`ExportError`] it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ExportErrorKind {
    /// The file, or one that goes with it, cannot be written.
    Unwritable,
    /// Its extension names no format that this build writes.
    Unsupported,
    /// The scene expands past the budget, or past what the format can hold.
    TooLarge,
    /// There would be a warning, and the options are [strict](crate::ExportOptions::with_strict).
    Lossy,
    /// The function that hears of the progress has stopped it.
    Cancelled,
}

/// An error that does not know its file yet.
#[derive(Debug)]
pub(crate) struct Failure {
    pub(crate) kind: ExportErrorKind,
    pub(crate) message: String,
}

impl ExportError {
    /// The file that was to be written.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What sort of error it is.
    pub fn kind(&self) -> ExportErrorKind {
        self.failure.kind
    }
}

impl Failure {
    pub(crate) fn too_large(message: impl ToString) -> Self {
        Self { kind: ExportErrorKind::TooLarge, message: message.to_string() }
    }

    pub(crate) fn in_file(self, path: &Path) -> ExportError {
        ExportError { path: path.to_owned(), failure: self }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self { kind: ExportErrorKind::Unwritable, message: format!("it cannot be written: {error}") }
    }
}

impl From<SceneError> for Failure {
    /// A whole scene can only be over a budget, or overflow.
    fn from(error: SceneError) -> Self {
        Self::too_large(error)
    }
}

impl From<Cancelled> for Failure {
    fn from(_: Cancelled) -> Self {
        Self { kind: ExportErrorKind::Cancelled, message: "the export was cancelled".to_owned() }
    }
}
