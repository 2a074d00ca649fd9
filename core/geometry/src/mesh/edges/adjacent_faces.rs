//! The vectors from a line across the faces that meet in it. See [`Mesh::wings`].
//!
//! A half-edge is given by its `corners`: where it starts and ends in the index array.

use glam::{DVec3, Vec3};

use super::EdgeCache;
use crate::mesh::Mesh;

/// The arc of a concave face that a vector may span, in radians. Averaged normals show only half the curvature at a
/// face's border, and even then the vector's tip sinks below the surface by just a 128th of the radius.
const MAX_CONCAVE_ARC: f64 = 0.0625;
/// Across a sliver, the normals differ by less than this angle in radians, and by their noise.
const MIN_CONCAVE_ANGLE: f64 = 1e-3;

/// The vector from a half-edge across its face. Its length is at most the face's width.
pub(super) fn face_vector(mesh: &Mesh, cache: &EdgeCache, corners: [u32; 2]) -> Vec3 {
    let width = cache.face_widths[&mesh.subshapes().face_of(corners[0] / 3)];
    let altitude = altitude(mesh, corners);
    // The vector is straight, so on a concave face a long one would come out at the other side of a thin wall.
    let max_length =
        concave_radius(mesh, corners).map_or(width, |radius| altitude.length().max(radius * MAX_CONCAVE_ARC));
    (altitude.normalize_or_zero() * width.min(max_length)).as_vec3()
}

/// The perpendicular from a half-edge to the opposite corner of its triangle.
pub(super) fn altitude(mesh: &Mesh, corners: [u32; 2]) -> DVec3 {
    let [start, end, apex] = triangle_vertices(mesh, corners).map(|vertex| mesh.offset(vertex));
    (apex - start).reject_from_normalized((end - start).normalize_or_zero())
}

/// The vertices at the start and the end of a half-edge, and at the opposite corner.
fn triangle_vertices(mesh: &Mesh, [start, end]: [u32; 2]) -> [u32; 3] {
    let apex = start / 3 * 9 + 3 - start - end;
    [start, end, apex].map(|corner| mesh.indices[corner as usize])
}

/// The radius of curvature across a half-edge, if the normals show that the surface is concave there.
fn concave_radius(mesh: &Mesh, corners: [u32; 2]) -> Option<f64> {
    let normals = mesh.normals()?;
    let altitude = altitude(mesh, corners);
    let vertices = triangle_vertices(mesh, corners);
    let [start, end, apex] = vertices.map(|vertex| mesh.offset(vertex));
    let [at_start, at_end, at_apex] = vertices.map(|vertex| normals[vertex as usize].as_dvec3());
    // The normals may also turn along the half-edge, which must not count.
    let at_foot = at_start.lerp(at_end, (apex - start).dot(end - start) / start.distance_squared(end));
    let angle = (at_foot - at_apex).dot(altitude.normalize_or_zero());
    (angle > MIN_CONCAVE_ANGLE).then(|| altitude.length() / angle)
}
