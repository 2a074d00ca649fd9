use pleach_geometry::glam::DVec2;

use super::Input;
use super::bindings::Source;
use super::signal::{Press, Signal};

/// A drag gesture: follows one press to a click, or past a threshold into a drag that is committed or cancelled.
#[derive(Debug, Clone, PartialEq)]
pub struct Drag {
    source: Source,
    origin: DVec2,
    position: DVec2,
    threshold: f64,
    state: State,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum State {
    Pressed,
    Dragging,
    Over,
}

/// What a signal means for a [`Drag`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum DragStep {
    /// The press was released within the threshold. The drag is over.
    Click,
    /// The pointer has passed the threshold. This is the first move too.
    Start,
    /// The pointer has moved again.
    Move,
    /// The press was released after the drag had started. The drag is over.
    Commit,
    /// Esc was pressed, the focus was lost or another handler took the pointer. The drag is over, started or not.
    Cancel,
}

impl Drag {
    /// Begins to follow a press, unless the pointer is not in the view. The threshold is 4 pixels, or 10 for a finger.
    pub fn new(press: &Press, input: &Input) -> Option<Self> {
        let origin = press.position?;
        let threshold = if input.is_finger() { 10.0 } else { 4.0 };
        Some(Self { source: press.source, origin, position: origin, threshold, state: State::Pressed })
    }

    /// Sets how many pixels the pointer must go for the drag to start. With more than the default, claim the press, or
    /// box selection takes the pointer first.
    #[must_use]
    pub fn with_threshold(self, threshold: f64) -> Self {
        Self { threshold, ..self }
    }

    /// Handles a signal, and returns what it means for the drag, if anything.
    pub fn track(&mut self, signal: &Signal, input: &Input) -> Option<DragStep> {
        let (state, step) = match (self.state, signal) {
            (State::Over, _) => return None,
            (state, &Signal::Move { position, delta, .. }) => {
                self.position = if input.is_pointer_locked() { self.position + delta } else { position };
                match state {
                    State::Pressed if self.offset().length() < self.threshold => return None,
                    State::Pressed => (State::Dragging, DragStep::Start),
                    _ => (State::Dragging, DragStep::Move),
                }
            }
            (State::Pressed, Signal::Release(source)) if *source == self.source => {
                (State::Over, DragStep::Click)
            }
            (_, Signal::Release(source)) if *source == self.source => (State::Over, DragStep::Commit),
            (_, Signal::Cancel) => (State::Over, DragStep::Cancel),
            _ => return None,
        };
        self.state = state;
        Some(step)
    }

    /// What was pressed.
    pub fn source(&self) -> Source {
        self.source
    }

    /// The pointer's position at the press.
    pub fn origin(&self) -> DVec2 {
        self.origin
    }

    /// Where the pointer is, or would be if it were not locked.
    pub fn position(&self) -> DVec2 {
        self.position
    }

    /// The offset from the origin to the position.
    pub fn offset(&self) -> DVec2 {
        self.position - self.origin
    }

    /// Whether the drag has started and is not over.
    pub fn is_dragging(&self) -> bool {
        self.state == State::Dragging
    }

    /// Whether the drag has ended, in any way.
    pub fn is_over(&self) -> bool {
        self.state == State::Over
    }
}
