use std::sync::Arc;

use pleach_geometry::Material;

use crate::{Instance, Link, LinkId, MaterialId, Node, NodeId};

/// One change to a scene, as plain data with the values before and after.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are the same few words in every variant")]
pub enum Change {
    /// A node was made. It has no links yet.
    #[non_exhaustive]
    NodeAdded { id: NodeId, node: Node },
    /// A node was removed, after all its links.
    #[non_exhaustive]
    NodeRemoved { id: NodeId, node: Node },
    /// A node was renamed or given other bodies.
    #[non_exhaustive]
    NodeChanged { id: NodeId, before: Node, after: Node },
    /// A link was put in front of the sibling `next`, or last.
    #[non_exhaustive]
    LinkAdded { id: LinkId, link: Link, next: Option<LinkId> },
    /// A link was removed from in front of the sibling `next`, or from the end.
    #[non_exhaustive]
    LinkRemoved { id: LinkId, link: Link, next: Option<LinkId> },
    /// A link's transform, name, visibility or material changed.
    #[non_exhaustive]
    LinkChanged { id: LinkId, before: Link, after: Link },
    /// A material was made.
    #[non_exhaustive]
    MaterialAdded { id: MaterialId, material: Arc<Material> },
    /// A material that nothing uses was removed.
    #[non_exhaustive]
    MaterialRemoved { id: MaterialId, material: Arc<Material> },
    /// A material was replaced.
    #[non_exhaustive]
    MaterialChanged { id: MaterialId, before: Arc<Material>, after: Arc<Material> },
    /// The selection changed. Both lists are empty if only its order or its active item did.
    #[non_exhaustive]
    SelectionChanged { added: Vec<Instance>, removed: Vec<Instance> },
}

/// What a [`Change`] is about, for listeners that need no more detail.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ChangeKind {
    /// Which nodes and links there are, their names, and the bodies of parts.
    Structure,
    /// Where a link places its child.
    Transform,
    /// Materials and visibility.
    Appearance,
    /// What is selected.
    Selection,
}

impl Change {
    /// Whether the change is of this kind. One to a link can be of several.
    pub fn is(&self, kind: ChangeKind) -> bool {
        match self {
            Self::LinkChanged { before, after, .. } => match kind {
                ChangeKind::Structure => before.name != after.name,
                ChangeKind::Transform => before.transform != after.transform,
                ChangeKind::Appearance => {
                    before.visible != after.visible || before.material != after.material
                }
                ChangeKind::Selection => false,
            },
            Self::NodeAdded { .. }
            | Self::NodeRemoved { .. }
            | Self::NodeChanged { .. }
            | Self::LinkAdded { .. }
            | Self::LinkRemoved { .. } => kind == ChangeKind::Structure,
            Self::MaterialAdded { .. } | Self::MaterialRemoved { .. } | Self::MaterialChanged { .. } => {
                kind == ChangeKind::Appearance
            }
            Self::SelectionChanged { .. } => kind == ChangeKind::Selection,
        }
    }

    /// The change that takes this one back.
    pub(crate) fn inverse(&self) -> Self {
        match self.clone() {
            Self::NodeAdded { id, node } => Self::NodeRemoved { id, node },
            Self::NodeRemoved { id, node } => Self::NodeAdded { id, node },
            Self::NodeChanged { id, before, after } => Self::NodeChanged { id, before: after, after: before },
            Self::LinkAdded { id, link, next } => Self::LinkRemoved { id, link, next },
            Self::LinkRemoved { id, link, next } => Self::LinkAdded { id, link, next },
            Self::LinkChanged { id, before, after } => Self::LinkChanged { id, before: after, after: before },
            Self::MaterialAdded { id, material } => Self::MaterialRemoved { id, material },
            Self::MaterialRemoved { id, material } => Self::MaterialAdded { id, material },
            Self::MaterialChanged { id, before, after } => {
                Self::MaterialChanged { id, before: after, after: before }
            }
            Self::SelectionChanged { added, removed } => {
                Self::SelectionChanged { added: removed, removed: added }
            }
        }
    }
}
