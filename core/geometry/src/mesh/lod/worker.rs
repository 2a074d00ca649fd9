//! The threads that simplify. They start with the first order, and sleep while there is none.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, LazyLock, Mutex, Weak};
use std::thread;

use super::Mesh;

const MAX_THREADS: usize = 4;

/// It does not keep a mesh alive that nothing else wants any more.
type Order = (Weak<Mesh>, fn(&Mesh));

static ORDERS: LazyLock<Sender<Order>> = LazyLock::new(|| {
    let (sender, orders) = channel();
    let threads = thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS);
    // If none starts, the receiver is dropped, and sending fails.
    for orders in std::iter::repeat_n(Arc::new(Mutex::new(orders)), threads) {
        _ = thread::Builder::new().name("pleach-detail".into()).spawn(move || work(&orders));
    }
    sender
});

pub(super) fn order(mesh: &Arc<Mesh>, make: fn(&Mesh)) {
    if ORDERS.send((Arc::downgrade(mesh), make)).is_err() {
        make(mesh);
    }
}

fn work(orders: &Mutex<Receiver<Order>>) {
    for (mesh, make) in std::iter::from_fn(|| orders.lock().ok()?.recv().ok()) {
        mesh.upgrade().into_iter().for_each(|mesh| make(&mesh));
    }
}
