use pleach_geometry::glam::{DVec3, Vec3};
use serde::{Deserialize, Serialize};

use crate::attribute::Blob;

/// The lines and triangles with which another program has drawn an [`Annotation`](crate::Annotation), its text included.
/// They are in the coordinates of the annotation's owner. Cloning and comparing take constant time.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Graphics {
    origin: DVec3,
    /// Each point is three little-endian `f32`, measured from the origin.
    lines: Blob,
    triangles: Blob,
}

impl Graphics {
    /// Graphics with two points for each line, and three for each triangle.
    pub fn new(lines: &[DVec3], triangles: &[DVec3]) -> Self {
        let origin = lines.first().or(triangles.first()).copied().unwrap_or_default();
        let packed = |points: &[DVec3]| {
            let coordinates = points.iter().flat_map(|&point| (point - origin).as_vec3().to_array());
            Blob::new(Vec::from_iter(coordinates.flat_map(f32::to_le_bytes)))
        };
        Self { origin, lines: packed(lines), triangles: packed(triangles) }
    }

    /// The ends of each line.
    pub fn lines(&self) -> impl Iterator<Item = [DVec3; 2]> {
        self.elements(&self.lines)
    }

    /// The corners of each triangle.
    pub fn triangles(&self) -> impl Iterator<Item = [DVec3; 3]> {
        self.elements(&self.triangles)
    }

    /// The ends of the lines, and then the corners of the triangles.
    pub fn points(&self) -> impl Iterator<Item = DVec3> {
        self.lines().flatten().chain(self.triangles().flatten())
    }

    fn elements<const N: usize>(&self, bytes: &[u8]) -> impl Iterator<Item = [DVec3; N]> {
        let point = |bytes: [[u8; 4]; 3]| self.origin + Vec3::from(bytes.map(f32::from_le_bytes)).as_dvec3();
        bytes.as_chunks().0.as_chunks().0.as_chunks().0.iter().map(move |corners| corners.map(point))
    }
}
