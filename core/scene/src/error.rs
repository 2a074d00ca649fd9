use pleach_geometry::{AssetError, GeometryError};

use crate::model::{AnnotationId, BodyId, LinkId, MaterialId, NodeId, SavedViewId, Subshape};

/// The reason why an edit or a query was refused.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SceneError {
    /// The node was removed, or this scene never assigned the id.
    #[error("{0} is not in the scene")]
    UnknownNode(NodeId),
    /// The link was removed, or this scene never assigned the id.
    #[error("{0} is not in the scene")]
    UnknownLink(LinkId),
    /// The material was removed, or this scene never assigned the id.
    #[error("{0} is not in the scene")]
    UnknownMaterial(MaterialId),
    /// The saved view was removed, or this scene never assigned the id.
    #[error("{0} is not in the scene")]
    UnknownSavedView(SavedViewId),
    /// The annotation was removed, or this scene never assigned the id.
    #[error("{0} is not in the scene")]
    UnknownAnnotation(AnnotationId),
    /// The part has no body with this index.
    #[error("{part} has no body with the index {body}")]
    UnknownBody {
        /// The part.
        part: NodeId,
        /// The index.
        body: usize,
    },
    /// The body was removed, or the part never had it.
    #[error("{part} has no body with the id {body}")]
    UnknownBodyId {
        /// The part.
        part: NodeId,
        /// The id.
        body: BodyId,
    },
    /// The part has no such face, edge or vertex.
    #[error("{part} has no {subshape}")]
    UnknownSubshape {
        /// The part.
        part: NodeId,
        /// The face, edge or vertex that was asked for.
        subshape: Subshape,
    },
    /// A body, node, link or override still uses the material.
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
    /// The group of a [`Target::Within`](crate::Target::Within) is not an ancestor of the target's instance.
    #[error("{0} is not on the way to the instance")]
    NotOnTheWay(NodeId),
    /// The target lacks the setting: only nodes, links and instances have a whole look.
    #[error(
        "only nodes, links and instances have a look; a body has a visibility and a material, and a face a material"
    )]
    HasNoLook,
    /// The edit would move or remove the root, or make it a child. The root has no link.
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
    /// A pose cannot be kept or set inside this group, because the group's transform is singular: it flattens its
    /// contents.
    #[error("{0} is flattened, so a place in the world has no counterpart in it")]
    Flattened(NodeId),
    /// Nested transforms multiply up to coordinates that are too large to compute with.
    #[error("the transforms place geometry more than 1e100 from the origin")]
    Overflow,
    /// A link on the instance's path was removed. Undoing the removal revives the instance.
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
        /// The first name that was not found.
        missing: String,
    },
    /// Several siblings have the name that a path gives without a number.
    #[error("{path:?} names {count} instances; choose one by adding [1] to [{count}]")]
    AmbiguousPath {
        /// The path up to and including that name.
        path: String,
        /// How many siblings have that name.
        count: u32,
    },
    /// The shared subtrees expand to more instances or triangles than this query may visit.
    #[error("the scene expands to too many instances or triangles for {what}")]
    OverBudget {
        /// The name of the query.
        what: &'static str,
    },
    /// A mass was asked for, but a solid has no [density](crate::metadata::DENSITY), or one that is not a number.
    #[error("the part {name:?} has no density")]
    NoDensity {
        /// The part.
        part: NodeId,
        /// The part's name.
        name: String,
    },
    /// A mesh of the part cannot be read from the document's file.
    #[error("the mesh of the part {name:?} cannot be read: {cause}")]
    UnreadableMesh {
        /// The part.
        part: NodeId,
        /// The part's name or, if it has none, that of one of its links.
        name: String,
        /// What is wrong.
        cause: AssetError,
    },
    /// The texture of the material could not be read from the document's file.
    #[error("the texture of the material {name:?} cannot be read: {cause}")]
    UnreadableTexture {
        /// The material.
        material: MaterialId,
        /// The material's name.
        name: String,
        /// What is wrong.
        cause: AssetError,
    },
    /// A mass was asked for, but the scene has no unit of length.
    #[error("the scene has no unit of length, so its volumes have no mass")]
    NoUnit,
    /// A [`Mate`](crate::Mate) has no motion, for this reason.
    #[error("the two cannot be mated, since {0}")]
    CannotMate(&'static str),
    /// The key of an attribute has no namespace, or is too long.
    #[error("the attribute key {0:?} must have the form \"namespace:name\", in at most 255 bytes")]
    InvalidKey(String),
    /// The value cannot be an attribute, or is not of the type that was asked for.
    #[error("the value does not fit: {0}")]
    InvalidValue(String),
    /// The document accepts no other edit until its open gesture has ended.
    #[error("a gesture is still open")]
    GestureOpen,
    /// The gesture was cancelled by an undo, or belongs to another document.
    #[error("the gesture is over")]
    GestureOver,
    /// The step that was to be amended has been undone, or is not the last step.
    #[error("the step to amend is no longer the last")]
    StepSuperseded,
    /// A change from a file or a journal record was made on another state of the scene.
    #[error("a change does not fit the scene, since {0}")]
    Misfit(&'static str),
    /// A mesh, material, camera or light is invalid.
    #[error(transparent)]
    Geometry(#[from] GeometryError),
}
