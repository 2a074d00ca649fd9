//! How calls share the GIL and a document.
//!
//! A thread that holds a document may need the GIL for a callback. So no thread waits for a document while it has the GIL.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use pleach::interop::{Error, ErrorCode, Hold, Result, SharedDocument, guarded};
use pyo3::prelude::*;

use crate::callbacks::call_back;
use crate::error::OrRaise;

/// How often a waiting call looks for Ctrl+C.
const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// How long cancelled work may take to remove its partial files, before its caller goes on without it.
const GRACE: Duration = Duration::from_millis(500);
/// As much as the main thread has, since importers recurse.
const STACK_BYTES: usize = 8 << 20;

/// Connects long work with the thread that waits for it.
#[derive(Clone, Default)]
pub(crate) struct Progress(Arc<(AtomicU64, AtomicBool)>);

impl Progress {
    pub(crate) fn report(&self, fraction: f64) -> ControlFlow<()> {
        // Positive numbers are in the order of their bits.
        self.0.0.fetch_max(fraction.abs().to_bits(), Relaxed);
        if self.0.1.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    pub(crate) fn check(&self) -> Result<()> {
        self.report(0.0)
            .continue_value()
            .ok_or_else(|| Error::new(ErrorCode::Cancelled, "the call was cancelled"))
    }
}

pub(crate) fn hold<'a>(py: Python<'_>, document: &'a SharedDocument) -> PyResult<Hold<'a>> {
    loop {
        if let Some(hold) = document.try_hold(Duration::ZERO) {
            return Ok(hold);
        }
        py.detach(|| drop(document.try_hold(POLL_INTERVAL)));
        py.check_signals()?;
    }
}

/// A quick call, which keeps the GIL.
pub(crate) fn quick<T>(
    py: Python<'_>,
    document: &SharedDocument,
    call: impl FnOnce() -> Result<T>,
) -> PyResult<T> {
    let result = hold(py, document).map(|_hold| guarded(call))?;
    result.or_raise()
}

/// A call that releases the GIL, and that Ctrl+C must not leave half done.
pub(crate) fn detached<T: Send>(
    py: Python<'_>,
    document: &SharedDocument,
    call: impl FnOnce() -> Result<T> + Send,
) -> PyResult<T> {
    let result = hold(py, document).map(|_hold| py.detach(|| guarded(call)))?;
    result.or_raise()
}

/// A long call, which runs on a thread of its own while this one heeds Ctrl+C and calls `on_progress`.
pub(crate) fn long<T: Send + 'static>(
    py: Python<'_>,
    document: Option<&SharedDocument>,
    on_progress: Option<&Bound<'_, PyAny>>,
    call: impl FnOnce(&Progress) -> Result<T> + Send + 'static,
) -> PyResult<T> {
    let progress = Progress::default();
    // Inside a callback, another thread could never get the document.
    if document.is_some_and(SharedDocument::is_held_here) {
        return py.detach(|| guarded(|| call(&progress))).or_raise();
    }
    let (sender, receiver) = channel();
    let own = progress.clone();
    std::thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || _ = sender.send(guarded(|| call(&own))))?;
    let receiver = Mutex::new(receiver);
    let wait = |time| {
        py.detach(|| {
            receiver.lock().map_or(Err(RecvTimeoutError::Disconnected), |own| own.recv_timeout(time))
        })
    };
    let report = |fraction: f64| {
        on_progress.map_or(Ok(()), |callback| call_back(|_| callback.call1((fraction,)).map(drop)).or_raise())
    };
    loop {
        match wait(POLL_INTERVAL) {
            Ok(result) => return result.or_raise().and_then(|value| report(1.0).map(|()| value)),
            Err(RecvTimeoutError::Timeout) => {}
            Err(lost) => return Err(Error::new(ErrorCode::Internal, lost)).or_raise(),
        }
        if let Err(exception) =
            py.check_signals().and_then(|()| report(f64::from_bits(progress.0.0.load(Relaxed))))
        {
            progress.0.1.store(true, Relaxed);
            _ = wait(GRACE);
            return Err(exception);
        }
    }
}
