use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Selection;
use crate::graph::Change;
use crate::instance::Instance;
use crate::model::{LinkId, Node, NodeId};
use crate::scene::Scene;

/// Keeps the selection up to date during one edit, at a cost that is proportional to the items affected. Checking every
/// item after each call would make a loop over a large selection quadratic.
#[derive(Debug, Default)]
pub(crate) struct SelectionTracker {
    removed: Vec<LinkId>,
    /// The parts whose bodies have changed, as they were when the selection was last pruned.
    reshaped: FxHashMap<NodeId, Node>,
    /// For each link, the items whose path contains it. Some of them may have been deselected since.
    items_by_link: Option<ItemsByLink>,
}

type ItemsByLink = FxHashMap<LinkId, SmallVec<[Instance; 1]>>;

impl SelectionTracker {
    pub(crate) fn record(&mut self, change: &Change) {
        match change {
            Change::LinkRemoved { id, .. } => self.removed.push(*id),
            Change::NodeChanged { id, before, after } if before.bodies() != after.bodies() => {
                self.reshaped.entry(*id).or_insert_with(|| (**before).clone());
            }
            _ => {}
        }
    }

    /// Drops the subshapes that new meshes lack, or number differently. This checks every item, so it runs only at the
    /// end of the edit, and before the edit selects anything of the new meshes.
    pub(crate) fn prune(&mut self, scene: &mut Scene) {
        if !self.reshaped.is_empty() {
            scene.selection = scene.selection.pruned(scene, |id, part, subshape| {
                self.reshaped
                    .get(&id)
                    .is_none_or(|before| part.has_subshape(subshape) && part.shares_id_with(before, subshape))
            });
        }
        self.skip_pruning();
    }

    pub(crate) fn skip_pruning(&mut self) {
        self.reshaped.clear();
    }

    pub(crate) fn invalidate_index(&mut self) {
        self.items_by_link = None;
    }

    /// Follows the items whose paths have changed, keeping their positions, and drops the deleted items.
    pub(crate) fn update(&mut self, scene: &mut Scene) {
        let removed = std::mem::take(&mut self.removed);
        if removed.is_empty() || scene.selection.is_empty() {
            return;
        }
        let items_by_link = self.items_by_link.get_or_insert_with(|| index_of(&scene.selection));
        let active = scene.selection.active().and_then(|item| scene.follow(item).ok());
        // A removal may have been rolled back since.
        for link in removed.into_iter().filter(|&link| scene.graph.link_key(link).is_err()) {
            for old in items_by_link.remove(&link).into_iter().flatten() {
                if let Some(state) = scene.selection.remove(&old)
                    && let Ok(new) = scene.follow(&old)
                    && scene.selection.insert(&new, state)
                {
                    add_to(items_by_link, &new);
                }
            }
        }
        scene.selection.activate(active);
    }
}

fn index_of(selection: &Selection) -> ItemsByLink {
    let mut items_by_link = ItemsByLink::default();
    for item in selection {
        add_to(&mut items_by_link, item);
    }
    items_by_link
}

fn add_to(items_by_link: &mut ItemsByLink, item: &Instance) {
    for link in item.links_upward() {
        items_by_link.entry(link).or_default().push(item.clone());
    }
}
