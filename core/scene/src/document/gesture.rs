use std::sync::{Arc, Weak};

use super::{Document, run_atomically};
use crate::edit::Edit;
use crate::error::SceneError;
use crate::file::{Operation, bytes_of};
use crate::graph::{Change, ChangeBatch};
use crate::history::{ChangeMerger, is_mergeable};
use crate::scene::{Selection, SelectionHistory};

/// The token of an open gesture: a series of edits, such as a drag, that becomes one undo step.
///
/// If the token is dropped, the document cancels the gesture before its next change.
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
    /// The changes that roll the gesture back.
    pub(super) fn inverses(&self) -> ChangeBatch {
        Arc::new(Change::inverses(&self.changes).collect())
    }
}

/// # Gestures
///
/// A gesture is a series of edits that are visible at once and become a single undo step at the end. While a gesture is
/// open, the document refuses other edits, and saves, the journal and feeds see the state from before the gesture.
impl Document {
    /// Opens a gesture. `name` becomes the name of its undo step. Fails with [`SceneError::GestureOpen`] if another
    /// gesture is open.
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

    /// Adds an atomic edit to the gesture. If the gesture sets a value repeatedly, its step stores only the original
    /// value and the last value.
    pub fn update_gesture<T>(
        &mut self,
        gesture: &Gesture,
        edit: impl FnOnce(&mut Edit<'_>) -> Result<T, SceneError>,
    ) -> Result<T, SceneError> {
        self.try_update_gesture(gesture, edit)
    }

    /// Like [`update_gesture`](Self::update_gesture), for a closure that fails with your own error type.
    pub fn try_update_gesture<T, E: From<SceneError>>(
        &mut self,
        gesture: &Gesture,
        edit: impl FnOnce(&mut Edit<'_>) -> Result<T, E>,
    ) -> Result<T, E> {
        let open =
            self.gesture.as_mut().filter(|open| gesture.is_token_of(open)).ok_or(SceneError::GestureOver)?;
        let (value, changes) = run_atomically(&mut self.scene, edit)?;
        open.merger.extend(&mut open.changes, Arc::unwrap_or_clone(changes).into_iter());
        Ok(value)
    }

    /// Gives the gesture's undo step another name, such as one that says how far a drag has gone. Does nothing if the gesture
    /// is over.
    pub fn rename_gesture(&mut self, gesture: &Gesture, name: impl Into<String>) {
        if let Some(open) = self.gesture.as_mut().filter(|open| gesture.is_token_of(open)) {
            open.name = name.into().into();
        }
    }

    /// Commits the gesture as one undo step. A gesture that only set values, and left them as they began, adds no step.
    ///
    /// Fails with [`SceneError::GestureOver`] if the gesture has been cancelled, for example by an undo.
    pub fn end_gesture(&mut self, gesture: Gesture) -> Result<(), SceneError> {
        let open = self.gesture.take_if(|open| gesture.is_token_of(open)).ok_or(SceneError::GestureOver)?;
        let OpenGesture { name, mut changes, selection_before, .. } = open;
        changes.retain(|change| !is_no_op(change));
        self.add_step(Operation::Commit { name, changes: changes.into(), selection_before });
        Ok(())
    }

    /// Rolls the gesture back, and adds no step. Does nothing if the gesture has already been cancelled.
    pub fn cancel_gesture(&mut self, gesture: Gesture) {
        drop(gesture);
        self.cancel_dropped_gesture();
    }

    /// Whether any gesture is open.
    pub fn has_gesture(&self) -> bool {
        self.gesture.as_ref().is_some_and(|open| open.token.strong_count() > 0)
    }

    /// Whether the given gesture is still open. An undo may have cancelled it.
    pub fn is_open(&self, gesture: &Gesture) -> bool {
        self.gesture.as_ref().is_some_and(|open| gesture.is_token_of(open))
    }

    pub(super) fn require_no_gesture(&mut self) -> Result<(), SceneError> {
        self.cancel_dropped_gesture();
        if self.gesture.is_some() { Err(SceneError::GestureOpen) } else { Ok(()) }
    }

    /// Rolls back a gesture whose token was dropped, without waiting for the next change. A view calls this at each
    /// tick.
    #[doc(hidden)]
    pub fn cancel_dropped_gesture(&mut self) {
        if !self.has_gesture() {
            self.interrupt_gesture();
        }
    }

    /// Rolls back any gesture. Returns true if a gesture was open, or if a dropped gesture still had changes in the
    /// scene.
    pub(super) fn interrupt_gesture(&mut self) -> bool {
        let was_live =
            self.has_gesture() || self.gesture.as_ref().is_some_and(|open| !open.changes.is_empty());
        if let Some(open) = self.gesture.take() {
            self.scene.restore_state(&open.inverses(), &open.selection_before);
            self.scene.selection_history = open.selection_history_before;
        }
        was_live
    }

    /// The selection that saves and feeds see. During a gesture, that is the selection from before the gesture.
    pub(super) fn committed_selection(&self) -> &Selection {
        self.gesture.as_ref().map_or(&self.scene.selection, |open| &open.selection_before)
    }
}

impl Gesture {
    fn is_token_of(&self, open: &OpenGesture) -> bool {
        open.token.as_ptr() == Arc::as_ptr(&self.0)
    }
}

/// Whether the change leaves its value the same bit for bit. `==` is not enough, because a replica never receives a
/// dropped change and must stay identical.
fn is_no_op(change: &Change) -> bool {
    if !is_mergeable(change) {
        return false;
    }
    let inverse = change.inverse();
    *change == inverse && bytes_of(change) == bytes_of(&inverse)
}
