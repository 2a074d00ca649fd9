use std::cell::{Cell, RefCell};
use std::fmt;
use std::sync::{Arc, Weak};
use std::time::Duration;

use parking_lot::{Mutex, ReentrantMutex, ReentrantMutexGuard};
use pleach_scene::{Changes, Document, Gesture, Instance, InstanceIds, Recovery, SceneError};

use super::error::{Error, ErrorCode, Result, guarded};
use super::observers::{Observers, Waker};

/// The token of a [`SharedTransaction`](super::SharedTransaction), until that has ended.
pub(super) type Token = Mutex<Option<Gesture>>;

/// A handle of a document. Its clones share the document, and any thread may use them.
///
/// Calls take turns, so a call waits while another thread is in one. A callback runs on the thread of the call that causes it. It
/// may read the document, and a call that cannot run inside it fails with [`ErrorCode::Reentered`].
#[derive(Clone)]
pub struct SharedDocument(Arc<ReentrantMutex<State>>);

/// A handle that does not keep its document open.
#[derive(Debug, Clone)]
pub struct WeakDocument(Weak<ReentrantMutex<State>>);

/// Keeps other threads out of a document until it is dropped.
#[must_use]
pub struct Hold<'a>(ReentrantMutexGuard<'a, State>);

struct State {
    slot: RefCell<Slot>,
    /// Whether a view is handling input. It has then taken the document, and lends it back to each tool.
    is_ticking: Cell<bool>,
    protection: Cell<Protection>,
    transaction: RefCell<Weak<Token>>,
    ids: RefCell<InstanceIds>,
    observers: Observers,
}

enum Slot {
    Open(Box<Document>),
    Taken,
    Closed,
}

/// What becomes of the unsaved work of a document that has no file.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Protection {
    /// The document starts a journal at its first step, so that reading a model writes nothing.
    FromFirstStep,
    /// Only a crash leaves the work behind, since a script can make it again.
    AgainstCrashes,
    /// The work was recovered, so it stays until it is saved or given up.
    UntilClosed,
}

/// Puts the document back that a view has taken, also after a panic.
struct Taken<'a> {
    state: &'a State,
    document: Option<Box<Document>>,
}

impl SharedDocument {
    /// Takes over a document.
    pub fn new(document: Document) -> Self {
        Self::with_protection(document, Protection::AgainstCrashes)
    }

    pub(super) fn with_protection(document: Document, protection: Protection) -> Self {
        Self(Arc::new(ReentrantMutex::new(State {
            slot: RefCell::new(Slot::Open(document.into())),
            is_ticking: Cell::new(false),
            protection: Cell::new(protection),
            transaction: RefCell::default(),
            ids: RefCell::default(),
            observers: Observers::default(),
        })))
    }

