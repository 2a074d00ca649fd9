//! Closes the slivers between a face's triangles and its edges, where loops touch or cross.

use std::collections::BTreeMap;

use pleach_geometry::glam::DVec3;
use rustc_hash::FxHashMap;

use super::uv_loop::UvLoop;
use super::{FaceMesh, UvDomain};
use crate::error::Defect;
use crate::vectors::{PointKey, point_key, triangle_width};

/// Closing a gap takes time quadratic in its number of points.
const MAX_GAP_POINTS: usize = 4096;

/// Makes the boundary of the triangles match the loops. The segments that only one of the two has form closed gaps,
/// which are filled. It fails if that needs a triangle wider than `max_width`.
pub(super) fn close_gaps(
    mesh: &mut FaceMesh,
    domain: &UvDomain,
    uv_loops: &[UvLoop],
    max_width: f64,
) -> Result<(), Defect> {
    let mut unmatched = BTreeMap::<[PointKey; 2], i32>::new();
    let mut count = |from: DVec3, to: DVec3| match [from, to].map(point_key) {
        [a, b] if a < b => *unmatched.entry([a, b]).or_default() += 1,
        [a, b] if a > b => *unmatched.entry([b, a]).or_default() -= 1,
        _ => {}
    };
    for uv_loop in uv_loops {
        for index in 0..uv_loop.vertices.len() {
            count(uv_loop.vertex(index).point, uv_loop.vertex(index + 1).point);
        }
    }
    for [a, b, c] in mesh.triangles.iter().map(|triangle| triangle.map(|index| mesh.points[index as usize])) {
        for (from, to) in [(b, a), (c, b), (a, c)] {
            count(from, to);
        }
    }
    let mut successors = BTreeMap::<PointKey, Vec<PointKey>>::new();
    for ([a, b], count) in unmatched.into_iter().filter(|(_, count)| *count != 0) {
        let (from, to) = if count > 0 { (a, b) } else { (b, a) };
        successors.entry(from).or_default().extend(std::iter::repeat_n(to, count.unsigned_abs() as usize));
    }

    let uv_of: FxHashMap<_, _> = uv_loops
        .iter()
        .flat_map(|uv_loop| &uv_loop.vertices)
        .map(|vertex| (point_key(vertex.point), vertex.uv))
        .collect();
    for gap in cycles(successors) {
        for triangle in
            clip_ears(gap.into_iter().map(|key| DVec3::from(key.map(f64::from_bits))).collect(), max_width)?
        {
            let uv =
                triangle.iter().find_map(|&point| uv_of.get(&point_key(point)).copied()).unwrap_or_default();
            let indices = triangle.map(|point| {
                mesh.add_point(
                    point,
                    domain.surface.normal(uv_of.get(&point_key(point)).copied().unwrap_or(uv)),
                )
            });
            mesh.triangles.push(indices);
        }
    }
    Ok(())
}

/// Splits a directed graph, in which as many edges leave each point as arrive, into simple cycles.
fn cycles(mut successors: BTreeMap<PointKey, Vec<PointKey>>) -> Vec<Vec<PointKey>> {
    let mut cycles = Vec::new();
    for start in Vec::from_iter(successors.keys().copied()) {
        let mut path = vec![start];
        let mut step_of = FxHashMap::from_iter([(start, 0)]);
        while let Some(next) = successors.get_mut(&path[path.len() - 1]).and_then(Vec::pop) {
            let step = *step_of.entry(next).or_insert(path.len());
            if step < path.len() {
                cycles.push(path.split_off(step));
                for left in &cycles[cycles.len() - 1][1..] {
                    _ = step_of.remove(left);
                }
            }
            path.push(next);
        }
    }
    cycles
}

/// Triangulates a thin loop by ear clipping. It always clips the thin ear with the shortest diagonal.
fn clip_ears(mut points: Vec<DVec3>, max_width: f64) -> Result<Vec<[DVec3; 3]>, Defect> {
    let mut triangles = Vec::new();
    if points.len() > MAX_GAP_POINTS {
        return Err(Defect::CrossingLoops);
    }
    while points.len() >= 3 {
        let ear = |index: usize| {
            (index, [points.len() - 1, 0, 1].map(|step| points[(index + step) % points.len()]))
        };
        let thin = (0..points.len()).map(ear).filter(|&(_, ear)| triangle_width(ear) <= max_width);
        let diagonal = |[before, _, after]: [DVec3; 3]| before.distance_squared(after);
        let (index, ear) =
            thin.min_by(|a, b| diagonal(a.1).total_cmp(&diagonal(b.1))).ok_or(Defect::CrossingLoops)?;
        triangles.push(ear);
        points.remove(index);
    }
    Ok(triangles)
}
