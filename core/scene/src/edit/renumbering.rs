//! Adds copies of a graph's contents under new ids.

use std::num::NonZeroU64;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Edit;
use crate::attribute::Ref;
use crate::error::SceneError;
use crate::graph::Change;
use crate::instance::{Holder, LinkPath};
use crate::model::{Content, LinkId, MaterialId, NodeId};

/// The ids of the copies, by those of their originals. Whatever has no copy keeps its id.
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
    pub(super) fn addition(&self, mut change: Change, refer: &mut impl FnMut(&Ref) -> Ref) -> Change {
        let material = |id: &mut Option<MaterialId>| *id = id.map(|id| MaterialId(self.number(id.0)));
        match &mut change {
            Change::NodeAdded { id, node } => {
                *id = self.node(*id);
                material(&mut node.look.material);
                if let Content::Part(bodies) = &mut node.content {
                    bodies.iter_mut().for_each(|body| material(&mut body.material));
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
                Holder::Node(NodeId(id)) | Holder::Link(LinkId(id)) | Holder::Material(MaterialId(id)) => {
                    *id = self.number(*id);
                }
                Holder::Instance(path) => *path = self.path(path),
                Holder::Document | Holder::SavedView(_) => {}
            },
            _ => {}
        }
        with_refs(change, refer)
    }

    fn number(&self, id: NonZeroU64) -> NonZeroU64 {
        self.0.get(&id).copied().unwrap_or(id)
    }
}

/// The addition with other references in its value.
pub(super) fn with_refs(mut addition: Change, refer: &mut impl FnMut(&Ref) -> Ref) -> Change {
    if let Change::AttributeChanged { after: Some(value), .. } = &mut addition
        && value.refs().next().is_some()
    {
        *value = Arc::new(value.with_refs(refer));
    }
    addition
}

impl Edit<'_> {
    /// Gives all that these additions would make an id of this scene.
    pub(super) fn renumber(&mut self, additions: &[Change]) -> Renumbering {
        Renumbering(additions.iter().filter_map(Change::new_id).map(|old| (old, self.new_id())).collect())
    }

    /// Applies additions. An override or an attribute that is there already wins.
    pub(super) fn absorb(&mut self, additions: impl IntoIterator<Item = Change>) -> Result<(), SceneError> {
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
