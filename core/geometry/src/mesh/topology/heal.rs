//! Works around the cracks and slivers that exporters leave in meshes. It serves only the tracing of faces and
//! edges, and leaves the mesh unchanged.

use glam::{DVec3, IVec3};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::half_edge::for_each_edge;
use super::weld::remap_indices;
use crate::mesh::Mesh;

/// Relative to the mesh's size. Faces that were tessellated separately often miss each other by this much.
const MAX_CRACK_WIDTH: f64 = 2e-4;
/// Limits the search in a grid cell, so that a cluster of points takes linear time.
const MAX_POINTS_PER_CELL: usize = 8;
/// A triangle with a lower ratio of height to length is a sliver, whose normal is unreliable.
const MIN_ASPECT_RATIO: f64 = 1e-5;

/// Gives each vertex on an open border the representative of an earlier vertex just beside it.
pub(super) fn close_cracks(mesh: &Mesh, representatives: &mut [u32]) {
    let bounds = mesh.bounds.aabb();
    let max_width = bounds.size().max_element() * MAX_CRACK_WIDTH;
    let mut radii = vec![None::<f64>; representatives.len()];
    for_each_edge(&remap_indices(mesh, representatives), |half_edges| {
        if let [half_edge] = half_edges {
            let ends =
                half_edge.corners.map(|corner| representatives[mesh.indices[corner as usize] as usize]);
            // The radius stays small enough that a short edge cannot collapse.
            let quarter_length = mesh.offset(ends[0]).distance(mesh.offset(ends[1])) / 4.0;
            for end in ends.map(|end| end as usize) {
                radii[end] = Some(quarter_length.min(radii[end].unwrap_or(max_width)));
            }
        }
    });
    let mut cells = FxHashMap::<IVec3, SmallVec<[u32; 2]>>::default();
    for (index, radius) in (0..).zip(radii) {
        let Some(radius) = radius else {
            representatives[index as usize] = representatives[representatives[index as usize] as usize];
            continue;
        };
        let cell = ((mesh.origin + mesh.offset(index) - bounds.min) / max_width).as_ivec3();
        let around =
            (0..27).filter_map(|step| cells.get(&(cell + IVec3::new(step % 3, step / 3 % 3, step / 9) - 1)));
        match around
            .flatten()
            .filter(|&&other| mesh.offset(other).distance(mesh.offset(index)) <= radius)
            .min()
        {
            Some(&other) => representatives[index as usize] = other,
            None => {
                let kept = cells.entry(cell).or_default();
                if kept.len() < MAX_POINTS_PER_CELL {
                    kept.push(index);
                }
            }
        }
    }
}

/// The unit normal of each triangle. A sliver, such as one that closes a T-junction, takes the normal of the
/// triangle across its longest side, so that it neither splits a face nor joins two.
pub(super) fn robust_normals(mesh: &Mesh, welded: &[[u32; 3]]) -> Vec<DVec3> {
    let longest_side_squared = |triangle: usize| {
        let [a, b, c] = mesh.triangles()[triangle].map(|index| mesh.offset(index));
        a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a))
    };
    let areas: Vec<_> = mesh.triangles().iter().map(|&triangle| mesh.area_normal(triangle)).collect();
    let is_sliver: Vec<_> = (0..areas.len())
        .map(|triangle| areas[triangle].length() < longest_side_squared(triangle) * MIN_ASPECT_RATIO)
        .collect();
    let mut normals: Vec<_> = areas.into_iter().map(DVec3::normalize_or_zero).collect();
    if is_sliver.contains(&true) {
        for_each_edge(welded, |half_edges| {
            let [a, b] = half_edges else { return };
            for (half_edge, other) in [(a, b.triangle()), (b, a.triangle())] {
                let triangle = half_edge.triangle();
                let [start, end] = half_edge.corners.map(|corner| mesh.offset(mesh.indices[corner as usize]));
                if is_sliver[triangle]
                    && !is_sliver[other]
                    && start.distance_squared(end) == longest_side_squared(triangle)
                {
                    normals[triangle] = normals[other];
                }
            }
        });
    }
    normals
}
