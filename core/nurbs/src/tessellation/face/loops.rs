//! Puts a face's edges in order, without its seams.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::uv_loop::Node;
use crate::brep::Side;
use crate::error::Defect;
use crate::tessellation::edge::{Chord, Polyline};
use crate::vectors::{Key, key};

/// The closed loops, and whether there was a seam: an edge that the face uses twice. Some modellers write seams and
/// some do not, so all are dropped here, and a face is cut open in one way later.
pub(super) fn chain(
    loops: &[Vec<Side>],
    edges: &[Polyline],
    slack: f64,
) -> Result<(Vec<Vec<Side>>, bool), Defect> {
    let mut uses = FxHashMap::<usize, usize>::default();
    loops.iter().flatten().for_each(|side| *uses.entry(side.edge).or_default() += 1);
    let is_seam = |side: &Side| uses[&side.edge].is_multiple_of(2);
    // Each side, and the index of the one that is listed after it.
    let mut sides = Vec::<(Side, usize)>::new();
    for listed in loops {
        let first = sides.len();
        let kept =
            Vec::from_iter(listed.iter().filter(|side| !is_seam(side) && !edges[side.edge].is_point()));
        sides.extend(kept.iter().enumerate().map(|(index, &&side)| (side, first + (index + 1) % kept.len())));
    }
    if let Some(defect) = sides.iter().find_map(|(side, _)| edges[side.edge].defect) {
        return Err(defect);
    }
    let start = |side: Side| edges[side.edge].ends()[usize::from(!side.is_forward)];
    let end = |side: Side| start(side.reversed());
    let mut meeting = FxHashMap::<Key, SmallVec<[usize; 2]>>::default();
    for (index, &(side, _)) in sides.iter().enumerate() {
        [start(side), end(side)]
            .into_iter()
            .for_each(|point| meeting.entry(key(point)).or_default().push(index));
    }

    let mut chained = Vec::new();
    let mut is_taken = vec![false; sides.len()];
    for first in 0..sides.len() {
        let mut chain = Vec::new();
        let mut next = (!is_taken[first]).then_some((first, sides[first].0));
        while let Some((index, side)) = next {
            is_taken[index] = true;
            chain.push(side);
            let here = end(side);
            let listed = sides[index].1;
            let free = |index: usize| (!is_taken[index]).then_some((index, sides[index].0));
            let starts_here = |(_, side): &(usize, Side)| start(*side) == here;
            let gap = here.distance(start(chain[0]));
            next = free(listed).filter(starts_here);
            if next.is_none() && gap > 0.0 {
                let around = || meeting[&key(here)].iter().filter_map(|&index| free(index));
                next = (around().find(starts_here))
                    .or_else(|| around().next().map(|(index, side)| (index, side.reversed())))
                    .or_else(|| {
                        free(listed).filter(|(_, side)| start(*side).distance(here) < gap.min(slack))
                    });
                if next.is_none() && gap > slack {
                    return Err(Defect::OpenLoop);
                }
            }
        }
        chained.extend((!chain.is_empty()).then_some(chain));
    }
    Ok((chained, loops.iter().flatten().any(is_seam)))
}

/// The points round a loop, each once, still without their parameters.
pub(super) fn nodes(sides: &[Side], edges: &[Polyline]) -> Vec<Node> {
    let mut nodes = Vec::<Node>::new();
    for &side in sides {
        let points = &edges[side.edge].points;
        for step in 0..points.len() {
            let at = if side.is_forward { step } else { points.len() - 1 - step };
            let chord =
                (step + 1 < points.len()).then(|| Chord { side, index: at - usize::from(!side.is_forward) });
            nodes.pop_if(|last| last.point == points[at]);
            nodes.push(Node { chord, ..Node::at(points[at]) });
        }
    }
    if nodes.len() > 1 && nodes[0].point == nodes[nodes.len() - 1].point {
        nodes.pop();
    }
    nodes
}
