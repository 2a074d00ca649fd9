//! Forks: copies of a graph that share its caches, and in which single instances can differ without getting other ids.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::change::Change;
use super::{Graph, LinkEntry, NodeEntry, Twins};
use crate::error::SceneError;
use crate::instance::Instance;
use crate::model::{Link, LinkKey, NodeKey};

/// For fewer newly displaced links in a group, ranking it anew is not worth its cost.
const MIN_LINKS_TO_RANK_APART: usize = 256;

impl Graph {
    /// A copy with the same keys. Its structure must not change, except by [`own_link`](Self::own_link).
    pub(crate) fn fork(&self) -> Self {
        // The links' ranks belong to the caches, so those must be complete first.
        self.derived(self.root);
        Self {
            nodes: self.nodes.clone(),
            links: self.links.clone(),
            materials: self.materials.clone(),
            saved_views: self.saved_views.clone(),
            side_tables: self.side_tables.clone(),
            redirects: self.redirects.clone(),
            widest_stroke: self.widest_stroke.clone(),
            override_ranges: Mutex::default(),
            node_keys: self.node_keys.clone(),
            link_keys: self.link_keys.clone(),
            twins: Twins::default(),
            moving: FxHashSet::default(),
            links_to_overrides: OnceLock::new(),
            model_counts: OnceLock::new(),
            ..*self
        }
    }

    /// The last link of an instance, after each shared group on the path has got a twin. No other instance has that link.
    pub(crate) fn own_link(&mut self, instance: &Instance) -> Result<LinkKey, SceneError> {
        let (parent, last) = instance.parent_and_link()?;
        let mut group = self.root;
        for id in parent.links() {
            let link = self.link_key_in(group, id)?;
            if self.nodes[self.links[link].child].uses.len() > 1 {
                self.give_twin(link);
            }
            group = self.links[link].child;
        }
        self.link_key_in(group, last)
    }

    /// Notes that these links are displaced from now on, and so likely to change in every frame.
    pub(crate) fn note_moving(&mut self, links: impl IntoIterator<Item = LinkKey>) {
        let mut counts = FxHashMap::<NodeKey, usize>::default();
        for link in links.into_iter().filter(|&link| self.moving.insert(link)) {
            *counts.entry(self.links[link].parent).or_default() += 1;
        }
        for (group, _) in counts.into_iter().filter(|&(_, count)| count >= MIN_LINKS_TO_RANK_APART) {
            self.discard_cache(group);
        }
    }

    /// Changes one link of a fork. Its material must have the same users as before.
    pub(crate) fn replace_link(&mut self, key: LinkKey, link: Link) -> Link {
        self.mark_link_dirty(key);
        std::mem::replace(&mut self.links[key].link, link)
    }

    /// Applies a change of the original graph to a fork, twins included. It must not change the structure.
    pub(crate) fn follow(&mut self, change: &Change) -> Result<(), SceneError> {
        self.apply_checked(change)?;
        match change {
            Change::LinkChanged { id, after, .. } => {
                for key in Vec::from_iter(self.link_keys_with_twins(*id)) {
                    self.replace_link(key, (**after).clone());
                }
            }
            Change::NodeChanged { id, after, .. } => {
                for key in self.twins.nodes.get(id).cloned().unwrap_or_default() {
                    self.nodes[key].node.clone_from(after);
                    self.discard_cache(key);
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Forgets what was found from the positions of links in their groups' caches.
    pub(crate) fn forget_ranks(&mut self) {
        self.override_ranges = Mutex::default();
    }

    fn give_twin(&mut self, link: LinkKey) {
        self.mark_link_dirty(link);
        let original = self.links[link].child;
        let NodeEntry { id, height, ref node, .. } = self.nodes[original];
        let twin = self.nodes.insert(NodeEntry { height, ..NodeEntry::new(id, node.clone()) });
        self.twins.nodes.entry(id).or_default().push(twin);
        for key in Vec::from_iter(self.children(original).map(|(key, _)| key)) {
            self.copy_link_into(key, twin);
        }
        self.remove_from_uses(link);
        (self.links[link].child, self.links[link].use_index) = (twin, 0);
        self.nodes[twin].uses.push(link);
        self.links_to_overrides.take();
        self.model_counts.take();
    }

    fn copy_link_into(&mut self, original: LinkKey, parent: NodeKey) {
        let entry = self.links[original].clone();
        let LinkEntry { id, child, .. } = entry;
        let use_index = self.nodes[child].uses.len() as u32;
        let key = self.links.insert_with_key(|key| LinkEntry { key, parent, use_index, ..entry });
        self.insert_among_siblings(key, None);
        self.nodes[child].uses.push(key);
        self.twins.links.insert((parent, id), key);
    }
}

impl Clone for NodeEntry {
    fn clone(&self) -> Self {
        Self { node: self.node.clone(), uses: self.uses.clone(), cache: self.cache.shared(), ..*self }
    }
}

impl Clone for LinkEntry {
    fn clone(&self) -> Self {
        Self { link: self.link.clone(), rank: AtomicU32::new(self.rank.load(Relaxed)), ..*self }
    }
}
