use std::time::Instant;

use pleach_geometry::glam::DVec2;
use pleach_scene::{Hit, Instance};
use serde::{Deserialize, Serialize};

use super::bindings::Source;

/// What the pointer has done to an instance.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum PointerEventKind {
    /// It has come over it, by its own motion or by that of the scene or the camera.
    Enter,
    /// It is over it no longer. The instance may be dead by now.
    Leave,
    /// Something was pressed over it.
    Down,
    /// What was pressed over it has been released or cancelled, wherever the pointer is.
    Up,
    /// What was pressed over it has been released without a drag, or on the screen, over it again. It follows the
    /// `Up`.
    Click,
    /// The pointer has moved, past the threshold of a drag, since something was pressed over it.
    Drag,
}

/// One entry in the log that a tick returns.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct PointerEvent {
    /// What has happened.
    pub kind: PointerEventKind,
    /// The instance whose node asked for it: the part, or a group that holds it.
    pub instance: Instance,
    /// Where the part was hit: last for a `Leave`, and at the press for an `Up`, a `Click` or a `Drag`.
    pub hit: Hit,
    /// Whether the instance is in a segment on the screen, and not in the document. The ids of nodes in the two
    /// can be equal, and instances never are.
    pub is_on_screen: bool,
    /// What was pressed. `Enter` and `Leave` have nothing.
    pub source: Option<Source>,
    /// The analog value of the press: a pen's pressure, an axis or the wheel's lines, times any action's scale.
    pub value: Option<f64>,
    /// Where the pointer is, or last was.
    pub position: DVec2,
    /// From where it was pressed to there.
    pub offset: DVec2,
    /// Whether an `Up` is from a cancel, and not from a release.
    pub is_cancelled: bool,
    /// Greater than that of every earlier event, in any view.
    pub sequence: u64,
    /// The number of the view's tick, from 1.
    pub tick: u64,
    /// When it happened.
    pub time: Instant,
}
