use std::sync::Arc;

use pleach_geometry::Mesh;
use pleach_geometry::glam::DVec3;
use pleach_scene::{Hit, Instance, Scene, SceneError, Subshape};

use super::attachment::Attachment;

/// A point attached to one instance. The anchor follows the instance when it moves, also through reparenting and undo.
///
/// An anchor that was made [at a hit](Self::at) or [on a subshape](Self::on) also follows its face, edge or vertex
/// through a regeneration. If the new mesh lacks that subshape, the anchor is [broken](Self::is_broken).
#[derive(Debug, Clone, PartialEq)]
pub struct Anchor {
    instance: Instance,
    point: DVec3,
    /// The subshape that the point lies on, and the mesh that the point was taken from.
    support: Option<(Subshape, Arc<Mesh>, Attachment)>,
}

impl Anchor {
    /// An anchor at a point in the local coordinates of the instance's node.
    pub fn new(instance: Instance, point: DVec3) -> Self {
        Self { instance, point, support: None }
    }

    /// An anchor at the point of a hit, on the vertex, edge or face that was hit.
    pub fn at(scene: &Scene, hit: &Hit) -> Result<Self, SceneError> {
        let world = scene.world_transform(&hit.instance)?;
        let point = world.matrix3.inverse() * (hit.point - world.translation);
        let part = scene.node(hit.instance.node())?;
        let support = || {
            let mesh = part.bodies().get(hit.body)?.mesh()?;
            let subshape = hit.subshape.or_else(|| hit.face(part))?;
            Some((subshape, mesh.clone(), Attachment::new(mesh, subshape, point)?))
        };
        let anchor = Self { instance: hit.instance.clone(), point, support: support() };
        point.is_finite().then_some(anchor).ok_or(SceneError::Flattened(hit.instance.node()))
    }

    /// An anchor on a vertex, an edge or a face of a part, close to a point in the local coordinates of the part.
    pub fn on(scene: &Scene, part: Instance, subshape: Subshape, near: DVec3) -> Result<Self, SceneError> {
        let body = scene.node(part.node())?.body(subshape.body);
        let locate = || {
            let mesh = body?.mesh()?;
            let attachment = Attachment::new(mesh, subshape, near)?;
            Some((attachment.point_on(mesh, subshape.id)?, (subshape, mesh.clone(), attachment)))
        };
        let (point, support) = locate().ok_or(SceneError::UnknownSubshape { part: part.node(), subshape })?;
        Ok(Self { instance: part, point, support: Some(support) })
    }

    /// The instance that the anchor was created with.
    pub fn instance(&self) -> &Instance {
        &self.instance
    }

    /// The position in world coordinates, or `None` if the instance has been deleted or the anchor is broken.
    pub fn position(&self, scene: &Scene) -> Option<DVec3> {
        self.locate(scene).filter(|&(_, is_broken)| !is_broken).map(|(point, _)| point)
    }

    /// Whether the instance is there, but has lost the face, edge or vertex that the anchor was on.
    pub fn is_broken(&self, scene: &Scene) -> bool {
        self.locate(scene).is_some_and(|(_, is_broken)| is_broken)
    }

    /// The position and whether the anchor is broken, or `None` if the view hides the instance. A broken anchor stays
    /// where it was made.
    pub(crate) fn locate_if_shown(&self, update: &pleach_view::Update<'_>) -> Option<(DVec3, bool)> {
        let instance = update.scene.follow(&self.instance).ok()?;
        update.lens.shows(update.scene, &instance).then(|| self.locate(update.scene))?
    }

    /// The position in world coordinates, and whether the anchor is broken.
    fn locate(&self, scene: &Scene) -> Option<(DVec3, bool)> {
        let instance = scene.follow(&self.instance).ok()?;
        let part = scene.node(instance.node()).ok()?;
        let followed = self.support.as_ref().map_or(Some(self.point), |(subshape, original, attachment)| {
            let mesh = part.body(subshape.body)?.mesh()?;
            // Traced ids say little about another mesh, but a new mesh of the same shape still has the point.
            let has_listed_id = mesh.lists(subshape.kind) && original.lists(subshape.kind);
            if mesh == original || (!has_listed_id && attachment.is_on_any(mesh, self.point)) {
                return Some(self.point);
            }
            attachment.point_on(mesh, subshape.id).filter(|_| mesh.shares_ids_with(original, subshape.kind))
        });
        let point = scene.world_transform(&instance).ok()?.transform_point3(followed.unwrap_or(self.point));
        point.is_finite().then_some((point, followed.is_none()))
    }
}
