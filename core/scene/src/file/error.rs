use std::fmt::{self, Display};
use std::io;
use std::path::{Path, PathBuf};

use pleach_geometry::GeometryError;

use crate::error::SceneError;

/// An error in reading or writing a document or a record. The message gives the cause, and names the file if there is
/// one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FileError {
    kind: FileErrorKind,
    path: Option<PathBuf>,
    message: String,
}

/// The category of a [`FileError`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FileErrorKind {
    /// The operating system reported an error, such as a missing file or a full disk.
    Io(io::ErrorKind),
    /// Another document, in this process or another, holds the file lock.
    Locked,
    /// Another program or document has replaced the file since this document opened or saved it.
    Changed,
    /// Another save of the document is in progress.
    Busy,
    /// The document has no file or no journal yet.
    Untitled,
    /// The data has another format.
    Foreign,
    /// The data ends too early.
    Truncated,
    /// The data is corrupt: its bytes differ from the bytes that were written.
    Damaged,
    /// The checksums are correct, but the contents break a rule of the format. A cycle in the graph is an example.
    Invalid,
    /// The data needs a newer version of Pleach.
    TooNew,
    /// A record is out of order or belongs to another document, or the replica has been edited directly.
    #[doc(alias = "out of order")]
    Misfit,
}

impl FileError {
    /// The category of the error.
    pub fn kind(&self) -> FileErrorKind {
        self.kind
    }

    /// The path of the file that the error concerns, if any.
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

    /// Prefixes the message with the place in which the error occurred.
    pub(crate) fn context(self, place: impl Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }

    /// Appends a sentence to the message.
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
