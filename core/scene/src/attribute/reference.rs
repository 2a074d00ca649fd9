use serde::{Deserialize, Serialize};

use crate::instance::{Instance, LinkPath};
use crate::model::{NodeId, Subshape};

/// An attribute's reference to something else in its document.
///
/// It follows when that is reparented, made unique or pasted along. After a delete it dangles, which
/// [`Scene::check_ref`](crate::Scene::check_ref) tells, until the delete is undone. It holds ids, which mean nothing in another document.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Ref {
    /// A node.
    #[serde(rename = "pleach:node")]
    Node(NodeId),
    /// An instance.
    #[serde(rename = "pleach:instance")]
    Instance(LinkPath),
    /// A face, an edge or a vertex of an instance of a part. It outlives a change of mesh as long as its id does.
    #[serde(rename = "pleach:subshape")]
    Subshape(LinkPath, Subshape),
}

impl Ref {
    /// A reference to the instance.
    pub fn instance(instance: &Instance) -> Self {
        Self::Instance(instance.into())
    }

    /// A reference to one face, edge or vertex of the instance, as a pick or the selection gives it.
    pub fn subshape(instance: &Instance, subshape: Subshape) -> Self {
        Self::Subshape(instance.into(), subshape)
    }

    /// The way to the instance, unless it refers to a node.
    pub fn path(&self) -> Option<&LinkPath> {
        match self {
            Self::Node(_) => None,
            Self::Instance(path) | Self::Subshape(path, _) => Some(path),
        }
    }

    /// The same with another way to its instance.
    pub(crate) fn rerouted(&self, route: impl FnOnce(&LinkPath) -> LinkPath) -> Self {
        match self {
            Self::Node(id) => Self::Node(*id),
            Self::Instance(path) => Self::Instance(route(path)),
            Self::Subshape(path, subshape) => Self::Subshape(route(path), *subshape),
        }
    }
}