    /// Holds the document, if no other thread is using it or if that thread is done within `patience`.
    pub fn try_hold(&self, patience: Duration) -> Option<Hold<'_>> {
        self.0.try_lock().or_else(|| self.0.try_lock_for(patience)).map(Hold)
    }

    pub(super) fn hold(&self) -> Hold<'_> {
        Hold(self.0.lock())
    }

    /// Whether this thread is inside a call on the document, as a callback is.
    pub fn is_held_here(&self) -> bool {
        self.0.is_owned_by_current_thread()
    }

    /// A handle that does not keep the document open.
    pub fn downgrade(&self) -> WeakDocument {
        WeakDocument(Arc::downgrade(&self.0))
    }

    /// Reads the document. The edits of an open transaction show.
    pub fn read<T>(&self, read: impl FnOnce(&Document) -> Result<T>) -> Result<T> {
        let state = self.0.lock();
        state.settle();
        guarded(|| read(state.slot.try_borrow().map_err(|_| reentered())?.document()?))
    }

    /// Changes the document, as to undo or to save. This is refused while a transaction is open.
    pub fn write<T>(&self, write: impl FnOnce(&mut Document) -> Result<T>) -> Result<T> {
        let state = self.0.lock();
        self.change(|document| {
            if state.has_transaction(document) {
                Err(SceneError::GestureOpen.into())
            } else {
                write(document)
            }
        })
    }

    /// The [id](InstanceIds) of an instance.
    pub fn id_of(&self, instance: &Instance) -> Result<u64> {
        self.read(|document| Ok(self.0.lock().ids.borrow_mut().id_of(document.scene(), instance)?))
    }

    /// The instance that has this [id](InstanceIds).
    pub fn instance(&self, id: u64) -> Result<Instance> {
        self.read(|document| Ok(self.0.lock().ids.borrow_mut().instance(document.scene(), id)?))
    }

    /// Calls `callback` at the end of each call that has changed the scene or the selection. A transaction is reported when it
    /// ends, and a drag at each tick. The callback may only read the document, and its error becomes that of the call, which has
    /// still taken effect.
    pub fn subscribe(&self, callback: impl FnMut(&Changes) -> Result<()> + Send + 'static) -> Result<u64> {
        self.read(|document| Ok(self.0.lock().observers.subscribe(document.scene(), Box::new(callback))))
    }

    /// Ends a subscription, if it has not ended yet.
    pub fn unsubscribe(&self, id: u64) {
        self.0.lock().observers.unsubscribe(id);
    }

    /// Whether the document has been closed.
    pub fn is_closed(&self) -> bool {
        self.0.lock().slot.try_borrow().is_ok_and(|slot| matches!(*slot, Slot::Closed))
    }

    /// Closes the document for all its handles, and gives up its unsaved work and its journal. A second call does nothing.
    pub fn close(&self) -> Result<()> {
        self.0.lock().close(true)
    }

    /// Closes the document as dropping its last handle does. The unsaved work of a document that has a file, or that was recovered,
    /// is offered when it is next opened.
    pub fn release(&self) -> Result<()> {
        self.0.lock().close(false)
    }

    /// Changes the document, whether or not a transaction is open.
    pub(super) fn change<T>(&self, change: impl FnOnce(&mut Document) -> Result<T>) -> Result<T> {
        let state = self.0.lock();
        let value =
            guarded(|| change(state.slot.try_borrow_mut().map_err(|_| reentered())?.document_mut()?))?;
        if !state.is_ticking.get() {
            state.after_change(false)?;
        }
        Ok(value)
    }

    pub(super) fn add_waker(&self, waker: &Waker) {
        self.0.lock().observers.add_waker(waker);
    }

    pub(super) fn set_transaction(&self, token: &Arc<Token>) {
        self.0.lock().transaction.replace(Arc::downgrade(token));
    }

    pub(super) fn open_transaction(&self, document: &Document) -> Option<Arc<Token>> {
        let state = self.0.lock();
        state.transaction.borrow().upgrade().filter(|_| state.has_transaction(document))
    }

    /// Takes the document out for a view's tick, during which [`lend`](Self::lend) can give it to a tool.
    pub(super) fn tick<T>(&self, tick: impl FnOnce(&mut Document) -> Result<T>) -> Result<T> {
        let state = self.0.lock();
        let document = state.take(Slot::Taken)?.ok_or_else(closed)?;
        state.is_ticking.set(true);
        let mut taken = Taken { state: &state, document: Some(document) };
        let value = guarded(|| tick(taken.document.as_mut().expect("it is put back only when dropped")));
        drop(taken);
        let notified = state.after_change(true);
        value.and_then(|value| notified.map(|()| value))
    }

    /// Makes the document that a tick has taken usable through the handles, for the length of `call`.
    pub(super) fn lend<T>(&self, document: &mut Document, call: impl FnOnce() -> Result<T>) -> Result<T> {
        let state = self.0.lock();
        state.slot.replace(Slot::Open(std::mem::take(document).into()));
        let value = guarded(call);
        if let Slot::Open(lent) = state.slot.replace(Slot::Taken) {
            *document = *lent;
        }
        value
    }

    /// Holds two documents, always in the same order, so that two threads cannot wait for each other.
    pub(super) fn hold_with<'a>(&'a self, other: &'a Self) -> [Hold<'a>; 2] {
        let mut both = [self, other];
        both.sort_by_key(|document| Arc::as_ptr(&document.0));
        both.map(Self::hold)
    }
}

