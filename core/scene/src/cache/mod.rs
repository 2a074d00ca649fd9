//! What is derived from each node, and so shared by all its uses.
//!
//! Edits only mark caches as outdated, and the next query brings them up to date, children first. A node is
//! outdated only if all its ancestors are, so marking stops at the first one that already knows.

mod counts;
mod derived;

use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use smallvec::{SmallVec, smallvec};

use crate::graph::{Graph, LinkKey, NodeKey, post_order};

pub use counts::Counts;
pub(crate) use derived::{ChildIndex, Derived};

#[derive(Default)]
pub(crate) struct NodeCache {
    current: OnceLock<Box<Derived>>,
    /// While `current` is empty: what can be kept. With `None`, nothing can.
    salvage: Mutex<Option<Salvage>>,
}

/// A cache that is right except for where some links place their children and how those look.
struct Salvage {
    previous: Box<Derived>,
    touched: SmallVec<[LinkKey; 2]>,
}

impl NodeCache {
    fn salvage(&self) -> MutexGuard<'_, Option<Salvage>> {
        crate::lock(&self.salvage)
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
        let refresh_one = |node: NodeKey| -> &Derived {
            let cache = &self.nodes[node].cache;
            cache.current.get_or_init(|| {
                let salvage = cache.salvage().take();
                salvage
                    .and_then(|Salvage { previous, touched }| previous.refitted(self, &touched))
                    .unwrap_or_else(|| Box::new(Derived::build(self, node)))
            })
        };
        for node in post_order([start], |node| self.outdated_children(node).into_iter()) {
            refresh_one(node);
        }
        refresh_one(start)
    }

    fn outdated_children(&self, node: NodeKey) -> SmallVec<[NodeKey; 8]> {
        let outdated = |&child: &NodeKey| self.nodes[child].cache.current.get().is_none();
        match &*self.nodes[node].cache.salvage() {
            Some(salvage) => {
                salvage.touched.iter().map(|&link| self.links[link].child).filter(outdated).collect()
            }
            None => self.children(node).map(|(_, link)| link.child).filter(outdated).collect(),
        }
    }

    /// Notes that what the node contains has changed.
    pub(crate) fn discard_caches(&mut self, node: NodeKey) {
        let mut pending: SmallVec<[NodeKey; 16]> = smallvec![node];
        while let Some(node) = pending.pop() {
            let entry = &mut self.nodes[node];
            let salvage = entry.cache.salvage.get_mut().unwrap_or_else(PoisonError::into_inner);
            if entry.cache.current.take().is_some() || salvage.take().is_some() {
                pending.extend(entry.uses.iter().map(|&link| self.links[link].parent));
            }
        }
    }

    /// Notes that the link places or paints the same contents differently.
    pub(crate) fn touch(&mut self, link: LinkKey) {
        let mut pending: SmallVec<[LinkKey; 16]> = smallvec![link];
        while let Some(link) = pending.pop() {
            let entry = &mut self.nodes[self.links[link].parent];
            let salvage = entry.cache.salvage.get_mut().unwrap_or_else(PoisonError::into_inner);
            if let Some(previous) = entry.cache.current.take() {
                *salvage = Some(Salvage { previous, touched: smallvec![link] });
                pending.extend_from_slice(&entry.uses);
            } else if let Some(Salvage { touched, .. }) = salvage {
                // Without this, many edits between two queries would make the list grow without bound.
                if touched.len() == touched.capacity() {
                    touched.sort_unstable();
                    touched.dedup();
                    touched.reserve(touched.len());
                }
                touched.push(link);
            }
        }
    }
}
