//! A background job, with progress and cancellation.

use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicU8, Ordering::Relaxed};
use std::sync::{Arc, mpsc};

use anyhow::{Result, anyhow};

/// Makes the editor run another egui pass. Any thread may call it.
pub(crate) type RepaintCallback = Arc<dyn Fn() + Send + Sync>;

/// `K` tells its owner what kind of job it is.
pub(super) struct Job<T, K> {
    pub(super) name: String,
    pub(super) kind: K,
    progress: Arc<Progress>,
    result: mpsc::Receiver<Result<T>>,
}

pub(super) struct Progress {
    percent: AtomicU8,
    is_cancelled: AtomicBool,
    request_repaint: RepaintCallback,
}

impl<T: Send + 'static, K> Job<T, K> {
    pub(super) fn start(
        name: String,
        kind: K,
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
    /// A progress callback for the options of an import, an export or a check.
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
