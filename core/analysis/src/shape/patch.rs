//! A triangle of a mesh, with how the true surface curves away from it.

use pleach_geometry::glam::{DAffine3, DVec2, DVec3};

use crate::spatial::triangles::Triangle;

/// A quadratic patch strays from its triangle by at most this many times its greatest sag.
const DEVIATION_PER_SAG: f64 = 4.0 / 3.0;
/// The share of the deviation that may point in any direction, since real surfaces are not quite quadratic.
const UNCERTAIN_SHARE: f64 = 0.1;

/// A piece of a face. A piece of an edge has no face and two equal corners, and a vertex has three.
#[derive(Clone, Copy)]
pub(crate) struct Patch {
    pub(crate) corners: Triangle,
    /// For each side, from its middle to the exact geometry. A side starts at the corner of the same index.
    pub(crate) sags: [DVec3; 3],
    /// The curved edges that the sides stand for.
    pub(crate) edges: [Option<u64>; 3],
    /// The id of the exact face, and the parameters of a point close by.
    pub(crate) face: Option<(u64, DVec2)>,
    /// How far the surface that was meshed may be from the patch, if that surface is not known. Zero otherwise.
    pub(crate) looseness: f64,
    /// How far the mesh's own triangle is from `corners`. The edges in a file may lie off their faces' surfaces.
    pub(crate) drift: f64,
    /// How many times a triangle was halved to give this patch.
    pub(crate) depth: u8,
}

impl Patch {
    pub(crate) fn flat(corners: Triangle, looseness: f64) -> Self {
        Self {
            corners,
            sags: [DVec3::ZERO; 3],
            edges: [None; 3],
            face: None,
            looseness,
            drift: 0.0,
            depth: 0,
        }
    }

    /// `stretch` is the most by which the transform lengthens a vector.
    pub(crate) fn transformed(&self, transform: &DAffine3, stretch: f64) -> Self {
        Self {
            corners: self.corners.map(|corner| transform.transform_point3(corner)),
            sags: self.sags.map(|sag| transform.transform_vector3(sag)),
            looseness: self.looseness * stretch,
            drift: self.drift * stretch,
            ..*self
        }
    }

    /// How far the exact geometry may be from the triangle.
    #[inline]
    pub(crate) fn deviation(&self) -> f64 {
        let squares = DVec3::from(self.sags.map(DVec3::length_squared));
        squares.max_element().sqrt() * DEVIATION_PER_SAG
    }

    /// The same along a unit direction.
    pub(crate) fn bulge_along(&self, direction: DVec3) -> f64 {
        let sags = DVec3::from(self.sags.map(|sag| sag.dot(direction)));
        sags.max_element().max(0.0) * DEVIATION_PER_SAG + self.deviation() * UNCERTAIN_SHARE
    }

    /// The point of the exact geometry over the middle of a side.
    pub(crate) fn middle_of(&self, side: usize) -> DVec3 {
        self.corners[side].midpoint(self.corners[(side + 1) % 3]) + self.sags[side]
    }

    pub(crate) fn most_curved_side(&self) -> usize {
        DVec3::from(self.sags.map(DVec3::length_squared)).max_position()
    }
}
