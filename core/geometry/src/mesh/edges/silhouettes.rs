//! Finds the lines that can become silhouettes. A backend decides for each frame which of them are.

use super::adjacent_faces::altitude;
use super::{Continuity, EdgeCache, Line, bend_cosine, sorted};
use crate::mesh::Mesh;
use crate::mesh::topology::{for_each_edge, remap_indices};

/// The cosine of 0.003°. However gently a surface bends, it may turn away from the viewer there.
const FLAT_COSINE: f64 = 1.0 - 1e-9;

/// The sides between two triangles at which the surface bends, except those that are drawn as sharp edges anyway.
pub(super) fn candidates(mesh: &Mesh, cache: &EdgeCache) -> Vec<Line> {
    let representatives = &mesh.subshapes().representatives;
    let mut lines = Vec::new();
    for_each_edge(&remap_indices(mesh, representatives), |half_edges| {
        let [a, b] = half_edges else { return };
        let ends = a.corners.map(|corner| mesh.indices[corner as usize]);
        let is_edge = || {
            let segment = cache.segment_at.get(&sorted(ends.map(|end| representatives[end as usize])));
            segment.is_some_and(|&segment| mesh.continuity(cache.segments[segment].0) == Continuity::Sharp)
        };
        if bend_cosine(mesh, a, b) > FLAT_COSINE || is_edge() {
            return;
        }
        // The surface curves away here, so a vector longer than its triangle would stand off the surface.
        let adjacent_faces = [a, b].map(|half_edge| altitude(mesh, half_edge.corners).as_vec3());
        lines.push(Line { ends, adjacent_faces, detail_size: f32::MAX });
    });
    lines
}
