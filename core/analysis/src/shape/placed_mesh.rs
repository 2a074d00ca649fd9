//! A mesh in the space of one comparison: its patches, and how they are halved.

use pleach_geometry::glam::{DAffine3, DVec2, DVec3};
use pleach_geometry::{Aabb, PickElementKind, PickElements, SubshapeKind, affine};

use super::curved_mesh::CurvedMesh;
use super::patch::Patch;
use super::surfaces::Foot;
use crate::spatial::near_leaves::Tree;
use crate::spatial::triangles::{normal_of, sides};

#[derive(Clone, Copy)]
pub(crate) struct PlacedMesh<'a> {
    pub(crate) shape: &'a CurvedMesh,
    /// From the mesh's offsets, and back.
    pub(crate) placement: DAffine3,
    pub(crate) inverse: DAffine3,
    stretch: f64,
    elements: PickElements<'a>,
    /// Only this face, edge or vertex has patches.
    only: Option<(SubshapeKind, u64)>,
}

impl<'a> PlacedMesh<'a> {
    /// `None` if the mesh has no such elements, or is flattened to a line.
    pub(crate) fn new(
        shape: &'a CurvedMesh,
        part_placement: &DAffine3,
        only: Option<(SubshapeKind, u64)>,
    ) -> Option<Self> {
        let placement =
            affine::invertible(&(*part_placement * DAffine3::from_translation(shape.mesh.origin())))?;
        let elements =
            PickElements::of(&shape.mesh, only.map_or(PickElementKind::Elements, |(kind, _)| kind.into()))?;
        let stretch = affine::largest_stretch(&placement.matrix3);
        Some(Self { shape, placement, inverse: placement.inverse(), stretch, elements, only })
    }

