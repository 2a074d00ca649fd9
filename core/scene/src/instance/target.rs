use super::Instance;
use super::link_path::LinkPath;
use crate::model::{BodyId, LinkId, MaterialId, NodeId, SavedViewId, Subshape};

/// The object that gets a look or an attribute. Ids and instances convert to a target, and the variant decides which
/// uses are affected.
///
/// ```
/// use pleach::Target;
///
/// let mut car = pleach::sample::car();
/// let axle = car.find("/Front axle")?;
/// let wheel = car.find("/Front axle/Left wheel")?;
/// car.edit(|edit| edit.set_visible([&wheel], false))?;
/// assert!(car.look(&car.find("/Rear axle/Left wheel")?)?.visible);
///
/// // The left wheel in every use of the axle.
/// car.edit(|edit| edit.set_visible([Target::Within(axle.node(), wheel)], false))?;
/// assert!(!car.look(&car.find("/Rear axle/Left wheel")?)?.visible);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// The document itself. It has no look.
    Document,
    /// A node, in all its uses.
    Node(NodeId),
    /// A link, in all uses of the group that holds it.
    Link(LinkId),
    /// One instance alone. No shared node is made unique for it.
    Instance(Instance),
    /// The same instance in every use of a group on its path: for example, the first bolt of the left wheel of each
    /// axle.
    Within(NodeId, Instance),
    /// A material. It has no look.
    Material(MaterialId),
    /// A saved view. It has no look.
    SavedView(SavedViewId),
    /// One body of a part, in all the part's uses. It has a visibility and a material.
    Body(NodeId, BodyId),
    /// A face, an edge or a vertex of a part, in all the part's uses. A face has a material.
    Subshape(NodeId, Subshape),
}

/// The owner of attributes, in the form in which the scene stores it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Holder {
    /// The document itself.
    Document,
    /// A node.
    Node(NodeId),
    /// A link.
    Link(LinkId),
    /// The instances whose path ends in these links. If the links start at the root, that is one instance. Otherwise it
    /// is one instance in each use of the group at which the links start.
    Instance(LinkPath),
    /// A material.
    Material(MaterialId),
    /// A saved view.
    SavedView(SavedViewId),
    /// One body of a part.
    Body(NodeId, BodyId),
    /// A face, an edge or a vertex of a part.
    Subshape(NodeId, Subshape),
}

impl Holder {
    /// The same piece of another node, if the holder is a node or a piece of one.
    pub(crate) fn map_node(&self, map: impl FnOnce(NodeId) -> NodeId) -> Self {
        match *self {
            Self::Node(node) => Self::Node(map(node)),
            Self::Body(node, body) => Self::Body(map(node), body),
            Self::Subshape(node, subshape) => Self::Subshape(map(node), subshape),
            _ => self.clone(),
        }
    }
}

macro_rules! target_from {
    ($($variant:ident($from:ty)),*) => {$(
        impl From<$from> for Target {
            fn from(value: $from) -> Self {
                Self::$variant(value)
            }
        }

        impl From<&$from> for Target {
            fn from(value: &$from) -> Self {
                value.to_owned().into()
            }
        }
    )*};
}

target_from!(Node(NodeId), Link(LinkId), Instance(Instance), Material(MaterialId), SavedView(SavedViewId));
