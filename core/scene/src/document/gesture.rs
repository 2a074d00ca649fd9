use std::sync::{Arc, Weak};

use super::{Document, run_atomically};
use crate::edit::Edit;
use crate::error::SceneError;
use crate::file::{Operation, bytes_of};
use crate::graph::{Change, ChangeBatch};
use crate::history::{ChangeMerger, is_mergeable};
use crate::scene::{Selection, SelectionHistory};

/// The token of an open gesture, such as a drag. Dropping it cancels the gesture when the document is next used
/// for a change.
///
/// ```
/// use pleach::glam::{DAffine3, DVec3};
/// use pleach::{Document, Scope, Space};
///
/// let mut document = Document::new(pleach::sample::car());
/// let axle = document.scene().find("/Front axle")?;
/// let nudge = DAffine3::from_translation(DVec3::X);
/// let gesture = document.begin_gesture("Lengthen")?;
/// for _ in 0..50 {
///     document.update_gesture(&gesture, |edit| edit.transform([&axle], nudge, Space::World, Scope::AllUses))?;
/// }
/// document.end_gesture(gesture)?;
/// assert_eq!(document.scene().world_transform(&axle)?.translation.x, 1350.0);
/// assert_eq!(document.undo_steps().len(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
#[must_use = "a gesture is cancelled unless it is ended"]
pub struct Gesture(Arc<()>);

pub(super) struct OpenGesture {
    token: Weak<()>,
    name: Arc<str>,
    changes: Vec<Change>,
    merger: ChangeMerger,
    pub(super) selection_before: Selection,
    selection_history_before: SelectionHistory,
}

impl OpenGesture {
    /// What takes the scene back to its last step.
    pub(super) fn inverses(&self) -> ChangeBatch {
        Arc::new(Change::inverses(&self.changes).collect())
    }
}

/// # Gestures
///
/// A gesture is many edits that show at once and become one step. Until it ends, saves, the journal and feeds know
/// nothing of it, and other edits are refused.
impl Document {
    /// Opens a gesture.
    pub fn begin_gesture(&mut self, name: impl Into<String>) -> Result<Gesture, SceneError> {
        self.require_no_gesture()?;
        let gesture = Gesture(Arc::default());
        self.gesture = Some(OpenGesture {
            token: Arc::downgrade(&gesture.0),
            name: name.into().into(),
            changes: Vec::new(),
            merger: ChangeMerger::default(),
            selection_before: self.scene.selection.clone(),
            selection_history_before: self.scene.selection_history.clone(),
        });
        Ok(gesture)
    }

    /// Adds an edit to the gesture, whole or not at all. Of the values that it sets again and again, only the first
    /// and the last are kept.
    pub fn update_gesture<T>(
        &mut self,
        gesture: &Gesture,
        edit: impl FnOnce(&mut Edit<'_>) -> Result<T, SceneError>,
    ) -> Result<T, SceneError> {
        self.try_update_gesture(gesture, edit)
    }

    /// An [`update_gesture`](Self::update_gesture) that can fail with an error of the application's own.
    pub fn try_update_gesture<T, E: From<SceneError>>(
        &mut self,
        gesture: &Gesture,
        edit: impl FnOnce(&mut Edit<'_>) -> Result<T, E>,
    ) -> Result<T, E> {
        let open =
            self.gesture.as_mut().filter(|open| gesture.is_token_of(open)).ok_or(SceneError::GestureOver)?;
        let (value, changes) = run_atomically(&mut self.scene, edit)?;
        open.merger.extend(&mut open.changes, &changes);
        Ok(value)
    }

    /// Makes the gesture one step, unless it only set values and they ended where they began. If an undo has
    /// cancelled it, the error is [`SceneError::GestureOver`].
    pub fn end_gesture(&mut self, gesture: Gesture) -> Result<(), SceneError> {
        let open = self.gesture.take_if(|open| gesture.is_token_of(open)).ok_or(SceneError::GestureOver)?;
        let OpenGesture { name, mut changes, selection_before, .. } = open;
        changes.retain(|change| !is_no_op(change));
        self.add_step(Operation::Commit { name, changes: changes.into(), selection_before });
        Ok(())
    }

    /// Takes the gesture back without a trace. One that is over already is left at that.
    pub fn cancel_gesture(&mut self, gesture: Gesture) {
        drop(gesture);
        self.cancel_dropped_gesture();
    }

    /// Whether a gesture is open.
    pub fn has_gesture(&self) -> bool {
        self.gesture.as_ref().is_some_and(|open| open.token.strong_count() > 0)
    }

    /// Whether this one still is. An undo may have cancelled it.
    pub fn is_open(&self, gesture: &Gesture) -> bool {
        self.gesture.as_ref().is_some_and(|open| gesture.is_token_of(open))
    }

    pub(super) fn require_no_gesture(&mut self) -> Result<(), SceneError> {
        self.cancel_dropped_gesture();
        if self.gesture.is_some() { Err(SceneError::GestureOpen) } else { Ok(()) }
    }

    /// Takes back a gesture whose token was dropped, without waiting for the next change. Each tick of a view does.
    #[doc(hidden)]
    pub fn cancel_dropped_gesture(&mut self) {
        if !self.has_gesture() {
            self.interrupt_gesture();
        }
    }

    /// Cancels any gesture. Returns whether one was going on, or was dropped but still showing.
    pub(super) fn interrupt_gesture(&mut self) -> bool {
        let was_live =
            self.has_gesture() || self.gesture.as_ref().is_some_and(|open| !open.changes.is_empty());
        if let Some(open) = self.gesture.take() {
            self.scene.travel(&open.inverses(), &open.selection_before);
            self.scene.selection_history = open.selection_history_before;
        }
        was_live
    }

    /// The selection as saves and feeds see it.
    pub(super) fn committed_selection(&self) -> &Selection {
        self.gesture.as_ref().map_or(&self.scene.selection, |open| &open.selection_before)
    }
}

impl Gesture {
    fn is_token_of(&self, open: &OpenGesture) -> bool {
        open.token.as_ptr() == Arc::as_ptr(&self.0)
    }
}

/// Whether the change leaves its value as it was, to the bit: a replica never gets such a change, and must stay identical.
fn is_no_op(change: &Change) -> bool {
    if !is_mergeable(change) {
        return false;
    }
    let inverse = change.inverse();
    *change == inverse && bytes_of(change) == bytes_of(&inverse)
}
