//! Animated camera transitions.

use std::time::Duration;

use pleach_geometry::Camera;

use super::rig::posed;

/// An animated transition from one camera to another. Everything but the pose changes at once.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Flight {
    pub(crate) from: Camera,
    pub(crate) to: Camera,
    /// `None` until the next tick if the flight was started between ticks, since the view may have been idle for long.
    pub(crate) elapsed: Option<Duration>,
}

impl Flight {
    /// The camera after some more time, or `None` once the flight is over.
    pub(crate) fn advance(&mut self, time: Duration, duration: Duration) -> Option<Camera> {
        let elapsed = *self.elapsed.insert(self.elapsed.map_or(Duration::ZERO, |elapsed| elapsed + time));
        if elapsed >= duration {
            return None;
        }
        let fraction = elapsed.div_duration_f64(duration);
        let Self { from, to, .. } = *self;
        let eased = fraction * fraction * (3.0 - 2.0 * fraction);
        let ratio = to.distance() / from.distance();
        // The distance changes by equal factors, and the target keeps pace, so a small part stays in the picture.
        let grown = ratio.powf(eased);
        let travelled = if (ratio - 1.0).abs() > 1e-6 { (grown - 1.0) / (ratio - 1.0) } else { eased };
        let target = from.target().lerp(to.target(), travelled);
        let rotation = from.rotation().slerp(to.rotation(), eased);
        let rotation = if from.rotation() == to.rotation() { to.rotation() } else { rotation.normalize() };
        Some(posed(to, target, rotation, from.distance() * grown))
    }
}
