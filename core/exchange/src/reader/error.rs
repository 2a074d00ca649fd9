use std::fmt::Display;
use std::path::{Path, PathBuf};

use pleach_geometry::GeometryError;
use pleach_scene::{FileError, FileErrorKind, SceneError};

use crate::progress::Cancelled;

/// An import error. Its message names the file, the location in the file and the cause.
#[derive(Debug, thiserror::Error)]
#[error("{}: {}", path.display(), error.message)]
pub struct ImportError {
    path: PathBuf,
    error: ReadError,
}

/// The category of an [`ImportError`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ImportErrorKind {
    /// The file, or a side file that it needs, cannot or may not be read.
    Unreadable,
    /// The file is damaged, or breaks the rules of its format.
    Malformed,
    /// This build does not read the file's format, or a feature of the format that the file needs.
    Unsupported,
    /// The file exceeds one of the documented limits.
    TooLarge,
    /// The progress callback cancelled the import.
    Cancelled,
}

/// An [`ImportError`] without the file's path, which the entry point adds.
#[derive(Debug, Clone)]
pub(crate) struct ReadError {
    kind: ImportErrorKind,
    pub(crate) message: String,
}

impl ImportError {
    /// The file that was to be imported.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The error's category.
    pub fn kind(&self) -> ImportErrorKind {
        self.error.kind
    }
}

impl ReadError {
    pub(crate) fn unreadable(message: impl Display) -> Self {
        Self { kind: ImportErrorKind::Unreadable, message: message.to_string() }
    }

    pub(crate) fn malformed(message: impl Display) -> Self {
        Self { kind: ImportErrorKind::Malformed, message: message.to_string() }
    }

    pub(crate) fn unsupported(message: impl Display) -> Self {
        Self { kind: ImportErrorKind::Unsupported, message: message.to_string() }
    }

    pub(crate) fn too_large(message: impl Display) -> Self {
        Self { kind: ImportErrorKind::TooLarge, message: message.to_string() }
    }

    pub(crate) fn in_file(self, path: &Path) -> ImportError {
        ImportError { path: path.to_owned(), error: self }
    }
}

impl From<Cancelled> for ReadError {
    fn from(_: Cancelled) -> Self {
        Self { kind: ImportErrorKind::Cancelled, message: "the import was cancelled".to_owned() }
    }
}

impl From<GeometryError> for ReadError {
    fn from(error: GeometryError) -> Self {
        Self::malformed(error)
    }
}

#[cfg(feature = "step")]
impl From<pleach_nurbs::NurbsError> for ReadError {
    fn from(error: pleach_nurbs::NurbsError) -> Self {
        match error {
            pleach_nurbs::NurbsError::TooManyPoints { .. } => Self::too_large(error),
            _ => Self::malformed(error),
        }
    }
}

impl From<SceneError> for ReadError {
    fn from(error: SceneError) -> Self {
        match error {
            SceneError::TooDeep | SceneError::Overflow => Self::too_large(error),
            _ => Self::malformed(error),
        }
    }
}

impl From<FileError> for ReadError {
    fn from(error: FileError) -> Self {
        if error.kind() == FileErrorKind::TooNew { Self::unsupported(error) } else { Self::malformed(error) }
    }
}

/// Prefixes an error with its location in the file, as in "mesh 3: accessor 7: …".
pub(crate) trait WithLocation<T> {
    fn at(self, what: &str, which: impl Display) -> Result<T, ReadError>;
}

impl<T, E: Into<ReadError>> WithLocation<T> for Result<T, E> {
    #[inline]
    fn at(self, what: &str, which: impl Display) -> Result<T, ReadError> {
        self.map_err(|error| {
            let ReadError { kind, message } = error.into();
            let is_cancelled = kind == ImportErrorKind::Cancelled;
            ReadError {
                kind,
                message: if is_cancelled { message } else { format!("{what} {which}: {message}") },
            }
        })
    }
}
