//! Status codes, and the message of the last error.

use std::cell::RefCell;
use std::ffi::{CString, c_char};

use pleach::interop::{Error, ErrorCode, Result, guarded};

/// The outcome of a call. A status keeps its number in every release.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum PleachStatus {
    /// The call has succeeded.
    Ok = 0,
    /// An argument is missing, is not finite, has the wrong shape or is out of its range.
    InvalidArgument = 1,
    /// No object has this id, name or path.
    NotFound = 2,
    /// The instance was deleted. An undo can revive it.
    DeadInstance = 3,
    /// The instance, or another object, belongs to another document.
    Foreign = 4,
    /// The document is closed, or the handle was freed.
    Closed = 5,
    /// A callback made a call that cannot run inside it.
    Reentered = 6,
    /// What a callback was given is used after that callback has returned.
    Expired = 7,
    /// A transaction or a drag must end first.
    TransactionOpen = 8,
    /// The transaction was committed or rolled back.
    TransactionOver = 9,
    /// The scene does not allow the edit or the query, as for a cycle or a mass without a density.
    Refused = 10,
    /// The work exceeds a limit.
    TooLarge = 11,
    /// The caller cancelled the work.
    Cancelled = 12,
    /// The file or its folder does not exist.
    NoSuchFile = 13,
    /// The file cannot be read or written.
    Io = 14,
    /// The file is malformed or damaged.
    Damaged = 15,
    /// The file has an unknown format, needs a newer Pleach, or cannot hold the model.
    Unsupported = 16,
    /// The document is open elsewhere.
    Locked = 17,
    /// Another program has replaced the document's file.
    FileChanged = 18,
    /// The document has no file yet.
    Untitled = 19,
    /// A crash has left unsaved work, and the caller has not said what to do with it.
    UnsavedWork = 20,
    /// There is no suitable driver, or no display.
    Unavailable = 21,
    /// The renderer failed.
    Render = 22,
    /// The graphics device is lost. A new renderer can go on.
    DeviceLost = 23,
    /// A callback failed.
    Callback = 24,
    /// Pleach has a fault.
    Internal = 25,
}

/// cbindgen cannot see the library's codes, so they are repeated above, and held against them here.
macro_rules! same_codes {
    ($($code:ident),*) => {
        const STATUSES: [PleachStatus; ErrorCode::ALL.len()] = [$(PleachStatus::$code),*];
        const _: () = {$(
            assert!(STATUSES[ErrorCode::$code as usize - 1] as u32 == ErrorCode::$code as u32);
            assert!(PleachStatus::$code as u32 == ErrorCode::$code as u32);
        )*};
    };
}
same_codes! {
    InvalidArgument, NotFound, DeadInstance, Foreign, Closed, Reentered, Expired, TransactionOpen,
    TransactionOver, Refused, TooLarge, Cancelled, NoSuchFile, Io, Damaged, Unsupported,
    Locked, FileChanged, Untitled, UnsavedWork, Unavailable, Render, DeviceLost, Callback,
    Internal
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Runs the body of a C function. No panic leaves it.
pub(crate) fn call(body: impl FnOnce() -> Result<()>) -> PleachStatus {
    guarded(body).map_or_else(|error| fail(&error), |()| PleachStatus::Ok)
}

fn fail(error: &Error) -> PleachStatus {
    set_last_error(c_text(&error.to_string()));
    STATUSES[error.code() as usize - 1]
}

/// A destructor of a static object may call when the thread's own are gone.
pub(crate) fn set_last_error(message: CString) -> CString {
    LAST_ERROR.try_with(|last| last.replace(message)).unwrap_or_default()
}

/// A zero would end the text early.
pub(crate) fn c_text(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

/// The message of this thread's last failure. The text is not the caller's, and lasts until the thread's next call.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}
