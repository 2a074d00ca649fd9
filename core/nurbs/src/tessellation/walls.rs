//! Finds the faces whose triangles would misrepresent a solid although they keep the tolerance: those of walls that are
//! thinner than the tolerance, and those that make the mesh's volume wrong.

use pleach_geometry::bvh::RayStack;
use pleach_geometry::{LocalRay, Mesh, intersect_mesh};

use super::face::FaceMesh;

/// How many triangles of a face look for an opposite wall.
const MAX_PROBES: usize = 24;
/// A face is on a thin wall if at least one of this many probes finds one. Fewer do so beside a knife edge.
const PROBES_PER_HIT: usize = 8;
/// Walls are too near if they lie within this many times the deviation of each other.
const MIN_CLEARANCE: f64 = 2.5;
/// The cosine of the angle between the normals of opposite walls.
const OPPOSITE_COSINE: f64 = -0.8;

/// The indices of the curved faces that lie so near an opposite face that their triangles may cross. `mesh` lists the
/// faces in the same order.
pub(super) fn on_thin_walls(faces: &[FaceMesh], mesh: &Mesh) -> Vec<usize> {
    let mut thin = Vec::new();
    let mut stack = RayStack::default();
    for (index, face) in faces.iter().enumerate().filter(|(_, face)| face.deviation > 0.0) {
        let clearance = face.deviation * MIN_CLEARANCE;
        let probes = face.triangles.iter().step_by(face.triangles.len().div_ceil(MAX_PROBES));
        let count = probes.len();
        let mut opposites = Vec::new();
        for triangle in probes {
            let [a, b, c] = triangle.map(|corner| face.points[corner as usize]);
            let Some(direction) = (b - a).cross(c - a).try_normalize() else { continue };
            let ray = LocalRay { origin: (a + b + c) / 3.0 - direction * clearance, direction };
            let hit = intersect_mesh(mesh, &ray, 2.0 * clearance, &mut stack, |hit| {
                hit.normal.normalize_or_zero().dot(direction) < OPPOSITE_COSINE
            });
            let listed = mesh.listed_faces();
            opposites
                .extend(hit.map(|hit| listed.partition_point(|face| face.triangles.end <= hit.triangle)));
        }
        if opposites.len() * PROBES_PER_HIT >= count {
            thin.push(index);
            thin.append(&mut opposites);
        }
    }
    thin
}

/// The indices of the faces to refine, if the mesh's volume is off by more than the fraction `max_error`.
pub(super) fn misleading_volume(
    faces: &[FaceMesh],
    [of_mesh, exact]: [f64; 2],
    area: f64,
    max_error: f64,
) -> Vec<usize> {
    if (of_mesh - exact).abs() <= exact * max_error {
        return Vec::new();
    }
    // A face loses about two thirds of its deviation times its area.
    let max_deviation = exact * max_error / area;
    (0..faces.len()).filter(|&index| faces[index].deviation > max_deviation).collect()
}
