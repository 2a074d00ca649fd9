use std::sync::Arc;

use pleach_geometry::glam::DVec2;
use smallvec::SmallVec;

use super::bindings::Source;
use super::pointer_event::PointerEvent;

/// What an [`Event`](crate::Event) comes to, once mouse, pen and touch are one pointer and repeats are gone.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Signal {
    /// The pointer has moved.
    #[non_exhaustive]
    Move {
        /// Where it is. A locked pointer stays in the middle of the picture.
        position: DVec2,
        /// How far it has come.
        delta: DVec2,
        /// Whether the very next signal is another move, so that costly work can wait for that.
        is_superseded: bool,
    },
    /// The pointer has left the view, or the last finger has lifted.
    Leave,
    /// A button or a key has gone down, an axis has left its rest, or the wheel has turned.
    Press(Press),
    /// That is over. For the wheel it follows at once.
    Release(Source),
    /// Two or more fingers have moved.
    #[non_exhaustive]
    Pinch {
        /// Where their middle is.
        center: DVec2,
        /// How far that has come.
        pan: DVec2,
        /// How many times farther apart they are.
        scale: f64,
    },
    /// Something has happened to an element on the screen. Only the augmentation that owns it is told.
    Element(Box<PointerEvent>),
    /// Whatever a press began must be taken back, and no release of a button will follow.
    ///
    /// It also comes before each press of Esc. Claiming it says that there was something to take back, and that press
    /// then does nothing more.
    Cancel,
}

/// What has been pressed.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Press {
    /// The button, key, axis or wheel. A finger is the primary button here.
    pub source: Source,
    /// A pen's pressure, an axis's value or a wheel's lines, and otherwise 1.
    pub value: f64,
    /// Where the pointer is, if it is in the view.
    pub position: Option<DVec2>,
    /// Each with the scale of its binding.
    pub(super) actions: SmallVec<[(Arc<str>, f64); 2]>,
}

impl Press {
    /// Whether it is bound to this action, given the modifiers that are held.
    pub fn starts(&self, action: &str) -> bool {
        self.value_of(action).is_some()
    }

    /// The value that it gives this action, if it starts it.
    pub fn value_of(&self, action: &str) -> Option<f64> {
        self.actions.iter().find(|(name, _)| **name == *action).map(|(_, scale)| scale * self.value)
    }
}

impl Signal {
    /// Whether it belongs to whoever has captured the pointer.
    pub(crate) fn is_from_pointer(&self) -> bool {
        matches!(
            self,
            Self::Move { .. }
                | Self::Press(Press { source: Source::Button(_), .. })
                | Self::Release(Source::Button(_))
        )
    }
}
