use std::collections::VecDeque;
use std::sync::Arc;

use super::{Selection, Spot};
use crate::instance::Instance;
use crate::scene::Scene;

const LENGTH: usize = 32;

/// The latest changes of selection, newest last, to go back through.
#[derive(Debug, Clone, Default)]
pub(crate) struct SelectionHistory(VecDeque<Arc<Earlier>>);

/// How to get the selection before a change from the one after it.
#[derive(Debug)]
pub(super) enum Earlier {
    Whole(Selection),
    /// Keeping the whole selection would make each click copy it.
    Difference {
        added: Vec<Instance>,
        removed: Vec<(Instance, Spot)>,
        active: Option<Instance>,
    },
}

impl SelectionHistory {
    pub(crate) fn note_replacement(scene: &mut Scene, before: &Selection) {
        if scene.selection != *before {
            scene.selection_history.push(Earlier::Whole(before.clone()));
        }
    }

    pub(super) fn push(&mut self, earlier: Earlier) {
        if self.0.len() == LENGTH {
            self.0.pop_front();
        }
        self.0.push_back(Arc::new(earlier));
    }

    /// The latest selection that differs from the present one, and how much of the trail lies before it.
    pub(super) fn previous(&self, scene: &Scene) -> Option<(usize, Selection)> {
        let mut selection = scene.selection.clone();
        self.0.iter().enumerate().rev().find_map(|(index, earlier)| {
            earlier.restore(&mut selection, scene);
            let alive = selection.pruned(scene, |_| true);
            (alive != scene.selection).then_some((index, alive))
        })
    }

    pub(super) fn truncate(&mut self, length: usize) {
        self.0.truncate(length);
    }
}

impl Earlier {
    fn restore(&self, selection: &mut Selection, scene: &Scene) {
        let follow = |item: &Instance| scene.follow(item).ok();
        match self {
            Self::Whole(whole) => {
                let items = whole
                    .items
                    .iter()
                    .filter_map(|(item, narrowing)| Some((follow(item)?, narrowing.clone())));
                *selection = Selection::narrowed(items, whole.active().and_then(follow));
            }
            Self::Difference { added, removed, active } => {
                added.iter().filter_map(follow).for_each(|item| _ = selection.remove(&item));
                for (item, Spot { narrowing, next }) in removed.iter().rev() {
                    if let Some(item) = follow(item) {
                        selection.insert(
                            &item,
                            Spot { narrowing: narrowing.clone(), next: next.as_ref().and_then(follow) },
                        );
                    }
                }
                selection.activate(active.as_ref().and_then(follow));
            }
        }
    }
}
