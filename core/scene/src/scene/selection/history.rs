use std::collections::VecDeque;
use std::sync::Arc;

use super::{ItemState, Selection};
use crate::instance::Instance;
use crate::scene::Scene;

const MAX_ENTRIES: usize = 32;

/// The latest changes of the selection, newest last, for [`go_back`](super::SelectionMut::go_back).
#[derive(Debug, Clone, Default)]
pub(crate) struct SelectionHistory(VecDeque<Arc<HistoryEntry>>);

/// The data that restores the selection before a change from the selection after it.
#[derive(Debug)]
pub(super) enum HistoryEntry {
    Full(Selection),
    /// Keeping the whole selection would make each click copy it.
    Difference {
        added: Vec<Instance>,
        removed: Vec<(Instance, ItemState)>,
        active: Option<Instance>,
    },
}

impl SelectionHistory {
    pub(crate) fn record_replacement(scene: &mut Scene, before: &Selection) {
        if scene.selection != *before {
            scene.selection_history.push(HistoryEntry::Full(before.clone()));
        }
    }

    pub(super) fn push(&mut self, entry: HistoryEntry) {
        if self.0.len() == MAX_ENTRIES {
            self.0.pop_front();
        }
        self.0.push_back(Arc::new(entry));
    }

    /// The latest selection that differs from the present one, and how many entries of the history come before it.
    pub(super) fn previous(&self, scene: &Scene) -> Option<(usize, Selection)> {
        let mut selection = scene.selection.clone();
        self.0.iter().enumerate().rev().find_map(|(index, entry)| {
            entry.restore(&mut selection, scene);
            let alive = selection.pruned(scene, |_, part, subshape| part.has_subshape(subshape));
            (alive != scene.selection).then_some((index, alive))
        })
    }

    pub(super) fn truncate(&mut self, length: usize) {
        self.0.truncate(length);
    }
}

impl HistoryEntry {
    fn restore(&self, selection: &mut Selection, scene: &Scene) {
        let follow = |item: &Instance| scene.follow(item).ok();
        match self {
            Self::Full(whole) => {
                let items = whole
                    .items
                    .iter()
                    .filter_map(|(item, subshapes)| Some((follow(item)?, subshapes.clone())));
                *selection = Selection::with_subshapes(items, whole.active().and_then(follow));
            }
            Self::Difference { added, removed, active } => {
                for item in added.iter().filter_map(follow) {
                    selection.remove(&item);
                }
                for (item, ItemState { subshapes, next }) in removed.iter().rev() {
                    if let Some(item) = follow(item) {
                        selection.insert(
                            &item,
                            ItemState { subshapes: subshapes.clone(), next: next.as_ref().and_then(follow) },
                        );
                    }
                }
                selection.activate(active.as_ref().and_then(follow));
            }
        }
    }
}
