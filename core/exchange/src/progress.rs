//! Progress reports and cancellation.

use std::cell::Cell;
use std::fmt;
use std::ops::{ControlFlow, Range};
use std::sync::Arc;

/// The caller's callback, which gets the fraction of the work that is done.
#[derive(Clone)]
pub(crate) struct ProgressCallback(pub(crate) Arc<dyn Fn(f64) -> ControlFlow<()> + Send + Sync>);

#[derive(Debug)]
pub(crate) struct Cancelled;

/// Maps the progress of each phase to one rising fraction, and calls the callback at most once per thousandth.
pub(crate) struct Progress {
    callback: Option<ProgressCallback>,
    phase: Cell<[f64; 2]>,
    reported: Cell<f64>,
    /// Stays set, so that a cancellation is not swallowed as a warning about a side file.
    is_cancelled: Cell<bool>,
}

impl Progress {
    pub(crate) fn new(callback: Option<ProgressCallback>) -> Self {
        Self {
            callback,
            phase: Cell::new([0.0, 1.0]),
            reported: Cell::new(-1.0),
            is_cancelled: Cell::new(false),
        }
    }

    /// The reports that follow cover this range of the whole.
    pub(crate) fn begin_phase(&self, range: Range<f64>) {
        self.phase.set([range.start, range.end]);
    }

    /// Cheap enough to call for each line or triangle.
    #[inline]
    pub(crate) fn report(&self, done: usize, total: usize) -> Result<(), Cancelled> {
        let Some(callback) = &self.callback else { return Ok(()) };
        let [start, end] = self.phase.get();
        let fraction = start + (end - start) * (done as f64 / total.max(1) as f64).min(1.0);
        if !self.is_cancelled.get()
            && fraction >= (self.reported.get() + 0.001).min(1.0)
            && fraction > self.reported.get()
        {
            self.reported.set(fraction);
            self.is_cancelled.set(callback.0(fraction).is_break());
        }
        if self.is_cancelled.get() { Err(Cancelled) } else { Ok(()) }
    }

    /// Repeats the last fraction, so that the callback can cancel work that reports no progress. The next report then
    /// fails.
    pub(crate) fn poll(&self) {
        if let Some(callback) = &self.callback
            && !self.is_cancelled.get()
        {
            self.is_cancelled.set(callback.0(self.reported.get().max(0.0)).is_break());
        }
    }

    pub(crate) fn finish(&self) -> Result<(), Cancelled> {
        self.begin_phase(1.0..1.0);
        self.report(1, 1)
    }
}

impl fmt::Debug for ProgressCallback {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("ProgressCallback")
    }
}
