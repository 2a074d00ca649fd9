//! Per-node caches of bounds, counts, child BVHs and blocks, which all uses of the node share.
//!
//! Edits only mark caches as dirty, and the next query updates them, children first. All ancestors of a dirty node are
//! dirty too, so marking stops at the first node that is already dirty.

mod blocks;
mod counts;
mod derived;
mod refit;

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use pleach_geometry::Stamp;
use smallvec::{SmallVec, smallvec};

use super::Graph;
use crate::model::{LinkKey, NodeKey};
use crate::sync::lock;

pub(crate) use blocks::{
    BLOCK_SLOTS, Batch, BatchKey, Chunk, ChunkBounds, ChunkLayout, FaceSplit, FlatChunk, ImpostorCache,
    MAX_NESTED_LEVEL, MergedImpostors, OverrideRanges, SlotOverride, SlotOverrides, Splat, UNMERGED_LEVEL,
};
pub use counts::Counts;
pub(crate) use derived::{ChildIndex, Derived, UNRANKED};
use derived::{Contribution, DirtyLink};

#[derive(Default)]
pub(crate) struct NodeCache {
    current: OnceLock<Arc<Derived>>,
    /// While `current` is empty: the previous value, if it can be refitted. It is correct except for its `dirty_links`.
    stale: Mutex<Option<Arc<Derived>>>,
}

impl NodeCache {
    /// The same cached data, for a fork of the graph.
    pub(super) fn shared(&self) -> Self {
        Self { current: self.current.clone(), stale: Mutex::default() }
    }

    fn stale(&self) -> MutexGuard<'_, Option<Arc<Derived>>> {
        lock(&self.stale)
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
        // A node is popped twice: first to push its dirty children, and again when they are done.
        let mut pending: SmallVec<[(NodeKey, bool); 16]> = smallvec![(start, false)];
        while let Some((node, is_ready)) = pending.pop() {
            if is_ready {
                self.recompute(node);
            } else if self.nodes[node].cache.current.get().is_none() {
                pending.push((node, true));
                self.for_each_dirty_child(node, |child| {
                    if pending.last() != Some(&(child, false)) {
                        pending.push((child, false));
                    }
                });
            }
        }
        self.recompute(start)
    }

    /// The node's children must be up to date.
    fn recompute(&self, node: NodeKey) -> &Derived {
        let cache = &self.nodes[node].cache;
        cache.current.get_or_init(|| {
            let stale = cache.stale().take();
            stale
                .and_then(|mut previous| Arc::get_mut(&mut previous)?.refit(self).map(|()| previous))
                .unwrap_or_else(|| Arc::new(Derived::build(self, node)))
        })
    }

    fn for_each_dirty_child(&self, node: NodeKey, visit: impl FnMut(NodeKey)) {
        let is_dirty = |&child: &NodeKey| self.nodes[child].cache.current.get().is_none();
        match &*self.nodes[node].cache.stale() {
            Some(stale) => stale
                .dirty_links
                .iter()
                .filter_map(|dirty| Some(self.links.get(dirty.link)?.child))
                .filter(is_dirty)
                .for_each(visit),
            None => self.children(node).map(|(_, link)| link.child).filter(is_dirty).for_each(visit),
        }
    }

    /// Discards the node's cache after its bodies or its look have changed, and marks its ancestors as dirty.
    pub(crate) fn discard_cache(&mut self, node: NodeKey) {
        let entry = &mut self.nodes[node];
        *entry.cache.stale.get_mut().unwrap_or_else(PoisonError::into_inner) = None;
        if let Some(previous) = entry.cache.current.take() {
            let pending = entry
                .uses
                .iter()
                .map(|&link| (link, previous.contribution(), Some(previous.bounds_version)))
                .collect();
            self.propagate_dirty(pending);
        }
    }

    /// Marks a link that has changed or is about to be removed, and all its ancestors, as dirty.
    pub(crate) fn mark_link_dirty(&mut self, link: LinkKey) {
        // If the child is dirty, an earlier `DirtyLink` holds its contribution, and only the first entry for a link
        // counts.
        let contribution =
            self.nodes[self.links[link].child].cache.current.get().map(|child| child.contribution());
        self.propagate_dirty(smallvec![(link, contribution.unwrap_or_default(), None)]);
    }

    pub(crate) fn mark_new_link_dirty(&mut self, link: LinkKey) {
        self.propagate_dirty(smallvec![(link, Contribution::default(), None)]);
    }

    fn propagate_dirty(&mut self, mut pending: SmallVec<[(LinkKey, Contribution, Option<Stamp>); 16]>) {
        while let Some((link, contribution, bounds_version)) = pending.pop() {
            let entry = &mut self.nodes[self.links[link].parent];
            let rank = self.links[link].rank();
            let stale = entry.cache.stale.get_mut().unwrap_or_else(PoisonError::into_inner);
            if let Some(previous) = entry.cache.current.take() {
                pending.extend(
                    entry
                        .uses
                        .iter()
                        .map(|&above| (above, previous.contribution(), Some(previous.bounds_version))),
                );
                *stale = Some(previous);
            }
            let dirty = DirtyLink { link, rank, contribution, bounds_version };
            // A cache that a fork of the graph shares is built anew.
            stale.take_if(|previous| !Arc::get_mut(previous).is_some_and(|own| own.record_dirty_link(dirty)));
        }
    }
}
