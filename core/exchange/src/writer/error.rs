use std::io;
use std::path::{Path, PathBuf};

use pleach_scene::SceneError;

use crate::progress::Cancelled;

/// An export error. Its message names the file and the cause. An existing file is left unchanged.
#[derive(Debug, thiserror::Error)]
#[error("{}: {}", path.display(), error.message)]
pub struct ExportError {
    path: PathBuf,
    error: WriteError,
}

/// The category of an [`ExportError`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ExportErrorKind {
    /// The file, or one of its side files, cannot be written.
    Unwritable,
    /// The file's extension names no format that this build writes.
    Unsupported,
    /// The scene exceeds the export's budget of instances or triangles, or a limit of the format.
    TooLarge,
    /// The exact geometry of a part is damaged, or cannot be meshed at the tolerance.
    Geometry,
    /// The export would give a warning, and the options are [strict](crate::ExportOptions::with_strict).
    Lossy,
    /// The progress callback cancelled the export.
    Cancelled,
}

/// An [`ExportError`] without the file's path, which the entry point adds.
#[derive(Debug)]
pub(crate) struct WriteError {
    pub(crate) kind: ExportErrorKind,
    pub(crate) message: String,
}

impl ExportError {
    /// The file that was to be written.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The error's category.
    pub fn kind(&self) -> ExportErrorKind {
        self.error.kind
    }
}

impl WriteError {
    pub(crate) fn too_large(message: impl ToString) -> Self {
        Self { kind: ExportErrorKind::TooLarge, message: message.to_string() }
    }

    pub(crate) fn geometry(message: impl ToString) -> Self {
        Self { kind: ExportErrorKind::Geometry, message: message.to_string() }
    }

    pub(crate) fn in_file(self, path: &Path) -> ExportError {
        ExportError { path: path.to_owned(), error: self }
    }
}

impl From<io::Error> for WriteError {
    fn from(error: io::Error) -> Self {
        Self { kind: ExportErrorKind::Unwritable, message: format!("it cannot be written: {error}") }
    }
}

impl From<SceneError> for WriteError {
    fn from(error: SceneError) -> Self {
        match error {
            SceneError::UnreadableMesh { .. } | SceneError::UnreadableTexture { .. } => Self::geometry(error),
            // Otherwise queries on a whole scene fail only by exceeding a budget or by overflow.
            _ => Self::too_large(error),
        }
    }
}

#[cfg(feature = "step")]
impl From<crate::remeshing::RemeshError> for WriteError {
    fn from(error: crate::remeshing::RemeshError) -> Self {
        Self::geometry(error)
    }
}

impl From<Cancelled> for WriteError {
    fn from(_: Cancelled) -> Self {
        Self { kind: ExportErrorKind::Cancelled, message: "the export was cancelled".to_owned() }
    }
}
