use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Selection;
use crate::graph::Change;
use crate::instance::Instance;
use crate::model::{LinkId, NodeId};
use crate::scene::Scene;

/// Keeps the selection alive during one edit, at a cost that follows the items affected. Looking at all of them
/// after each call would make a loop over a large selection quadratic.
#[derive(Debug, Default)]
pub(crate) struct SelectionTracker {
    removed: Vec<LinkId>,
    reshaped: FxHashSet<NodeId>,
    /// For each link, the items whose way has it, and perhaps some that are items no longer.
    through: Option<Through>,
}

type Through = FxHashMap<LinkId, SmallVec<[Instance; 1]>>;

impl SelectionTracker {
    pub(crate) fn note(&mut self, change: &Change) {
        match change {
            Change::LinkRemoved { id, .. } => self.removed.push(*id),
            Change::NodeChanged { id, before, after } if before.bodies() != after.bodies() => {
                _ = self.reshaped.insert(*id)
            }
            _ => {}
        }
    }

    /// Drops the subshapes that new meshes lack. It looks at every item, so it waits for the end of the edit.
    pub(crate) fn prune(&self, scene: &mut Scene) {
        if !self.reshaped.is_empty() {
            scene.selection = scene.selection.pruned(scene, |part| self.reshaped.contains(&part));
        }
    }

    pub(crate) fn note_new_selection(&mut self) {
        self.through = None;
    }

    /// Replaces items by what they have become, in place, and drops those that are gone.
    pub(crate) fn update(&mut self, scene: &mut Scene) {
        let removed = std::mem::take(&mut self.removed);
        if removed.is_empty() || scene.selection.is_empty() {
            return;
        }
        let through = self.through.get_or_insert_with(|| index_of(&scene.selection));
        let active = scene.selection.active().and_then(|item| scene.follow(item).ok());
        // A removal may have been taken back since.
        for link in removed.into_iter().filter(|&link| scene.graph.link_key(link).is_err()) {
            for old in through.remove(&link).into_iter().flatten() {
                if let Some(spot) = scene.selection.remove(&old)
                    && let Ok(new) = scene.follow(&old)
                    && scene.selection.insert(&new, spot)
                {
                    add_to(through, &new);
                }
            }
        }
        scene.selection.activate(active);
    }
}

fn index_of(selection: &Selection) -> Through {
    let mut through = Through::default();
    selection.iter().for_each(|item| add_to(&mut through, item));
    through
}

fn add_to(through: &mut Through, item: &Instance) {
    item.links_upward().for_each(|link| through.entry(link).or_default().push(item.clone()));
}
