use std::fmt::Display;
use std::path::{Path, PathBuf};

use pleach_geometry::GeometryError;
use pleach_scene::{FileError, FileErrorKind, SceneError};

use crate::progress::Cancelled;

/// Why a file could not be imported. Its message names the file, the place in it and the cause.
#[derive(Debug, thiserror::Error)]
#[error("{}: {}", path.display(), fault.message)]
pub struct ImportError {
    path: PathBuf,
    fault: Fault,
}

/// What sort of [`ImportError`] it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ImportErrorKind {
    /// The file, or one that it needs, cannot or may not be read.
    Unreadable,
    /// It is damaged, or breaks the rules of its format.
    Malformed,
    /// It is in a format, or needs a part of one, that this build does not read.
    Unsupported,
    /// It is past one of the stated limits.
    TooLarge,
    /// The function that hears of the progress has stopped it.
    Cancelled,
}

/// An error that does not know its file yet.
#[derive(Debug, Clone)]
pub(crate) struct Fault {
    kind: ImportErrorKind,
    pub(crate) message: String,
}

impl ImportError {
    /// The file that was to be imported.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What sort of error it is.
    pub fn kind(&self) -> ImportErrorKind {
        self.fault.kind
    }
}

impl Fault {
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
        ImportError { path: path.to_owned(), fault: self }
    }
}

impl From<Cancelled> for Fault {
    fn from(_: Cancelled) -> Self {
        Self { kind: ImportErrorKind::Cancelled, message: "the import was cancelled".to_owned() }
    }
}

impl From<GeometryError> for Fault {
    fn from(error: GeometryError) -> Self {
        Self::malformed(error)
    }
}

#[cfg(feature = "step")]
impl From<pleach_nurbs::NurbsError> for Fault {
    fn from(error: pleach_nurbs::NurbsError) -> Self {
        match error {
            pleach_nurbs::NurbsError::TooManyPoints { .. } => Self::too_large(error),
            _ => Self::malformed(error),
        }
    }
}

impl From<SceneError> for Fault {
    fn from(error: SceneError) -> Self {
        match error {
            SceneError::TooDeep | SceneError::Overflow => Self::too_large(error),
            _ => Self::malformed(error),
        }
    }
}

impl From<FileError> for Fault {
    fn from(error: FileError) -> Self {
        if error.kind() == FileErrorKind::TooNew { Self::unsupported(error) } else { Self::malformed(error) }
    }
}

/// Says where in a file a fault lies, as in "mesh 3: accessor 7: …".
pub(crate) trait Locate<T> {
    fn at(self, what: &str, which: impl Display) -> Result<T, Fault>;
}

impl<T, E: Into<Fault>> Locate<T> for Result<T, E> {
    #[inline]
    fn at(self, what: &str, which: impl Display) -> Result<T, Fault> {
        self.map_err(|error| {
            let Fault { kind, message } = error.into();
            let is_cancelled = kind == ImportErrorKind::Cancelled;
            Fault { kind, message: if is_cancelled { message } else { format!("{what} {which}: {message}") } }
        })
    }
}
