//! Welds meshes whose shared vertices differ by rounding, as those of many STL files do.

use glam::DVec3;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::half_edge::{for_each_edge, is_balanced};
use super::weld::{Welder, renumbered};
use crate::mesh::Mesh;
use crate::spatial::Aabb;

/// What a few roundings to f32 come to, as a share of the largest coordinate.
const ROUNDING: f64 = 5e-7;
/// Far from the origin, that is still no more than this share of the size.
const MAX_GAP: f64 = 1e-4;
/// Cells this many gaps wide spare most points a look at the neighbouring ones.
const CELL: f64 = 16.0;
/// A cell keeps this many points, so that a crowd in one place costs no more than its number.
const POINTS_A_CELL: usize = 16;

/// The triangles of some meshes in a row, with one number for each position.
pub(crate) struct Sealed {
    pub(crate) positions: Vec<DVec3>,
    pub(crate) triangles: Vec<[u32; 3]>,
    /// Whether every edge is run along equally often in both directions.
    pub(crate) is_closed: bool,
}

impl Sealed {
    /// Only vertices on open borders are moved, so the fine details of a sound mesh stay.
    pub(crate) fn new(meshes: &[&Mesh]) -> Self {
        let mut welder = Welder::default();
        let mut positions = Vec::new();
        let mut triangles = Vec::new();
        for mesh in meshes {
            let numbers = welder.vertices(mesh);
            for (&number, offset) in numbers.iter().zip(&mesh.offsets) {
                positions
                    .extend((number as usize == positions.len()).then(|| mesh.origin + offset.as_dvec3()));
            }
            triangles.extend(renumbered(mesh, &numbers));
        }
        drop(welder);
        let mut sealed = Self { positions, triangles, is_closed: false };
        let border = sealed.border();
        let aabb = meshes.iter().map(|mesh| mesh.bounds.aabb()).fold(Aabb::EMPTY, Aabb::union);
        sealed.is_closed = border.is_empty() || (sealed.join(&border, aabb) && sealed.border().is_empty());
        sealed
    }

    /// The ends of the open edges, in order.
    fn border(&self) -> Vec<u32> {
        let mut is_open = vec![false; self.positions.len()];
        for_each_edge(&self.triangles, |sides| {
            if !is_balanced(sides) {
                for corner in sides[0].corners {
                    is_open[self.triangles.as_flattened()[corner as usize] as usize] = true;
                }
            }
        });
        (0..).zip(is_open).filter_map(|(number, is_open)| is_open.then_some(number)).collect()
    }

    /// Gives each of these points the number of an earlier one beside it. Returns whether there was any.
    fn join(&mut self, points: &[u32], aabb: Aabb) -> bool {
        let size = aabb.size().max_element();
        let gap = (aabb.min.abs().max(aabb.max.abs()).max_element().max(size) * ROUNDING).min(size * MAX_GAP);
        let cell_of =
            |position: DVec3| ((position - aabb.min) / (gap * CELL) + 0.5).to_array().map(|at| at as i64);
        let mut cells = FxHashMap::<[i64; 3], SmallVec<[u32; 2]>>::default();
        let mut joined = FxHashMap::default();
        for &point in points {
            let position = self.positions[point as usize];
            let [low, high] = [position - gap, position + gap].map(cell_of);
            let around = (low[0]..=high[0]).flat_map(|x| {
                (low[1]..=high[1]).flat_map(move |y| (low[2]..=high[2]).map(move |z| [x, y, z]))
            });
            let mut earlier = around.filter_map(|cell| cells.get(&cell)).flatten();
            match earlier.find(|&&other| self.positions[other as usize].abs_diff_eq(position, gap)) {
                Some(&other) => _ = joined.insert(point, other),
                None => {
                    let kept = cells.entry(cell_of(position)).or_default();
                    kept.extend((kept.len() < POINTS_A_CELL).then_some(point));
                }
            }
        }
        if !joined.is_empty() {
            for number in self.triangles.as_flattened_mut() {
                *number = joined.get(number).copied().unwrap_or(*number);
            }
        }
        !joined.is_empty()
    }
}
