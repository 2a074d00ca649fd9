//! The thickness of a wall.

use pleach_geometry::bvh::RayStack;
use pleach_geometry::glam::{DAffine3, DVec3};
use pleach_geometry::{LocalRay, MeshHit, intersect_mesh};
use pleach_scene::{Hit, Instance, Scene, SceneError};

use super::reading::{Reading, ReadingKind};
use crate::parts::Parts;
use crate::shape::part::{PlacedShape, Sides};
use crate::shape::patch::Patch;
use crate::shape::placed_mesh::PlacedMesh;
use crate::spatial::triangles::closest_to_point;

const NEWTON_STEPS: usize = 6;

/// The thickness of a solid's wall where a pick has hit it: the way along the surface's normal to the other side. It is
/// `None` if the hit is on no solid.
pub fn wall_thickness(scene: &Scene, hit: &Hit) -> Result<Option<Reading>, SceneError> {
    thickness_at(scene, &hit.instance, hit.point)
}

pub(super) fn thickness_at(
    scene: &Scene,
    part: &Instance,
    point: DVec3,
) -> Result<Option<Reading>, SceneError> {
    let mut parts = Parts::default();
    parts.add_inside(scene, part)?;
    let Some(part) = parts.placed.first() else { return Ok(None) };
    let placement = DAffine3 { translation: part.world.translation - point, ..part.world };
    let shape = PlacedShape::new(parts.sources[part.source].shape()?, placement);
    let reading = |([start, end], is_approximate): ([DVec3; 2], _)| Reading {
        points: Some([start + point, end + point]),
        ..Reading::between(ReadingKind::Thickness, [start, end], is_approximate)
    };
    Ok(through_wall(&shape).map(reading))
}

/// From the surface at the origin to the other side, and whether either is known only as a mesh.
fn through_wall(shape: &PlacedShape<'_>) -> Option<([DVec3; 2], bool)> {
    let (mesh, sides, patch) = nearest_patch(shape, DVec3::ZERO)?;
    let (height, normal) = mesh.height_above(&patch, DVec3::ZERO);
    let (start, inward) = (-normal * height, -normal * sides.outward());
    let exits = shape.solids().filter_map(|(mesh, sides)| {
        let ray = LocalRay { origin: mesh.to_mesh(start), direction: mesh.inverse.matrix3 * inward };
        let leaves = |hit: &MeshHit| hit.is_back == (sides == Sides::Solid);
        intersect_mesh(&mesh.shape.mesh, &ray, f64::INFINITY, &mut RayStack::default(), leaves)
    });
    let mut end = start + inward * exits.map(|hit| hit.distance).min_by(f64::total_cmp)?;
    let (mesh, _, other) = nearest_patch(shape, end)?;
    for _ in 0..NEWTON_STEPS {
        let (height, normal) = mesh.height_above(&other, end);
        end -= inward * Some(height / normal.dot(inward)).filter(|step| step.is_finite()).unwrap_or_default();
    }
    Some(([start, end], patch.face.is_none() || other.face.is_none()))
}

/// For a point on the triangles of a solid.
fn nearest_patch<'a, 'b>(
    shape: &'b PlacedShape<'a>,
    point: DVec3,
) -> Option<(&'b PlacedMesh<'a>, Sides, Patch)> {
    let mut near = Vec::new();
    for (mesh, sides) in shape.solids() {
        let reach = mesh.max_deviation() + mesh.aabb().size().length() * 1e-5;
        mesh.tree().near_point(point, reach, &mut |rank| {
            let with_distance =
                |patch: Patch| (closest_to_point(&patch.corners, point).distance(point), patch);
            let found = mesh.patch(rank).map(with_distance).filter(|&(distance, _)| distance <= reach);
            near.extend(found.map(|(distance, patch)| (distance, (mesh, sides, patch))));
        });
    }
    near.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, found)| found)
}
