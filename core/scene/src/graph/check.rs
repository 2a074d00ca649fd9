//! Validates a change before it is applied. Changes also come from files and replicas, so none is trusted. A change
//! that passes can be undone, and leaves no dangling id.

use std::mem::discriminant;

use pleach_geometry::Material;
use rustc_hash::FxHashSet;

use super::Graph;
use super::bit_eq::BitEq;
use super::change::Change;
use crate::attribute::check_key;
use crate::error::SceneError;
use crate::instance::Holder;
use crate::model::{Content, IdSource, Link, LinkId, MaterialId, Node, NodeId};

impl Graph {
    /// Cycles and depth are not checked here, but by [`update_heights`](Self::update_heights) when the link is added.
    pub(super) fn check(&self, change: &Change) -> Result<(), SceneError> {
        require(change.new_id().is_none_or(|id| id.get() <= IdSource::MAX_ID), "the ids are used up")?;
        let side_tables = &self.side_tables;
        match change {
            Change::NodeAdded { id, node } => {
                require(self.node_key(*id).is_err(), "its node is there already")?;
                self.check_node(node)
            }
            Change::NodeRemoved { id, node } => {
                let key = self.node_key(*id)?;
                let entry = &self.nodes[key];
                if key == self.root {
                    return Err(SceneError::RootIsFixed);
                }
                let is_unlinked = entry.uses.is_empty() && entry.first_child.is_none();
                require(is_unlinked && side_tables.holders_in(*id).next().is_none(), "its node is in use")?;
                require_same(&entry.node, node)
            }
            Change::NodeChanged { id, before, after } => {
                require_same(&self.nodes[self.node_key(*id)?].node, before)?;
                require(
                    discriminant(&before.content) == discriminant(&after.content),
                    "it alters a node's kind",
                )?;
                self.check_node(after)
            }
            Change::LinkAdded { id, link, next } => {
                require(self.link_key(*id).is_err(), "its link is there already")?;
                self.check_group(link.parent)?;
                if self.node_key(link.child)? == self.root {
                    return Err(SceneError::RootIsFixed);
                }
                self.check_sibling(link, *next)?;
                self.check_link(link)
            }
            Change::LinkRemoved { id, link, next } => {
                let is_in_use =
                    side_tables.paths_by_link.has(*id) || side_tables.has_attributes(&Holder::Link(*id));
                require(!is_in_use, "its link is in use")?;
                require_same(&self.next_sibling(*id)?.as_ref(), &next.as_ref())?;
                require_same(self.link(*id)?, link)
            }
            Change::LinkChanged { id, before, after } => {
                require_same(self.link(*id)?, before)?;
                require(
                    (before.parent, before.child) == (after.parent, after.child),
                    "it alters a link's ends",
                )?;
                self.check_link(after)
            }
            Change::LinkReordered { id, before, after } => {
                require_same(&self.next_sibling(*id)?.as_ref(), &before.as_ref())?;
                require(*after != Some(*id), "it puts a link in front of itself")?;
                self.check_sibling(self.link(*id)?, *after)
            }
            Change::Redirected { redirects } => redirects
                .iter()
                .flat_map(|each| [&each.from, &each.to])
                .try_for_each(|path| self.check_path(path)),
            Change::MaterialAdded { id, material } => {
                require(self.material(*id).is_err(), "its material is there already")?;
                Ok(material.validate()?)
            }
            Change::MaterialRemoved { id, material } => {
                require_same::<Material>(self.material(*id)?, material)?;
                if self.materials[id].users > 0 {
                    return Err(SceneError::MaterialInUse(*id));
                }
                require(!side_tables.has_attributes(&Holder::Material(*id)), "its material is in use")
            }
            Change::MaterialChanged { id, before, after } => {
                require_same::<Material>(self.material(*id)?, before)?;
                Ok(after.validate()?)
            }
            Change::OverrideChanged { path, before, after } => {
                self.check_path(path)?;
                require_same(&side_tables.override_of(path), before)?;
                self.check_materials(after.material)
            }
            Change::AttributeChanged { holder, key, before, after } => {
                self.check_holder(holder)?;
                check_key(key)?;
                require_same(&side_tables.attribute(holder, key), &before.as_deref())?;
                after.iter().try_for_each(|value| value.validate())
            }
            Change::SavedViewChanged { id, before, after } => {
                let is_in_use = side_tables.has_attributes(&Holder::SavedView(*id));
                require(after.is_some() || !is_in_use, "its saved view is in use")?;
                require_same(&self.saved_views.get(id), &before.as_deref())
            }
            Change::ConventionsChanged { before, .. } => {
                require((self.unit, self.up_axis) == *before, "the unit or the up axis is another")
            }
            Change::SelectionChanged { .. } => require(false, "the selection is not part of the graph"),
        }
    }

