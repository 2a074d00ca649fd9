use std::sync::Arc;

use pleach_geometry::{Camera, Collider, Mesh};

use super::ids::MaterialId;
use super::light::Light;
use super::look::Look;

/// A definition, which [`Link`](crate::Link)s may place any number of times.
#[derive(Debug, Clone, PartialEq)]
pub struct Node {
    pub(crate) name: String,
    pub(crate) content: Content,
    pub(crate) look: Look,
}

/// What a [`Node`] is.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Content {
    /// It holds links to other nodes.
    Group,
    /// Meshes with materials.
    Part(Vec<Body>),
    /// A point of view, given in the node's own space.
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

    /// A name for people. It may be empty, and need not be unique.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What the node is.
    pub fn content(&self) -> &Content {
        &self.content
    }

    /// What the node itself says about how all its uses appear.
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

    /// Lets a collider take rays in place of the mesh. It is not drawn, and boxes and lassos go by the mesh.
    #[must_use]
    pub fn with_collider(self, collider: impl Into<Option<Collider>>) -> Self {
        Self { collider: collider.into().map(Box::new), ..self }
    }

    /// What takes rays in place of the mesh, if anything does.
    pub fn collider(&self) -> Option<Collider> {
        self.collider.as_deref().copied()
    }

    /// The mesh. `None` is reserved for one that is not loaded yet; today every mesh is.
    pub fn mesh(&self) -> Option<&Arc<Mesh>> {
        Some(&self.mesh)
    }

    /// The body's own material, which one in the [`Look`] of its instance replaces.
    pub fn material(&self) -> Option<MaterialId> {
        self.material
    }
}
