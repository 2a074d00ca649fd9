use std::num::NonZeroU64;
use std::sync::Arc;

use pleach_geometry::Material;

use crate::attribute::Value;
use crate::instance::{Holder, Instance, LinkPath, Redirect};
use crate::model::{Link, LinkId, MaterialId, Node, NodeId, Override, SavedView, SavedViewId, Unit, UpAxis};

/// The changes of one edit, which the history, listeners and snapshots share.
pub(crate) type ChangeBatch = Arc<Vec<Change>>;

/// One change to a scene, as plain data with the values before and after.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are the same few words in every variant")]
pub enum Change {
    /// A node was made. The node has no links yet.
    #[non_exhaustive]
    NodeAdded { id: NodeId, node: Node },
    /// A node was removed, after all its links and attributes.
    #[non_exhaustive]
    NodeRemoved { id: NodeId, node: Node },
    /// A node was renamed, or given another look or other bodies.
    #[non_exhaustive]
    NodeChanged { id: NodeId, before: Box<Node>, after: Box<Node> },
    /// A link was put in front of the sibling `next`, or last.
    #[non_exhaustive]
    LinkAdded { id: LinkId, link: Link, next: Option<LinkId> },
    /// A link was removed from in front of the sibling `next`, or from the end.
    #[non_exhaustive]
    LinkRemoved { id: LinkId, link: Link, next: Option<LinkId> },
    /// A link's transform, name, look, layers or role changed.
    #[non_exhaustive]
    LinkChanged { id: LinkId, before: Box<Link>, after: Box<Link> },
    /// A link moved among its siblings. `before` and `after` are its next sibling, or `None` at the end.
    #[non_exhaustive]
    LinkReordered { id: LinkId, before: Option<LinkId>, after: Option<LinkId> },
    /// Instances got other paths. [`Scene::follow`](crate::Scene::follow) updates an old handle.
    #[non_exhaustive]
    Redirected { redirects: Arc<[Redirect]> },
    /// A material was made.
    #[non_exhaustive]
    MaterialAdded { id: MaterialId, material: Arc<Material> },
    /// A material that nothing uses was removed.
    #[non_exhaustive]
    MaterialRemoved { id: MaterialId, material: Arc<Material> },
    /// A material was replaced.
    #[non_exhaustive]
    MaterialChanged { id: MaterialId, before: Arc<Material>, after: Arc<Material> },
    /// The override of the instances whose path ends in `path` changed.
    #[non_exhaustive]
    OverrideChanged { path: LinkPath, before: Override, after: Override },
    /// An attribute was set, replaced or removed.
    #[non_exhaustive]
    AttributeChanged { holder: Holder, key: Arc<str>, before: Option<Arc<Value>>, after: Option<Arc<Value>> },
    /// A saved view was made, replaced or removed.
    #[non_exhaustive]
    SavedViewChanged { id: SavedViewId, before: Option<Box<SavedView>>, after: Option<Box<SavedView>> },
    /// The scene's unit or its up axis was corrected. No coordinate has changed.
    #[non_exhaustive]
    ConventionsChanged { before: (Option<Unit>, UpAxis), after: (Option<Unit>, UpAxis) },
    /// The selection changed. Both lists are empty if only its order, its active item or its subshapes did.
    #[non_exhaustive]
    SelectionChanged { added: Vec<Instance>, removed: Vec<Instance> },
}

/// The category of a [`Change`], for listeners that need no more detail.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ChangeKind {
    /// Nodes and links, their names and order, and the bodies of parts.
    Structure,
    /// The transforms of links.
    Transform,
    /// Materials, looks, overrides, layers and roles.
    Appearance,
    /// Attributes.
    Attribute,
    /// Saved views.
    SavedView,
    /// The selection.
    Selection,
}

impl Change {
    /// Whether the change is of this kind. A change to a node or a link can be of several kinds.
    pub fn is(&self, kind: ChangeKind) -> bool {
        match self {
            Self::LinkChanged { before, after, .. } => match kind {
                ChangeKind::Structure => before.name() != after.name(),
                ChangeKind::Transform => before.transform != after.transform,
                ChangeKind::Appearance => {
                    (before.look, before.layers(), before.role())
                        != (after.look, after.layers(), after.role())
                }
                _ => false,
            },
            Self::NodeChanged { before, after, .. } => match kind {
                ChangeKind::Structure => before.name != after.name || before.content != after.content,
                ChangeKind::Appearance => before.look != after.look,
                _ => false,
            },
            Self::NodeAdded { .. }
            | Self::NodeRemoved { .. }
            | Self::LinkAdded { .. }
            | Self::LinkRemoved { .. }
            | Self::LinkReordered { .. }
            | Self::ConventionsChanged { .. }
            | Self::Redirected { .. } => kind == ChangeKind::Structure,
            Self::MaterialAdded { .. }
            | Self::MaterialRemoved { .. }
            | Self::MaterialChanged { .. }
            | Self::OverrideChanged { .. } => kind == ChangeKind::Appearance,
            Self::AttributeChanged { .. } => kind == ChangeKind::Attribute,
            Self::SavedViewChanged { .. } => kind == ChangeKind::SavedView,
            Self::SelectionChanged { .. } => kind == ChangeKind::Selection,
        }
    }

    /// The number of the id that the change adds to the scene.
    pub(crate) fn new_id(&self) -> Option<NonZeroU64> {
        match self {
            Self::NodeAdded { id, .. } => Some(id.0),
            Self::LinkAdded { id, .. } => Some(id.0),
            Self::MaterialAdded { id, .. } => Some(id.0),
            Self::SavedViewChanged { id, before: None, .. } => Some(id.0),
            _ => None,
        }
    }

    /// The changes that undo these, in the order in which to apply them.
    pub(crate) fn inverses(changes: &[Self]) -> impl Iterator<Item = Self> {
        changes.iter().rev().map(Self::inverse)
    }

    pub(crate) fn inverse(&self) -> Self {
        match self.clone() {
            Self::NodeAdded { id, node } => Self::NodeRemoved { id, node },
            Self::NodeRemoved { id, node } => Self::NodeAdded { id, node },
            Self::NodeChanged { id, before, after } => Self::NodeChanged { id, before: after, after: before },
            Self::LinkAdded { id, link, next } => Self::LinkRemoved { id, link, next },
            Self::LinkRemoved { id, link, next } => Self::LinkAdded { id, link, next },
            Self::LinkChanged { id, before, after } => Self::LinkChanged { id, before: after, after: before },
            Self::LinkReordered { id, before, after } => {
                Self::LinkReordered { id, before: after, after: before }
            }
            Self::Redirected { redirects } => {
                Self::Redirected { redirects: redirects.iter().map(Redirect::reversed).collect() }
            }
            Self::MaterialAdded { id, material } => Self::MaterialRemoved { id, material },
            Self::MaterialRemoved { id, material } => Self::MaterialAdded { id, material },
            Self::MaterialChanged { id, before, after } => {
                Self::MaterialChanged { id, before: after, after: before }
            }
            Self::OverrideChanged { path, before, after } => {
                Self::OverrideChanged { path, before: after, after: before }
            }
            Self::AttributeChanged { holder, key, before, after } => {
                Self::AttributeChanged { holder, key, before: after, after: before }
            }
            Self::SavedViewChanged { id, before, after } => {
                Self::SavedViewChanged { id, before: after, after: before }
            }
            Self::ConventionsChanged { before, after } => {
                Self::ConventionsChanged { before: after, after: before }
            }
            Self::SelectionChanged { added, removed } => {
                Self::SelectionChanged { added: removed, removed: added }
            }
        }
    }
}
