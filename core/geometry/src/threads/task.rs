use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::executor;

/// A job in the background, and its result. Without threads, the job is done when the task starts.
pub struct Task<T>(Arc<Shared<T>>);

struct Shared<T> {
    job: Mutex<Option<Box<dyn FnOnce() -> T + Send>>>,
    result: Mutex<Option<std::thread::Result<T>>>,
    has_ended: Condvar,
}

impl<T: Send + 'static> Task<T> {
    /// Starts the job. If the task is dropped before a thread is free, the job never runs.
    pub fn start(job: impl FnOnce() -> T + Send + 'static) -> Self {
        let shared = Arc::new(Shared {
            job: Mutex::new(Some(Box::new(job))),
            result: Mutex::new(None),
            has_ended: Condvar::new(),
        });
        let (executor, weak) = (executor(), Arc::downgrade(&shared));
        match executor.thread_count() {
            0 => shared.run(),
            _ => executor.spawn(Box::new(move || weak.upgrade().iter().for_each(|shared| shared.run()))),
        }
        Self(shared)
    }

    /// Takes the result if the job has ended, also in a panic.
    pub fn poll(&mut self) -> Option<std::thread::Result<T>> {
        lock(&self.0.result).take()
    }

    /// Waits for the result, and calls `meanwhile` every few hundredths of a second.
    ///
    /// If no thread takes the job up for a second, it is dropped and this returns `None`. The caller may itself be the
    /// thread that a host's pool is waiting for.
    pub fn wait(mut self, mut meanwhile: impl FnMut()) -> Option<T> {
        const INTERVAL: Duration = Duration::from_millis(50);
        const MAX_IDLE_INTERVALS: usize = 20;
        let mut intervals = 0;
        loop {
            // Without threads the result is there, and no clock is read.
            if let Some(result) = self.poll() {
                return Some(result.unwrap_or_else(|panic| resume_unwind(panic)));
            }
            let waited = self
                .0
                .has_ended
                .wait_timeout_while(lock(&self.0.result), INTERVAL, |result| result.is_none());
            if waited.is_ok_and(|(_, timeout)| timeout.timed_out()) {
                meanwhile();
                intervals += 1;
            }
            if intervals == MAX_IDLE_INTERVALS && lock(&self.0.job).take().is_some() {
                return None;
            }
        }
    }
}

impl<T> Shared<T> {
    fn run(&self) {
        let Some(job) = lock(&self.job).take() else { return };
        let result = catch_unwind(AssertUnwindSafe(job));
        *lock(&self.result) = Some(result);
        self.has_ended.notify_all();
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<T> fmt::Debug for Task<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Task")
    }
}
