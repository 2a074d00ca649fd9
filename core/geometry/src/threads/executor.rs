/// Runs Pleach's parallel and background work. A host that has a thread pool implements this, and passes it to
/// [`set_executor`](super::set_executor).
pub trait Executor: Send + Sync + 'static {
    /// How many background jobs can run at a time. With 0, [`spawn`](Self::spawn) is never called.
    fn thread_count(&self) -> usize;

    /// Calls `job` once with each index below `count`, on any threads, and returns when all calls have.
    ///
    /// A job may call this again, and may hold a lock meanwhile. So the calling thread must take part, and must run no
    /// other work while it waits.
    fn for_each(&self, count: usize, job: &(dyn Fn(usize) + Sync));

    /// Runs a job on another thread, now or later. It may take seconds, and must not be dropped while Pleach is in use.
    fn spawn(&self, job: Box<dyn FnOnce() + Send>);
}
