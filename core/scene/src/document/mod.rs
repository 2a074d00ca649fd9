//! `Document`: a scene with undo, saving, crash recovery and replicas.

mod deleted;
mod gesture;
mod on_demand;
mod opening;
mod recording;
mod refine;
mod replay;
mod replica;
mod saving;
mod snapshot;
pub(crate) mod storage;

use std::fmt;
use std::sync::{Arc, Mutex, Weak};

use crate::edit::{Edit, Transaction};
use crate::error::SceneError;
use crate::file::{ChainPosition, Operation, Section};
use crate::graph::{AssetRefCounts, Change, ChangeBatch};
use crate::history::{History, HistoryLimit, Step, StepId};
use crate::model::DocumentId;
use crate::scene::{Scene, SelectionMut};
use crate::sync::lock;

pub use deleted::Deleted;
pub use gesture::Gesture;
pub use opening::Opening;
pub use refine::Refinement;
pub use replica::Feed;
pub use saving::Save;
use storage::FileBinding;
pub use storage::{Recovery, copy_access};

/// A document: a scene with its undo history and its file.
///
/// After [`open`](Self::open), [`save_as`](Self::save_as) or [`start_journal`](Self::start_journal), a write-ahead
/// journal records each step, so that unsaved work survives a crash.
///
/// ```
/// let mut document = pleach::Document::new(pleach::sample::car());
/// for name in ["Saloon", "Estate"] {
///     document.transaction(name, |edit| edit.rename_node(edit.root(), name))?;
/// }
/// assert!(document.undo_steps().map(|step| step.name()).eq(["Estate", "Saloon"]));
///
/// // The history is part of the file.
/// let mut copy = pleach::Document::read(&document.snapshot().to_bytes()[..])?;
/// copy.undo();
/// assert_eq!(copy.scene().node(copy.scene().root())?.name(), "Saloon");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Document {
    id: DocumentId,
    pub(crate) scene: Scene,
    history: History,
    history_limit: HistoryLimit,
    /// The highest id as of the last step. The scene's own counter also counts edits that were rolled back, which must
    /// leave no trace in the file.
    highest_id: u64,
    gesture: Option<gesture::OpenGesture>,
    /// Optional sections that a newer version of Pleach wrote. Saving preserves them.
    unknown_sections: Arc<[Section]>,
    /// Holds the meshes that were read from the file.
    asset_cache: Arc<pleach_geometry::AssetCache>,
    /// The position in the hash chain of the file and the records that this document was built from. Any other
    /// operation on the document resets it to `None`.
    position: Option<ChainPosition>,
    /// The scene's assets as of the last step. Records omit these assets.
    asset_counts: AssetRefCounts,
    feeds: Vec<Weak<Mutex<replica::Outbox>>>,
    /// Shared with any save that is in progress.
    binding: Arc<Mutex<FileBinding>>,
}

impl Document {
    /// Creates an untitled document with a random id. Its history starts at `scene`.
    pub fn new(scene: Scene) -> Self {
        Self::with_id(scene, DocumentId::random())
    }

    /// Like [`new`](Self::new), with the given id.
    pub fn with_id(scene: Scene, id: DocumentId) -> Self {
        Self::assemble(id, scene, History::new())
    }

    fn assemble(id: DocumentId, scene: Scene, history: History) -> Self {
        Self {
            id,
            highest_id: scene.ids.highest,
            binding: Arc::new(Mutex::new(FileBinding::new(Recovery::default(), history.state()))),
            asset_counts: AssetRefCounts::of(&scene.graph),
            scene,
            history,
            history_limit: HistoryLimit::default(),
            gesture: None,
            unknown_sections: Arc::default(),
            asset_cache: Arc::default(),
            position: None,
            feeds: Vec::new(),
        }
    }

    /// The document's UUID.
    pub fn id(&self) -> DocumentId {
        self.id
    }

    /// The current scene, including the edits of an open gesture.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// Returns the scene as of the last step, without the history. The document is closed as if it were dropped.
    pub fn into_scene(mut self) -> Scene {
        self.interrupt_gesture();
        self.scene
    }

