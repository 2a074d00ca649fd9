//! The one way in which Pleach uses threads: through the process's [`Executor`].

mod executor;
mod own_threads;
mod task;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex, PoisonError, RwLock};

pub use executor::Executor;
use own_threads::OwnThreads;
pub use task::Task;

static EXECUTOR: LazyLock<RwLock<Arc<dyn Executor>>> = LazyLock::new(|| {
    // Where the number of cores is unknown, as in a browser, there may be no threads either.
    RwLock::new(Arc::new(OwnThreads::new(std::thread::available_parallelism().map_or(0, usize::from))))
});

/// Limits how many threads of Pleach's own work at a time, in the whole process. The default is one for each core. A thread that
/// has waited for others may pass the limit until the next job ends.
///
/// With 0, all work is done by the thread that calls, also the work that a view would leave to the background. The threads
/// that sync a document's journal and watch its lock do not count, since they sleep.
#[doc(alias("parallelism", "thread pool", "single-threaded"))]
pub fn limit_threads(count: usize) {
    set_executor(OwnThreads::new(count));
}

/// Gives Pleach's parallel and background work to a host's threads, in the whole process. Work that has begun stays where
/// it is.
///
/// ```
/// use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
///
/// static JOBS: AtomicUsize = AtomicUsize::new(0);
///
/// struct Counting;
///
/// impl pleach::Executor for Counting {
///     fn thread_count(&self) -> usize {
///         1
///     }
///
///     fn for_each(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
///         JOBS.fetch_add(count, Relaxed);
///         (0..count).for_each(job);
///     }
///
///     fn spawn(&self, job: Box<dyn FnOnce() + Send>) {
///         std::thread::spawn(job);
///     }
/// }
///
/// pleach::set_executor(Counting);
/// let car = pleach::sample::car();
/// pleach::explode(&car, car.root_instance())?;
/// assert!(JOBS.load(Relaxed) > 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn set_executor(executor: impl Executor) {
    let _old =
        std::mem::replace(&mut *EXECUTOR.write().unwrap_or_else(PoisonError::into_inner), Arc::new(executor));
}

/// The process's executor.
pub fn executor() -> Arc<dyn Executor> {
    Arc::clone(&EXECUTOR.read().unwrap_or_else(PoisonError::into_inner))
}

/// Maps items in parallel, and keeps their order.
pub fn map<T: Send, R: Send>(items: impl IntoIterator<Item = T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    /// With many items, each job takes several, so that cheap items do not drown in the cost of a job.
    const MAX_JOBS: usize = 1024;
    let items = Vec::from_iter(items);
    if items.len() < 2 {
        return items.into_iter().map(work).collect();
    }
    let per_job = items.len().div_ceil(MAX_JOBS);
    let mut items = items.into_iter();
    let jobs = (0..items.len().div_ceil(per_job))
        .map(|_| Mutex::new((Vec::from_iter(items.by_ref().take(per_job)), None)));
    let jobs = Vec::from_iter(jobs);
    executor().for_each(jobs.len(), &|index| {
        let (items, results) = &mut *jobs[index].lock().unwrap_or_else(PoisonError::into_inner);
        results.get_or_insert_with(|| Vec::from_iter(items.drain(..).map(&work)));
    });
    let results = jobs.into_iter().map(|job| job.into_inner().ok().and_then(|(_, results)| results));
    results.flat_map(|results| results.expect("the executor has finished every job")).collect()
}

/// As [`map`], but no more items are begun once one has failed.
pub fn try_map<T: Send, R: Send, E: Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> Result<R, E> + Sync,
) -> Result<Vec<R>, E> {
    let has_failed = AtomicBool::new(false);
    let attempt = |item| {
        (!has_failed.load(Relaxed)).then(|| work(item).inspect_err(|_| has_failed.store(true, Relaxed)))
    };
    map(items, attempt).into_iter().flatten().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nested_maps_keep_their_order_and_pass_on_errors_and_panics() {
        let sums = map(0..3000_u64, |count| map(0..count % 7, |item| item).into_iter().sum::<u64>());
        assert!(sums.into_iter().eq((0..3000).map(|count| (0..count % 7).sum())));
        assert_eq!(try_map(0..100, |item| if item == 40 { Err(item) } else { Ok(item) }), Err(40));
        assert!(std::panic::catch_unwind(|| map(0..100, |item| assert_ne!(item, 70))).is_err());
    }
}
