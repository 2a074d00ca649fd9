use std::sync::Arc;
use std::sync::atomic::AtomicU32;

use super::{Graph, LinkEntry, LinkKey, NodeEntry, NodeKey};
use crate::{Change, Content, Link, LinkId, Node, SceneError};

impl Graph {
    /// Makes the change, or refuses it and changes nothing. Edits, undo, redo and rollback all come here.
    pub(crate) fn apply(&mut self, change: &Change) -> Result<(), SceneError> {
        match change {
            Change::NodeAdded { id, node } => {
                self.check_node(node)?;
                self.node_keys.insert(*id, self.nodes.insert(NodeEntry::new(*id, node.clone())));
            }
            Change::NodeRemoved { id, .. } => {
                let key = self.node_key(*id)?;
                debug_assert!(self.nodes[key].uses.is_empty() && self.nodes[key].first_child.is_none());
                self.nodes.remove(key);
                self.node_keys.remove(id);
            }
            Change::NodeChanged { id, before, after } => {
                let key = self.node_key(*id)?;
                self.check_node(after)?;
                self.nodes[key].node = after.clone();
                if before.content != after.content {
                    self.discard_caches(key);
                }
            }
            Change::LinkAdded { id, link, next } => self.attach(*id, link, *next)?,
            Change::LinkRemoved { id, .. } => self.detach(self.link_key(*id)?),
            Change::LinkChanged { id, before, after } => {
                let key = self.link_key(*id)?;
                self.check_link(after)?;
                self.links[key].link = after.clone();
                if before.visible != after.visible {
                    self.discard_caches(self.links[key].parent);
                } else if before.transform != after.transform || before.material != after.material {
                    self.touch(key);
                }
            }
            Change::MaterialAdded { id, material } | Change::MaterialChanged { id, after: material, .. } => {
                material.validate()?;
                self.materials.insert(*id, Arc::clone(material));
            }
            Change::MaterialRemoved { id, .. } => drop(self.materials.remove(id)),
            // The selection is not part of the graph.
            Change::SelectionChanged { .. } => {}
        }
        Ok(())
    }

    fn check_node(&self, node: &Node) -> Result<(), SceneError> {
        if let Content::Light(light) = &node.content {
            light.validate()?;
        }
        node.bodies().iter().filter_map(|body| body.material).try_for_each(|id| self.material(id).map(drop))
    }

    fn check_link(&self, link: &Link) -> Result<(), SceneError> {
        if !link.transform.is_finite() {
            return Err(SceneError::NonFiniteTransform);
        }
        link.material.map_or(Ok(()), |id| self.material(id).map(drop))
    }

    fn attach(&mut self, id: LinkId, link: &Link, next: Option<LinkId>) -> Result<(), SceneError> {
        let (parent, child) = (self.node_key(link.parent)?, self.node_key(link.child)?);
        let next = next.map(|next| self.link_key(next)).transpose()?;
        if !self.nodes[parent].node.is_group() {
            return Err(SceneError::NotAGroup(link.parent));
        }
        if child == self.root {
            return Err(SceneError::RootIsFixed);
        }
        self.check_link(link)?;
        self.make_room(parent, child)?;

        let previous = *self.slot_before(parent, next);
        let key = self.links.insert_with_key(|key| LinkEntry {
            key,
            id,
            link: link.clone(),
            parent,
            child,
            previous,
            next,
            use_index: self.nodes[child].uses.len() as u32,
            rank: AtomicU32::default(),
        });
        *self.slot_after(parent, previous) = Some(key);
        *self.slot_before(parent, next) = Some(key);
        self.nodes[child].uses.push(key);
        self.link_keys.insert(id, key);
        self.discard_caches(parent);
        Ok(())
    }

    fn detach(&mut self, key: LinkKey) {
        let LinkEntry { id, parent, child, previous, next, use_index, .. } = self.links[key];
        *self.slot_after(parent, previous) = next;
        *self.slot_before(parent, next) = previous;
        let uses = &mut self.nodes[child].uses;
        uses.swap_remove(use_index as usize);
        if let Some(&moved) = uses.get(use_index as usize) {
            self.links[moved].use_index = use_index;
        }
        self.links.remove(key);
        self.link_keys.remove(&id);
        self.discard_caches(parent);
    }

    /// What points to the link after `sibling`, or to the first one.
    fn slot_after(&mut self, parent: NodeKey, sibling: Option<LinkKey>) -> &mut Option<LinkKey> {
        match sibling {
            Some(sibling) => &mut self.links[sibling].next,
            None => &mut self.nodes[parent].first_child,
        }
    }

    /// What points to the link before `sibling`, or to the last one.
    fn slot_before(&mut self, parent: NodeKey, sibling: Option<LinkKey>) -> &mut Option<LinkKey> {
        match sibling {
            Some(sibling) => &mut self.links[sibling].previous,
            None => &mut self.nodes[parent].last_child,
        }
    }
}