impl WeakDocument {
    /// Whether any handle is left.
    pub fn is_alive(&self) -> bool {
        self.0.strong_count() > 0
    }

    /// A handle, unless all others were dropped.
    pub fn upgrade(&self) -> Option<SharedDocument> {
        self.0.upgrade().map(SharedDocument)
    }
}

impl State {
    /// Rolls back a transaction whose handle was dropped.
    fn settle(&self) {
        if let Ok(mut slot) = self.slot.try_borrow_mut()
            && let Slot::Open(document) = &mut *slot
        {
            document.cancel_dropped_gesture();
        }
    }

    fn has_transaction(&self, document: &Document) -> bool {
        let token = self.transaction.borrow().upgrade();
        token.is_some_and(|token| token.lock().as_ref().is_some_and(|gesture| document.is_open(gesture)))
    }

    /// Returns `None` if the document is closed.
    fn take(&self, replacement: Slot) -> Result<Option<Box<Document>>> {
        let mut slot =
            self.slot.try_borrow_mut().ok().filter(|_| !self.is_ticking.get()).ok_or_else(reentered)?;
        Ok(match std::mem::replace(&mut *slot, Slot::Closed) {
            Slot::Open(document) => {
                *slot = replacement;
                Some(document)
            }
            _ => None,
        })
    }

    fn close(&self, gives_up_work: bool) -> Result<()> {
        let Some(document) = self.take(Slot::Closed)? else { return Ok(()) };
        let is_kept = document.path().is_some() || self.protection.get() == Protection::UntilClosed;
        guarded(|| {
            if gives_up_work || !is_kept {
                document.discard();
            }
            self.observers.clear();
            Ok(())
        })
    }

    fn after_change(&self, is_tick: bool) -> Result<()> {
        if self.protection.get() == Protection::FromFirstStep
            && let Slot::Open(document) = &mut *self.slot.borrow_mut()
            && document.is_modified()
        {
            self.protection.set(Protection::AgainstCrashes);
            // Editing goes on without a journal. `Document::journal_error` tells why.
            _ = Recovery::default().folder().and_then(|folder| document.start_journal(folder));
        }
        // The borrow keeps the callbacks from changing the document.
        let slot = self.slot.borrow();
        let document = slot.document()?;
        let woken = self.observers.wake(document.scene());
        if !is_tick && self.has_transaction(document) {
            woken
        } else {
            woken.and(self.observers.notify(document.scene()))
        }
    }
}

impl Slot {
    fn document(&self) -> Result<&Document> {
        match self {
            Self::Open(document) => Ok(document),
            Self::Taken => Err(reentered()),
            Self::Closed => Err(closed()),
        }
    }

    fn document_mut(&mut self) -> Result<&mut Document> {
        match self {
            Self::Open(document) => Ok(document),
            Self::Taken => Err(reentered()),
            Self::Closed => Err(closed()),
        }
    }
}

impl Drop for State {
    fn drop(&mut self) {
        _ = self.close(false);
    }
}

impl Drop for Taken<'_> {
    fn drop(&mut self) {
        self.state.is_ticking.set(false);
        self.state.slot.replace(self.document.take().map_or(Slot::Closed, Slot::Open));
    }
}

impl PartialEq for SharedDocument {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for SharedDocument {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SharedDocument").field(&Arc::as_ptr(&self.0)).finish()
    }
}

impl fmt::Debug for Hold<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Hold").field("is_ticking", &self.0.is_ticking.get()).finish()
    }
}

fn reentered() -> Error {
    Error::new(
        ErrorCode::Reentered,
        "the document is busy with the call that this callback is part of, so this must wait until that returns",
    )
}

fn closed() -> Error {
    Error::new(ErrorCode::Closed, "the document is closed")
}
