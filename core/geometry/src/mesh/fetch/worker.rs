//! The background jobs that read meshes and derive data from them, the most urgent first.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::threads::executor;

const MAX_THREADS: usize = 4;

/// A job holds only weak references, so that it keeps no mesh alive while it is queued.
type Job = Box<dyn FnOnce() + Send>;

struct Queue {
    /// By urgency, and then by the order of arrival.
    jobs: BTreeMap<(u32, u64), Job>,
    /// How many threads have been asked to empty the queue.
    workers: usize,
}

static QUEUE: Mutex<Queue> = Mutex::new(Queue { jobs: BTreeMap::new(), workers: 0 });
static QUEUED: AtomicU64 = AtomicU64::new(0);
static FINISHED: AtomicU64 = AtomicU64::new(0);

/// How far the worker threads had come at one moment. It changes whenever they finish a job.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct WorkerProgress(u64);

impl WorkerProgress {
    /// The progress so far.
    pub fn now() -> Self {
        Self(FINISHED.load(Ordering::Acquire))
    }

    /// Whether any job is queued or under way.
    pub fn is_under_way() -> bool {
        Self::now().0 < QUEUED.load(Ordering::Acquire)
    }
}

/// `urgency` is not negative.
pub(super) fn enqueue(urgency: f32, job: impl FnOnce() + Send + 'static) {
    let number = QUEUED.fetch_add(1, Ordering::AcqRel);
    let executor = executor();
    let max_workers = executor.thread_count().min(MAX_THREADS);
    if max_workers == 0 {
        return run(Box::new(job));
    }
    let mut queue = queue();
    queue.jobs.insert((urgency.to_bits(), u64::MAX - number), Box::new(job));
    if queue.workers < max_workers {
        queue.workers += 1;
        drop(queue);
        executor.spawn(Box::new(work));
    }
}

fn queue() -> MutexGuard<'static, Queue> {
    QUEUE.lock().unwrap_or_else(PoisonError::into_inner)
}

fn work() {
    let executor = executor();
    loop {
        let mut queue = queue();
        let Some((_, job)) = queue.jobs.pop_last() else { return queue.workers -= 1 };
        drop(queue);
        run(job);
        // A lone thread has other work too, which must get its turn.
        if executor.thread_count() == 1 {
            return executor.spawn(Box::new(work));
        }
    }
}

/// An application's source of bytes may panic, which must not leave every view waiting for good.
fn run(job: Job) {
    _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(job));
    FINISHED.fetch_add(1, Ordering::AcqRel);
}
