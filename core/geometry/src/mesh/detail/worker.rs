//! The one thread that simplifies. It starts with the first order, and sleeps while there is none.

use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, LazyLock, Weak};

use super::Mesh;

/// It does not keep a mesh alive that nothing else wants any more.
type Order = (Weak<Mesh>, fn(&Mesh));

static ORDERS: LazyLock<Sender<Order>> = LazyLock::new(|| {
    let (sender, orders) = channel::<Order>();
    let work = move || {
        orders.into_iter().for_each(|(mesh, make)| mesh.upgrade().into_iter().for_each(|mesh| make(&mesh)))
    };
    // If it does not start, the receiver is dropped with it, and sending fails.
    _ = std::thread::Builder::new().name("pleach-detail".into()).spawn(work);
    sender
});

pub(super) fn order(mesh: &Arc<Mesh>, make: fn(&Mesh)) {
    if ORDERS.send((Arc::downgrade(mesh), make)).is_err() {
        make(mesh);
    }
}
