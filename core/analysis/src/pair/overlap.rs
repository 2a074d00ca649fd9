//! Finds a point that is well inside both of two parts, which proves that they interfere.
//!
//! Where their surfaces meet, each face nearby bounds such a point. Newton's method moves a seed from there until it is
//! behind all those faces by half the tolerance. Faces that merely touch leave no room for it, however they are meshed.

use pleach_geometry::glam::DVec3;
use pleach_geometry::{Aabb, affine};
use smallvec::SmallVec;

use super::near_patches::NearPatches;
use crate::shape::part::{PlacedShape, Sides};
use crate::shape::patch::Patch;
use crate::shape::placed_mesh::PlacedMesh;
use crate::spatial::half_spaces::{HalfSpace, shortest_step};
use crate::spatial::triangles::{closest_points, closest_to_point, heights};

const MAX_STEPS: usize = 8;
/// A step aims deeper than it must by this share of the tolerance, since surfaces curve away from their tangents.
const OVERSHOOT: f64 = 0.05;

/// Triangles cross if each reaches behind the other by this share of their tolerance.
const MIN_CROSSING_SHARE: f64 = 0.25;
const MAX_SEPARATING_PLANES: usize = 2;
const MAX_OPPOSED_COSINE: f64 = -0.9999;

pub(crate) struct OverlapSearch<'a, 'b> {
    pub(crate) parts: [&'b PlacedShape<'a>; 2],
    pub(crate) tolerance: f64,
}

type HalfSpaces = SmallVec<[HalfSpace; 16]>;

impl OverlapSearch<'_, '_> {
    /// For parts whose surfaces are apart: a point of one that the other encloses.
    pub(crate) fn buried_point(&self) -> Option<DVec3> {
        let [a, b] = self.parts;
        [(a, b), (b, a)]
            .into_iter()
            .find_map(|(inner, outer)| inner.seeds_in(outer).find(|&seed| self.is_inside(outer, seed)))
    }

    /// For parts whose surfaces meet at `contact`.
    pub(crate) fn common_point(&self, contact: DVec3) -> Option<DVec3> {
        if self.boxes_only_touch() {
            return None;
        }
        let [a, b] = self.parts;
        let mut pairs = a
            .meshes_for(self.tolerance)
            .flat_map(|first| b.meshes_for(self.tolerance).map(move |second| [first, second]));
        let mut seeds = [contact].into_iter().chain(a.seeds_in(b)).chain(b.seeds_in(a));
        seeds
            .find_map(|seed| self.deepen(seed))
            .or_else(|| pairs.find_map(|meshes| self.where_meshes_meet(meshes)))
            .or_else(|| self.buried_sheet(a, b).or_else(|| self.buried_sheet(b, a)))
    }

