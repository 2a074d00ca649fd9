use serde::{Deserialize, Serialize, Serializer};

use crate::instance::{Instance, LinkPath};
use crate::model::{NodeId, Subshape};

/// A reference from an attribute to a node, an instance or a subshape in the same document.
///
/// The scene updates a reference when its referent is reparented, made unique, or pasted together with it. After the
/// referent is deleted the reference dangles, until the delete is undone; [`Scene::check_ref`](crate::Scene::check_ref)
/// detects that. A reference holds ids, which mean nothing in another document.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename = "pleach:ref")]
#[non_exhaustive]
pub enum Ref {
    /// A node.
    #[serde(rename = "pleach:node")]
    Node(NodeId),
    /// An instance.
    #[serde(rename = "pleach:instance")]
    Instance(LinkPath),
    /// A face, an edge or a vertex of an instance of a part. It stays valid after a change of mesh if the new mesh has
    /// the same id.
    #[serde(rename = "pleach:subshape", serialize_with = "as_pair")]
    Subshape(LinkPath, Subshape),
}

/// One value is easier for the attribute serializer to recognise than the fields of a tuple variant.
fn as_pair<S: Serializer>(path: &LinkPath, subshape: &Subshape, serializer: S) -> Result<S::Ok, S::Error> {
    (path, subshape).serialize(serializer)
}

impl Ref {
    pub(super) const SERDE_NAME: &str = "pleach:ref";

    /// A reference to the instance.
    pub fn instance(instance: &Instance) -> Self {
        Self::Instance(instance.into())
    }

    /// A reference to one face, edge or vertex of the instance, as a pick or the selection gives it.
    pub fn subshape(instance: &Instance, subshape: Subshape) -> Self {
        Self::Subshape(instance.into(), subshape)
    }

    /// The path to the instance, or `None` for a reference to a node.
    pub fn path(&self) -> Option<&LinkPath> {
        match self {
            Self::Node(_) => None,
            Self::Instance(path) | Self::Subshape(path, _) => Some(path),
        }
    }

    /// The same reference, with `route` applied to its path.
    pub(crate) fn map_path(&self, route: impl FnOnce(&LinkPath) -> LinkPath) -> Self {
        match self {
            Self::Node(id) => Self::Node(*id),
            Self::Instance(path) => Self::Instance(route(path)),
            Self::Subshape(path, subshape) => Self::Subshape(route(path), *subshape),
        }
    }
}
