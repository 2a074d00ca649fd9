//! What is derived from each node, and so shared by all its uses.
//!
//! Edits only mark caches as outdated, and the next query brings them up to date, children first. A node is
//! outdated only if all its ancestors are, so marking stops at the first one that already knows.

mod counts;
mod derived;

use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use smallvec::{SmallVec, smallvec};

use crate::graph::{Graph, LinkKey, NodeKey};

pub use counts::Counts;
pub(crate) use derived::{ChildIndex, Derived};

#[derive(Default)]
pub(crate) struct NodeCache {
    current: OnceLock<Box<Derived>>,
    /// While `current` is empty: one that is right except for the links that it lists as touched, if there is one.
    salvage: Mutex<Option<Box<Derived>>>,
}

impl NodeCache {
    fn salvage(&self) -> MutexGuard<'_, Option<Box<Derived>>> {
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
            Some(salvage) => {
                salvage.touched.iter().map(|&link| self.links[link].child).filter(outdated).for_each(visit)
            }
            None => self.children(node).map(|(_, link)| link.child).filter(outdated).for_each(visit),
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
                *salvage = Some(previous);
                pending.extend_from_slice(&entry.uses);
            }
            if let Some(Derived { touched, .. }) = salvage.as_deref_mut() {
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
