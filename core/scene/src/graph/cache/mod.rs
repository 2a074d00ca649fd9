//! What is derived from each node, and so shared by all its uses.
//!
//! Edits only mark caches as outdated, and the next query brings them up to date, children first. A node is
//! outdated only if all its ancestors are, so marking stops at the first one that already knows.

mod blocks;
mod counts;
mod derived;
mod refit;

use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use pleach_geometry::Stamp;
use smallvec::{SmallVec, smallvec};

use super::Graph;
use crate::model::{LinkKey, NodeKey};
use crate::sync::lock;

pub(crate) use blocks::{
    BLOCK_SLOTS, Batch, BatchKey, Chunk, ChunkBounds, ChunkLayout, FlatChunk, ImpostorCache,
    MAX_NESTED_LEVEL, MergedImpostors, Splat, UNMERGED_LEVEL,
};
pub use counts::Counts;
pub(crate) use derived::{ChildIndex, Derived, UNRANKED};
use derived::{Share, Touch};

#[derive(Default)]
pub(crate) struct NodeCache {
    current: OnceLock<Box<Derived>>,
    /// While `current` is empty: one that is right except for the links that it lists as touched, if there is one.
    salvage: Mutex<Option<Box<Derived>>>,
}

impl NodeCache {
    fn salvage(&self) -> MutexGuard<'_, Option<Box<Derived>>> {
        lock(&self.salvage)
    }
}

impl Graph {
    /// The node's cache, brought up to date if need be.
    #[inline]
    pub(crate) fn derived(&self, node: NodeKey) -> &Derived {
        match self.nodes[node].cache.current.get() {
            Some(derived) => derived,
            None => self.refresh(node),
        }
    }

    #[cold]
    fn refresh(&self, start: NodeKey) -> &Derived {
        // A node is met twice: to list its outdated children, and once those are done.
        let mut pending: SmallVec<[(NodeKey, bool); 16]> = smallvec![(start, false)];
        while let Some((node, is_ready)) = pending.pop() {
            if is_ready {
                self.renew(node);
            } else if self.nodes[node].cache.current.get().is_none() {
                pending.push((node, true));
                self.for_outdated_children(node, |child| {
                    if pending.last() != Some(&(child, false)) {
                        pending.push((child, false));
                    }
                });
            }
        }
        self.renew(start)
    }

    /// Its children must be up to date.
    fn renew(&self, node: NodeKey) -> &Derived {
        let cache = &self.nodes[node].cache;
        cache.current.get_or_init(|| {
            let salvage = cache.salvage().take();
            salvage
                .and_then(|previous| previous.refitted(self))
                .unwrap_or_else(|| Box::new(Derived::build(self, node)))
        })
    }

    fn for_outdated_children(&self, node: NodeKey, visit: impl FnMut(NodeKey)) {
        let outdated = |&child: &NodeKey| self.nodes[child].cache.current.get().is_none();
        match &*self.nodes[node].cache.salvage() {
            Some(salvage) => salvage
                .touched
                .iter()
                .filter_map(|touch| Some(self.links.get(touch.link)?.child))
                .filter(outdated)
                .for_each(visit),
            None => self.children(node).map(|(_, link)| link.child).filter(outdated).for_each(visit),
        }
    }

    /// Notes that the node's bodies or its look have changed.
    pub(crate) fn discard_cache(&mut self, node: NodeKey) {
        let entry = &mut self.nodes[node];
        *entry.cache.salvage.get_mut().unwrap_or_else(PoisonError::into_inner) = None;
        if let Some(previous) = entry.cache.current.take() {
            let pending =
                entry.uses.iter().map(|&link| (link, previous.share(), Some(previous.edition))).collect();
            self.touch_all(pending);
        }
    }

    /// Notes that the link has changed, or is about to go.
    pub(crate) fn touch(&mut self, link: LinkKey) {
        // If the child is outdated, an earlier touch has its share, and only the first counts.
        let share = self.nodes[self.links[link].child].cache.current.get().map(|child| child.share());
        self.touch_all(smallvec![(link, share.unwrap_or_default(), None)]);
    }

    pub(crate) fn touch_new(&mut self, link: LinkKey) {
        self.touch_all(smallvec![(link, Share::default(), None)]);
    }

    fn touch_all(&mut self, mut pending: SmallVec<[(LinkKey, Share, Option<Stamp>); 16]>) {
        while let Some((link, share, edition)) = pending.pop() {
            let entry = &mut self.nodes[self.links[link].parent];
            let rank = self.links[link].rank();
            let salvage = entry.cache.salvage.get_mut().unwrap_or_else(PoisonError::into_inner);
            if let Some(previous) = entry.cache.current.take() {
                pending.extend(
                    entry.uses.iter().map(|&above| (above, previous.share(), Some(previous.edition))),
                );
                *salvage = Some(previous);
            }
            salvage.take_if(|previous| !previous.note(Touch { link, rank, share, edition }));
        }
    }
}
