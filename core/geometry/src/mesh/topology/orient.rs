//! Repairs two faults that keep a watertight mesh from being closed: flipped triangles and duplicate triangles.

use glam::DVec3;
use rustc_hash::FxHashSet;

use super::disjoint_sets::DisjointSets;
use super::half_edge::{for_each_edge, is_balanced};

/// Gives each duplicate triangle its own vertices, and flips the triangles whose winding disagrees with most of
/// their shell. Returns which triangles were flipped.
pub(super) fn orient(triangles: &mut [[u32; 3]], positions: &mut Vec<DVec3>) -> Vec<bool> {
    // Overlapping solids may also share a triangle, but then its edges are balanced.
    let mut open_edges = vec![0_u8; triangles.len()];
    for_each_edge(triangles, |half_edges| {
        if !is_balanced(half_edges) {
            for half_edge in half_edges {
                open_edges[half_edge.triangle()] += 1;
            }
        }
    });
    let mut seen = FxHashSet::default();
    for (triangle, _) in triangles.iter_mut().zip(open_edges).filter(|&(_, open)| open == 3) {
        let [a, b, c] = *triangle;
        if !seen.insert([a, b, c].min([b, c, a]).min([c, a, b])) {
            *triangle = triangle.map(|vertex| {
                positions.push(positions[vertex as usize]);
                positions.len() as u32 - 1
            });
        }
    }
    drop(seen);

    // Each triangle has two members: as given, and flipped. Orientations that agree across an edge are joined.
    let mut orientations = DisjointSets::new(2 * triangles.len());
    for_each_edge(triangles, |half_edges| {
        if let [a, b] = half_edges {
            let own = 2 * a.triangle() as u32;
            let other = 2 * b.triangle() as u32 + u32::from(a.ascending == b.ascending);
            orientations.join(own, other);
            orientations.join(own ^ 1, other ^ 1);
        }
    });
    let (set_of, count) = orientations.numbered();
    let mut votes = vec![0_u32; count];
    for &set in set_of.iter().step_by(2) {
        votes[set as usize] += 1;
    }
    let flip = |(triangle, orientations): (&mut [u32; 3], &[u32; 2])| {
        let [kept, flipped] = orientations.map(|set| (votes[set as usize], set));
        if flipped > kept {
            triangle.swap(1, 2);
        }
        flipped > kept
    };
    triangles.iter_mut().zip(set_of.as_chunks().0).map(flip).collect()
}
