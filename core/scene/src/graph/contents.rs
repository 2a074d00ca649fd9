//! A graph, or a piece of it, as the changes that would build it. Saving and copying both use this form.
//!
//! The order depends on ids and on the order of siblings, but not on the graph's edit history.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Graph;
use super::change::Change;
use super::post_order::post_order;
use crate::instance::{Holder, LinkPath};
use crate::model::{MaterialId, Node, NodeId, NodeKey, Override};

impl Graph {
    /// The changes that turn a new graph into this one.
    pub(crate) fn contents(&self) -> Vec<Change> {
        let mut nodes: Vec<_> = self.nodes.keys().collect();
        nodes.sort_unstable_by_key(|&key| self.nodes[key].id);
        let mut changes = self.material_additions(self.materials.keys().copied().collect());
        changes.reserve(self.nodes.len() + self.links.len());
        for node in self.in_building_order(nodes) {
            let id = self.nodes[node].id;
            let after = self.nodes[node].node.clone();
            changes.push(match id {
                NodeId::ROOT => Change::NodeChanged { id, before: Node::root().into(), after: after.into() },
                _ => Change::NodeAdded { id, node: after },
            });
            changes.extend(self.link_additions(node));
        }
        changes.extend(self.saved_views.iter().map(|(&id, view)| Change::SavedViewChanged {
            id,
            before: None,
            after: Some(view.clone().into()),
        }));
        changes
            .extend(self.side_tables.overrides.iter().map(|(path, &value)| override_addition(path, value)));
        changes.extend(self.side_tables.all_attributes().map(|(holder, key, value)| {
            Change::AttributeChanged {
                holder: holder.clone(),
                key: key.clone(),
                before: None,
                after: Some(value.clone()),
            }
        }));
        changes
    }

    /// The changes that would add these nodes and all below them, without the materials that they use.
    pub(crate) fn contents_below(&self, roots: impl IntoIterator<Item = NodeKey>) -> Vec<Change> {
        let mut changes = Vec::new();
        let mut entries = Vec::new();
        for key in self.in_building_order(roots) {
            let id = self.nodes[key].id;
            changes.push(Change::NodeAdded { id, node: self.nodes[key].node.clone() });
            changes.extend(self.link_additions(key));
            entries.extend(self.node_attribute_additions(id, id));
            for (_, link) in self.children(key) {
                entries.extend(self.attribute_additions(&Holder::Link(link.id), Holder::Link(link.id)));
                for path in self.side_tables.paths_starting_with(&[link.id]) {
                    entries.extend(self.instance_data_additions(path, path));
                }
            }
        }
        changes.append(&mut entries);
        changes
    }

    /// The changes that would add these materials, with their attributes.
    pub(crate) fn materials_with_attributes(&self, ids: BTreeSet<MaterialId>) -> Vec<Change> {
        let holders = ids.iter().map(|&id| Holder::Material(id));
        let attributes: Vec<_> =
            holders.flat_map(|each| self.attribute_additions(&each, each.clone())).collect();
        [self.material_additions(ids), attributes].concat()
    }

    /// The changes that would give `to` the override and the attributes of `from`.
    pub(crate) fn instance_data_additions(&self, from: &LinkPath, to: &LinkPath) -> Vec<Change> {
        let mut changes =
            self.attribute_additions(&Holder::Instance(from.clone()), Holder::Instance(to.clone()));
        changes.extend(self.side_tables.overrides.get(from).map(|&value| override_addition(to, value)));
        changes
    }

    /// The changes that would give `to` the attributes of the node `from`, of its bodies and of their subshapes.
    pub(crate) fn node_attribute_additions(&self, from: NodeId, to: NodeId) -> Vec<Change> {
        let holders = self.side_tables.holders_in(from);
        holders.flat_map(|holder| self.attribute_additions(&holder, holder.map_node(|_| to))).collect()
    }

    /// The changes that would give `to` the attributes of `from`.
    pub(crate) fn attribute_additions(&self, from: &Holder, to: Holder) -> Vec<Change> {
        let addition = |(key, value): (&Arc<str>, &Arc<_>)| Change::AttributeChanged {
            holder: to.clone(),
            key: Arc::clone(key),
            before: None,
            after: Some(Arc::clone(value)),
        };
        self.side_tables.attributes_of(from).map(addition).collect()
    }

    fn material_additions(&self, ids: BTreeSet<MaterialId>) -> Vec<Change> {
        let addition = |id| Change::MaterialAdded { id, material: Arc::clone(&self.materials[&id].material) };
        ids.into_iter().map(addition).collect()
    }

    fn link_additions(&self, node: NodeKey) -> impl Iterator<Item = Change> {
        self.children(node).map(|(_, entry)| Change::LinkAdded {
            id: entry.id,
            link: entry.link.clone(),
            next: None,
        })
    }

    /// Children come first, so that adding a link never has to raise the height of an ancestor.
    fn in_building_order(&self, nodes: impl IntoIterator<Item = NodeKey>) -> impl Iterator<Item = NodeKey> {
        post_order(nodes, |node| self.children(node).map(|(_, link)| link.child))
    }
}

fn override_addition(path: &LinkPath, after: Override) -> Change {
    Change::OverrideChanged { path: path.clone(), before: Override::default(), after }
}
