use std::fmt;

use pleach_geometry::SubshapeKind;

use super::body::{BodyId, share_ids};
use super::node::Node;

/// One face, edge or vertex of a part. A subshape stays valid after a change of mesh if the new mesh has the same id
/// for it.
///
/// ```
/// use pleach::{Subshape, SubshapeKind};
///
/// let mut car = pleach::sample::car();
/// let shaft = car.find("/Front axle/Shaft")?;
/// let [end, side] = [0, 1].map(|id| Subshape { body: 0, kind: SubshapeKind::Face, id });
/// car.selection_mut().set_subshapes([(shaft.clone(), end), (shaft.clone(), side)])?;
/// car.selection_mut().remove_subshapes([(shaft.clone(), end)])?;
/// assert!(car.selection().subshapes(&shaft).eq([side]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub struct Subshape {
    /// The [id](crate::Body::id) of the body in the part.
    pub body: BodyId,
    /// Whether the subshape is a face, an edge or a vertex.
    pub kind: SubshapeKind,
    /// The subshape's id among the [`Subshapes`](pleach_geometry::Subshapes) of that body's mesh.
    pub id: u64,
}

impl fmt::Display for Subshape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match self.kind {
            SubshapeKind::Face => "face",
            SubshapeKind::Edge => "edge",
            SubshapeKind::Vertex => "vertex",
        };
        write!(f, "{kind} {} in body {}", self.id, self.body)
    }
}

impl Node {
    /// Whether the node is a part with this face, edge or vertex. A mesh that cannot be read is taken to have it.
    pub fn has_subshape(&self, Subshape { body, kind, id }: Subshape) -> bool {
        self.body(body)
            .is_some_and(|body| body.mesh.load().ok().is_none_or(|mesh| mesh.subshapes().contains(kind, id)))
    }

    /// Whether the subshape's id means the same here as in an earlier state of the part. It need not exist in either.
    pub(crate) fn shares_id_with(&self, earlier: &Self, Subshape { body, kind, .. }: Subshape) -> bool {
        self.body(body)
            .is_some_and(|now| earlier.body(body).is_none_or(|then| share_ids(&now.mesh, &then.mesh, kind)))
    }
}
