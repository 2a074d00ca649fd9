//! Closes the slivers between a face's triangles and its edges, where loops touch or cross.

use std::collections::BTreeMap;

use pleach_geometry::glam::DVec3;
use rustc_hash::FxHashMap;

use super::uv_loop::Ring;
use super::{Chart, FaceMesh};
use crate::error::Defect;
use crate::vectors::{Key, key, width};

/// Closing a gap costs the square of its points.
const LONGEST_GAP: usize = 4096;

/// What the rings have and the border of the triangles lacks, or the other way round, forms closed loops. Filling
/// those makes the two the same. It fails if that takes a triangle wider than `widest`.
pub(super) fn mend(mesh: &mut FaceMesh, chart: &Chart, rings: &[Ring], widest: f64) -> Result<(), Defect> {
    let mut lacking = BTreeMap::<[Key; 2], i32>::new();
    let mut count = |from: DVec3, to: DVec3| match [from, to].map(key) {
        [a, b] if a < b => *lacking.entry([a, b]).or_default() += 1,
        [a, b] if a > b => *lacking.entry([b, a]).or_default() -= 1,
        _ => {}
    };
    for ring in rings {
        (0..ring.nodes.len()).for_each(|index| count(ring.node(index).point, ring.node(index + 1).point));
    }
    for [a, b, c] in mesh.triangles.iter().map(|triangle| triangle.map(|index| mesh.points[index as usize])) {
        [(b, a), (c, b), (a, c)].into_iter().for_each(|(from, to)| count(from, to));
    }
    let mut onward = BTreeMap::<Key, Vec<Key>>::new();
    for ([a, b], count) in lacking.into_iter().filter(|(_, count)| *count != 0) {
        let (from, to) = if count > 0 { (a, b) } else { (b, a) };
        onward.entry(from).or_default().extend(std::iter::repeat_n(to, count.unsigned_abs() as usize));
    }

    let places: FxHashMap<_, _> =
        rings.iter().flat_map(|ring| &ring.nodes).map(|node| (key(node.point), node.uv)).collect();
    for gap in cycles(onward) {
        for triangle in
            fill(gap.into_iter().map(|key| DVec3::from(key.map(f64::from_bits))).collect(), widest)?
        {
            let uv = triangle.iter().find_map(|&point| places.get(&key(point)).copied()).unwrap_or_default();
            let made = triangle.map(|point| {
                mesh.add_point(point, chart.surface.normal(places.get(&key(point)).copied().unwrap_or(uv)))
            });
            mesh.triangles.push(made);
        }
    }
    Ok(())
}

/// Takes apart arrows of which as many leave each point as arrive, into loops that pass no point twice.
fn cycles(mut onward: BTreeMap<Key, Vec<Key>>) -> Vec<Vec<Key>> {
    let mut cycles = Vec::new();
    for start in Vec::from_iter(onward.keys().copied()) {
        let mut trail = vec![start];
        let mut steps = FxHashMap::from_iter([(start, 0)]);
        while let Some(next) = onward.get_mut(&trail[trail.len() - 1]).and_then(Vec::pop) {
            let step = *steps.entry(next).or_insert(trail.len());
            if step < trail.len() {
                cycles.push(trail.split_off(step));
                cycles[cycles.len() - 1][1..].iter().for_each(|left| _ = steps.remove(left));
            }
            trail.push(next);
        }
    }
    cycles
}

/// Zips a thin loop shut, always across its shortest diagonal that makes a thin triangle.
fn fill(mut points: Vec<DVec3>, widest: f64) -> Result<Vec<[DVec3; 3]>, Defect> {
    let mut triangles = Vec::new();
    while points.len() >= 3 {
        let ear = |index: usize| {
            (index, [points.len() - 1, 0, 1].map(|step| points[(index + step) % points.len()]))
        };
        let thin = (0..points.len())
            .map(ear)
            .filter(|&(_, ear)| points.len() <= LONGEST_GAP && width(ear) <= widest);
        let diagonal = |[before, _, after]: [DVec3; 3]| before.distance_squared(after);
        let (index, ear) =
            thin.min_by(|a, b| diagonal(a.1).total_cmp(&diagonal(b.1))).ok_or(Defect::CrossingLoops)?;
        triangles.push(ear);
        points.remove(index);
    }
    Ok(triangles)
}
