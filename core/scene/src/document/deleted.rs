//! Lists and clears the deleted data that a document still holds.

use std::collections::BTreeMap;

use super::{Document, run_atomically};
use crate::edit::Edit;
use crate::error::SceneError;
use crate::file::Operation;
use crate::graph::Change;
use crate::history::HistoryLimit;
use crate::sync::lock;

/// The parts and materials that a document holds but its scene does not use. They are in the history, or among the
/// unused nodes and materials. A save writes all of them, and [`Document::shared_copy`] omits all of them.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Deleted {
    /// The names of the parts, oldest first.
    pub parts: Vec<String>,
    /// The names of the materials, oldest first.
    pub materials: Vec<String>,
}

/// # Deleted data
impl Document {
    /// Lists the parts and materials that the document holds but its scene does not use. This scans the whole history
    /// and all nodes.
    pub fn deleted(&self) -> Deleted {
        let scene = &self.scene;
        let unplaced = scene.unplaced_nodes();
        let mut parts: BTreeMap<_, _> =
            unplaced.iter().filter_map(|&id| Some((id, scene.node(id).ok()?))).collect();
        let mut materials: BTreeMap<_, _> = scene.materials().collect();
        let used = scene.placed_materials();
        materials.retain(|id, _| !used.contains(id));
        for change in self.history.done().chain(self.history.undone()).flat_map(|step| step.changes()) {
            match change {
                Change::NodeAdded { id, node } | Change::NodeRemoved { id, node }
                    if scene.node(*id).is_err() =>
                {
                    parts.insert(*id, node);
                }
                Change::MaterialAdded { id, material } | Change::MaterialRemoved { id, material }
                    if scene.material(*id).is_err() =>
                {
                    materials.insert(*id, material);
                }
                _ => {}
            }
        }
        Deleted {
            parts: parts.values().filter(|node| node.is_part()).map(|node| node.name().to_owned()).collect(),
            materials: materials.values().map(|material| material.name.clone()).collect(),
        }
    }

    /// Drops all undo and redo steps, and frees the data that only they kept alive. That includes the materials which
    /// those steps left unused. Nodes and materials that were added but never used stay, so that the application can
    /// use them later.
    pub fn clear_history(&mut self) {
        let released = self.history.released_materials();
        self.trim(HistoryLimit::NONE);
        if released.iter().any(|&id| self.scene.is_material_unused(id)) {
            self.edit_without_undo(|edit| edit.remove_unused_materials(released));
        }
    }

    /// Drops all undo and redo steps and [purges](Edit::purge) the scene, so that [`deleted`](Self::deleted) is empty.
    ///
    /// This cannot be undone, and cancels any gesture. The document then counts as modified, because its file holds the
    /// deleted data until the next save.
    pub fn clear_deleted(&mut self) {
        self.trim(HistoryLimit::NONE);
        self.edit_without_undo(|edit| edit.purge());
        lock(&self.binding).forget_saved_state();
    }

    /// The history must be empty, because the edit would otherwise amend the last step.
    fn edit_without_undo(&mut self, remove: impl FnOnce(&mut Edit<'_>) -> Result<(), SceneError>) {
        self.interrupt_gesture();
        let ((), changes) =
            run_atomically(&mut self.scene, remove).expect("what nothing uses can be removed");
        self.add_step(Operation::Amend { changes });
    }
}
