//! A background job, with progress and cancellation.

use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicU8, Ordering::Relaxed};
use std::sync::{Arc, mpsc};

use anyhow::{Result, anyhow};

/// Makes the editor run another egui pass. Any thread may call it.
pub(crate) type RepaintCallback = Arc<dyn Fn() + Send + Sync>;

pub(super) struct Job<T> {
    pub(super) name: String,
    pub(super) kind: JobKind,
    progress: Arc<Progress>,
    result: mpsc::Receiver<Result<T>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum JobKind {
    /// Searching for unsaved work.
    Searching,
    Opening,
    Inserting,
    /// A save cannot be cancelled.
    Saving,
    Exporting,
}

impl JobKind {
    pub(super) fn writes(self) -> bool {
        matches!(self, Self::Saving | Self::Exporting)
    }
}

pub(super) struct Progress {
    percent: AtomicU8,
    is_cancelled: AtomicBool,
    request_repaint: RepaintCallback,
}

impl<T: Send + 'static> Job<T> {
    pub(super) fn start(
        name: String,
        kind: JobKind,
        request_repaint: &RepaintCallback,
        task: impl FnOnce(&Arc<Progress>) -> Result<T> + Send + 'static,
    ) -> Self {
        let progress = Arc::new(Progress {
            percent: 0.into(),
            is_cancelled: false.into(),
            request_repaint: Arc::clone(request_repaint),
        });
        let shared = Arc::clone(&progress);
        let (sender, result) = mpsc::channel();
        std::thread::spawn(move || {
            let result_or_panic = catch_unwind(AssertUnwindSafe(|| task(&shared)));
            // The job may have been dropped, so that nothing receives the result.
            _ = sender.send(result_or_panic.unwrap_or_else(|_| {
                Err(anyhow!("Pleach has met a fault of its own, and has given that up."))
            }));
            (shared.request_repaint)();
        });
        Self { name, kind, progress, result }
    }

    pub(super) fn result(&self) -> Option<Result<T>> {
        self.result.try_recv().ok()
    }

    pub(super) fn fraction_done(&self) -> f32 {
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
    /// A progress callback for the options of an import or an export.
    pub(super) fn callback(self: &Arc<Self>) -> impl Fn(f64) -> ControlFlow<()> + Send + Sync + use<> {
        let progress = Arc::clone(self);
        move |fraction| {
            // Progress goes in steps of five percent, since each step is drawn.
            let percent = (fraction * 20.0) as u8 * 5;
            if progress.percent.swap(percent, Relaxed) != percent {
                (progress.request_repaint)();
            }
            if progress.is_cancelled.load(Relaxed) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        }
    }
}
