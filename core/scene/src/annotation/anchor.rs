use pleach_geometry::glam::DVec3;

use super::spot::{Spot, Support};
use crate::error::SceneError;
use crate::instance::Instance;
use crate::model::{Node, Subshape};
use crate::query::Hit;
use crate::scene::Scene;

/// A point attached to one instance. The anchor follows the instance when it moves, also through reparenting and undo.
///
/// An anchor that was made [at a hit](Self::at) or [on a subshape](Self::on) also follows its face, edge or vertex
/// through a regeneration. If the new mesh lacks that subshape, the anchor is [broken](Self::is_broken).
#[derive(Debug, Clone, PartialEq)]
pub struct Anchor {
    pub(super) instance: Instance,
    pub(super) spot: Spot,
}

impl Anchor {
    /// An anchor at a point in the local coordinates of the instance's node.
    pub fn new(instance: Instance, point: DVec3) -> Self {
        Self { instance, spot: Spot { point, support: Support::Given } }
    }

    /// An anchor at the point of a hit, on the vertex, edge or face that was hit, or on its centre or axis.
    pub fn at(scene: &Scene, hit: &Hit) -> Result<Self, SceneError> {
        let world = scene.world_transform(&hit.instance)?;
        let point = world.matrix3.inverse() * (hit.point - world.translation);
        if !point.is_finite() {
            return Err(SceneError::Flattened(hit.instance.node()));
        }
        let part = scene.node(hit.instance.node())?;
        let spot = Spot::picked(part.bodies().get(hit.body), hit.subshape.or_else(|| hit.face(part)), point);
        Ok(Self { instance: hit.instance.clone(), spot })
    }

    /// An anchor on a vertex, an edge or a face of a part, close to a point in the local coordinates of the part.
    pub fn on(scene: &Scene, part: Instance, subshape: Subshape, near: DVec3) -> Result<Self, SceneError> {
        let spot = Spot::near(scene.node(part.node())?, subshape, near);
        Ok(Self {
            spot: spot.ok_or(SceneError::UnknownSubshape { part: part.node(), subshape })?,
            instance: part,
        })
    }

    /// An anchor near the middle of a subshape or, without one, at the middle of the instance's box.
    pub fn in_middle(
        scene: &Scene,
        instance: Instance,
        subshape: Option<Subshape>,
    ) -> Result<Self, SceneError> {
        let middle = scene.middle_of(instance.node(), subshape)?;
        match subshape {
            Some(subshape) => Self::on(scene, instance, subshape, middle),
            None => Ok(Self::new(instance, middle)),
        }
    }

    /// The instance that the anchor was created with.
    pub fn instance(&self) -> &Instance {
        &self.instance
    }

    /// The position in world coordinates, or `None` if the instance has been deleted or the anchor is broken.
    pub fn position(&self, scene: &Scene) -> Option<DVec3> {
        self.in_world(scene, self.spot.find(self.node(scene)?)?.0)
    }

    /// As [`position`](Self::position), but a broken anchor is where it was made, so that it can be shown as broken.
    pub fn last_position(&self, scene: &Scene) -> Option<DVec3> {
        self.position(scene).or_else(|| self.in_world(scene, self.spot.point))
    }

    /// The face, edge or vertex that the anchor is on now.
    pub fn subshape(&self, scene: &Scene) -> Option<Subshape> {
        self.spot.find(self.node(scene)?)?.1
    }

    /// Whether the instance is there, but has lost the face, edge or vertex that the anchor was on.
    pub fn is_broken(&self, scene: &Scene) -> bool {
        self.node(scene).is_some_and(|part| self.spot.find(part).is_none())
    }

    /// Whether the position comes from a mesh: from one without exact geometry, or from the facets of something curved.
    pub fn is_approximate(&self, scene: &Scene) -> bool {
        self.node(scene).is_none_or(|part| !self.spot.is_exact(part))
    }

    fn node<'a>(&self, scene: &'a Scene) -> Option<&'a Node> {
        scene.node(scene.follow(&self.instance).ok()?.node()).ok()
    }

    fn in_world(&self, scene: &Scene, point: DVec3) -> Option<DVec3> {
        let world = scene.world_transform(&scene.follow(&self.instance).ok()?).ok()?;
        Some(world.transform_point3(point)).filter(|point| point.is_finite())
    }
}
