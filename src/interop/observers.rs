//! Those who are told of a document's changes. A callback may add or remove others, so no borrow lasts through one.

use std::cell::{Cell, RefCell};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use pleach_scene::{Changes, Listener, Revision, Scene};

use super::error::{Result, guarded};

/// Tells a host that its view needs a tick or a frame. It is called on the thread of the call that has caused the need.
pub type Waker = Arc<dyn Fn() -> Result<()> + Send + Sync>;
type WeakWaker = Weak<dyn Fn() -> Result<()> + Send + Sync>;
type Callback = Box<dyn FnMut(&Changes) -> Result<()> + Send>;

#[derive(Default)]
pub(super) struct Observers {
    subscribers: RefCell<Vec<Arc<Subscriber>>>,
    last_id: Cell<u64>,
    wakers: RefCell<Vec<WeakWaker>>,
    woken_for: Cell<Option<Revision>>,
}

struct Subscriber {
    id: u64,
    inner: Mutex<(Listener, Callback)>,
}

impl Observers {
    pub(super) fn subscribe(&self, scene: &Scene, callback: Callback) -> u64 {
        let (mut listener, id) = (Listener::new(), self.last_id.get() + 1);
        listener.read(scene);
        self.last_id.set(id);
        self.subscribers
            .borrow_mut()
            .push(Arc::new(Subscriber { id, inner: Mutex::new((listener, callback)) }));
        id
    }

    pub(super) fn unsubscribe(&self, id: u64) {
        // Dropping a callback may run the caller's code.
        let _ended = Vec::from_iter(self.subscribers.borrow_mut().extract_if(.., |own| own.id == id));
    }

    pub(super) fn add_waker(&self, waker: &Waker) {
        let mut wakers = self.wakers.borrow_mut();
        wakers.retain(|own| own.strong_count() > 0);
        wakers.push(Arc::downgrade(waker));
    }

    pub(super) fn clear(&self) {
        drop(self.subscribers.take());
    }

    /// Calls all wakers if the scene has changed, and returns the first error.
    pub(super) fn wake(&self, scene: &Scene) -> Result<()> {
        if self.woken_for.replace(Some(scene.revision())) == Some(scene.revision()) {
            return Ok(());
        }
        let wakers = Vec::from_iter(self.wakers.borrow().iter().filter_map(Weak::upgrade));
        wakers.iter().map(|wake| guarded(|| wake())).fold(Ok(()), Result::and)
    }

    /// Calls all subscribers that have changes to hear of, and returns the first error.
    pub(super) fn notify(&self, scene: &Scene) -> Result<()> {
        let subscribers = self.subscribers.borrow().clone();
        // An earlier callback may have ended a subscription, and then this list alone holds it.
        let notified = subscribers.iter().filter(|own| Arc::strong_count(own) > 1).map(|own| {
            let (listener, callback) = &mut *own.inner.lock();
            let changes = listener.read(scene);
            if changes.is_empty() { Ok(()) } else { guarded(|| callback(&changes)) }
        });
        notified.fold(Ok(()), Result::and)
    }
}
