//! A scene with a history, and what keeps both safe.

mod deleted;
mod gesture;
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

/// A scene and its history.
///
/// Once it has been [opened](Self::open) or [saved](Self::save_as), or [given a folder](Self::start_journal), a
/// journal makes each step recoverable.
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
    /// As of the last step, so that an edit that was taken back leaves no trace in the file.
    highest_id: u64,
    gesture: Option<gesture::OpenGesture>,
    /// What a later version wrote into the file.
    unknown_sections: Arc<[Section]>,
    /// Which file and records it was made from, until it is edited otherwise.
    position: Option<ChainPosition>,
    /// As of the last step. Records leave out the assets in it.
    asset_counts: AssetRefCounts,
    feeds: Vec<Weak<Mutex<replica::Outbox>>>,
    /// Shared with a save that is under way.
    binding: Arc<Mutex<FileBinding>>,
}

impl Document {
    /// A document whose history starts at this scene.
    pub fn new(scene: Scene) -> Self {
        Self::with_id(scene, DocumentId::random())
    }

    /// The same with a given id.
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
            position: None,
            feeds: Vec::new(),
        }
    }

    /// Its UUID.
    pub fn id(&self) -> DocumentId {
        self.id
    }

    /// The scene as it is now.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The scene as of the last step, without the history. The document is closed as if it were dropped.
    pub fn into_scene(mut self) -> Scene {
        self.interrupt_gesture();
        self.scene
    }

    /// Changes what is selected. That is not a step, but each step restores the selection that went with it.
    pub fn selection_mut(&mut self) -> SelectionMut<'_> {
        self.cancel_dropped_gesture();
        self.scene.selection_mut()
    }

    /// Runs `edit` as one step that can be undone.
    ///
    /// If it returns an error or panics, nothing has happened: not to the scene, the selection, the history
    /// or any listener. If it leaves the graph alone, there is no step and redo stays possible.
    pub fn transaction<T>(
        &mut self,
        name: impl Into<String>,
        edit: impl FnOnce(&mut Edit<'_>) -> Result<T, SceneError>,
    ) -> Result<T, SceneError> {
        self.try_transaction(name, edit)
    }

    /// A [`transaction`](Self::transaction) that can fail with an error of the application's own.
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

    /// A [`transaction`](Self::transaction) that becomes part of the last step, as when parts are regenerated
    /// right after a change to their parameters. If there is no step, it cannot be undone.
    ///
    /// While there are steps to redo, it is refused with [`SceneError::StepSuperseded`]. Work that ends after the user
    /// has had a turn belongs in [`amend_step`](Self::amend_step).
    pub fn amend<T>(
        &mut self,
        edit: impl FnOnce(&mut Edit<'_>) -> Result<T, SceneError>,
    ) -> Result<T, SceneError> {
        self.try_amend(edit)
    }

    /// An [`amend`](Self::amend) that can fail with an error of the application's own.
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

    /// An [`amend`](Self::amend) for late work, such as that of another thread. It is refused with
    /// [`SceneError::StepSuperseded`] unless this step is still the last, with none to redo after it.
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

    /// An [`amend_step`](Self::amend_step) that can fail with an error of the application's own.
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

    /// Takes back the last step, exactly. Returns that step, or `None` if there is none.
    ///
    /// During a gesture it cancels that instead.
    pub fn undo(&mut self) -> Option<&Step> {
        if self.interrupt_gesture() {
            return None;
        }
        let step = self.history.done().next_back()?;
        let changes = Arc::new(Change::inverses(&step.changes).collect());
        self.scene.travel(&changes, &step.selection_before);
        self.record_operation(&Operation::Undo, &changes);
        self.history.undone().next()
    }

    /// Does the last undone step again. Returns that step, or `None` if there is none.
    ///
    /// During a gesture it cancels that instead.
    pub fn redo(&mut self) -> Option<&Step> {
        self.cancel_dropped_gesture();
        if self.interrupt_gesture() {
            return None;
        }
        let step = self.history.undone().next()?;
        let changes = Arc::clone(&step.changes);
        self.scene.travel(&changes, &step.selection_after);
        self.record_operation(&Operation::Redo, &changes);
        self.history.done().next_back()
    }

    /// Cancels any gesture, and undoes or redoes until this many steps can be undone, or as near as it gets.
    pub fn jump_to(&mut self, undo_steps: usize) {
        self.interrupt_gesture();
        while self.history.done().len() > undo_steps && self.undo().is_some() {}
        while self.history.done().len() < undo_steps && self.redo().is_some() {}
    }

    /// The steps that can be undone, starting with the next.
    pub fn undo_steps(&self) -> impl ExactSizeIterator<Item = &Step> + DoubleEndedIterator {
        self.history.done().rev()
    }

    /// The steps that can be redone, starting with the next.
    pub fn redo_steps(&self) -> impl ExactSizeIterator<Item = &Step> + DoubleEndedIterator {
        self.history.undone()
    }

    /// The step that was last made, undone or redone, in words for a status line or a screen reader: "Undid Move: Left
    /// wheel in Rear axle, at x -1300, y 780, z 330 mm." It says where what the step changed is now.
    pub fn describe_last_edit(&self) -> Option<String> {
        self.history.latest().map(|step| self.scene.describe_step(step))
    }

    /// The sum of [`Step::bytes`] over all steps.
    pub fn history_bytes(&self) -> usize {
        self.history.bytes()
    }

    /// How much history is kept.
    pub fn history_limit(&self) -> HistoryLimit {
        self.history_limit
    }

    /// Drops the steps beyond a limit, now and after each new one. The limit itself is not saved.
    pub fn set_history_limit(&mut self, limit: HistoryLimit) {
        self.history_limit = limit;
        self.trim(limit);
    }

    /// Whether it differs from what was last saved or opened, or for a new document from its start. Undo or redo
    /// back to that state clears it. The selection, an open gesture and refined meshes do not count.
    pub fn is_modified(&self) -> bool {
        lock(&self.binding).is_modified()
    }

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

/// Runs an edit whole or not at all, and returns its changes too.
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
