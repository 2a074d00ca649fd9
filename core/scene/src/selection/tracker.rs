use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{Instance, LinkId, Scene, Selection};

/// Keeps the selection alive during one edit, at a cost that follows the items affected. Looking at all of them
/// after each call would make a loop over a large selection quadratic.
#[derive(Debug, Default)]
pub(crate) struct Tracker {
    removed: Vec<LinkId>,
    /// For each link, the items whose way has it, and perhaps some that are items no longer.
    through: Option<Through>,
}

type Through = FxHashMap<LinkId, SmallVec<[Instance; 1]>>;

impl Tracker {
    pub(crate) fn note_removal(&mut self, link: LinkId) {
        self.removed.push(link);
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
                if let Some(next) = scene.selection.remove(&old)
                    && let Ok(new) = scene.follow(&old)
                    && scene.selection.insert(&new, next)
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
