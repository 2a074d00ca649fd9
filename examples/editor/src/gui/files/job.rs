//! Work on another thread.

use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicU8, Ordering::Relaxed};
use std::sync::{Arc, mpsc};

use anyhow::{Result, anyhow};

/// Makes the editor take another pass, from any thread.
pub(crate) type Wake = Arc<dyn Fn() + Send + Sync>;

pub(super) struct Job<T> {
    pub(super) name: String,
    pub(super) kind: Kind,
    progress: Arc<Progress>,
    result: mpsc::Receiver<Result<T>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// For unsaved work.
    Searching,
    Opening,
    Inserting,
    /// It cannot be cancelled.
    Saving,
    Exporting,
}

impl Kind {
    pub(super) fn writes(self) -> bool {
        matches!(self, Self::Saving | Self::Exporting)
    }
}

pub(super) struct Progress {
    percent: AtomicU8,
    is_cancelled: AtomicBool,
    wake: Wake,
}

impl<T: Send + 'static> Job<T> {
    pub(super) fn start(
        name: String,
        kind: Kind,
        wake: &Wake,
        work: impl FnOnce(&Arc<Progress>) -> Result<T> + Send + 'static,
    ) -> Self {
        let progress =
            Arc::new(Progress { percent: 0.into(), is_cancelled: false.into(), wake: Arc::clone(wake) });
        let shared = Arc::clone(&progress);
        let (sender, result) = mpsc::channel();
        std::thread::spawn(move || {
            let outcome = catch_unwind(AssertUnwindSafe(|| work(&shared)));
            // Nobody may be waiting any more.
            _ = sender.send(outcome.unwrap_or_else(|_| {
                Err(anyhow!("Pleach has met a fault of its own, and has given that up."))
            }));
            (shared.wake)();
        });
        Self { name, kind, progress, result }
    }

    pub(super) fn result(&self) -> Option<Result<T>> {
        self.result.try_recv().ok()
    }

    pub(super) fn share(&self) -> f32 {
        f32::from(self.progress.percent.load(Relaxed)) / 100.0
    }

    pub(super) fn cancel(&self) {
        self.progress.is_cancelled.store(true, Relaxed);
    }

    pub(super) fn is_cancelled(&self) -> bool {
        self.progress.is_cancelled.load(Relaxed)
    }
}

impl Progress {
    /// For the options of an import or an export.
    pub(super) fn watcher(self: &Arc<Self>) -> impl Fn(f64) -> ControlFlow<()> + Send + Sync + use<> {
        let progress = Arc::clone(self);
        move |share| {
            // In steps of five, since each is drawn.
            let percent = (share * 20.0) as u8 * 5;
            if progress.percent.swap(percent, Relaxed) != percent {
                (progress.wake)();
            }
            if progress.is_cancelled.load(Relaxed) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        }
    }
}
