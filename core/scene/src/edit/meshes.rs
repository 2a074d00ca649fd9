use std::sync::Arc;

use pleach_geometry::Mesh;
use pleach_geometry::glam::DAffine3;

use super::Edit;
use super::pose::{Space, motion_in};
use super::scope::Scope;
use crate::error::SceneError;
use crate::instance::Instance;
use crate::model::{Body, Content, NodeId};

/// # Meshes
impl Edit<'_> {
    /// Replaces the bodies of a part.
    pub fn set_bodies(
        &mut self,
        part: NodeId,
        bodies: impl IntoIterator<Item = Body>,
    ) -> Result<(), SceneError> {
        if !self.node(part)?.is_part() {
            return Err(SceneError::NotAPart(part));
        }
        self.change_node(part, |node| node.content = Content::Part(bodies.into_iter().collect()))
    }

    /// Replaces the mesh of one body of a part. The body keeps its material.
    pub fn replace_mesh(
        &mut self,
        part: &Instance,
        body: usize,
        mesh: Arc<Mesh>,
        scope: Scope,
    ) -> Result<(), SceneError> {
        if *self.mesh_of(&self.follow(part)?, body)? == mesh {
            return Ok(());
        }
        self.atomically(|edit| {
            let part = edit.scoped_instance(part, scope)?.node();
            let mut bodies = edit.node(part)?.bodies().to_vec();
            bodies[body].mesh = mesh;
            edit.set_bodies(part, bodies)
        })
    }

    /// Transforms some vertices of one body of a part, as [`Mesh::with_moved_vertices`] does, normals included.
    pub fn move_vertices(
        &mut self,
        part: &Instance,
        body: usize,
        vertices: impl IntoIterator<Item = u32>,
        by: DAffine3,
        space: Space,
        scope: Scope,
    ) -> Result<(), SceneError> {
        let part = &self.follow(part)?;
        let mesh = self.mesh_of(part, body)?;
        let motion = match space {
            Space::Local => by,
            Space::Parent => motion_in(&self.link(part.parent_and_link()?.1)?.transform, &by, part.node())?,
            Space::World => self.world_motion_in(part, &by)?,
        };
        self.replace_mesh(part, body, mesh.with_moved_vertices(vertices, motion)?, scope)
    }

    fn mesh_of(&self, instance: &Instance, body: usize) -> Result<&Arc<Mesh>, SceneError> {
        let part = instance.node();
        let node = &self.graph.nodes[self.node_of(instance)?].node;
        if !node.is_part() {
            return Err(SceneError::NotAPart(part));
        }
        node.bodies().get(body).map(|body| &body.mesh).ok_or(SceneError::UnknownBody { part, body })
    }
}