    /// Gives access to change the selection. Changing the selection adds no undo step, but undo and redo restore the
    /// selection that belongs to each step.
    pub fn selection_mut(&mut self) -> SelectionMut<'_> {
        self.cancel_dropped_gesture();
        self.scene.selection_mut()
    }

    /// Runs `edit` as an atomic transaction, which becomes one undo step.
    ///
    /// If `edit` returns an error or panics, the transaction is rolled back: the scene, the selection and the history
    /// are unchanged, and no listener sees a change. If `edit` does not change the graph, no step is added and the redo
    /// steps stay.
    #[doc(alias = "command", alias = "OpenCommand", alias = "CommitCommand")]
    pub fn transaction<T>(
        &mut self,
        name: impl Into<String>,
        edit: impl FnOnce(&mut Edit<'_>) -> Result<T, SceneError>,
    ) -> Result<T, SceneError> {
        self.try_transaction(name, edit)
    }

    /// Like [`transaction`](Self::transaction), for a closure that fails with your own error type.
    pub fn try_transaction<T, E: From<SceneError>>(
        &mut self,
        name: impl Into<String>,
        edit: impl FnOnce(&mut Edit<'_>) -> Result<T, E>,
    ) -> Result<T, E> {
        self.require_no_gesture()?;
        let name = name.into().into();
        let selection_before = self.scene.selection.clone();
        let (value, changes) = run_atomically(&mut self.scene, edit)?;
        self.add_step(Operation::Commit { name, changes, selection_before });
        Ok(value)
    }

    /// Runs a [`transaction`](Self::transaction) that becomes part of the last undo step, for example to regenerate
    /// parts right after their parameters have changed. If there is no undo step, the edit cannot be undone.
    ///
    /// Fails with [`SceneError::StepSuperseded`] while there are steps to redo. If the user may have made another step
    /// in the meantime, use [`amend_step`](Self::amend_step).
    pub fn amend<T>(
        &mut self,
        edit: impl FnOnce(&mut Edit<'_>) -> Result<T, SceneError>,
    ) -> Result<T, SceneError> {
        self.try_amend(edit)
    }

    /// Like [`amend`](Self::amend), for a closure that fails with your own error type.
    pub fn try_amend<T, E: From<SceneError>>(
        &mut self,
        edit: impl FnOnce(&mut Edit<'_>) -> Result<T, E>,
    ) -> Result<T, E> {
        self.require_no_gesture()?;
        if self.history.undone().len() > 0 {
            return Err(SceneError::StepSuperseded.into());
        }
        let (value, changes) = run_atomically(&mut self.scene, edit)?;
        self.add_step(Operation::Amend { changes });
        Ok(value)
    }

    /// Like [`amend`](Self::amend), for a late result such as geometry from another thread. Fails with
    /// [`SceneError::StepSuperseded`] unless `step` is still the last undo step and there is no step to redo.
    ///
    /// ```
    /// use pleach::{Document, SceneError};
    ///
    /// let mut document = Document::new(pleach::sample::car());
    /// document.transaction("Widen", |edit| edit.set_attribute(edit.root(), "acme:width", 1900))?;
    /// let widen = document.undo_steps().next().unwrap().id();
    /// document.transaction("Rename", |edit| edit.rename_node(edit.root(), "Estate"))?;
    /// let late = document.amend_step(widen, |edit| edit.set_attribute(edit.root(), "acme:mass", 1400));
    /// assert_eq!(late, Err(SceneError::StepSuperseded));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn amend_step<T>(
        &mut self,
        step: StepId,
        edit: impl FnOnce(&mut Edit<'_>) -> Result<T, SceneError>,
    ) -> Result<T, SceneError> {
        self.try_amend_step(step, edit)
    }

    /// Like [`amend_step`](Self::amend_step), for a closure that fails with your own error type.
    pub fn try_amend_step<T, E: From<SceneError>>(
        &mut self,
        step: StepId,
        edit: impl FnOnce(&mut Edit<'_>) -> Result<T, E>,
    ) -> Result<T, E> {
        if self.undo_steps().next().map(Step::id) != Some(step) {
            return Err(SceneError::StepSuperseded.into());
        }
        self.try_amend(edit)
    }

    /// Undoes the last step, and restores the scene bit for bit. Returns that step, or `None` if there is nothing to
    /// undo.
    ///
    /// If a gesture is open, `undo` cancels the gesture instead and returns `None`.
    pub fn undo(&mut self) -> Option<&Step> {
        if self.interrupt_gesture() {
            return None;
        }
        let step = self.history.done().next_back()?;
        let changes = Arc::new(Change::inverses(&step.changes).collect());
        self.scene.restore_state(&changes, &step.selection_before);
        self.record_operation(&Operation::Undo, &changes);
        self.history.undone().next()
    }

    /// Redoes the last undone step. Returns that step, or `None` if there is nothing to redo.
    ///
    /// If a gesture is open, `redo` cancels the gesture instead and returns `None`.
    pub fn redo(&mut self) -> Option<&Step> {
        self.cancel_dropped_gesture();
        if self.interrupt_gesture() {
            return None;
        }
        let step = self.history.undone().next()?;
        let changes = Arc::clone(&step.changes);
        self.scene.restore_state(&changes, &step.selection_after);
        self.record_operation(&Operation::Redo, &changes);
        self.history.done().next_back()
    }

    /// Cancels any gesture, and then undoes or redoes until `undo_steps` steps can be undone or no step is left to
    /// redo.
    pub fn jump_to(&mut self, undo_steps: usize) {
        self.interrupt_gesture();
        while self.history.done().len() > undo_steps && self.undo().is_some() {}
        while self.history.done().len() < undo_steps && self.redo().is_some() {}
    }

    /// The steps that can be undone, starting with the next to undo.
    pub fn undo_steps(&self) -> impl ExactSizeIterator<Item = &Step> + DoubleEndedIterator {
        self.history.done().rev()
    }

    /// The steps that can be redone, starting with the next to redo.
    pub fn redo_steps(&self) -> impl ExactSizeIterator<Item = &Step> + DoubleEndedIterator {
        self.history.undone()
    }

    /// Describes the step that was last committed, undone or redone, for a status line or a screen reader.
    ///
    /// The text gives the current position of an instance that the step changed: "Undid Move: Left wheel in Rear axle,
    /// at x -1300, y 780, z 330 mm."
    pub fn describe_last_edit(&self) -> Option<String> {
        self.history.latest().map(|step| self.scene.describe_step(step))
    }

    /// The sum of [`Step::bytes`] over all steps.
    pub fn history_bytes(&self) -> usize {
        self.history.bytes()
    }

    /// The limit on the size of the undo history.
    pub fn history_limit(&self) -> HistoryLimit {
        self.history_limit
    }

    /// Limits the size of the undo history. Steps beyond the limit are dropped at once and after each new step. The
    /// limit is not saved in the file.
    pub fn set_history_limit(&mut self, limit: HistoryLimit) {
        self.history_limit = limit;
        self.trim(limit);
    }

    /// Whether the document has unsaved changes.
    ///
    /// The document is compared with the state in which it was last saved, opened or created, so an undo or redo back
    /// to that state clears the flag. The selection, an open gesture and refined meshes do not count as changes.
    #[doc(alias = "dirty")]
    pub fn is_modified(&self) -> bool {
        lock(&self.binding).is_modified()
    }

    /// Records a `Commit` or an `Amend`, unless it has no changes, and then enforces the history limit.
    fn add_step(&mut self, operation: Operation) {
        if let Operation::Commit { changes, .. } | Operation::Amend { changes } = &operation
            && !changes.is_empty()
        {
            self.highest_id = self.scene.ids.highest;
            self.record_operation(&operation, changes);
            self.trim(self.history_limit);
        }
    }

    fn trim(&mut self, limit: HistoryLimit) {
        if let Some((done, undone)) = self.history.steps_to_keep(limit) {
            self.record_operation(&Operation::Trim { done, undone }, &[]);
        }
    }
}

/// Runs an edit, and rolls it back if it fails. Returns the edit's value and its changes.
fn run_atomically<T, E>(
    scene: &mut Scene,
    edit: impl FnOnce(&mut Edit<'_>) -> Result<T, E>,
) -> Result<(T, ChangeBatch), E> {
    let mut open = Edit { transaction: Transaction::atomic(scene) };
    let value = edit(&mut open)?;
    Ok((value, open.transaction.commit()))
}

impl Default for Document {
    fn default() -> Self {
        Self::new(Scene::new())
    }
}

impl fmt::Debug for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Document")
            .field("id", &self.id)
            .field("scene", &self.scene)
            .field("undo_steps", &self.undo_steps().len())
            .field("redo_steps", &self.redo_steps().len())
            .finish_non_exhaustive()
    }
}
