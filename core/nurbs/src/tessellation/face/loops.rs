//! Chains a face's edges into closed trimming loops, without its seams.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::uv_loop::UvVertex;
use crate::brep::Coedge;
use crate::error::Defect;
use crate::tessellation::edge::{Chord, EdgePolyline};
use crate::vectors::{PointKey, point_key};

/// The closed loops, and the seams: the edges that the face uses twice. Some modellers write seams and
/// some do not, so all seams are dropped here, and the face gets its own seam later.
pub(super) fn chain(
    loops: &[Vec<Coedge>],
    edges: &[EdgePolyline],
    max_gap: f64,
) -> Result<(Vec<Vec<Coedge>>, Vec<Coedge>), Defect> {
    let mut uses = FxHashMap::<usize, usize>::default();
    for coedge in loops.iter().flatten() {
        *uses.entry(coedge.edge).or_default() += 1;
    }
    let is_seam = |coedge: &Coedge| uses[&coedge.edge].is_multiple_of(2);
    // Each coedge, and the index of the coedge that is listed after it.
    let mut coedges = Vec::<(Coedge, usize)>::new();
    for listed in loops {
        let first = coedges.len();
        let kept =
            Vec::from_iter(listed.iter().filter(|coedge| !is_seam(coedge) && !edges[coedge.edge].is_point()));
        coedges.extend(
            kept.iter().enumerate().map(|(index, &&coedge)| (coedge, first + (index + 1) % kept.len())),
        );
    }
    if let Some(defect) = coedges.iter().find_map(|(coedge, _)| edges[coedge.edge].defect) {
        return Err(defect);
    }
    let start = |coedge: Coedge| edges[coedge.edge].ends()[usize::from(!coedge.is_forward)];
    let end = |coedge: Coedge| start(coedge.reversed());
    let mut coedges_at = FxHashMap::<PointKey, SmallVec<[usize; 2]>>::default();
    for (index, &(coedge, _)) in coedges.iter().enumerate() {
        for point in [start(coedge), end(coedge)] {
            coedges_at.entry(point_key(point)).or_default().push(index);
        }
    }

    let mut chained = Vec::new();
    let mut is_taken = vec![false; coedges.len()];
    for first in 0..coedges.len() {
        let mut chain = Vec::new();
        let mut next = (!is_taken[first]).then_some((first, coedges[first].0));
        while let Some((index, coedge)) = next {
            is_taken[index] = true;
            chain.push(coedge);
            let here = end(coedge);
            let listed = coedges[index].1;
            let free = |index: usize| (!is_taken[index]).then_some((index, coedges[index].0));
            let starts_here = |(_, coedge): &(usize, Coedge)| start(*coedge) == here;
            let gap = here.distance(start(chain[0]));
            next = free(listed).filter(starts_here);
            if next.is_none() && gap > 0.0 {
                let around = || coedges_at[&point_key(here)].iter().filter_map(|&index| free(index));
                next = (around().find(starts_here))
                    .or_else(|| around().next().map(|(index, coedge)| (index, coedge.reversed())))
                    .or_else(|| {
                        free(listed).filter(|(_, coedge)| start(*coedge).distance(here) < gap.min(max_gap))
                    });
                if next.is_none() && gap > max_gap {
                    return Err(Defect::OpenLoop);
                }
            }
        }
        if !chain.is_empty() {
            chained.push(chain);
        }
    }
    Ok((chained, loops.iter().flatten().copied().filter(is_seam).collect()))
}

/// The vertices round a loop, each once, still without their parameters.
pub(super) fn vertices(coedges: &[Coedge], edges: &[EdgePolyline]) -> Vec<UvVertex> {
    let mut vertices = Vec::<UvVertex>::new();
    for &coedge in coedges {
        let points = &edges[coedge.edge].points;
        for step in 0..points.len() {
            let at = if coedge.is_forward { step } else { points.len() - 1 - step };
            let chord = (step + 1 < points.len())
                .then(|| Chord { coedge, index: at - usize::from(!coedge.is_forward) });
            vertices.pop_if(|last| last.point == points[at]);
            vertices.push(UvVertex { chord, ..UvVertex::at(points[at]) });
        }
    }
    if vertices.len() > 1 && vertices[0].point == vertices[vertices.len() - 1].point {
        vertices.pop();
    }
    vertices
}
