use pleach_geometry::GeometryError;

use crate::{LinkId, MaterialId, NodeId};

/// Why an edit or a query was refused.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SceneError {
    /// The node was removed, or never was in this scene.
    #[error("{0} is not in the scene")]
    UnknownNode(NodeId),
    /// The link was removed, or never was in this scene.
    #[error("{0} is not in the scene")]
    UnknownLink(LinkId),
    /// The material was removed, or never was in this scene.
    #[error("{0} is not in the scene")]
    UnknownMaterial(MaterialId),
    /// Only a group has children.
    #[error("{0} is not a group")]
    NotAGroup(NodeId),
    /// Only a part has bodies.
    #[error("{0} is not a part")]
    NotAPart(NodeId),
    /// The link does not start at the node of the instance.
    #[error("{link} does not start at {node}")]
    NotAChild {
        /// The link that was to be followed.
        link: LinkId,
        /// The node of the instance.
        node: NodeId,
    },
    /// The root cannot be removed or made a child.
    #[error("the root cannot be removed or made a child")]
    RootIsFixed,
    /// The link would make a node contain itself.
    #[error("placing {child} in {parent} would make a cycle")]
    Cycle {
        /// The group that was to hold the link.
        parent: NodeId,
        /// The node that already contains it.
        child: NodeId,
    },
    /// The link would make a path of more than [`Scene::MAX_DEPTH`](crate::Scene::MAX_DEPTH) links.
    #[error("groups cannot be nested more than 1,024 levels deep")]
    TooDeep,
    /// A transform holds an infinity or a NaN.
    #[error("a transform is not finite")]
    NonFiniteTransform,
    /// Nested transforms multiply up to coordinates that cannot be worked with.
    #[error("the transforms place geometry more than 1e100 from the origin")]
    Overflow,
    /// A link on the instance's path was removed. Undoing that revives the instance.
    #[error("the instance is dead, since {0} on its path was removed")]
    DeadInstance(LinkId),
    /// The instance belongs to another scene.
    #[error("the instance belongs to another scene")]
    ForeignInstance,
    /// No instance has this path.
    #[error("there is no {missing:?} in {found:?}")]
    NoSuchPath {
        /// The part of the path that exists.
        found: String,
        /// The name after it.
        missing: String,
    },
    /// Several siblings have the name that a path gives without a number.
    #[error("{path:?} names {count} instances; choose one by adding [1] to [{count}]")]
    AmbiguousPath {
        /// The path up to and including that name.
        path: String,
        /// How many siblings share it.
        count: u32,
    },
    /// The shared subtrees expand to more than this query may visit.
    #[error("the scene expands to too many instances or triangles for {what}")]
    OverBudget {
        /// The query.
        what: &'static str,
    },
    /// A mesh, material, camera or light is invalid.
    #[error(transparent)]
    Geometry(#[from] GeometryError),
}
