//! What a document still holds of things that were deleted, and how to be rid of it.

use std::collections::BTreeMap;

use super::{Document, run_atomically};
use crate::edit::Edit;
use crate::error::SceneError;
use crate::file::Operation;
use crate::graph::Change;
use crate::history::HistoryLimit;
use crate::sync::lock;

/// What a document holds although its scene does not use it: in its history, or among its unused nodes and
/// materials. Saving writes all of this, and [`Document::shared_copy`] none.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Deleted {
    /// The name of each such part, oldest first.
    pub parts: Vec<String>,
    /// The name of each such material, oldest first.
    pub materials: Vec<String>,
}

/// # Deleted things
impl Document {
    /// The parts and materials that the document holds and its scene does not use. It looks through the whole
    /// history and all nodes.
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

    /// Forgets all steps, which frees whatever only they kept. That includes the materials which those steps took out
    /// of use. Materials and nodes that were added and never used stay, for the application to use later.
    pub fn clear_history(&mut self) {
        let released = self.history.released_materials();
        self.trim(HistoryLimit::NONE);
        if released.iter().any(|&id| self.scene.is_material_unused(id)) {
            self.edit_without_undo(|edit| edit.remove_unused_materials(released));
        }
    }

    /// Forgets all steps and [purges](Edit::purge) the scene, so that nothing is [`deleted`](Self::deleted) any more.
    /// It cannot be undone, and cancels any gesture. The document counts as modified, since its file still holds all
    /// that until it is saved.
    pub fn clear_deleted(&mut self) {
        self.trim(HistoryLimit::NONE);
        self.edit_without_undo(|edit| edit.purge());
        lock(&self.binding).forget_saved_state();
    }

    /// There must be no step, which the edit would otherwise join.
    fn edit_without_undo(&mut self, remove: impl FnOnce(&mut Edit<'_>) -> Result<(), SceneError>) {
        self.interrupt_gesture();
        let ((), changes) =
            run_atomically(&mut self.scene, remove).expect("what nothing uses can be removed");
        self.add_step(Operation::Amend { changes });
    }
}
