use crate::error::SceneError;
use crate::graph::{Change, ChangeBatch};
use crate::scene::{Scene, Selection, SelectionHistory, SelectionMut, SelectionTracker};

/// The bookkeeping of one open edit. However it ends, even by a panic, it leaves the scene consistent and its
/// listeners informed.
#[derive(Debug)]
pub(crate) struct Transaction<'a> {
    pub(crate) scene: &'a mut Scene,
    /// `None` while neither a history, a listener nor a savepoint wants them.
    records: Option<Vec<Change>>,
    selection_before: Selection,
    tracker: SelectionTracker,
    on_drop: OnDrop,
}

/// A state within a transaction that it can go back to.
pub(crate) struct Savepoint {
    records: Option<usize>,
}

#[derive(Debug, Clone, Copy)]
enum OnDrop {
    Commit,
    RollBack,
    Nothing,
}

impl<'a> Transaction<'a> {
    /// One that is taken back unless it is committed.
    pub(crate) fn atomic(scene: &'a mut Scene) -> Self {
        Self::open(scene, Some(Vec::new()), OnDrop::RollBack)
    }

    /// One whose changes stay, whatever happens.
    pub(crate) fn without_history(scene: &'a mut Scene) -> Self {
        let records = scene.listeners.is_listening().then(Vec::new);
        Self::open(scene, records, OnDrop::Commit)
    }

    fn open(scene: &'a mut Scene, records: Option<Vec<Change>>, on_drop: OnDrop) -> Self {
        scene.listeners.edit_is_open = true;
        Self {
            selection_before: scene.selection.clone(),
            scene,
            records,
            tracker: SelectionTracker::default(),
            on_drop,
        }
    }

    pub(crate) fn apply(&mut self, change: Change) -> Result<(), SceneError> {
        self.scene.apply(&change)?;
        self.tracker.note(&change);
        if let Some(records) = &mut self.records {
            records.push(change);
        }
        Ok(())
    }

    pub(crate) fn savepoint(&mut self) -> Savepoint {
        let records = self.records.as_ref().map(Vec::len);
        self.records.get_or_insert_default();
        Savepoint { records }
    }

    pub(crate) fn since(&self, savepoint: &Savepoint) -> &[Change] {
        &self.records.as_deref().unwrap_or_default()[savepoint.records.unwrap_or(0)..]
    }

    /// Keeps the changes since the savepoint, or takes them back.
    pub(crate) fn release(&mut self, savepoint: Savepoint, keep: bool) {
        let Some(records) = &mut self.records else { return };
        if !keep {
            self.scene.retrace(Change::inverses(&records.split_off(savepoint.records.unwrap_or(0))));
        }
        self.records.take_if(|_| savepoint.records.is_none());
    }

    /// Moves the selection along with its instances, and drops those that are gone.
    pub(crate) fn update_selection(&mut self) {
        self.tracker.update(self.scene);
    }

    pub(crate) fn selection_mut(&mut self) -> SelectionMut<'_> {
        self.update_selection();
        self.tracker.note_new_selection();
        self.scene.selection_mut()
    }

    /// Ends the edit, and returns its changes to the graph.
    pub(crate) fn commit(&mut self) -> ChangeBatch {
        self.on_drop = OnDrop::Nothing;
        self.update_selection();
        self.tracker.prune(self.scene);
        let mut changes = self.records.take().unwrap_or_default();
        changes.shrink_to_fit();
        let changes = changes.into();
        self.scene.announce(&changes, &self.selection_before);
        SelectionHistory::note_replacement(self.scene, &self.selection_before);
        changes
    }
}

impl Drop for Transaction<'_> {
    fn drop(&mut self) {
        match self.on_drop {
            OnDrop::Commit => drop(self.commit()),
            OnDrop::RollBack => {
                self.release(Savepoint { records: Some(0) }, false);
                self.scene.selection = self.selection_before.clone();
            }
            OnDrop::Nothing => {}
        }
        self.scene.listeners.edit_is_open = false;
    }
}