    pub(crate) fn check_holder(&self, holder: &Holder) -> Result<(), SceneError> {
        match holder {
            Holder::Document => Ok(()),
            // A body or a subshape need not exist, since changes to a part and to its attributes merge in any order.
            Holder::Node(id) | Holder::Body(id, _) | Holder::Subshape(id, _) => self.node_key(*id).map(drop),
            Holder::Link(id) => self.link_key(*id).map(drop),
            Holder::Instance(path) => self.check_path(path),
            Holder::Material(id) => self.material(*id).map(drop),
            Holder::SavedView(id) => self.saved_view(*id).map(drop),
        }
    }

    pub(crate) fn check_group(&self, id: NodeId) -> Result<(), SceneError> {
        if self.nodes[self.node_key(id)?].node.is_group() { Ok(()) } else { Err(SceneError::NotAGroup(id)) }
    }

    fn check_path(&self, path: &[LinkId]) -> Result<(), SceneError> {
        require(!path.is_empty(), "a path in it is empty")?;
        let mut node = self.link(path[0])?.parent;
        for &id in path {
            let link = self.link(id)?;
            if link.parent != node {
                return Err(SceneError::NotAChild { link: id, node });
            }
            node = link.child;
        }
        Ok(())
    }

    fn check_sibling(&self, link: &Link, sibling: Option<LinkId>) -> Result<(), SceneError> {
        match sibling {
            Some(id) if self.link(id)?.parent != link.parent => {
                Err(SceneError::NotAChild { link: id, node: link.parent })
            }
            _ => Ok(()),
        }
    }

    fn check_node(&self, node: &Node) -> Result<(), SceneError> {
        if let Content::Light(light) = &node.content {
            light.validate()?;
        }
        let mut ids = FxHashSet::default();
        let bodies = node.bodies();
        let are_unique =
            bodies.is_sorted_by(|a, b| a.id < b.id) || bodies.iter().all(|body| ids.insert(body.id));
        let are_assigned = bodies.iter().all(|body| body.id < node.next_body_id);
        require(are_unique && are_assigned, "the ids of a part's bodies are repeated or out of turn")?;
        self.check_materials(node.materials())
    }

    fn check_link(&self, link: &Link) -> Result<(), SceneError> {
        if !link.transform.is_finite() {
            return Err(SceneError::NonFiniteTransform);
        }
        self.check_materials(link.look.material)
    }

    fn check_materials(&self, ids: impl IntoIterator<Item = MaterialId>) -> Result<(), SceneError> {
        ids.into_iter().try_for_each(|id| self.material(id).map(drop))
    }
}

fn require(holds: bool, otherwise: &'static str) -> Result<(), SceneError> {
    if holds { Ok(()) } else { Err(SceneError::Misfit(otherwise)) }
}

fn require_same<T: BitEq>(present: &T, recorded: &T) -> Result<(), SceneError> {
    require(
        present == recorded && present.has_same_zeros(recorded),
        "the value that it replaces is not the present one",
    )
}
