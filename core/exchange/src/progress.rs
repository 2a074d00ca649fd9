use std::cell::Cell;
use std::fmt;
use std::ops::{ControlFlow, Range};
use std::sync::Arc;

/// The caller's function, which hears what share of the work is done.
#[derive(Clone)]
pub(crate) struct Watcher(pub(crate) Arc<dyn Fn(f64) -> ControlFlow<()> + Send + Sync>);

#[derive(Debug)]
pub(crate) struct Cancelled;

/// Turns steps within stages into one rising share, and tells the watcher of each thousandth.
pub(crate) struct Progress {
    watcher: Option<Watcher>,
    stage: Cell<[f64; 2]>,
    told: Cell<f64>,
    /// It stays set, so that a cancellation cannot end as a warning about a side file.
    is_cancelled: Cell<bool>,
}

impl Progress {
    pub(crate) fn new(watcher: Option<Watcher>) -> Self {
        Self { watcher, stage: Cell::new([0.0, 1.0]), told: Cell::new(-1.0), is_cancelled: Cell::new(false) }
    }

    /// The steps that follow make up this part of the whole.
    pub(crate) fn stage(&self, part: Range<f64>) {
        self.stage.set([part.start, part.end]);
    }

    /// Cheap enough to call for each line or triangle.
    #[inline]
    pub(crate) fn step(&self, done: usize, all: usize) -> Result<(), Cancelled> {
        let Some(watcher) = &self.watcher else { return Ok(()) };
        let [start, end] = self.stage.get();
        let share = start + (end - start) * (done as f64 / all.max(1) as f64).min(1.0);
        if !self.is_cancelled.get() && share >= (self.told.get() + 0.001).min(1.0) && share > self.told.get()
        {
            self.told.set(share);
            self.is_cancelled.set(watcher.0(share).is_break());
        }
        if self.is_cancelled.get() { Err(Cancelled) } else { Ok(()) }
    }

    /// Tells the last share again, so that the watcher can cancel work that does not move it. The next step fails then.
    pub(crate) fn repeat(&self) {
        if let Some(watcher) = self.watcher.as_ref().filter(|_| !self.is_cancelled.get()) {
            self.is_cancelled.set(watcher.0(self.told.get().max(0.0)).is_break());
        }
    }

    pub(crate) fn finish(&self) -> Result<(), Cancelled> {
        self.stage(1.0..1.0);
        self.step(1, 1)
    }
}

impl fmt::Debug for Watcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Watcher")
    }
}
