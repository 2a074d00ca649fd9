use std::sync::Arc;

use crate::{Change, Scene, SceneError, Selection};

/// The bookkeeping of one open edit. However it ends, even by a panic, it leaves the scene consistent and its
/// listeners informed.
#[derive(Debug)]
pub(crate) struct Transaction<'a> {
    pub(crate) scene: &'a mut Scene,
    /// `None` if neither a history nor a listener wants them.
    records: Option<Vec<Change>>,
    selection_before: Selection,
    removed_links: bool,
    on_drop: OnDrop,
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
        let records = scene.audience.is_listening().then(Vec::new);
        Self::open(scene, records, OnDrop::Commit)
    }

    fn open(scene: &'a mut Scene, records: Option<Vec<Change>>, on_drop: OnDrop) -> Self {
        scene.audience.edit_is_open = true;
        Self { selection_before: scene.selection.clone(), scene, records, removed_links: false, on_drop }
    }

    pub(crate) fn apply(&mut self, change: Change) -> Result<(), SceneError> {
        self.scene.apply(&change)?;
        self.removed_links |= matches!(change, Change::LinkRemoved { .. });
        if let Some(records) = &mut self.records {
            records.push(change);
        }
        Ok(())
    }

    /// Ends the edit, and returns its changes to the graph.
    pub(crate) fn commit(&mut self) -> Arc<[Change]> {
        self.on_drop = OnDrop::Nothing;
        if self.removed_links {
            let dead =
                self.scene.selection.iter().filter(|item| !self.scene.is_alive(item)).cloned().collect();
            self.scene.selection.remove(dead);
        }
        let changes = self.records.take().unwrap_or_default().into();
        self.scene.announce(&changes, &self.selection_before);
        changes
    }

    fn roll_back(&mut self) {
        let inverses: Vec<_> = self.records.iter().flatten().rev().map(Change::inverse).collect();
        self.scene.retrace(&inverses);
        self.scene.selection = self.selection_before.clone();
    }
}

impl Drop for Transaction<'_> {
    fn drop(&mut self) {
        match self.on_drop {
            OnDrop::Commit => drop(self.commit()),
            OnDrop::RollBack => self.roll_back(),
            OnDrop::Nothing => {}
        }
        self.scene.audience.edit_is_open = false;
    }
}
