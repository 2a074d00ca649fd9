use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use crate::error::{Defect, NurbsError};

/// Lets another thread follow and cancel tessellations, and limits the total number of points in all that share it.
#[derive(Debug)]
pub struct TessellationProgress {
    limit: usize,
    points: AtomicUsize,
    faces: AtomicUsize,
    is_stopped: AtomicBool,
}

impl Default for TessellationProgress {
    fn default() -> Self {
        Self::new(30_000_000)
    }
}

impl TessellationProgress {
    /// Every point that is tried counts towards `limit`, even on a face that is restarted or abandoned.
    pub fn new(limit: usize) -> Self {
        Self { limit, points: 0.into(), faces: 0.into(), is_stopped: false.into() }
    }

    /// How many faces have been tessellated or abandoned.
    pub fn faces_done(&self) -> usize {
        self.faces.load(Relaxed)
    }

    /// Cancels the tessellations: they fail soon, as if they had passed the limit.
    pub fn stop(&self) {
        self.is_stopped.store(true, Relaxed);
    }

    pub(crate) fn count_face(&self) {
        self.faces.fetch_add(1, Relaxed);
    }

    pub(crate) fn spend(&self, points: usize) -> Result<(), Defect> {
        self.points.fetch_add(points, Relaxed);
        self.check().map_err(|_| Defect::TooManyPoints)
    }

    pub(crate) fn check(&self) -> Result<(), NurbsError> {
        let is_over = self.is_stopped.load(Relaxed) || self.points.load(Relaxed) > self.limit;
        if is_over { Err(NurbsError::TooManyPoints { limit: self.limit }) } else { Ok(()) }
    }
}
