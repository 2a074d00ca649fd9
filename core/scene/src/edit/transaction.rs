use crate::error::SceneError;
use crate::graph::{Change, ChangeBatch};
use crate::scene::{Scene, Selection, SelectionHistory, SelectionMut, SelectionTracker};

/// The bookkeeping of one open edit. However it ends, even by a panic, it leaves the scene consistent and its listeners
/// notified.
#[derive(Debug)]
pub(crate) struct Transaction<'a> {
    pub(crate) scene: &'a mut Scene,
    /// The changes so far. `None` while no history, listener or savepoint needs them.
    recorded: Option<Vec<Change>>,
    selection_before: Selection,
    tracker: SelectionTracker,
    on_drop: OnDrop,
}

/// A state that a transaction can roll back to.
pub(crate) struct Savepoint {
    /// How many changes came before the savepoint. `None` if changes were not being recorded.
    change_count: Option<usize>,
}

#[derive(Debug, Clone, Copy)]
enum OnDrop {
    Commit,
    RollBack,
    Nothing,
}

impl<'a> Transaction<'a> {
    /// A transaction that is rolled back unless it is committed.
    pub(crate) fn atomic(scene: &'a mut Scene) -> Self {
        Self::open(scene, Some(Vec::new()), OnDrop::RollBack)
    }

    /// A transaction whose changes stay, even after an error or a panic.
    pub(crate) fn without_history(scene: &'a mut Scene) -> Self {
        let recorded = scene.listeners.is_listening().then(Vec::new);
        Self::open(scene, recorded, OnDrop::Commit)
    }

    fn open(scene: &'a mut Scene, recorded: Option<Vec<Change>>, on_drop: OnDrop) -> Self {
        scene.listeners.edit_is_open = true;
        Self {
            selection_before: scene.selection.clone(),
            scene,
            recorded,
            tracker: SelectionTracker::default(),
            on_drop,
        }
    }

    pub(crate) fn apply(&mut self, change: Change) -> Result<(), SceneError> {
        self.scene.apply(&change)?;
        self.tracker.record(&change);
        if let Some(recorded) = &mut self.recorded {
            recorded.push(change);
        }
        Ok(())
    }

    pub(crate) fn savepoint(&mut self) -> Savepoint {
        let change_count = self.recorded.as_ref().map(Vec::len);
        self.recorded.get_or_insert_default();
        Savepoint { change_count }
    }

    pub(crate) fn since(&self, savepoint: &Savepoint) -> &[Change] {
        &self.recorded.as_deref().unwrap_or_default()[savepoint.change_count.unwrap_or(0)..]
    }

    /// Keeps the changes since the savepoint, or rolls them back.
    pub(crate) fn release(&mut self, savepoint: Savepoint, keep: bool) {
        let Some(recorded) = &mut self.recorded else { return };
        if !keep {
            self.scene
                .apply_recorded(Change::inverses(&recorded.split_off(savepoint.change_count.unwrap_or(0))));
        }
        if savepoint.change_count.is_none() {
            self.recorded = None;
        }
    }

    /// Makes the selection follow its instances, and drops the deleted ones.
    pub(crate) fn update_selection(&mut self) {
        self.tracker.update(self.scene);
    }

    pub(crate) fn selection_mut(&mut self) -> SelectionMut<'_> {
        self.update_selection();
        self.tracker.prune(self.scene);
        self.tracker.invalidate_index();
        self.scene.selection_mut()
    }

    /// Declares that the selection's subshapes are meant for the meshes as they are now.
    pub(crate) fn keep_selected_subshapes(&mut self) {
        self.tracker.skip_pruning();
    }

    /// Ends the edit, and returns its changes to the graph.
    pub(crate) fn commit(&mut self) -> ChangeBatch {
        self.on_drop = OnDrop::Nothing;
        self.update_selection();
        self.tracker.prune(self.scene);
        let mut changes = self.recorded.take().unwrap_or_default();
        changes.shrink_to_fit();
        let changes = changes.into();
        self.scene.notify_listeners(&changes, &self.selection_before);
        SelectionHistory::record_replacement(self.scene, &self.selection_before);
        changes
    }
}

impl Drop for Transaction<'_> {
    fn drop(&mut self) {
        match self.on_drop {
            OnDrop::Commit => drop(self.commit()),
            OnDrop::RollBack => {
                self.release(Savepoint { change_count: Some(0) }, false);
                self.scene.selection = self.selection_before.clone();
            }
            OnDrop::Nothing => {}
        }
        self.scene.listeners.edit_is_open = false;
    }
}
