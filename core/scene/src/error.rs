use pleach_geometry::GeometryError;

use crate::model::{LinkId, MaterialId, NodeId, SavedViewId, Subshape};

/// Why an edit or a query was refused.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SceneError {
    /// The node was removed, or no such id was ever given out here.
    #[error("{0} is not in the scene")]
    UnknownNode(NodeId),
    /// The link was removed, or no such id was ever given out here.
    #[error("{0} is not in the scene")]
    UnknownLink(LinkId),
    /// The material was removed, or no such id was ever given out here.
    #[error("{0} is not in the scene")]
    UnknownMaterial(MaterialId),
    /// The saved view was removed, or no such id was ever given out here.
    #[error("{0} is not in the scene")]
    UnknownSavedView(SavedViewId),
    /// The part has no body with this index.
    #[error("{part} has no body {body}")]
    UnknownBody {
        /// The part.
        part: NodeId,
        /// The index.
        body: usize,
    },
    /// The part has no such face, edge or vertex.
    #[error("{part} has no {subshape}")]
    UnknownSubshape {
        /// The part.
        part: NodeId,
        /// What was asked for.
        subshape: Subshape,
    },
    /// A body, node, link or override still names the material.
    #[error("{0} is in use")]
    MaterialInUse(MaterialId),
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
    /// The group of a [`Target::Within`](crate::Target::Within) does not contain its instance.
    #[error("{0} is not on the way to the instance")]
    NotOnTheWay(NodeId),
    /// The document, a material or a saved view was to be given a look.
    #[error("only nodes, links and instances have a look")]
    HasNoLook,
    /// No link places the root, and none can.
    #[error("the root cannot be moved, removed or made a child")]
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
    /// A pose was to be kept or set inside a group whose own transform flattens it.
    #[error("{0} is flattened, so a place in the world has no counterpart in it")]
    Flattened(NodeId),
    /// Nested transforms multiply up to coordinates that cannot be worked with.
    #[error("the transforms place geometry more than 1e100 from the origin")]
    Overflow,
    /// A link on the instance's path was removed. Undoing that revives the instance.
    #[error(
        "the instance is dead, since {0} on its path was removed; if it was only moved, `follow` finds it"
    )]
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
    /// The key of an attribute has no namespace, or is too long.
    #[error("the attribute key {0:?} must have the form \"namespace:name\", in at most 255 bytes")]
    InvalidKey(String),
    /// The value cannot be an attribute, or is not of the type that was asked for.
    #[error("the value does not fit: {0}")]
    InvalidValue(String),
    /// The document cannot be edited otherwise until its gesture has ended.
    #[error("a gesture is still open")]
    GestureOpen,
    /// The gesture was cancelled by an undo, or belongs to another document.
    #[error("the gesture is over")]
    GestureOver,
    /// The step that was to be amended has been undone, or another has come after it.
    #[error("the step to amend is no longer the last")]
    StepSuperseded,
    /// A change from a file or a record was not made on this state of the scene.
    #[error("a change does not fit the scene, since {0}")]
    Misfit(&'static str),
    /// A mesh, material, camera or light is invalid.
    #[error(transparent)]
    Geometry(#[from] GeometryError),
}
