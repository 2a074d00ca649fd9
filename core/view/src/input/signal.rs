use std::sync::Arc;

use pleach_geometry::glam::DVec2;
use smallvec::SmallVec;

use super::bindings::Source;
use super::pointer_event::PointerEvent;

/// Normalised input: what an [`Event`](crate::Event) becomes once mouse, pen and touch are one pointer and key repeats
/// are gone.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Signal {
    /// The pointer has moved.
    #[non_exhaustive]
    Move {
        /// The pointer's position. A locked pointer stays in the centre of the picture.
        position: DVec2,
        /// The motion since the last move.
        delta: DVec2,
        /// Whether the very next signal is another move, so that costly work can wait for that move.
        is_superseded: bool,
    },
    /// The pointer has left the view, or the last finger has lifted.
    Leave,
    /// A button or a key has gone down, an axis has been deflected, or the wheel has turned.
    Press(Press),
    /// A press has ended. For the wheel, the release follows the press at once.
    Release(Source),
    /// Two or more fingers have moved.
    #[non_exhaustive]
    Pinch {
        /// The fingers' centroid.
        center: DVec2,
        /// The motion of the centroid.
        pan: DVec2,
        /// The factor by which the fingers have spread.
        scale: f64,
    },
    /// A pointer event on a 2D element. Only the augmentation that owns the element gets it.
    Element(Box<PointerEvent>),
    /// Any drag that a press began must be undone, and no release of a button will follow.
    ///
    /// `Cancel` also comes before each press of Esc. Claiming it says that there was something to cancel, and that
    /// press then does nothing more.
    Cancel,
}

/// A press of a button or a key, a deflection of an axis, or a turn of the wheel.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Press {
    /// The button, key, axis or wheel. A finger is the primary button here.
    pub source: Source,
    /// A pen's pressure, an axis's value or a wheel's lines, and otherwise 1.
    pub value: f64,
    /// Where the pointer is, if it is in the view.
    pub position: Option<DVec2>,
    /// The actions that the press starts, each with the scale of its binding.
    pub(super) actions: SmallVec<[(Arc<str>, f64); 2]>,
}

impl Press {
    /// Whether the press is bound to this action, given the modifiers that are held.
    pub fn starts(&self, action: &str) -> bool {
        self.value_of(action).is_some()
    }

    /// The value that the press gives this action, if it starts the action.
    pub fn value_of(&self, action: &str) -> Option<f64> {
        self.actions.iter().find(|(name, _)| **name == *action).map(|(_, scale)| scale * self.value)
    }
}

impl Signal {
    /// Whether the signal goes only to the handler that has captured the pointer.
    pub(crate) fn is_from_pointer(&self) -> bool {
        matches!(
            self,
            Self::Move { .. }
                | Self::Press(Press { source: Source::Button(_), .. })
                | Self::Release(Source::Button(_))
        )
    }
}
