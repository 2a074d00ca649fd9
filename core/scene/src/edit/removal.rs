use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Edit;
use super::scope::Scope;
use crate::error::SceneError;
use crate::graph::Change;
use crate::instance::{Holder, Instances, LinkPath};
use crate::model::{LinkId, MaterialId, NodeId, Override};
use crate::scene::Scene;

impl Scene {
    /// The nodes that have no instance, in order.
    pub(crate) fn unplaced_nodes(&self) -> Vec<NodeId> {
        let placed: FxHashSet<_> = self.graph.nodes_below(self.graph.root).collect();
        let unplaced = self.graph.nodes.iter().filter(|(key, _)| !placed.contains(key));
        let mut ids: Vec<_> = unplaced.map(|(_, entry)| entry.id).collect();
        ids.sort_unstable();
        ids
    }

    pub(crate) fn is_material_unused(&self, id: MaterialId) -> bool {
        self.graph.materials.get(&id).is_some_and(|entry| entry.users == 0)
    }
}

/// # Removing
///
/// Overrides and attributes are removed with their owner. Removed data stays in the history until its step is dropped,
/// and is then freed.
impl Edit<'_> {
    /// Deletes the instances, and every node that is then unused.
    pub fn delete(&mut self, instances: impl Instances, scope: Scope) -> Result<(), SceneError> {
        self.for_each_item(instances, scope, |edit, _, link| edit.delete_link(link)).map(drop)
    }

    /// Removes a node from wherever it is used, and with it the nodes that were used only below it.
    pub fn remove_node(&mut self, id: NodeId) -> Result<(), SceneError> {
        if id == self.root() {
            return Err(SceneError::RootIsFixed);
        }
        let uses: Vec<_> = self.uses(id)?.map(|(link, _)| link).collect();
        uses.into_iter().try_for_each(|link| self.remove_link(link))?;
        self.remove_if_unused(vec![id])
    }

    /// Removes only the link. The child stays in the scene, to be placed again or [purged](Self::purge), and its
    /// instances leave the selection when the edit ends.
    pub fn remove_link(&mut self, id: LinkId) -> Result<(), SceneError> {
        let change =
            Change::LinkRemoved { id, link: self.link(id)?.clone(), next: self.graph.next_sibling(id)? };
        let paths = self.graph.side_tables.paths_by_link.candidates(&[id]);
        paths.into_iter().try_for_each(|path| self.clear_instance_data(path))?;
        self.clear_attributes(&Holder::Link(id))?;
        self.apply(change)
    }

    /// Removes a material, unless something uses it.
    pub fn remove_material(&mut self, id: MaterialId) -> Result<(), SceneError> {
        let material = Arc::clone(self.material(id)?);
        self.atomically(|edit| {
            edit.clear_attributes(&Holder::Material(id))?;
            edit.apply(Change::MaterialRemoved { id, material })
        })
    }

    /// Removes every node that has no instance, and then every material that nothing uses.
    pub fn purge(&mut self) -> Result<(), SceneError> {
        self.remove_if_unused(self.unplaced_nodes())?;
        let mut materials: Vec<_> = self.materials().map(|(id, _)| id).collect();
        materials.sort_unstable();
        self.remove_unused_materials(materials)
    }

    /// Removes those of these materials that nothing uses.
    pub(crate) fn remove_unused_materials(&mut self, mut ids: Vec<MaterialId>) -> Result<(), SceneError> {
        ids.retain(|&id| self.is_material_unused(id));
        ids.into_iter().try_for_each(|id| self.remove_material(id))
    }

    pub(super) fn delete_link(&mut self, id: LinkId) -> Result<(), SceneError> {
        let child = self.link(id)?.child;
        self.remove_link(id)?;
        self.remove_if_unused(vec![child])
    }

    pub(super) fn clear_instance_data(&mut self, path: LinkPath) -> Result<(), SceneError> {
        self.clear_attributes(&Holder::Instance(path.clone()))?;
        self.change_override(path, |_| Override::default())
    }

    fn remove_if_unused(&mut self, mut pending: Vec<NodeId>) -> Result<(), SceneError> {
        while let Some(id) = pending.pop() {
            if !self.uses(id).is_ok_and(|uses| uses.len() == 0) {
                continue;
            }
            let children: Vec<_> = self.children(id)?.map(|(id, link)| (id, link.child)).collect();
            for (link, child) in children {
                self.remove_link(link)?;
                pending.push(child);
            }
            for holder in Vec::from_iter(self.graph.side_tables.holders_in(id)) {
                self.clear_attributes(&holder)?;
            }
            self.apply(Change::NodeRemoved { id, node: self.node(id)?.clone() })?;
        }
        Ok(())
    }
}
