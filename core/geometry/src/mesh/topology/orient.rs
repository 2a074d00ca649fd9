//! Mends the two slips that keep a watertight mesh from being closed: triangles that face the wrong way, and repeats.

use glam::DVec3;
use rustc_hash::FxHashSet;

use super::disjoint_sets::DisjointSets;
use super::half_edge::{for_each_edge, is_balanced};

/// Gives each repeat of a triangle vertices of its own, and flips the triangles that disagree with most of their shell.
/// Returns which it flipped.
pub(super) fn orient(triangles: &mut [[u32; 3]], positions: &mut Vec<DVec3>) -> Vec<bool> {
    // Solids that overlap may have the same triangle too, but then its edges are balanced.
    let mut open_sides = vec![0_u8; triangles.len()];
    for_each_edge(triangles, |sides| {
        if !is_balanced(sides) {
            sides.iter().for_each(|side| open_sides[side.triangle()] += 1);
        }
    });
    let mut seen = FxHashSet::default();
    for (triangle, _) in triangles.iter_mut().zip(open_sides).filter(|&(_, open)| open == 3) {
        let [a, b, c] = *triangle;
        if !seen.insert([a, b, c].min([b, c, a]).min([c, a, b])) {
            *triangle = triangle.map(|vertex| {
                positions.push(positions[vertex as usize]);
                positions.len() as u32 - 1
            });
        }
    }
    drop(seen);

    // Each triangle is here as it is, and flipped. Those that agree across an edge are joined.
    let mut ways = DisjointSets::new(2 * triangles.len());
    for_each_edge(triangles, |sides| {
        if let [a, b] = sides {
            let own = 2 * a.triangle() as u32;
            let other = 2 * b.triangle() as u32 + u32::from(a.ascending == b.ascending);
            ways.join(own, other);
            ways.join(own ^ 1, other ^ 1);
        }
    });
    let (way_of, count) = ways.numbered();
    let mut votes = vec![0_u32; count];
    way_of.iter().step_by(2).for_each(|&way| votes[way as usize] += 1);
    let flip = |(triangle, ways): (&mut [u32; 3], &[u32; 2])| {
        let [kept, flipped] = ways.map(|way| (votes[way as usize], way));
        if flipped > kept {
            triangle.swap(1, 2);
        }
        flipped > kept
    };
    triangles.iter_mut().zip(way_of.as_chunks().0).map(flip).collect()
}
