//! The threads that read meshes and derive data from them, the most urgent job first. They start with the first job,
//! and sleep while the queue is empty.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Condvar, LazyLock, Mutex, MutexGuard, PoisonError};
use std::thread;

const MAX_THREADS: usize = 4;

/// A job holds only weak references, so that it keeps no mesh alive while it is queued.
type Job = Box<dyn FnOnce() + Send>;

/// By urgency, and then by the order of arrival.
static QUEUE: Mutex<BTreeMap<(u32, u64), Job>> = Mutex::new(BTreeMap::new());
static HAS_JOBS: Condvar = Condvar::new();
static QUEUED: AtomicU64 = AtomicU64::new(0);
static FINISHED: AtomicU64 = AtomicU64::new(0);

static HAS_THREADS: LazyLock<bool> = LazyLock::new(|| {
    let threads = thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS);
    let start = |_: &usize| thread::Builder::new().name("pleach-meshes".into()).spawn(work).is_ok();
    (0..threads).filter(start).count() > 0
});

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
    if !*HAS_THREADS {
        return run(Box::new(job));
    }
    queue().insert((urgency.to_bits(), u64::MAX - number), Box::new(job));
    HAS_JOBS.notify_one();
}

fn queue() -> MutexGuard<'static, BTreeMap<(u32, u64), Job>> {
    QUEUE.lock().unwrap_or_else(PoisonError::into_inner)
}

fn work() {
    loop {
        let waited = HAS_JOBS.wait_while(queue(), |jobs| jobs.is_empty());
        let next = waited.unwrap_or_else(PoisonError::into_inner).pop_last();
        if let Some((_, job)) = next {
            run(job);
        }
    }
}

/// An application's source of bytes may panic, which must not leave every view waiting for good.
fn run(job: Job) {
    _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(job));
    FINISHED.fetch_add(1, Ordering::AcqRel);
}
