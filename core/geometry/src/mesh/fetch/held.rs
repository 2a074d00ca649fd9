//! Keeps a view's meshes from the memory budget. A picture that needs more than the budget would otherwise never be
//! complete.

use std::any::Any;
use std::sync::{Arc, Mutex, PoisonError};

use super::{Fetcher, Waiting};

/// Meshes, and levels of detail.
pub(super) type Values = Vec<Arc<dyn Any + Send + Sync>>;

/// What the workers have read for a view.
#[derive(Debug, Default)]
pub(super) struct Arrivals(Mutex<Values>);

/// The meshes from files that one view keeps in memory.
#[derive(Debug, Default)]
pub struct HeldMeshes {
    /// Those of the last frame that never waited, and of the last that did.
    used: [Values; 2],
    arrivals: Arc<Arrivals>,
}

impl Arrivals {
    pub(super) fn add(&self, value: Arc<dyn Any + Send + Sync>) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(value);
    }
}

impl HeldMeshes {
    /// A fetcher for the view's next frame. What the workers read for it is held until
    /// [`release_arrivals`](Self::release_arrivals).
    pub fn fetcher(&self, waiting: Waiting) -> Fetcher {
        Fetcher { arrivals: Arc::downgrade(&self.arrivals), ..Fetcher::new(waiting) }
    }

    /// Holds what a frame has used, in place of what the last frame of its kind has.
    pub fn hold(&mut self, fetcher: Fetcher) {
        self.used[usize::from(fetcher.waiting != Waiting::Never)] = fetcher.used.into_inner();
    }

    /// Lets go of what the workers have read so far.
    pub fn release_arrivals(&mut self) {
        self.arrivals.0.lock().unwrap_or_else(PoisonError::into_inner).clear();
    }
}
