//! The threads that build levels of detail. They start with the first job, and sleep while the queue is empty.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, LazyLock, Mutex, Weak};
use std::thread;

use super::Mesh;

const MAX_THREADS: usize = 4;

/// The reference is weak, so that a queued job does not keep its mesh alive.
type Job = (Weak<Mesh>, fn(&Mesh));

static QUEUE: LazyLock<Sender<Job>> = LazyLock::new(|| {
    let (sender, jobs) = channel();
    let threads = thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS);
    // If no thread starts, the receiver is dropped and sending fails.
    for jobs in std::iter::repeat_n(Arc::new(Mutex::new(jobs)), threads) {
        _ = thread::Builder::new().name("pleach-detail".into()).spawn(move || work(&jobs));
    }
    sender
});

pub(super) fn enqueue(mesh: &Arc<Mesh>, build: fn(&Mesh)) {
    if QUEUE.send((Arc::downgrade(mesh), build)).is_err() {
        build(mesh);
    }
}

fn work(jobs: &Mutex<Receiver<Job>>) {
    for (mesh, build) in std::iter::from_fn(|| jobs.lock().ok()?.recv().ok()) {
        if let Some(mesh) = mesh.upgrade() {
            build(&mesh);
        }
    }
}
