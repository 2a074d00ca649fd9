use std::fmt;
use std::io::ErrorKind;
use std::panic::{AssertUnwindSafe, catch_unwind};

use pleach_analysis::ClashError;
use pleach_exchange::{ExportError, ExportErrorKind, ImportError, ImportErrorKind};
use pleach_frame::RenderError;
use pleach_geometry::GeometryError;
use pleach_scene::{FileError, FileErrorKind, SceneError};
use pleach_view::ViewError;

type Cause = Box<dyn std::error::Error + Send + Sync>;

/// A result with an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

macro_rules! codes {
    ($($(#[$doc:meta])* $variant:ident = $number:literal $name:literal,)*) => {
        /// The kind of an [`Error`]. A code keeps its number and its name in every release.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum ErrorCode {
            $($(#[$doc])* $variant = $number,)*
        }

        impl ErrorCode {
            /// All codes, in the order of their numbers.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The code's name, such as `dead_instance`.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

codes! {
    /// An argument is missing, is not finite, has the wrong shape or is out of its range.
    InvalidArgument = 1 "invalid_argument",
    /// No object has this id, name or path.
    NotFound = 2 "not_found",
    /// The instance was deleted. An undo can revive it.
    DeadInstance = 3 "dead_instance",
    /// The instance, or another object, belongs to another document.
    Foreign = 4 "foreign",
    /// The document is closed, or the handle was freed.
    Closed = 5 "closed",
    /// A callback made a call that cannot run inside it.
    Reentered = 6 "reentered",
    /// What a callback was given is used after that callback has returned.
    Expired = 7 "expired",
    /// A transaction or a drag must end first.
    TransactionOpen = 8 "transaction_open",
    /// The transaction was committed or rolled back.
    TransactionOver = 9 "transaction_over",
    /// The scene does not allow the edit or the query, as for a cycle or a mass without a density.
    Refused = 10 "refused",
    /// The work exceeds a limit.
    TooLarge = 11 "too_large",
    /// The caller cancelled the work.
    Cancelled = 12 "cancelled",
    /// The file or its folder does not exist.
    NoSuchFile = 13 "no_such_file",
    /// The file cannot be read or written.
    Io = 14 "io",
    /// The file is malformed or damaged.
    Damaged = 15 "damaged",
    /// The file has an unknown format, needs a newer Pleach, or cannot hold the model.
    Unsupported = 16 "unsupported",
    /// The document is open elsewhere.
    Locked = 17 "locked",
    /// Another program has replaced the document's file.
    FileChanged = 18 "file_changed",
    /// The document has no file yet.
    Untitled = 19 "untitled",
    /// A crash has left unsaved work, and the caller has not said what to do with it.
    UnsavedWork = 20 "unsaved_work",
    /// There is no suitable driver, or no display.
    Unavailable = 21 "unavailable",
    /// The renderer failed.
    Render = 22 "render",
    /// The graphics device is lost. A new renderer can go on.
    DeviceLost = 23 "device_lost",
    /// A callback failed.
    Callback = 24 "callback",
    /// Pleach has a fault.
    Internal = 25 "internal",
}

/// Any error of Pleach, as a code and a message.
#[derive(Debug)]
pub struct Error {
    code: ErrorCode,
    cause: Cause,
}

impl Error {
    /// An error whose message is that of `cause`, which may be text.
    pub fn new(code: ErrorCode, cause: impl Into<Cause>) -> Self {
        Self { code, cause: cause.into() }
    }

    /// An [`ErrorCode::InvalidArgument`].
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::InvalidArgument, message.into())
    }

    /// The error of a file that could not be written.
    pub fn unwritable(path: &std::path::Path, error: &std::io::Error) -> Self {
        let code = if error.kind() == ErrorKind::NotFound { ErrorCode::NoSuchFile } else { ErrorCode::Io };
        Self::new(code, format!("{} cannot be written: {error}", path.display()))
    }

    /// The kind of the error.
    pub fn code(&self) -> ErrorCode {
        self.code
    }

    /// What the error was made from, such as the exception of a callback.
    pub fn cause<E: std::error::Error + 'static>(&self) -> Option<&E> {
        self.cause.downcast_ref()
    }

    /// The error of a callback, as it was before a view or a window passed it on.
    pub(super) fn of_callback(cause: Cause) -> Self {
        cause.downcast().map_or_else(|other| Self::new(ErrorCode::Internal, other), |own| *own)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.cause.fmt(f)
    }
}

impl std::error::Error for Error {}

/// Runs `call`, and turns a panic into an [`ErrorCode::Internal`].
pub fn guarded<T>(call: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        Err(Error::new(
            ErrorCode::Internal,
            format!("a fault in Pleach: {}", message.unwrap_or("it panicked")),
        ))
    })
}

impl From<GeometryError> for Error {
    fn from(error: GeometryError) -> Self {
        Self::new(ErrorCode::InvalidArgument, error)
    }
}

impl From<SceneError> for Error {
    fn from(error: SceneError) -> Self {
        use SceneError::*;
        let code = match error {
            // The handles follow instances by themselves, and their users know no gestures.
            DeadInstance(_) => return Self::new(ErrorCode::DeadInstance, "the instance was deleted"),
            ForeignInstance => {
                return Self::new(ErrorCode::Foreign, "that is no instance of this document");
            }
            GestureOpen => {
                return Self::new(ErrorCode::TransactionOpen, "a transaction or a drag is still open");
            }
            GestureOver => return Self::new(ErrorCode::TransactionOver, "the transaction has ended"),
            UnknownNode(_)
            | UnknownLink(_)
            | UnknownMaterial(_)
            | UnknownSavedView(_)
            | UnknownAnnotation(_)
            | UnknownBody { .. }
            | UnknownBodyId { .. }
            | UnknownSubshape { .. }
            | NoSuchPath { .. }
            | AmbiguousPath { .. } => ErrorCode::NotFound,
            NotAGroup(_)
            | NotAPart(_)
            | NotAChild { .. }
            | NotOnTheWay(_)
            | HasNoLook
            | NonFiniteTransform
            | InvalidKey(_)
            | InvalidValue(_)
            | Geometry(_) => ErrorCode::InvalidArgument,
            TooDeep | Overflow | OverBudget { .. } => ErrorCode::TooLarge,
            UnreadableMesh { .. } | UnreadableTexture { .. } | Misfit(_) => ErrorCode::Damaged,
            _ => ErrorCode::Refused,
        };
        Self::new(code, error)
    }
}

impl From<FileError> for Error {
    fn from(error: FileError) -> Self {
        let code = match error.kind() {
            FileErrorKind::Io(ErrorKind::NotFound) => ErrorCode::NoSuchFile,
            FileErrorKind::Io(_) => ErrorCode::Io,
            FileErrorKind::Locked | FileErrorKind::Busy => ErrorCode::Locked,
            FileErrorKind::Changed => ErrorCode::FileChanged,
            FileErrorKind::Untitled => ErrorCode::Untitled,
            FileErrorKind::Foreign | FileErrorKind::TooNew => ErrorCode::Unsupported,
            _ => ErrorCode::Damaged,
        };
        Self::new(code, error)
    }
}

impl From<ImportError> for Error {
    fn from(error: ImportError) -> Self {
        let code = match error.kind() {
            ImportErrorKind::Unreadable if matches!(error.path().try_exists(), Ok(false)) => {
                ErrorCode::NoSuchFile
            }
            ImportErrorKind::Unreadable => ErrorCode::Io,
            ImportErrorKind::Unsupported => ErrorCode::Unsupported,
            ImportErrorKind::TooLarge => ErrorCode::TooLarge,
            ImportErrorKind::Cancelled => ErrorCode::Cancelled,
            _ => ErrorCode::Damaged,
        };
        Self::new(code, error)
    }
}

impl From<ExportError> for Error {
    fn from(error: ExportError) -> Self {
        let code = match error.kind() {
            ExportErrorKind::Unwritable => ErrorCode::Io,
            ExportErrorKind::Unsupported | ExportErrorKind::Lossy => ErrorCode::Unsupported,
            ExportErrorKind::TooLarge => ErrorCode::TooLarge,
            ExportErrorKind::Cancelled => ErrorCode::Cancelled,
            _ => ErrorCode::Refused,
        };
        Self::new(code, error)
    }
}

impl From<ClashError> for Error {
    fn from(error: ClashError) -> Self {
        match error {
            ClashError::Scene(error) => error.into(),
            other => Self::new(ErrorCode::Cancelled, other),
        }
    }
}

impl From<RenderError> for Error {
    fn from(error: RenderError) -> Self {
        let code = match error {
            RenderError::Unavailable(_) => ErrorCode::Unavailable,
            RenderError::DeviceLost => ErrorCode::DeviceLost,
            RenderError::TooLarge { .. } => ErrorCode::TooLarge,
            _ => ErrorCode::Render,
        };
        Self::new(code, error)
    }
}

impl From<ViewError> for Error {
    fn from(error: ViewError) -> Self {
        match error {
            ViewError::Scene(error) => error.into(),
            ViewError::Render(error) => error.into(),
            ViewError::Augmentation { source, .. } => match source.downcast::<SceneError>() {
                Ok(error) => (*error).into(),
                Err(source) => {
                    source.downcast::<ViewError>().map_or_else(Self::of_callback, |error| (*error).into())
                }
            },
            ViewError::Pdf(_) => Self::new(ErrorCode::Render, error),
            other => Self::new(ErrorCode::InvalidArgument, other),
        }
    }
}

#[cfg(feature = "nurbs")]
impl From<pleach_nurbs::NurbsError> for Error {
    fn from(error: pleach_nurbs::NurbsError) -> Self {
        let is_large = matches!(error, pleach_nurbs::NurbsError::TooManyPoints { .. });
        Self::new(if is_large { ErrorCode::TooLarge } else { ErrorCode::InvalidArgument }, error)
    }
}
