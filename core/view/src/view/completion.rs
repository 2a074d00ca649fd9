//! What a view still owes of its picture: meshes that are being read, and parts that the renderer has not drawn yet.

use pleach_frame::Frame;
use pleach_geometry::{HeldMeshes, WorkerProgress};

#[derive(Debug, Default)]
pub(super) struct Completion {
    /// Present if the last frame had gaps: how far the workers had come before it.
    pub(super) gaps_since: Option<WorkerProgress>,
    /// Whether the frame at rest has asked for meshes that were not at hand.
    pub(super) awaits_workers: bool,
    pub(super) held: HeldMeshes,
    /// The last frame, if it is progressive and may not be finished.
    pub(super) progressive: Option<Frame>,
    /// Whether the renderer has drawn only some of it.
    pub(super) is_unfinished: bool,
}

impl Completion {
    /// Whether a frame could fill gaps of the last.
    pub(super) fn has_more_to_show(&self) -> bool {
        self.gaps_since.is_some_and(|since| since != WorkerProgress::now() || !WorkerProgress::is_under_way())
    }

    /// Whether the view waits for the workers, so that only looking again can tell when it needs a frame.
    pub(super) fn is_loading(&self) -> bool {
        (self.awaits_workers || self.gaps_since.is_some()) && WorkerProgress::is_under_way()
    }
}
