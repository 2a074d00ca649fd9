use pleach_geometry::Camera;

use super::body::{Body, BodyId};
use super::ids::MaterialId;
use super::light::Light;
use super::look::Look;

/// The definition of a group, a part, a camera or a light. [`Link`](crate::Link)s may place a node any number of times.
#[derive(Debug, Clone, PartialEq)]
pub struct Node {
    pub(crate) name: String,
    pub(crate) content: Content,
    pub(crate) look: Look,
    /// Above every id that a body of the part has had, so that a reference to a removed body stays dangling.
    pub(crate) next_body_id: u64,
}

/// The kind of a [`Node`], with the data of that kind.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Content {
    /// An assembly, which holds links to other nodes.
    Group,
    /// A part, which holds solids and sheets.
    Part(Vec<Body>),
    /// A camera, given in the node's own space.
    Camera(Camera),
    /// A light at the node's origin.
    Light(Light),
}

impl Node {
    /// The root of a new scene.
    pub(crate) fn root() -> Self {
        Self::new(String::new(), Content::Group)
    }

    pub(crate) fn new(name: String, content: Content) -> Self {
        Self { name, content, look: Look::default(), next_body_id: 0 }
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

    /// The body with this id.
    pub fn body(&self, id: BodyId) -> Option<&Body> {
        self.body_index(id).map(|index| &self.bodies()[index])
    }

    /// The index among the [`bodies`](Self::bodies) of the body with this id.
    pub fn body_index(&self, id: BodyId) -> Option<usize> {
        // The ids ascend unless the application has reordered the bodies.
        let bodies = self.bodies();
        bodies
            .binary_search_by_key(&id, Body::id)
            .ok()
            .or_else(|| bodies.iter().position(|body| body.id == id))
    }

    /// The bodies that are not hidden, each with its index.
    pub fn visible_bodies(&self) -> impl Iterator<Item = (usize, &Body)> + Clone {
        self.bodies().iter().enumerate().filter(|(_, body)| body.is_visible)
    }

    pub(crate) fn bodies_mut(&mut self) -> &mut [Body] {
        match &mut self.content {
            Content::Part(bodies) => bodies,
            _ => &mut [],
        }
    }

    pub(crate) fn materials(&self) -> impl Iterator<Item = MaterialId> {
        self.bodies().iter().flat_map(Body::materials).chain(self.look.material)
    }
}
