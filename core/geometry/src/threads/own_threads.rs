//! The default executor. It starts a thread when there is work and a permit, so nothing idles, and no call ever waits for
//! another's work.

use std::cell::Cell;
use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, Builder};

use super::executor::Executor;

type Job = Box<dyn FnOnce() + Send>;

thread_local! {
    /// The executor on whose permit this thread works. A host's thread needs none.
    static PERMIT_OF: Cell<*const Mutex<State>> = const { Cell::new(std::ptr::null()) };
}

#[derive(Clone)]
pub(super) struct OwnThreads {
    limit: usize,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    /// The permits that are given out.
    working: usize,
    /// The background jobs that wait for a permit.
    queue: VecDeque<Job>,
}

/// Dropping a permit passes it on to a background job, or else gives it back.
struct Permit<'a>(&'a OwnThreads);

/// The permit of a thread that waits. Dropping this takes it back, which may pass the limit until another is given back.
struct LentPermit<'a>(&'a OwnThreads);

impl OwnThreads {
    pub(super) fn new(limit: usize) -> Self {
        Self { limit, state: Arc::default() }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn try_permit(&self) -> Option<Permit<'_>> {
        let mut state = self.state();
        (state.working < self.limit).then(|| {
            state.working += 1;
            Permit(self)
        })
    }

    /// Runs background jobs on a permit that is given out, and then gives it back.
    fn drain(&self) {
        loop {
            let mut state = self.state();
            let is_within_limit = state.working <= self.limit;
            let Some(job) = state.queue.pop_front_if(|_| is_within_limit) else { return state.working -= 1 };
            drop(state);
            _ = catch_unwind(AssertUnwindSafe(job));
        }
    }
}

impl Drop for Permit<'_> {
    fn drop(&mut self) {
        let mut state = self.0.state();
        if state.queue.is_empty() || state.working > self.0.limit {
            return state.working -= 1;
        }
        drop(state);
        let threads = self.0.clone();
        let work = move || {
            PERMIT_OF.set(&*threads.state);
            threads.drain();
        };
        if builder().spawn(work).is_err() {
            self.0.drain();
        }
    }
}

impl<'a> LentPermit<'a> {
    fn new(threads: &'a OwnThreads) -> Self {
        drop(Permit(threads));
        Self(threads)
    }
}

impl Drop for LentPermit<'_> {
    fn drop(&mut self) {
        self.0.state().working += 1;
    }
}

impl Executor for OwnThreads {
    fn thread_count(&self) -> usize {
        self.limit
    }

    fn for_each(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        let next = AtomicUsize::new(0);
        let take = || Some(next.fetch_add(1, Relaxed)).filter(|&index| index < count);
        let helpers = AtomicUsize::new(0);
        let help = |_permit: Permit<'_>| {
            PERMIT_OF.set(&*self.state);
            // Background jobs come first, and the caller finishes the rest.
            let is_free = || self.state().queue.is_empty();
            while let Some(index) = is_free().then(take).flatten() {
                job(index);
            }
            helpers.fetch_sub(1, Relaxed);
        };
        let _lent = thread::scope(|scope| {
            while let Some(index) = take() {
                // Permits that come free later are taken up too.
                while helpers.load(Relaxed) + 1 < self.limit.min(count - index)
                    && let Some(permit) = self.try_permit()
                {
                    // A thread that does not start still counts, so that it is not tried again.
                    helpers.fetch_add(1, Relaxed);
                    _ = builder().spawn_scoped(scope, || help(permit));
                }
                job(index);
            }
            // A helper may have a long job left, which can use this thread's permit meanwhile.
            (helpers.load(Relaxed) > 0 && PERMIT_OF.get() == Arc::as_ptr(&self.state))
                .then(|| LentPermit::new(self))
        });
    }

    fn spawn(&self, job: Job) {
        self.state().queue.push_back(job);
        drop(self.try_permit());
    }
}

fn builder() -> Builder {
    Builder::new().name("pleach-worker".into())
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc::channel;

    use super::*;

    #[test]
    fn without_threads_the_caller_does_all() {
        let caller = thread::current().id();
        let done = AtomicUsize::new(0);
        OwnThreads::new(0).for_each(50, &|index| {
            _ = done.fetch_add(index * usize::from(thread::current().id() == caller), Relaxed)
        });
        assert_eq!(done.into_inner(), (0..50).sum());
    }

    #[test]
    fn a_job_past_the_limit_waits_and_a_parallel_call_does_not() {
        let threads = OwnThreads::new(2);
        let (started, starts) = channel();
        let gates = Vec::from_iter((0..3).map(|number| {
            let (started, (gate, opened)) = (started.clone(), channel::<()>());
            threads.spawn(Box::new(move || _ = (started.send(number), opened.recv())));
            gate
        }));
        assert_eq!(starts.iter().take(2).sum::<usize>(), 1);
        let caller = thread::current().id();
        threads.for_each(20, &|_| assert_eq!(thread::current().id(), caller));
        assert_eq!(threads.state().queue.len(), 1);
        drop(gates);
        assert_eq!(starts.recv(), Ok(2));
    }

    #[test]
    fn the_jobs_of_a_call_run_side_by_side() {
        let both = std::sync::Barrier::new(2);
        let threads = OwnThreads::new(2);
        threads.for_each(2, &|_| _ = both.wait());
        assert_eq!(threads.state().working, 0);
    }
}
