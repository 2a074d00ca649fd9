//! Values that are read on demand, and dropped again under a memory budget.

use std::collections::VecDeque;
use std::fmt;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak};

use super::source::AssetError;

const DEFAULT_BUDGET: usize = 256 << 20;

/// Keeps what was last read from one file. It evicts by the clock algorithm, which approximates least recently used.
pub struct AssetCache {
    state: Mutex<CacheState>,
    failures: AtomicUsize,
}

struct CacheState {
    /// Each entry has its size in bytes.
    clock: VecDeque<(Arc<dyn Evict>, usize)>,
    bytes: usize,
    budget: usize,
}

/// A value that can be read again after it was evicted. Whoever still holds the value keeps it available.
pub(crate) struct OnDemand<T> {
    /// Made on first use, since most of a large file is never read.
    slot: OnceLock<Arc<Slot<T>>>,
}

struct Slot<T> {
    state: Mutex<SlotState<T>>,
    is_queued: AtomicBool,
}

struct SlotState<T> {
    value: Weak<T>,
    cached: Option<Arc<T>>,
    was_used: bool,
    failure: Option<AssetError>,
}

trait Evict: Send + Sync {
    /// Drops the value and returns true, unless the value was used since the last call.
    fn evict_if_unused(&self) -> bool;
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl AssetCache {
    /// Sets how many bytes the cache may hold.
    pub fn set_budget(&self, bytes: usize) {
        let mut state = lock(&self.state);
        state.budget = bytes;
        state.evict();
    }

    /// How many bytes the cache holds.
    pub fn bytes(&self) -> usize {
        lock(&self.state).bytes
    }

    /// How many values have failed to be read.
    pub fn failures(&self) -> usize {
        self.failures.load(Relaxed)
    }

    /// Counts a value that has failed to be read.
    pub fn note_failure(&self) {
        self.failures.fetch_add(1, Relaxed);
    }
}

impl CacheState {
    fn evict(&mut self) {
        while self.bytes > self.budget
            && let Some((entry, bytes)) = self.clock.pop_front()
        {
            if entry.evict_if_unused() {
                self.bytes -= bytes;
            } else {
                self.clock.push_back((entry, bytes));
            }
        }
    }
}

impl Default for AssetCache {
    fn default() -> Self {
        let state = CacheState { clock: VecDeque::new(), bytes: 0, budget: DEFAULT_BUDGET };
        Self { state: Mutex::new(state), failures: AtomicUsize::new(0) }
    }
}

impl fmt::Debug for AssetCache {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "AssetCache({} bytes)", self.bytes())
    }
}

impl<T: Send + Sync + 'static> OnDemand<T> {
    /// The value, if it is in memory.
    #[inline]
    pub(crate) fn get(&self) -> Option<Arc<T>> {
        let mut state = lock(&self.slot.get()?.state);
        state.was_used = true;
        state.value.upgrade()
    }

    /// `read` returns the value, and the bytes that it takes in memory.
    pub(crate) fn get_or_read(
        &self,
        cache: &AssetCache,
        read: impl FnOnce() -> Result<(Arc<T>, usize), AssetError>,
    ) -> Result<Arc<T>, AssetError> {
        if let Some(value) = self.get() {
            return Ok(value);
        }
        if let Some(failure) = self.failure().filter(|failure| !matches!(failure, AssetError::Io(_))) {
            return Err(failure);
        }
        let read = read();
        let slot = self.slot();
        let mut state = lock(&slot.state);
        // Another thread may have been quicker.
        if let Some(value) = state.value.upgrade() {
            return Ok(value);
        }
        if std::mem::replace(&mut state.failure, read.as_ref().err().cloned()).is_none() && read.is_err() {
            cache.note_failure();
        }
        let (value, bytes) = read?;
        state.value = Arc::downgrade(&value);
        state.cached = Some(Arc::clone(&value));
        drop(state);

        let mut cache = lock(&cache.state);
        cache.clock.push_back((Arc::clone(slot) as _, bytes));
        cache.bytes += bytes;
        cache.evict();
        Ok(value)
    }

    /// Why the last attempt to read the value failed.
    pub(crate) fn failure(&self) -> Option<AssetError> {
        lock(&self.slot.get()?.state).failure.clone()
    }

    /// Notes that a worker is to read the value. Returns false if that was noted before.
    pub(crate) fn mark_queued(&self) -> bool {
        !self.slot().is_queued.swap(true, Relaxed)
    }

    pub(crate) fn unmark_queued(&self) {
        self.slot().is_queued.store(false, Relaxed);
    }

    fn slot(&self) -> &Arc<Slot<T>> {
        self.slot.get_or_init(|| {
            let state = SlotState { value: Weak::new(), cached: None, was_used: false, failure: None };
            Arc::new(Slot { state: Mutex::new(state), is_queued: AtomicBool::new(false) })
        })
    }
}

impl<T> Default for OnDemand<T> {
    fn default() -> Self {
        Self { slot: OnceLock::new() }
    }
}

impl<T: Send + Sync> Evict for Slot<T> {
    fn evict_if_unused(&self) -> bool {
        let mut state = lock(&self.state);
        let is_unused = !std::mem::take(&mut state.was_used);
        if is_unused && state.cached.take().is_some_and(|value| Arc::strong_count(&value) == 1) {
            // A weak reference would keep the value's own allocation.
            state.value = Weak::new();
        }
        is_unused
    }
}
