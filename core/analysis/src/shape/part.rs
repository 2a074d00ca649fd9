//! The bodies of one part, and what lies inside them.

use std::sync::{Arc, OnceLock};

use pleach_geometry::bvh::RayStack;
use pleach_geometry::glam::{DAffine3, DVec3};
use pleach_geometry::{Aabb, BareSolids, LocalRay, Mesh, SubshapeKind, intersect_mesh};
use smallvec::SmallVec;

use super::curved_mesh::CurvedMesh;
use super::placed_mesh::PlacedMesh;
use crate::spatial::near_leaves::grown;

/// A ray this way meets no edge of a real model.
const SKEW_DIRECTION: DVec3 = DVec3::new(0.563_108_417, 0.316_740_923, 0.763_265_109);

pub(crate) struct PartShape {
    pub(crate) meshes: Vec<CurvedMesh>,
    sides: OnceLock<Vec<Sides>>,
}

/// What lies behind the front of a mesh.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sides {
    Sheet,
    Solid,
    /// A solid whose triangles face inward.
    InsideOut,
}

/// A part in the space of one comparison.
pub(crate) struct PlacedShape<'a> {
    pub(crate) shape: &'a PartShape,
    pub(crate) placement: DAffine3,
    /// One for each of the part's, or none if it is flattened to a line.
    pub(crate) meshes: SmallVec<[PlacedMesh<'a>; 1]>,
}

impl PartShape {
    pub(crate) fn new(meshes: Vec<Arc<Mesh>>) -> Self {
        Self { meshes: meshes.into_iter().map(CurvedMesh::new).collect(), sides: OnceLock::new() }
    }

    /// A box around the triangles, each mesh's with a margin.
    pub(crate) fn aabb(&self, margin: impl Fn(&CurvedMesh) -> f64) -> Aabb {
        self.meshes
            .iter()
            .map(|each| grown(each.mesh.bounds().aabb(), margin(each)))
            .fold(Aabb::EMPTY, Aabb::union)
    }

    fn find_sides(&self) -> Vec<Sides> {
        let meshes = self.meshes.iter().map(|each| &*each.mesh);
        let of_exact = |mesh: &Mesh| {
            mesh.exact().and_then(|exact| exact.volume_properties()).map_or(Sides::Sheet, |_| Sides::Solid)
        };
        let mut sides = Vec::from_iter(meshes.clone().map(of_exact));
        let BareSolids { solids, is_inside_out } = BareSolids::among(meshes);
        for index in solids.into_iter().flat_map(|(set, _)| set) {
            sides[index] = if is_inside_out { Sides::InsideOut } else { Sides::Solid };
        }
        sides
    }
}

impl Sides {
    /// The factor that makes a normal point out of the solid.
    pub(crate) fn outward(self) -> f64 {
        if self == Self::InsideOut { -1.0 } else { 1.0 }
    }
}

impl<'a> PlacedShape<'a> {
    pub(crate) fn new(shape: &'a PartShape, placement: DAffine3) -> Self {
        Self::narrowed(shape, placement, None)
    }

    /// With `only`, just that face, edge or vertex has patches.
    pub(crate) fn narrowed(
        shape: &'a PartShape,
        placement: DAffine3,
        only: Option<(SubshapeKind, u64)>,
    ) -> Self {
        let meshes = shape.meshes.iter().map(|mesh| PlacedMesh::new(mesh, &placement, only));
        Self { shape, placement, meshes: meshes.collect::<Option<_>>().unwrap_or_default() }
    }

    /// The first call for a part finds out which of its meshes are closed.
    pub(crate) fn sided_meshes(&self) -> impl Iterator<Item = (&PlacedMesh<'a>, Sides)> + Clone {
        let sides = self.shape.sides.get_or_init(|| self.shape.find_sides());
        self.meshes.iter().zip(sides.iter().copied())
    }

    /// The same, where a solid that has no room for this tolerance counts as a sheet.
    pub(crate) fn meshes_for(
        &self,
        tolerance: f64,
    ) -> impl Iterator<Item = (&PlacedMesh<'a>, Sides)> + Clone {
        // One mesh of several may be a flat side of a solid.
        let is_thin =
            matches!(&self.meshes[..], [only] if only.thickness() < 2.0 * (tolerance + only.max_looseness()));
        self.sided_meshes().map(move |(mesh, sides)| (mesh, if is_thin { Sides::Sheet } else { sides }))
    }

    pub(crate) fn solids(&self) -> impl Iterator<Item = (&PlacedMesh<'a>, Sides)> + Clone {
        self.sided_meshes().filter(|&(_, sides)| sides != Sides::Sheet)
    }

    /// Whether the triangles of the solids wind round a point.
    pub(crate) fn encloses(&self, point: DVec3) -> bool {
        let mut winding = 0.0;
        for (mesh, sides) in self.solids() {
            let ray =
                LocalRay { origin: mesh.to_mesh(point), direction: mesh.inverse.matrix3 * SKEW_DIRECTION };
            intersect_mesh(&mesh.shape.mesh, &ray, f64::INFINITY, &mut RayStack::default(), |hit| {
                winding += sides.outward() * if hit.is_back { 1.0 } else { -1.0 };
                false
            });
        }
        winding > 0.0
    }

    /// A point of each separate piece of this part that may lie wholly inside another part.
    pub(crate) fn seeds_in(&self, other: &PlacedShape<'_>) -> impl Iterator<Item = DVec3> {
        let aabb = other.shape.aabb(|mesh| mesh.max_deviation);
        let inverse = other.placement.inverse();
        let seeds = self
            .meshes
            .iter()
            .flat_map(|mesh| mesh.shape.seeds().iter().map(|&seed| mesh.placement.transform_point3(seed)));
        seeds.filter(move |&seed| aabb.contains(&Aabb::around([inverse.transform_point3(seed)])))
    }
}
