//! Adds copies of a graph's contents under new ids.

use std::num::NonZeroU64;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Edit;
use crate::attribute::Ref;
use crate::error::SceneError;
use crate::graph::Change;
use crate::instance::{Holder, LinkPath};
use crate::model::{LinkId, MaterialId, NodeId};

/// The ids of the copies, by those of their originals. An id that has no copy maps to itself.
pub(super) struct Renumbering(pub(super) FxHashMap<NonZeroU64, NonZeroU64>);

impl Renumbering {
    pub(super) fn has(&self, id: NonZeroU64) -> bool {
        self.0.contains_key(&id)
    }

    pub(super) fn node(&self, id: NodeId) -> NodeId {
        NodeId(self.number(id.0))
    }

    pub(super) fn link(&self, id: LinkId) -> LinkId {
        LinkId(self.number(id.0))
    }

    pub(super) fn path(&self, links: &[LinkId]) -> LinkPath {
        links.iter().map(|&link| self.link(link)).collect()
    }

    /// Renumbers one of the additions that a graph's contents consist of.
    pub(super) fn addition(&self, mut change: Change, map_ref: &mut impl FnMut(&Ref) -> Ref) -> Change {
        let material = |id: &mut Option<MaterialId>| *id = id.map(|id| MaterialId(self.number(id.0)));
        match &mut change {
            Change::NodeAdded { id, node } => {
                *id = self.node(*id);
                material(&mut node.look.material);
                for body in node.bodies_mut() {
                    material(&mut body.material);
                    for id in body.face_materials.iter_mut().flat_map(|all| Arc::make_mut(all).values_mut()) {
                        id.0 = self.number(id.0);
                    }
                }
            }
            Change::LinkAdded { id, link, .. } => {
                *id = self.link(*id);
                link.parent = self.node(link.parent);
                link.child = self.node(link.child);
                material(&mut link.look.material);
            }
            Change::MaterialAdded { id, .. } => id.0 = self.number(id.0),
            Change::OverrideChanged { path, after, .. } => {
                *path = self.path(path);
                material(&mut after.material);
            }
            Change::AttributeChanged { holder, .. } => match holder {
                Holder::Node(id) | Holder::Body(id, _) | Holder::Subshape(id, _) => *id = self.node(*id),
                Holder::Link(LinkId(id)) | Holder::Material(MaterialId(id)) => *id = self.number(*id),
                Holder::Instance(path) => *path = self.path(path),
                Holder::Document | Holder::SavedView(_) => {}
            },
            _ => {}
        }
        map_refs(change, map_ref)
    }

    fn number(&self, id: NonZeroU64) -> NonZeroU64 {
        self.0.get(&id).copied().unwrap_or(id)
    }
}

/// The addition, with `map_ref` applied to each reference in its attribute value.
pub(super) fn map_refs(mut addition: Change, map_ref: &mut impl FnMut(&Ref) -> Ref) -> Change {
    if let Change::AttributeChanged { after: Some(value), .. } = &mut addition
        && value.refs().next().is_some()
    {
        *value = Arc::new(value.map_refs(map_ref));
    }
    addition
}

impl Edit<'_> {
    /// Allocates an id in this scene for everything that these additions would create.
    pub(super) fn renumber(&mut self, additions: &[Change]) -> Renumbering {
        Renumbering(additions.iter().filter_map(Change::new_id).map(|old| (old, self.new_id())).collect())
    }

    /// Applies additions. An override or an attribute that already exists wins.
    pub(super) fn apply_additions(
        &mut self,
        additions: impl IntoIterator<Item = Change>,
    ) -> Result<(), SceneError> {
        additions.into_iter().try_for_each(|addition| match addition {
            Change::OverrideChanged { path, after, .. } => self.change_override(path, |old| old.or(after)),
            Change::AttributeChanged { ref holder, ref key, .. }
                if self.graph.side_tables.attribute(holder, key).is_some() =>
            {
                Ok(())
            }
            other => self.apply(other),
        })
    }
}
