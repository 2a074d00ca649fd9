use serde::{Deserialize, Serialize};

use crate::{Instance, LinkPath, NodeId, Scene, SceneError};

/// An attribute's reference to something else in its document.
///
/// It follows when that is reparented, made unique or pasted along. After a delete it dangles, which
/// [`Scene::check_ref`] tells, until the delete is undone.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Ref {
    /// A node.
    #[serde(rename = "pleach:node")]
    Node(NodeId),
    /// An instance.
    #[serde(rename = "pleach:instance")]
    Instance(LinkPath),
    /// The face with this id in an instance of a part. It outlives a change of mesh as long as the id does.
    #[serde(rename = "pleach:face")]
    Face(LinkPath, u64),
}

impl Ref {
    /// A reference to the instance.
    pub fn instance(instance: &Instance) -> Self {
        Self::Instance(instance.into())
    }

    /// A reference to one face of the instance.
    pub fn face(instance: &Instance, face: u64) -> Self {
        Self::Face(instance.into(), face)
    }

    /// The way to the instance, unless it refers to a node.
    pub fn path(&self) -> Option<&LinkPath> {
        match self {
            Self::Node(_) => None,
            Self::Instance(path) | Self::Face(path, _) => Some(path),
        }
    }

    /// The same with another way to its instance.
    pub(crate) fn rerouted(&self, route: impl FnOnce(&LinkPath) -> LinkPath) -> Self {
        match self {
            Self::Node(id) => Self::Node(*id),
            Self::Instance(path) => Self::Instance(route(path)),
            Self::Face(path, face) => Self::Face(route(path), *face),
        }
    }
}

impl Scene {
    /// Succeeds if what the reference names is there, and otherwise says what is gone.
    pub fn check_ref(&self, reference: &Ref) -> Result<(), SceneError> {
        match reference {
            Ref::Node(id) => self.node(*id).map(drop),
            Ref::Instance(path) => self.instance(&**path).map(drop),
            &Ref::Face(ref path, face) => {
                let part = self.instance(&**path)?.node();
                let mut faces = self.node(part)?.bodies().iter().flat_map(|body| body.mesh.faces());
                faces.any(|each| each.id == face).then_some(()).ok_or(SceneError::UnknownFace { part, face })
            }
        }
    }
}
