use pleach_geometry::Aabb;
use pleach_geometry::glam::{DMat3, DVec3};
use pleach_scene::{Instance, Scene, Subset, Subshape};
use pleach_view::Lens;

use super::drag_set::{corners_of, movable};
use super::{Gizmo, GizmoKind, GizmoOrientation, GizmoPivot};
use crate::manipulators::handles::Stand;

/// For more triangles than this, with an instance as a hundred, cached bounds must do.
const MAX_EXACT: u64 = 200_000;

pub(super) fn of(gizmo: &Gizmo, scene: &Scene, lens: &Lens) -> Option<Stand> {
    let selection = scene.selection();
    let items = Vec::from_iter(movable(scene, lens));
    let active = selection.active().filter(|active| items.contains(active)).or(items.last().copied())?;
    let all = || items.iter().flat_map(|item| places(scene, item, selection.subshapes(item)));
    let pivot = match gizmo.pivot {
        GizmoPivot::Origin => mean(all())?,
        GizmoPivot::Active => {
            mean(places(scene, active, selection.subshapes(active).next_back().into_iter()))?
        }
        GizmoPivot::Center => {
            let counts = items.iter().filter_map(|item| scene.counts_in(item.node(), Subset::ALL).ok());
            let work = counts.flat_map(|counts| [counts.triangles, counts.instances.saturating_mul(100)]);
            let is_affordable = work.fold(0, u64::saturating_add) <= MAX_EXACT;
            let boxed = |item: &&Instance| {
                let whole = selection.subshapes(item).next().is_none().then(|| {
                    let exact =
                        is_affordable.then(|| scene.tight_bounds_in(item, Subset::ALL).ok()).flatten();
                    exact.or_else(|| Some(scene.world_bounds(item).ok()?.aabb()))
                });
                let whole = whole.flatten().filter(|aabb| !aabb.is_empty());
                whole.unwrap_or_else(|| Aabb::around(places(scene, item, selection.subshapes(item))))
            };
            items.iter().map(boxed).fold(Aabb::EMPTY, Aabb::union).center()
        }
    };
    let own = scene.world_transform(active).ok().filter(|_| gizmo.orientation == GizmoOrientation::Local);
    let axes = own.and_then(|own| axes_of(own.matrix3, gizmo.kind == GizmoKind::Rotate));
    pivot.is_finite().then_some(Stand { pivot, axes: axes.unwrap_or(DMat3::IDENTITY) })
}

/// The vertices of some subshapes in the world, or without any, the item's origin.
fn places(scene: &Scene, item: &Instance, subshapes: impl Iterator<Item = Subshape>) -> Vec<DVec3> {
    let Ok(world) = scene.world_transform(item) else { return Vec::new() };
    let mut points = Vec::new();
    for (_, mesh, indices) in corners_of(scene, item, subshapes) {
        points.extend(indices.into_iter().filter_map(|index| mesh.position(index)));
    }
    // A mesh repeats a point wherever its normals jump.
    points.sort_by_key(|point| point.to_array().map(f64::to_bits));
    points.dedup();
    points.extend(points.is_empty().then_some(DVec3::ZERO));
    points.into_iter().map(|point| world.transform_point3(point)).collect()
}

fn mean(points: impl IntoIterator<Item = DVec3>) -> Option<DVec3> {
    let mut points = points.into_iter();
    let first = points.next()?;
    let (sum, count) =
        points.fold((DVec3::ZERO, 1.0), |(sum, count), point| (sum + (point - first), count + 1.0));
    Some(first + sum / count)
}

/// `None` for an item that is flattened. Rings stay at right angles under a shear.
fn axes_of(matrix: DMat3, is_square: bool) -> Option<DMat3> {
    let [x, y, z] =
        [matrix.x_axis.try_normalize()?, matrix.y_axis.try_normalize()?, matrix.z_axis.try_normalize()?];
    let volume = Some(x.cross(y).dot(z)).filter(|volume| volume.abs() > 1e-3)?;
    let across = y.reject_from_normalized(x).normalize();
    Some(if is_square {
        DMat3::from_cols(x, across, x.cross(across) * volume.signum())
    } else {
        DMat3::from_cols(x, y, z)
    })
}
