use pleach_geometry::glam::DVec2;

use super::event::PointerId;

/// What several fingers at once mean.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
#[non_exhaustive]
pub enum MultiTouch {
    /// A pinch and a pan. The second finger cancels the first finger's drag.
    #[default]
    Pinch,
    /// One pointer that follows the fingers' centroid, and does not jump when a finger comes or goes.
    Merge,
}

/// The fingers that are down.
#[derive(Debug, Default)]
pub(super) struct Touches {
    pub(super) fingers: Vec<(u64, DVec2)>,
    /// The offset from the fingers' centroid to the pointer.
    pub(super) offset: DVec2,
}

impl Touches {
    pub(super) fn is_empty(&self) -> bool {
        self.fingers.is_empty()
    }

    pub(super) fn has(&self, id: PointerId) -> bool {
        self.fingers.iter().any(|&(finger, _)| id == PointerId::Touch(finger))
    }

    pub(super) fn centroid(&self) -> DVec2 {
        self.fingers.iter().map(|(_, position)| position).sum::<DVec2>() / self.fingers.len() as f64
    }

    pub(super) fn spread(&self) -> f64 {
        let centroid = self.centroid();
        self.fingers.iter().map(|(_, position)| position.distance(centroid)).sum()
    }
}