    pub(crate) fn tree(&self) -> Tree<'a> {
        Tree { bvh: self.elements.bvh(), placement: self.placement }
    }

    /// A box around the triangles.
    pub(crate) fn aabb(&self) -> Aabb {
        self.shape.aabb.transformed(&self.placement)
    }

    /// The shortest side of the mesh's own box, as it is placed.
    pub(crate) fn thickness(&self) -> f64 {
        let stretches = DVec3::from([0, 1, 2].map(|axis| self.placement.matrix3.col(axis).length()));
        (self.shape.aabb.size() * stretches).min_element()
    }

    /// The greatest `direction.dot(point)` that the surface may reach.
    pub(crate) fn extent_along(&self, direction: DVec3) -> f64 {
        let local = self.placement.matrix3.transpose() * direction;
        let heights = self.shape.mesh.offsets().iter().map(|offset| local.dot(offset.as_dvec3()));
        heights.fold(f64::NEG_INFINITY, f64::max)
            + direction.dot(self.placement.translation)
            + self.max_deviation()
    }

    pub(crate) fn max_deviation(&self) -> f64 {
        self.shape.max_deviation * self.stretch
    }

    pub(crate) fn max_looseness(&self) -> f64 {
        self.shape.max_looseness * self.stretch
    }

    /// No patch of a bare mesh has less looseness.
    pub(crate) fn least_looseness(&self) -> f64 {
        self.shape.rounding.min(self.shape.max_looseness) * self.stretch
    }

    /// The patch of the element of this rank.
    pub(crate) fn patch(&self, rank: u32) -> Option<Patch> {
        let element = self.elements.get(rank);
        let shape = self.shape;
        let local = match (self.only, &element.corners[..]) {
            (None | Some((SubshapeKind::Face, _)), &[a, b, c]) => {
                let triangle = element.number as usize;
                if self
                    .only
                    .is_some_and(|(_, id)| shape.mesh.subshapes().face_of(triangle as u32) != Some(id))
                {
                    return None;
                }
                let flat = || Patch::flat([a, b, c], shape.looseness_of(triangle));
                let curved = || Box::new(self.at_origin().curved(flat(), triangle));
                shape.patches.get(triangle).map_or_else(flat, |known| **known.get_or_init(curved))
            }
            (Some((_, id)), _) if element.number != id => return None,
            (Some((SubshapeKind::Edge, id)), &[a, b]) => self.at_origin().chord(id, [a, b]),
            (_, corners) => Patch::flat([corners[0], corners[corners.len() - 1], corners[0]], shape.rounding),
        };
        Some(local.transformed(&self.placement, self.stretch))
    }

    /// Halves a patch at its most curved side.
    pub(crate) fn halves(&self, patch: &Patch) -> [Patch; 2] {
        let side = patch.most_curved_side();
        let middle = patch.middle_of(side);
        let [next, last] = [1, 2].map(|step| (side + step) % 3);
        let [start, end, apex] = [side, next, last].map(|corner| patch.corners[corner]);
        let edge = patch.edges[side];
        let sag = |ends, edge| self.sag(patch.face, edge, ends);
        let [first, second] = [sag([start, middle], edge), sag([middle, end], edge)];
        let child = |corners, sags, edges| Patch { corners, sags, edges, depth: patch.depth + 1, ..*patch };
        if patch.face.is_none() {
            let chord =
                |from, to, sag| child([from, to, to], [sag, DVec3::ZERO, DVec3::ZERO], [edge, None, None]);
            return [chord(start, middle, first), chord(middle, end, second)];
        }
        let across = sag([middle, apex], None);
        [
            child([start, middle, apex], [first, across, patch.sags[last]], [edge, None, patch.edges[last]]),
            child([middle, end, apex], [second, patch.sags[next], across], [edge, patch.edges[next], None]),
        ]
    }

    /// The height of a point above the surface of a patch, and the normal toward its front.
    pub(crate) fn height_above(&self, patch: &Patch, point: DVec3) -> (f64, DVec3) {
        let foot = patch.face.and_then(|(id, uv)| self.onto_face(id, point, Some(uv)));
        let (origin, normal) = match foot.filter(|foot| foot.normal != DVec3::ZERO) {
            Some(foot) => (foot.point, foot.normal),
            None => (patch.corners[0], self.normal_of(patch)),
        };
        ((point - origin).dot(normal), normal)
    }

    /// The normal of the triangle, toward its front.
    pub(crate) fn normal_of(&self, patch: &Patch) -> DVec3 {
        normal_of(&patch.corners) * if affine::mirrors(&self.placement.matrix3) { -1.0 } else { 1.0 }
    }

    /// Whether a point of a patch lies outside its face by more than `margin`. The triangles around a hole reach up to the
    /// chords of its rim, and so cover a sliver of the hole.
    pub(crate) fn is_trimmed_off(&self, patch: &Patch, point: DVec3, margin: f64) -> bool {
        let Some((face, _)) = patch.face else { return false };
        let is_in_sliver = |other: &Patch, side: usize| {
            let [start, end] = sides(&other.corners)[side];
            let along = (point - start).dot(end - start) / start.distance_squared(end);
            let inward = (other.corners[(side + 2) % 3] - start).reject_from(end - start).normalize_or_zero();
            let rim = || self.onto_edge(other.edges[side]?, point);
            (0.0..=1.0).contains(&along)
                && other.sags[side].dot(inward) > margin
                && (point - start).dot(inward) >= -margin
                && rim().is_some_and(|rim| {
                    (rim - point).dot(inward) > margin && rim.distance(point) <= other.deviation()
                })
        };
        let whole = Self { only: None, ..*self };
        let mut is_trimmed = false;
        whole.tree().near_point(point, self.max_deviation(), &mut |rank| {
            let same_face = whole.patch(rank).filter(|other| other.face.is_some_and(|(id, _)| id == face));
            is_trimmed |= same_face.is_some_and(|other| (0..3).any(|side| is_in_sliver(&other, side)));
        });
        is_trimmed
    }

    fn at_origin(&self) -> Self {
        Self { placement: DAffine3::IDENTITY, inverse: DAffine3::IDENTITY, stretch: 1.0, ..*self }
    }

    /// Puts a triangle on its face's surface, if that is known.
    fn curved(&self, flat: Patch, triangle: usize) -> Patch {
        let shape = self.shape;
        let face = shape.mesh.listed_face_of(triangle as u32).and_then(|face| {
            let centre = flat.corners.iter().sum::<DVec3>() / 3.0;
            Some((face.id, self.onto_face(face.id, centre, None)?.uv))
        });
        let (Some((id, uv)), Some(surfaces)) = (face, &shape.surfaces) else { return flat };
        let corners =
            flat.corners.map(|corner| self.onto_face(id, corner, Some(uv)).map_or(corner, |foot| foot.point));
        let [a, b, c] = shape.indices_of(triangle);
        let edges = [[a, b], [b, c], [c, a]].map(|ends| surfaces.edge_between(&shape.mesh, ends));
        let sags = [0, 1, 2].map(|side| self.sag(face, edges[side], sides(&corners)[side]));
        let drift = (0..3).map(|corner| corners[corner].distance(flat.corners[corner])).fold(0.0, f64::max);
        Patch { corners, sags, edges, face, looseness: 0.0, drift, depth: 0 }
    }

    fn chord(&self, edge: u64, ends: [DVec3; 2]) -> Patch {
        let [Some(start), Some(end)] = ends.map(|end| self.onto_edge(edge, end)) else {
            return Patch::flat([ends[0], ends[1], ends[1]], self.shape.rounding);
        };
        let sags = [self.sag(None, Some(edge), [start, end]), DVec3::ZERO, DVec3::ZERO];
        Patch { sags, edges: [Some(edge), None, None], ..Patch::flat([start, end, end], 0.0) }
    }

    fn sag(&self, face: Option<(u64, DVec2)>, edge: Option<u64>, [start, end]: [DVec3; 2]) -> DVec3 {
        let middle = start.midpoint(end);
        let on_edge = edge.and_then(|id| self.onto_edge(id, middle)).unwrap_or(middle);
        let on_face = face.and_then(|(id, uv)| self.onto_face(id, on_edge, Some(uv)));
        // No arc between neighbours is more than half a circle, so a longer sag is a projection that went astray.
        Some(on_face.map_or(on_edge, |foot| foot.point) - middle)
            .filter(|sag| sag.length_squared() <= start.distance_squared(middle))
            .unwrap_or_default()
    }

    fn onto_face(&self, id: u64, point: DVec3, hint: Option<DVec2>) -> Option<Foot> {
        let foot = self.shape.surfaces.as_ref()?.onto_face(id, self.to_mesh(point), hint)?;
        let normal = (self.inverse.matrix3.transpose() * foot.normal).normalize_or_zero();
        Some(Foot { point: self.placed(foot.point), normal, ..foot })
    }

    fn onto_edge(&self, id: u64, point: DVec3) -> Option<DVec3> {
        Some(self.placed(self.shape.surfaces.as_ref()?.onto_edge(id, self.to_mesh(point))?))
    }

    pub(crate) fn to_mesh(self, point: DVec3) -> DVec3 {
        self.inverse.transform_point3(point) + self.shape.mesh.origin()
    }

    fn placed(&self, point: DVec3) -> DVec3 {
        self.placement.transform_point3(point - self.shape.mesh.origin())
    }
}