    /// Whether the boxes of two solids overlap by no more than the tolerance, along the normal of any of their faces.
    fn boxes_only_touch(&self) -> bool {
        let rounding = |part: &PlacedShape<'_>| {
            part.meshes.iter().map(PlacedMesh::least_looseness).fold(f64::INFINITY, f64::min)
        };
        let tolerance = self.tolerance + rounding(self.parts[0]) + rounding(self.parts[1]);
        let boxes = self.parts.map(|part| (part.shape.aabb(|mesh| mesh.max_deviation), part.placement));
        let normals = boxes.iter().flat_map(|(_, placement)| {
            let cofactors = affine::cofactor(&placement.matrix3);
            (0..3).filter_map(move |axis| cofactors.col(axis).try_normalize())
        });
        normals.into_iter().any(|normal| {
            let [(first, first_half), (second, second_half)] = boxes.map(|(aabb, placement)| {
                let half = (placement.matrix3.transpose() * normal).abs().dot(aabb.size()) / 2.0;
                (placement.transform_point3(aabb.center()).dot(normal), half)
            });
            first_half + second_half - (first - second).abs() <= tolerance
        })
    }

    fn where_meshes_meet(
        &self,
        [(a, a_sides), (b, b_sides)]: [(&PlacedMesh<'_>, Sides); 2],
    ) -> Option<DVec3> {
        let mut near = NearPatches::new([a, b]);
        let mut planes_left = MAX_SEPARATING_PLANES;
        while let Some([first, second]) = near.next_within(self.tolerance) {
            let normals = [a.normal_of(first) * a_sides.outward(), b.normal_of(second) * b_sides.outward()];
            let spans = [
                heights(&first.corners, second.corners[0], normals[1]),
                heights(&second.corners, first.corners[0], normals[0]),
            ];
            let deviation = first.deviation() + second.deviation();
            let are_solids = a_sides != Sides::Sheet && b_sides != Sides::Sheet;
            let tolerance = self.tolerance + first.looseness + second.looseness;
            let margin = tolerance + deviation;
            // The plane of two faces that rest on each other often parts the meshes, however many triangles it has.
            if planes_left > 0 && normals[0].dot(normals[1]) < MAX_OPPOSED_COSINE {
                planes_left -= 1;
                if a.extent_along(normals[0]) + b.extent_along(-normals[0]) <= tolerance {
                    return None;
                }
            }
            // Faces bound an overlap only if each reaches behind the other, or if they are flush.
            let is_behind = |[least, _]: [f64; 2]| least < deviation - tolerance * MIN_CROSSING_SHARE;
            if are_solids && !(spans.into_iter().all(is_behind) || normals[0].dot(normals[1]) > 0.5) {
                continue;
            }
            let [on_first, on_second] = closest_points(&first.corners, &second.corners);
            if on_first.distance(on_second) > self.tolerance + deviation {
                continue;
            }
            let found = match (a_sides, b_sides) {
                (Sides::Sheet, Sides::Sheet) => {
                    let crosses = |[least, greatest]: [f64; 2]| least < -margin && greatest > margin;
                    (on_first == on_second && spans.into_iter().all(crosses)).then_some(on_first)
                }
                (Sides::Sheet, _) => self.sheet_inside(first, on_first, normals[1] * margin, self.parts[1]),
                (_, Sides::Sheet) => self.sheet_inside(second, on_second, normals[0] * margin, self.parts[0]),
                _ => self.deepen(on_first.midpoint(on_second)),
            };
            if found.is_some() {
                return found;
            }
        }
        None
    }

    /// Goes along a patch of a sheet, from where it meets a solid, until it is twice `margin` deep. That points out of the
    /// solid.
    fn sheet_inside(
        &self,
        sheet: &Patch,
        start: DVec3,
        margin: DVec3,
        solid: &PlacedShape<'_>,
    ) -> Option<DVec3> {
        let depths =
            DVec3::from(sheet.corners.map(|corner| (start - corner).dot(margin) / margin.length_squared()));
        let fraction = Some(2.0 / depths.max_element()).filter(|fraction| (0.0..=1.0).contains(fraction))?;
        let point = start.lerp(sheet.corners[depths.max_position()], fraction);
        self.is_deep_inside(solid, point, sheet.deviation() + sheet.looseness).then_some(point)
    }

    /// A vertex of a sheet that lies well inside a solid.
    fn buried_sheet(&self, inner: &PlacedShape<'_>, outer: &PlacedShape<'_>) -> Option<DVec3> {
        let aabb = outer.solids().map(|(mesh, _)| mesh.aabb()).fold(Aabb::EMPTY, Aabb::union);
        let mut sheets = inner.meshes_for(self.tolerance).filter(|&(_, sides)| sides == Sides::Sheet);
        sheets.find_map(|(mesh, _)| {
            let offsets = mesh.shape.mesh.offsets();
            let mut indices = mesh.shape.mesh.indices().to_vec();
            indices.sort_unstable();
            indices.dedup();
            let vertices = indices
                .into_iter()
                .map(|index| mesh.placement.transform_point3(offsets[index as usize].as_dvec3()));
            vertices.into_iter().find(|&vertex| {
                aabb.contains(&Aabb::around([vertex]))
                    && self.is_deep_inside(outer, vertex, mesh.least_looseness())
            })
        })
    }

    fn deepen(&self, seed: DVec3) -> Option<DVec3> {
        let mut point = seed;
        for _ in 0..MAX_STEPS {
            let mut bounds = HalfSpaces::new();
            let mut is_far = [false; 2];
            for (part, is_far) in self.parts.into_iter().zip(&mut is_far) {
                *is_far = !self.add_bounds(part, point, self.tolerance / 2.0, &mut bounds);
            }
            if (0..2).any(|side| is_far[side] && !self.parts[side].encloses(point)) {
                return None;
            }
            if bounds.iter().all(|bound| bound.limit >= 0.0) {
                return Some(point);
            }
            for bound in &mut bounds {
                bound.limit -= self.tolerance * OVERSHOOT;
            }
            point += shortest_step(&bounds, self.tolerance * OVERSHOOT / 4.0)?;
        }
        None
    }

    fn is_deep_inside(&self, part: &PlacedShape<'_>, point: DVec3, looseness: f64) -> bool {
        let mut bounds = HalfSpaces::new();
        if self.add_bounds(part, point, self.tolerance + looseness, &mut bounds) {
            bounds.iter().all(|bound| bound.limit >= 0.0)
        } else {
            part.encloses(point)
        }
    }

    /// Near an exact surface, its triangles may be on the wrong side of the point.
    fn is_inside(&self, part: &PlacedShape<'_>, point: DVec3) -> bool {
        self.is_deep_inside(part, point, -self.tolerance)
    }

    /// Adds the steps that take a point `depth` behind each face of a solid nearby. Returns whether there is any such face.
    /// If not, the point is clearly inside or clearly outside.
    fn add_bounds(&self, part: &PlacedShape<'_>, point: DVec3, depth: f64, bounds: &mut HalfSpaces) -> bool {
        let mut near = SmallVec::<[_; 16]>::new();
        let mut radius = None::<f64>;
        for (index, (mesh, sides)) in part.solids().enumerate() {
            let reach = 2.0 * depth + mesh.max_deviation() + mesh.max_looseness();
            mesh.tree().near_point(point, reach, &mut |rank| {
                let Some(patch) = mesh.patch(rank) else { return };
                let distance = closest_to_point(&patch.corners, point).distance(point);
                let own_radius = 2.0 * depth + patch.deviation() + patch.drift + patch.looseness;
                if distance <= own_radius {
                    radius = Some(own_radius.max(radius.unwrap_or_default()));
                }
                if distance <= reach {
                    near.push((distance, index, mesh, sides, patch));
                }
            });
        }
        // One radius serves for all, or else the surface of a curved face would count beyond its edge with a flat one.
        let Some(radius) = radius else { return false };
        let mut faces = SmallVec::<[_; 8]>::new();
        for (_, index, mesh, sides, patch) in near.into_iter().filter(|near| near.0 <= radius) {
            if let Some((id, _)) = patch.face {
                if faces.contains(&(index, id)) {
                    continue;
                }
                faces.push((index, id));
            }
            let (height, normal) = mesh.height_above(&patch, point);
            if normal != DVec3::ZERO {
                let limit = -height * sides.outward() - depth - patch.looseness;
                bounds.push(HalfSpace { normal: normal * sides.outward(), limit });
            }
        }
        true
    }
}
