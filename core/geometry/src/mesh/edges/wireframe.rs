use glam::Vec3;

use super::adjacent_faces::face_vector;
use super::{EdgeCache, Line, bend_cosine};
use crate::mesh::Mesh;
use crate::mesh::topology::{for_each_edge, remap_indices};

/// The cosine of 0.1°. Triangles that meet at a smaller angle count as coplanar.
const COPLANAR_COSINE: f64 = 0.999_998_5;

/// Every triangle side except those between two coplanar triangles.
pub(super) fn lines(mesh: &Mesh, cache: &EdgeCache) -> Vec<Line> {
    let mut lines = Vec::new();
    for_each_edge(&remap_indices(mesh, &mesh.subshapes().representatives), |half_edges| {
        if let [a, b] = half_edges
            && bend_cosine(mesh, a, b) > COPLANAR_COSINE
        {
            return;
        }
        let ends = half_edges[0].corners.map(|corner| mesh.indices[corner as usize]);
        let adjacent_faces = [0, 1].map(|index| {
            half_edges.get(index).map_or(Vec3::ZERO, |half_edge| face_vector(mesh, cache, half_edge.corners))
        });
        lines.push(Line { ends, adjacent_faces, detail_size: f32::MAX });
    });
    lines
}
