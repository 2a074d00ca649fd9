use std::sync::Arc;

use pleach_geometry::{Camera, Collider, Mesh};

use super::ids::MaterialId;
use super::light::Light;
use super::look::Look;

/// The definition of a group, a part, a camera or a light. [`Link`](crate::Link)s may place a node any number of times.
#[derive(Debug, Clone, PartialEq)]
pub struct Node {
    pub(crate) name: String,
    pub(crate) content: Content,
    pub(crate) look: Look,
}

/// The kind of a [`Node`], with the data of that kind.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Content {
    /// An assembly, which holds links to other nodes.
    Group,
    /// A part: meshes with materials.
    Part(Vec<Body>),
    /// A camera, given in the node's own space.
    Camera(Camera),
    /// A light at the node's origin.
    Light(Light),
}

/// One mesh of a part, with its material.
#[derive(Debug, Clone, PartialEq)]
pub struct Body {
    pub(crate) mesh: Arc<Mesh>,
    pub(crate) material: Option<MaterialId>,
    pub(crate) collider: Option<Box<Collider>>,
}

impl Node {
    /// The root of a new scene.
    pub(crate) fn root() -> Self {
        Self { name: String::new(), content: Content::Group, look: Look::default() }
    }

    /// The display name. It may be empty, and need not be unique.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The node's kind and data.
    pub fn content(&self) -> &Content {
        &self.content
    }

    /// The display attributes that are set on this node, for all its uses.
    pub fn look(&self) -> Look {
        self.look
    }

    /// Whether the node is a group.
    pub fn is_group(&self) -> bool {
        matches!(self.content, Content::Group)
    }

    /// Whether the node is a part.
    pub fn is_part(&self) -> bool {
        matches!(self.content, Content::Part(_))
    }

    /// The bodies of a part. Other nodes have none.
    pub fn bodies(&self) -> &[Body] {
        match &self.content {
            Content::Part(bodies) => bodies,
            _ => &[],
        }
    }

    pub(crate) fn materials(&self) -> impl Iterator<Item = MaterialId> {
        self.bodies().iter().filter_map(|body| body.material).chain(self.look.material)
    }
}

impl Body {
    /// A mesh with a material of the scene, or with `None` the default material.
    pub fn new(mesh: Arc<Mesh>, material: impl Into<Option<MaterialId>>) -> Self {
        Self { mesh, material: material.into(), collider: None }
    }

    /// Makes ray picks test a collider in place of the mesh. The collider is not drawn, and box and lasso selection
    /// still use the mesh.
    #[must_use]
    pub fn with_collider(self, collider: impl Into<Option<Collider>>) -> Self {
        Self { collider: collider.into().map(Box::new), ..self }
    }

    /// The shape that ray picks test in place of the mesh, if there is one.
    pub fn collider(&self) -> Option<Collider> {
        self.collider.as_deref().copied()
    }

    /// The mesh. `None` is reserved for a mesh that is not loaded yet. At present every mesh is loaded.
    pub fn mesh(&self) -> Option<&Arc<Mesh>> {
        Some(&self.mesh)
    }

    /// The body's own material. A material in the [`Look`] of the instance replaces it.
    pub fn material(&self) -> Option<MaterialId> {
        self.material
    }
}
