//! The background work of the library. The worker runs it between its calls and its frames.

use std::cell::RefCell;
use std::collections::VecDeque;

use wasm_bindgen::prelude::*;

type Job = Box<dyn FnOnce() + Send>;

thread_local! {
    static JOBS: RefCell<VecDeque<Job>> = RefCell::default();
}

pub(crate) struct BetweenFrames;

impl pleach::Executor for BetweenFrames {
    fn thread_count(&self) -> usize {
        1
    }

    fn for_each(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        (0..count).for_each(job);
    }

    fn spawn(&self, job: Job) {
        JOBS.with_borrow_mut(|jobs| jobs.push_back(job));
    }
}

/// Whether any job waits.
#[wasm_bindgen(js_name = hasJobs)]
pub fn has_jobs() -> bool {
    JOBS.with_borrow(|jobs| !jobs.is_empty())
}

/// Runs the job that has waited longest.
#[wasm_bindgen(js_name = runJob)]
pub fn run_job() {
    if let Some(job) = JOBS.with_borrow_mut(VecDeque::pop_front) {
        job();
    }
}
