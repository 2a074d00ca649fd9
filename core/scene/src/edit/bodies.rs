use std::collections::VecDeque;
use std::sync::Arc;

use pleach_geometry::Mesh;
use pleach_geometry::glam::DAffine3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Edit;
use super::pose::{Space, motion_in};
use super::scope::Scope;
use crate::error::SceneError;
use crate::instance::{Holder, Instance};
use crate::model::{Body, BodyId, Content, Node, NodeId, UNASSIGNED_BODY};

/// # Bodies and meshes
impl Edit<'_> {
    /// Replaces the bodies of a part. Selections, references and attributes stay with each body's [`BodyId`].
    ///
    /// A body that was taken from the part, or was [given an id](Body::with_id), keeps that id. A new body takes the id
    /// of a replaced body with the same mesh. If as many new bodies as replaced ones are then left, they take those ids
    /// in order, as after a regeneration. Otherwise they get ids that the part has never had.
    pub fn set_bodies(
        &mut self,
        part: NodeId,
        bodies: impl IntoIterator<Item = Body>,
    ) -> Result<(), SceneError> {
        let before = self.part(part)?.clone();
        self.atomically(|edit| {
            edit.change_node(part, |node| node.set_bodies(bodies.into_iter().collect()))?;
            let after = edit.node(part)?;
            let is_gone = |holder: &Holder| match *holder {
                Holder::Body(_, body) => after.body(body).is_none(),
                Holder::Subshape(_, subshape) => !after.shares_id_with(&before, subshape),
                _ => false,
            };
            let gone = Vec::from_iter(edit.graph.side_tables.holders_in(part).filter(is_gone));
            gone.iter().try_for_each(|holder| edit.clear_attributes(holder))
        })
    }

    /// Renames one body of a part.
    pub fn rename_body(
        &mut self,
        part: NodeId,
        body: BodyId,
        name: impl AsRef<str>,
    ) -> Result<(), SceneError> {
        let index = self.body_index(part, body)?;
        self.change_node(part, |node| node.bodies_mut()[index] = node.bodies()[index].clone().with_name(name))
    }

    /// Removes one body of a part, with its attributes.
    pub fn remove_body(&mut self, part: NodeId, body: BodyId) -> Result<(), SceneError> {
        let mut bodies = self.part(part)?.bodies().to_vec();
        bodies.remove(self.body_index(part, body)?);
        self.set_bodies(part, bodies)
    }

    /// Replaces the mesh of the body with this index. The body keeps its id, its name and its materials.
    pub fn replace_mesh(
        &mut self,
        part: &Instance,
        body: usize,
        mesh: Arc<Mesh>,
        scope: Scope,
    ) -> Result<(), SceneError> {
        if *self.mesh_of(&self.follow(part)?, body)? == *mesh {
            return Ok(());
        }
        self.atomically(|edit| {
            let part = edit.scoped_instance(part, scope)?.node();
            let mut bodies = edit.node(part)?.bodies().to_vec();
            bodies[body] = bodies[body].clone().with_mesh(mesh);
            edit.set_bodies(part, bodies)
        })
    }

    /// Transforms some vertices of the body with this index, as [`Mesh::with_moved_vertices`] does, normals included.
    /// The body loses its exact geometry.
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
        if motion == DAffine3::IDENTITY && mesh.exact().is_some() {
            return Ok(());
        }
        self.replace_mesh(part, body, mesh.with_moved_vertices(vertices, motion)?, scope)
    }

    fn mesh_of(&self, instance: &Instance, body: usize) -> Result<Arc<Mesh>, SceneError> {
        self.check_alive(instance)?;
        self.load_mesh(instance.node(), body)
    }
}

impl Node {
    /// Gives each body an id, as [`Edit::set_bodies`] describes.
    pub(super) fn set_bodies(&mut self, mut bodies: Vec<Body>) {
        let mut taken = FxHashSet::default();
        let mut new = Vec::new();
        for body in &mut bodies {
            if body.id == UNASSIGNED_BODY || !taken.insert(body.id) {
                new.push(body);
            } else {
                self.next_body_id = self.next_body_id.max(body.id + 1);
            }
        }
        let mut replaced = Vec::from_iter(self.bodies().iter().filter(|old| !taken.contains(&old.id)));
        // One new body succeeds one old body whatever its mesh, so that common case needs no digests.
        if !new.is_empty() && !replaced.is_empty() && new.len() + replaced.len() > 2 {
            let mut ids_by_mesh = FxHashMap::<_, VecDeque<_>>::default();
            for old in &replaced {
                ids_by_mesh.entry(old.mesh.digest()).or_default().push_back(old.id);
            }
            new.retain_mut(|body| {
                let same = ids_by_mesh.get_mut(&body.mesh.digest()).and_then(VecDeque::pop_front);
                body.id = same.unwrap_or(body.id);
                taken.extend(same);
                same.is_none()
            });
            replaced.retain(|old| !taken.contains(&old.id));
        }
        let ids = if replaced.len() == new.len() {
            Vec::from_iter(replaced.iter().map(|old| old.id))
        } else {
            let first = self.next_body_id;
            self.next_body_id = first.saturating_add(new.len() as u64);
            (0..new.len() as u64).map(|number| first.saturating_add(number)).collect()
        };
        for (body, id) in new.into_iter().zip(ids) {
            body.id = id;
        }
        self.content = Content::Part(bodies);
    }
}
