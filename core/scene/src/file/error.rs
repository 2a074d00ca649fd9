use std::fmt::{self, Display};
use std::io;
use std::path::{Path, PathBuf};

use pleach_geometry::GeometryError;

use crate::error::SceneError;

/// Why a document or a record could not be read or written. Its message names the file, if any, and the cause.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FileError {
    kind: FileErrorKind,
    path: Option<PathBuf>,
    message: String,
}

/// What sort of [`FileError`] it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FileErrorKind {
    /// The system refused, as with a missing file or a full disk.
    Io(io::ErrorKind),
    /// The document is open elsewhere.
    Locked,
    /// Something else has replaced the file since the document opened or saved it.
    Changed,
    /// Another save of the document is under way.
    Busy,
    /// The document has no file or no journal yet.
    Untitled,
    /// It is not Pleach's at all.
    Foreign,
    /// It ends too early.
    Truncated,
    /// Its bytes are not those that were written.
    Damaged,
    /// Its checksums are right, but what it holds breaks the rules, as a cycle does.
    Invalid,
    /// It needs a later version of Pleach.
    TooNew,
    /// The record is not the next for this copy.
    Misfit,
}

impl FileError {
    /// What sort of error it is.
    pub fn kind(&self) -> FileErrorKind {
        self.kind
    }

    /// The file concerned.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub(crate) fn new(kind: FileErrorKind, message: impl Display) -> Self {
        Self { kind, path: None, message: message.to_string() }
    }

    pub(crate) fn truncated() -> Self {
        Self::new(FileErrorKind::Truncated, "it is truncated: its end is missing")
    }

    pub(crate) fn damaged(what: impl Display) -> Self {
        Self::new(FileErrorKind::Damaged, format_args!("it is damaged: {what} does not match its checksum"))
    }

    pub(crate) fn invalid(cause: impl Display) -> Self {
        Self::new(FileErrorKind::Invalid, cause)
    }

    pub(crate) fn too_new(cause: impl Display) -> Self {
        Self::new(FileErrorKind::TooNew, format_args!("it was written by a newer version of Pleach: {cause}"))
    }

    pub(crate) fn context(self, place: impl Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }

    /// Adds a sentence to the message.
    pub(crate) fn with_note(self, sentence: impl Display) -> Self {
        Self { message: format!("{}. {sentence}", self.message), ..self }
    }

    pub(crate) fn is_not_found(&self) -> bool {
        self.kind == FileErrorKind::Io(io::ErrorKind::NotFound)
    }

    pub(crate) fn in_file(self, path: &Path) -> Self {
        Self { path: Some(path.to_owned()), ..self }
    }
}

impl Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(path) = &self.path {
            write!(f, "{}: ", path.display())?;
        }
        if self.kind == FileErrorKind::Invalid {
            f.write_str("its contents are invalid: ")?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for FileError {}

impl From<io::Error> for FileError {
    fn from(error: io::Error) -> Self {
        Self::new(FileErrorKind::Io(error.kind()), error)
    }
}

#[doc(hidden)]
impl From<SceneError> for FileError {
    fn from(error: SceneError) -> Self {
        Self::invalid(error)
    }
}

#[doc(hidden)]
impl From<GeometryError> for FileError {
    fn from(error: GeometryError) -> Self {
        Self::invalid(error)
    }
}
