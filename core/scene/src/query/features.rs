//! The plane, axis or centre of a subshape, by which mates place it and measures compare it.

use std::sync::Arc;

use pleach_geometry::glam::DVec3;
use pleach_geometry::{Aabb, EdgeShape, FaceShape, Mesh, SubshapeKind};

use crate::error::SceneError;
use crate::instance::Instance;
use crate::model::{NodeId, Subshape};
use crate::scene::Scene;

/// A plane, an axis, a circle or a point, in world coordinates.
#[derive(Debug, Clone, Copy)]
pub struct Feature {
    /// Which of those it is.
    pub kind: FeatureKind,
    /// The point of the feature that is nearest to the subshape's middle, or the centre of a circle.
    pub point: DVec3,
    /// The unit normal or axis. That of a point means nothing.
    pub direction: DVec3,
    /// Whether it comes from a mesh without exact geometry.
    pub is_approximate: bool,
}

/// The kind of a [`Feature`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum FeatureKind {
    /// A vertex, or the centre of a sphere.
    Point,
    /// A round edge.
    Circle,
    /// A straight edge, or the axis of a cylinder, a cone or a torus.
    Axis,
    /// A flat face.
    Plane,
}

impl Scene {
    /// The mesh that has this subshape.
    #[doc(hidden)]
    pub fn load_mesh_with(&self, part: NodeId, subshape: Subshape) -> Result<Arc<Mesh>, SceneError> {
        self.check_subshape(part, subshape)?;
        self.load_mesh(part, self.body_index(part, subshape.body)?)
    }

    /// The centre of the box around a subshape or a whole node, in the node's coordinates.
    pub(crate) fn middle_of(&self, node: NodeId, subshape: Option<Subshape>) -> Result<DVec3, SceneError> {
        let aabb = match subshape {
            None => self.bounds(node)?.aabb(),
            Some(subshape @ Subshape { kind, id, .. }) => {
                let mesh = self.load_mesh_with(node, subshape)?;
                let around =
                    |indices: &[u32]| Aabb::around(indices.iter().filter_map(|&index| mesh.position(index)));
                match kind {
                    SubshapeKind::Face => Aabb::around(triangles_of_face(&mesh, id).flatten()),
                    SubshapeKind::Edge => around(mesh.subshapes().edge(id).map_or(&[], |edge| &edge.indices)),
                    SubshapeKind::Vertex => {
                        around(mesh.subshapes().vertex(id).map(|each| each.index).as_slice())
                    }
                }
            }
        };
        Ok(if aabb.is_empty() { DVec3::ZERO } else { aabb.center() })
    }

    /// `None` for a free-form face or edge.
    #[doc(hidden)]
    pub fn feature(&self, part: &Instance, subshape: Subshape) -> Result<Option<Feature>, SceneError> {
        use FeatureKind::*;
        let mesh = self.load_mesh_with(part.node(), subshape)?;
        let world = self.world_transform(part)?;
        let found = match subshape.kind {
            SubshapeKind::Vertex => {
                let position =
                    mesh.subshapes().vertex(subshape.id).and_then(|vertex| mesh.position(vertex.index));
                position.map(|position| (Point, world.transform_point3(position), DVec3::Z))
            }
            SubshapeKind::Edge => match self.edge_geometry(part, subshape)?.shape {
                EdgeShape::Line { start, end } => {
                    (end - start).try_normalize().map(|direction| (Axis, start.midpoint(end), direction))
                }
                EdgeShape::Circle { center, axis, .. } => Some((Circle, center, axis)),
                _ => None,
            },
            SubshapeKind::Face => {
                let middle = world.transform_point3(self.middle_of(part.node(), Some(subshape))?);
                match self.face_geometry(part, subshape)?.shape {
                    FaceShape::Plane { origin, normal } => {
                        Some((Plane, middle - (middle - origin).project_onto_normalized(normal), normal))
                    }
                    FaceShape::Sphere { center, .. } => Some((Point, center, DVec3::Z)),
                    other => other.axis().map(|(origin, axis)| {
                        (Axis, origin + (middle - origin).project_onto_normalized(axis), axis)
                    }),
                }
            }
        };
        let is_approximate = mesh.exact().is_none();
        Ok(found.map(|(kind, point, direction)| Feature { kind, point, direction, is_approximate }))
    }
}

/// The corners of each triangle of one face.
pub fn triangles_of_face(mesh: &Mesh, face: u64) -> impl Iterator<Item = [DVec3; 3]> {
    let listed = mesh.listed_faces().iter().filter(move |each| each.id == face);
    let traced = 0..if mesh.lists(SubshapeKind::Face) { 0 } else { mesh.triangle_count() as u32 };
    let traced = traced.filter(move |&triangle| mesh.subshapes().face_of(triangle) == Some(face));
    listed.flat_map(|each| each.triangles.clone()).chain(traced).map(|triangle| {
        mesh.indices().as_chunks().0[triangle as usize].map(|index| mesh.position(index).unwrap_or_default())
    })
}
