//! Calls from the library into Python.
//!
//! When Python exits, it ends each other thread that wants the GIL, and aborts if that thread has Rust's frames on its stack. So the
//! exit waits for the callbacks that are running, and other threads then begin no more.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use pleach::interop::{Error, ErrorCode, Result};
use pyo3::prelude::*;

const PATIENCE_AT_EXIT: Duration = Duration::from_secs(5);

static RUNNING: AtomicUsize = AtomicUsize::new(0);
static EXITING_THREAD: OnceLock<ThreadId> = OnceLock::new();

/// The library carries any exception back to the caller.
pub(crate) fn call_back<T: Default>(call: impl FnOnce(Python<'_>) -> PyResult<T>) -> Result<T> {
    RUNNING.fetch_add(1, SeqCst);
    let may_run = EXITING_THREAD.get().is_none_or(|exiting| *exiting == thread::current().id());
    let called = may_run.then(|| Python::try_attach(call)).flatten();
    RUNNING.fetch_sub(1, SeqCst);
    called.unwrap_or(Ok(T::default())).map_err(|exception| Error::new(ErrorCode::Callback, exception))
}

/// Is called when Python begins to exit.
#[pyfunction]
pub(crate) fn end_callbacks(py: Python<'_>) {
    EXITING_THREAD.get_or_init(|| thread::current().id());
    let start = Instant::now();
    py.detach(|| {
        while RUNNING.load(SeqCst) > 0 && start.elapsed() < PATIENCE_AT_EXIT {
            thread::sleep(Duration::from_millis(1));
        }
    });
}
