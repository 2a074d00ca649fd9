use pleach_scene::{Edit, Gesture};

use crate::augmentation::{Context, Response};
use crate::camera::Lens;
use crate::error::AugmentationError;
use crate::input::{Drag, DragStep, Signal};

/// A [`Drag`] that edits the document while it lasts, and becomes one undo step.
///
/// Each move starts again from the document as the drag found it. So nothing drifts, and an edit that does nothing
/// leaves no step. Esc, an undo, an error or dropping the drag takes everything back.
#[derive(Debug)]
pub struct EditDrag {
    name: String,
    drag: Drag,
    gesture: Option<Gesture>,
}

impl EditDrag {
    /// A drag whose undo step will have this name.
    pub fn new(name: impl Into<String>, drag: Drag) -> Self {
        Self { name: name.into(), drag, gesture: None }
    }

    /// The drag: where it began, where it is, and whether it is over.
    pub fn drag(&self) -> &Drag {
        &self.drag
    }

    /// Handles a signal. For a move, `edit` is called to make the whole edit from the drag's start. Returns the
    /// response for [`Augmentation::handle`](crate::Augmentation::handle), which leaves a mere click to other handlers.
    pub fn track(
        &mut self,
        signal: &Signal,
        context: &mut Context<'_>,
        edit: impl FnOnce(&mut Edit<'_>, &Drag, &Lens) -> Result<(), AugmentationError>,
    ) -> Result<Response, AugmentationError> {
        let Some(step) = self.drag.track(signal, context.input) else { return Ok(Response::Pass) };
        let document = &mut *context.document;
        let lens = context.lens;
        match (step, self.gesture.take()) {
            // An undo has ended the gesture.
            (_, Some(gesture)) if !document.is_open(&gesture) => {
                _ = self.drag.track(&Signal::Cancel, context.input)
            }
            (DragStep::Commit, Some(gesture)) => document.end_gesture(gesture)?,
            (_, kept) if matches!(signal, Signal::Move { is_superseded: true, .. }) => self.gesture = kept,
            (_, earlier) => {
                if let Some(gesture) = earlier {
                    document.cancel_gesture(gesture);
                }
                if self.drag.is_dragging() {
                    let gesture = document.begin_gesture(&self.name)?;
                    document.try_update_gesture(&gesture, |open| edit(open, &self.drag, lens))?;
                    self.gesture = Some(gesture);
                }
            }
        }
        Ok(Response::claim_if(step != DragStep::Click))
    }
}
