//! Computes a gizmo's pivot and axes from the selection.

use pleach_geometry::Aabb;
use pleach_geometry::glam::{DMat3, DVec3};
use pleach_scene::{Instance, Scene, Subset, Subshape};
use pleach_view::Lens;

use super::drag_set::{movable_items, subshape_vertices};
use super::{Gizmo, GizmoKind, GizmoOrientation, GizmoPivot};
use crate::manipulators::handles::CoordinateSystem;

/// The pivot uses tight bounds up to this many triangles, and cached bounds beyond. An instance counts as 100
/// triangles.
const MAX_TIGHT_BOUNDS_TRIANGLES: u64 = 200_000;

pub(super) fn coordinate_system(gizmo: &Gizmo, scene: &Scene, lens: &Lens) -> Option<CoordinateSystem> {
    let scene = &*lens.shown(scene);
    let selection = scene.selection();
    let items = Vec::from_iter(movable_items(scene, lens));
    let active = selection.active().filter(|active| items.contains(active)).or(items.last().copied())?;
    let all_points = || items.iter().flat_map(|item| world_points(scene, item, selection.subshapes(item)));
    let pivot = match gizmo.pivot {
        GizmoPivot::Origin => mean(all_points())?,
        GizmoPivot::Active => {
            mean(world_points(scene, active, selection.subshapes(active).next_back().into_iter()))?
        }
        GizmoPivot::Center => {
            let counts = items.iter().filter_map(|item| scene.counts_in(item.node(), Subset::ALL).ok());
            let costs = counts.flat_map(|counts| [counts.triangles, counts.instances.saturating_mul(100)]);
            let is_affordable = costs.fold(0, u64::saturating_add) <= MAX_TIGHT_BOUNDS_TRIANGLES;
            let bounds_of = |item: &&Instance| {
                let mut aabb = None;
                if selection.subshapes(item).next().is_none() {
                    let tight =
                        if is_affordable { scene.tight_bounds_in(item, Subset::ALL).ok() } else { None };
                    aabb = tight.or_else(|| Some(scene.world_bounds(item).ok()?.aabb()));
                }
                aabb.filter(|aabb| !aabb.is_empty())
                    .unwrap_or_else(|| Aabb::around(world_points(scene, item, selection.subshapes(item))))
            };
            items.iter().map(bounds_of).fold(Aabb::EMPTY, Aabb::union).center()
        }
    };
    let local = scene.world_transform(active).ok().filter(|_| gizmo.orientation == GizmoOrientation::Local);
    let axes = local.and_then(|local| axes_of(local.matrix3, gizmo.kind == GizmoKind::Rotate));
    pivot.is_finite().then_some(CoordinateSystem { pivot, axes: axes.unwrap_or(DMat3::IDENTITY) })
}

/// The world positions of the vertices of some subshapes or, if there are none, the item's origin.
fn world_points(scene: &Scene, item: &Instance, subshapes: impl Iterator<Item = Subshape>) -> Vec<DVec3> {
    let Ok(world) = scene.world_transform(item) else { return Vec::new() };
    let mut points = Vec::new();
    for (_, mesh, indices) in subshape_vertices(scene, item, subshapes) {
        points.extend(indices.into_iter().filter_map(|index| mesh.position(index)));
    }
    // A mesh duplicates a vertex wherever its normals are discontinuous.
    points.sort_by_key(|point| point.to_array().map(f64::to_bits));
    points.dedup();
    if points.is_empty() {
        points.push(DVec3::ZERO);
    }
    points.into_iter().map(|point| world.transform_point3(point)).collect()
}

fn mean(points: impl IntoIterator<Item = DVec3>) -> Option<DVec3> {
    let mut points = points.into_iter();
    let first = points.next()?;
    let (sum, count) =
        points.fold((DVec3::ZERO, 1.0), |(sum, count), point| (sum + (point - first), count + 1.0));
    Some(first + sum / count)
}

/// The normalised axes of a transform, or `None` if it is singular. Rotation rings need orthogonal axes even under a
/// shear.
fn axes_of(matrix: DMat3, must_be_orthogonal: bool) -> Option<DMat3> {
    let [x, y, z] =
        [matrix.x_axis.try_normalize()?, matrix.y_axis.try_normalize()?, matrix.z_axis.try_normalize()?];
    let volume = Some(x.cross(y).dot(z)).filter(|volume| volume.abs() > 1e-3)?;
    let across = y.reject_from_normalized(x).normalize();
    Some(if must_be_orthogonal {
        DMat3::from_cols(x, across, x.cross(across) * volume.signum())
    } else {
        DMat3::from_cols(x, y, z)
    })
}
