use pleach_geometry::glam::DVec2;
use pleach_scene::{Hit, Instance};
use serde::{Deserialize, Serialize};
use web_time::Instant;

use super::bindings::Source;

/// What the pointer has done to an instance.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum PointerEventKind {
    /// The pointer has come over the instance, by its own motion or by that of the scene or the camera.
    Enter,
    /// The pointer is no longer over the instance, which may be dead by now.
    Leave,
    /// A source was pressed over the instance.
    Down,
    /// A press that began over the instance has been released or cancelled, wherever the pointer is.
    Up,
    /// A press that began over the instance has been released without a drag. For a 2D element, a release over the same
    /// element also counts. `Click` follows the `Up`.
    Click,
    /// The pointer has moved, past the threshold of a drag, since a press over the instance.
    Drag,
}

/// A pointer event on an instance. [`View::tick`](crate::View::tick) returns these.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct PointerEvent {
    /// What has happened.
    pub kind: PointerEventKind,
    /// The instance whose node handles the event: the part, or a group that holds it.
    pub instance: Instance,
    /// Where the part was hit: the last hit for a `Leave`, and the hit at the press for an `Up`, a `Click` or a `Drag`.
    pub hit: Hit,
    /// Whether the instance is in a segment on the screen, and not in the document. A segment and a document can have
    /// equal node ids, but never equal instances.
    pub is_on_screen: bool,
    /// What was pressed. `Enter` and `Leave` have no source.
    pub source: Option<Source>,
    /// The analog value of the press: a pen's pressure, an axis or the wheel's lines, times any action's scale.
    pub value: Option<f64>,
    /// Where the pointer is, or last was.
    pub position: DVec2,
    /// The offset from the position of the press to [`position`](Self::position).
    pub offset: DVec2,
    /// Whether an `Up` is from a cancel, and not from a release.
    pub is_cancelled: bool,
    /// A number that is greater than that of every earlier event, in any view.
    pub sequence: u64,
    /// The number of the view's tick, from 1.
    pub tick: u64,
    /// When the event happened.
    pub time: Instant,
}
