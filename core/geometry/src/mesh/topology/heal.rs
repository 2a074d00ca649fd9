//! Mends, for tracing alone, the flaws that exporters leave in meshes.

use glam::{DVec3, IVec3};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::half_edge::for_each_edge;
use super::weld::renumbered;
use crate::mesh::Mesh;

/// The widest crack, as a share of the mesh's size. Faces that were meshed one by one often miss each other by this.
const WIDEST_CRACK: f64 = 2e-4;
/// A cell of the grid keeps this many points, so that a crowd in one place costs no more than its number.
const POINTS_A_CELL: usize = 8;
/// A triangle this much thinner than it is long has no normal that can be trusted.
const SLIVER: f64 = 1e-5;

/// Gives points on open borders the number of an earlier one that lies just beside them.
pub(super) fn close_cracks(mesh: &Mesh, first_at: &mut [u32]) {
    let bounds = mesh.bounds.aabb();
    let widest = bounds.size().max_element() * WIDEST_CRACK;
    let mut reach = vec![None::<f64>; first_at.len()];
    for_each_edge(&renumbered(mesh, first_at), |sides| {
        if let [side] = sides {
            let ends = side.corners.map(|corner| first_at[mesh.indices[corner as usize] as usize]);
            // Never so far that a small side could collapse.
            let own = mesh.offset(ends[0]).distance(mesh.offset(ends[1])) / 4.0;
            for end in ends.map(|end| end as usize) {
                reach[end] = Some(own.min(reach[end].unwrap_or(widest)));
            }
        }
    });
    let mut cells = FxHashMap::<IVec3, SmallVec<[u32; 2]>>::default();
    for (index, reach) in (0..).zip(reach) {
        let Some(reach) = reach else {
            first_at[index as usize] = first_at[first_at[index as usize] as usize];
            continue;
        };
        let cell = ((mesh.origin + mesh.offset(index) - bounds.min) / widest).as_ivec3();
        let around =
            (0..27).filter_map(|step| cells.get(&(cell + IVec3::new(step % 3, step / 3 % 3, step / 9) - 1)));
        match around
            .flatten()
            .filter(|&&other| mesh.offset(other).distance(mesh.offset(index)) <= reach)
            .min()
        {
            Some(&other) => first_at[index as usize] = other,
            None => {
                let kept = cells.entry(cell).or_default();
                kept.extend((kept.len() < POINTS_A_CELL).then_some(index));
            }
        }
    }
}

/// The unit normal of each triangle. A sliver, such as closes a T-junction, has that of the triangle across its
/// longest side, so that it neither splits a face nor joins two.
pub(super) fn trusted_normals(mesh: &Mesh, welded: &[[u32; 3]]) -> Vec<DVec3> {
    let longest_side = |triangle: usize| {
        let [a, b, c] = mesh.triangles()[triangle].map(|index| mesh.offset(index));
        a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a))
    };
    let areas: Vec<_> = mesh.triangles().iter().map(|&triangle| mesh.area_normal(triangle)).collect();
    let is_sliver: Vec<_> =
        (0..areas.len()).map(|each| areas[each].length() < longest_side(each) * SLIVER).collect();
    let mut normals: Vec<_> = areas.into_iter().map(DVec3::normalize_or_zero).collect();
    if is_sliver.contains(&true) {
        for_each_edge(welded, |sides| {
            let [a, b] = sides else { return };
            for (own, other) in [(a, b.triangle()), (b, a.triangle())] {
                let [start, end] = own.corners.map(|corner| mesh.offset(mesh.indices[corner as usize]));
                if is_sliver[own.triangle()]
                    && !is_sliver[other]
                    && start.distance_squared(end) == longest_side(own.triangle())
                {
                    normals[own.triangle()] = normals[other];
                }
            }
        });
    }
    normals
}
