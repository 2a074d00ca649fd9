//! How the faces meet in each edge: at an angle, smoothly, or as halves of one surface.

use crate::exact::FaceShape;
use crate::mesh::Mesh;

/// The cosine of 2°.
const TANGENT_COSINE: f32 = 0.9994;

/// How two faces meet in an edge.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Continuity {
    /// At an angle. An open border counts as that too.
    Sharp,
    /// Smoothly, as at the side of a fillet.
    Tangent,
    /// The same surface goes on, as where a cylinder closes. The real part has no line there.
    Seam,
}

/// The faces on both sides of an edge.
#[derive(Debug, Clone, Copy)]
pub struct Joint {
    /// Their ids.
    pub faces: [Option<u64>; 2],
    /// How they meet.
    pub continuity: Continuity,
}

/// The half-edges on both sides of one segment, each by its corners in the index array.
pub(super) type Sides = [Option<[u32; 2]>; 2];

impl Joint {
    pub(super) fn of(mesh: &Mesh, sides: Sides) -> Self {
        let faces = sides.map(|side| mesh.subshapes().face_of(side?[0] / 3));
        let shapes = || faces.map(|face| Some(mesh.face_geometry(face?)?.shape));
        // Only an exact mesh has normals that can be trusted, and edges that are not creases.
        let continuity = match mesh.exact().is_some() && is_tangent(mesh, sides) == Some(true) {
            false => Continuity::Sharp,
            true if faces[0] == faces[1] || is_one_surface(shapes()) => Continuity::Seam,
            true => Continuity::Tangent,
        };
        Self { faces, continuity }
    }
}

fn is_tangent(mesh: &Mesh, [first, second]: Sides) -> Option<bool> {
    let normals = mesh.normals()?;
    let mean = |corners: [u32; 2]| {
        let [start, end] = corners.map(|corner| normals[mesh.indices[corner as usize] as usize]);
        (start + end).normalize_or_zero()
    };
    Some(mean(first?).dot(mean(second?)) > TANGENT_COSINE)
}

/// For two surfaces that are tangent along an edge.
fn is_one_surface([first, second]: [Option<FaceShape>; 2]) -> bool {
    use FaceShape::*;
    let are_equal = |a: f64, b: f64| (a - b).abs() <= a * 1e-4;
    match first.zip(second) {
        Some((Plane { .. }, Plane { .. })) => true,
        Some((Cylinder { origin, axis, radius }, Cylinder { origin: other, radius: size, .. })) => {
            are_equal(radius, size) && (other - origin).cross(axis).length() < radius * 1e-3
        }
        Some((Cone { half_angle, axis, .. }, Cone { half_angle: angle, axis: other, .. })) => {
            are_equal(half_angle, angle) && axis.dot(other) > 0.9999
        }
        Some(
            (Sphere { center, radius }, Sphere { center: other, .. })
            | (Torus { center, tube_radius: radius, .. }, Torus { center: other, .. }),
        ) => center.distance(other) < radius * 1e-3,
        _ => false,
    }
}
