//! Applies one change to the graph, and marks the caches that it makes out of date.

use std::sync::Arc;
use std::sync::atomic::AtomicU32;

use pleach_geometry::Stamp;

use super::cache::UNRANKED;
use super::change::Change;
use super::{Graph, LinkEntry, MaterialEntry, NodeEntry};
use crate::error::SceneError;
use crate::model::{Link, LinkId, LinkKey, MaterialId, Node, NodeKey};

impl Graph {
    /// Applies the change, or refuses it and changes nothing. Edits, undo, redo, loading and replicas all go through
    /// this method.
    pub(crate) fn apply(&mut self, change: &Change) -> Result<(), SceneError> {
        self.check(change)?;
        self.apply_checked(change)
    }

    pub(super) fn apply_checked(&mut self, change: &Change) -> Result<(), SceneError> {
        self.invalidate_model_counts(change);
        self.override_ranges = Default::default();
        match change {
            Change::NodeAdded { id, node } => {
                self.node_keys.insert(*id, self.nodes.insert(NodeEntry::new(*id, node.clone())));
                self.update_material_users([], node.materials());
            }
            Change::NodeRemoved { id, node } => {
                self.nodes.remove(self.node_key(*id)?);
                self.node_keys.remove(id);
                self.update_material_users(node.materials(), []);
            }
            Change::NodeChanged { id, before, after } => {
                let key = self.node_key(*id)?;
                self.nodes[key].node.clone_from(after);
                self.update_material_users(before.materials(), after.materials());
                let cached_inputs = |node: &Node| (node.look.visible, node.look.material);
                if cached_inputs(before) != cached_inputs(after) || before.content != after.content {
                    self.discard_cache(key);
                }
            }
            Change::LinkAdded { id, link, next } => self.attach(*id, link, *next)?,
            Change::LinkRemoved { id, .. } => self.detach(self.link_key(*id)?),
            Change::LinkChanged { id, before, after } => {
                let key = self.link_key(*id)?;
                self.links[key].link.clone_from(after);
                self.update_material_users(before.look.material, after.look.material);
                let cached_inputs = |link: &Link| (link.transform, link.look.visible, link.look.material);
                if cached_inputs(before) != cached_inputs(after) {
                    self.mark_link_dirty(key);
                }
            }
            Change::LinkReordered { id, after, .. } => {
                let key = self.link_key(*id)?;
                let next = after.map(|next| self.link_key(next)).transpose()?;
                self.remove_from_siblings(key);
                self.insert_among_siblings(key, next);
            }
            Change::Redirected { redirects } => self.redirects.record(redirects),
            Change::MaterialAdded { id, material } | Change::MaterialChanged { id, after: material, .. } => {
                let users = self.materials.get(id).map_or(0, |entry| entry.users);
                self.materials.insert(*id, MaterialEntry { material: Arc::clone(material), users });
                self.widest_stroke.take();
                if matches!(change, Change::MaterialChanged { .. }) {
                    self.materials_version = Stamp::fresh();
                }
            }
            Change::MaterialRemoved { id, .. } => {
                self.materials.remove(id);
                self.materials_version = Stamp::fresh();
            }
            Change::OverrideChanged { path, before, after } => {
                self.side_tables.set_override(path, *after);
                self.update_material_users(before.material, after.material);
                self.links_to_overrides.take();
            }
            Change::AttributeChanged { holder, key, after, .. } => {
                self.side_tables.set_attribute(holder, key, after.as_ref());
            }
            Change::SavedViewChanged { id, after: Some(view), .. } => {
                self.saved_views.insert(*id, (**view).clone());
            }
            Change::SavedViewChanged { id, after: None, .. } => drop(self.saved_views.remove(id)),
            Change::ConventionsChanged { after, .. } => (self.unit, self.up_axis) = *after,
            Change::SelectionChanged { .. } => {}
        }
        Ok(())
    }

    fn update_material_users(
        &mut self,
        removed: impl IntoIterator<Item = MaterialId>,
        added: impl IntoIterator<Item = MaterialId>,
    ) {
        for id in removed {
            self.materials.entry(id).and_modify(|entry| entry.users -= 1);
        }
        for id in added {
            self.materials.entry(id).and_modify(|entry| entry.users += 1);
        }
    }

    fn attach(&mut self, id: LinkId, link: &Link, next: Option<LinkId>) -> Result<(), SceneError> {
        let parent = self.node_key(link.parent)?;
        let child = self.node_key(link.child)?;
        let next = next.map(|next| self.link_key(next)).transpose()?;
        self.update_heights(parent, child)?;

        let key = self.links.insert_with_key(|key| LinkEntry {
            key,
            id,
            link: link.clone(),
            parent,
            child,
            previous: None,
            next: None,
            use_index: self.nodes[child].uses.len() as u32,
            rank: AtomicU32::new(UNRANKED),
        });
        self.insert_among_siblings(key, next);
        self.nodes[child].uses.push(key);
        self.link_keys.insert(id, key);
        self.update_material_users([], link.look.material);
        self.mark_new_link_dirty(key);
        self.links_to_overrides.take();
        Ok(())
    }

    fn detach(&mut self, key: LinkKey) {
        let LinkEntry { id, link: Link { look, .. }, .. } = self.links[key];
        self.mark_link_dirty(key);
        self.remove_from_siblings(key);
        self.remove_from_uses(key);
        self.links.remove(key);
        self.link_keys.remove(&id);
        self.update_material_users(look.material, []);
        self.links_to_overrides.take();
    }

    pub(super) fn remove_from_uses(&mut self, key: LinkKey) {
        let LinkEntry { child, use_index, .. } = self.links[key];
        let uses = &mut self.nodes[child].uses;
        uses.swap_remove(use_index as usize);
        if let Some(&moved) = uses.get(use_index as usize) {
            self.links[moved].use_index = use_index;
        }
    }

    pub(super) fn insert_among_siblings(&mut self, key: LinkKey, next: Option<LinkKey>) {
        let parent = self.links[key].parent;
        let previous = self.previous_pointer(parent, next).replace(key);
        *self.next_pointer(parent, previous) = Some(key);
        self.links[key].previous = previous;
        self.links[key].next = next;
    }

    fn remove_from_siblings(&mut self, key: LinkKey) {
        let LinkEntry { parent, previous, next, .. } = self.links[key];
        *self.next_pointer(parent, previous) = next;
        *self.previous_pointer(parent, next) = previous;
    }

    /// The `next` pointer of `sibling`, or for `None` the parent's pointer to its first child.
    fn next_pointer(&mut self, parent: NodeKey, sibling: Option<LinkKey>) -> &mut Option<LinkKey> {
        match sibling {
            Some(sibling) => &mut self.links[sibling].next,
            None => &mut self.nodes[parent].first_child,
        }
    }

    /// The `previous` pointer of `sibling`, or for `None` the parent's pointer to its last child.
    fn previous_pointer(&mut self, parent: NodeKey, sibling: Option<LinkKey>) -> &mut Option<LinkKey> {
        match sibling {
            Some(sibling) => &mut self.links[sibling].previous,
            None => &mut self.nodes[parent].last_child,
        }
    }
}
