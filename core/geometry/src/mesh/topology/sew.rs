//! Welds with a tolerance, for meshes whose shared vertices differ by rounding, as those of many STL files do.

use glam::DVec3;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::half_edge::{for_each_edge, is_balanced};
use super::weld::{Welder, remap_indices};
use crate::mesh::Mesh;
use crate::spatial::Aabb;

/// The error of a few roundings to f32, relative to the largest coordinate.
const ROUNDING_ERROR: f64 = 5e-7;
/// The upper limit of the tolerance, relative to the size of the meshes. It applies far from the origin.
const MAX_TOLERANCE: f64 = 1e-4;
/// The grid's cell size, in tolerances. With cells this wide, most points need not search the neighbouring cells.
const CELL_SIZE: f64 = 16.0;
/// Limits the search in a cell, so that a cluster of points takes linear time.
const MAX_POINTS_PER_CELL: usize = 16;

/// The concatenated triangles of some meshes, with one vertex for each position.
pub(crate) struct SewnMesh {
    pub(crate) positions: Vec<DVec3>,
    pub(crate) triangles: Vec<[u32; 3]>,
    /// Whether every edge has equally many half-edges in both directions.
    pub(crate) is_closed: bool,
}

impl SewnMesh {
    /// Only vertices on open borders are moved, so the fine details of a closed mesh stay.
    pub(crate) fn new(meshes: &[&Mesh]) -> Self {
        let mut welder = Welder::default();
        let mut positions = Vec::new();
        let mut triangles = Vec::new();
        for mesh in meshes {
            let ids = welder.vertices(mesh);
            for (&id, offset) in ids.iter().zip(&mesh.offsets) {
                if id as usize == positions.len() {
                    positions.push(mesh.origin + offset.as_dvec3());
                }
            }
            triangles.extend(remap_indices(mesh, &ids));
        }
        drop(welder);
        let mut sewn = Self { positions, triangles, is_closed: false };
        let border = sewn.border();
        let aabb = meshes.iter().map(|mesh| mesh.bounds.aabb()).fold(Aabb::EMPTY, Aabb::union);
        sewn.is_closed = border.is_empty() || (sewn.merge_nearby(&border, aabb) && sewn.border().is_empty());
        sewn
    }

    /// The ends of the open edges, in ascending order.
    fn border(&self) -> Vec<u32> {
        let mut is_open = vec![false; self.positions.len()];
        for_each_edge(&self.triangles, |half_edges| {
            if !is_balanced(half_edges) {
                for corner in half_edges[0].corners {
                    is_open[self.triangles.as_flattened()[corner as usize] as usize] = true;
                }
            }
        });
        (0..).zip(is_open).filter_map(|(id, is_open)| is_open.then_some(id)).collect()
    }

    /// Merges each of these points into an earlier one within the tolerance. Returns whether any was merged.
    fn merge_nearby(&mut self, points: &[u32], aabb: Aabb) -> bool {
        let size = aabb.size().max_element();
        let tolerance = (aabb.min.abs().max(aabb.max.abs()).max_element().max(size) * ROUNDING_ERROR)
            .min(size * MAX_TOLERANCE);
        let cell_of = |position: DVec3| {
            ((position - aabb.min) / (tolerance * CELL_SIZE) + 0.5).to_array().map(|at| at as i64)
        };
        let mut cells = FxHashMap::<[i64; 3], SmallVec<[u32; 2]>>::default();
        let mut merged = FxHashMap::default();
        for &point in points {
            let position = self.positions[point as usize];
            let [low, high] = [position - tolerance, position + tolerance].map(cell_of);
            let around = (low[0]..=high[0]).flat_map(|x| {
                (low[1]..=high[1]).flat_map(move |y| (low[2]..=high[2]).map(move |z| [x, y, z]))
            });
            let mut earlier = around.filter_map(|cell| cells.get(&cell)).flatten();
            match earlier.find(|&&other| self.positions[other as usize].abs_diff_eq(position, tolerance)) {
                Some(&other) => _ = merged.insert(point, other),
                None => {
                    let kept = cells.entry(cell_of(position)).or_default();
                    if kept.len() < MAX_POINTS_PER_CELL {
                        kept.push(point);
                    }
                }
            }
        }
        if !merged.is_empty() {
            for id in self.triangles.as_flattened_mut() {
                *id = merged.get(id).copied().unwrap_or(*id);
            }
        }
        !merged.is_empty()
    }
}
