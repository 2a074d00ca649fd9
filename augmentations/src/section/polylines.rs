//! Joins the pieces of a cut end to end.

use pleach_geometry::glam::DVec2;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// A cell of the grid keeps this many ends, so that a crowd in one place costs no more than its number.
const ENDS_A_CELL: usize = 16;

/// A run of points along a cut.
#[derive(Debug, Clone)]
pub(super) struct Chain {
    /// Of a closed chain, the last is the first again.
    pub(super) points: Vec<DVec2>,
    /// How much more of its length has the solid on its left than on its right. Triangles may be flipped.
    pub(super) lean: f64,
    pub(super) is_closed: bool,
}

impl Chain {
    pub(super) fn new(start: DVec2, end: DVec2) -> Self {
        Self { points: vec![start, end], lean: start.distance(end), is_closed: false }
    }

    fn reverse(&mut self) {
        self.points.reverse();
        self.lean = -self.lean;
    }
}

/// Joins open chains whose ends are at most `gap` apart. Each comes out with the solid mostly on its left.
pub(super) fn joined(chains: Vec<Chain>, gap: f64) -> Vec<Chain> {
    let (mut done, open): (Vec<_>, Vec<_>) = chains.into_iter().partition(|chain| chain.is_closed);
    let partners = partners(&open, gap);
    let mut open = Vec::from_iter(open.into_iter().map(Some));
    // Runs are followed from a loose end, and then only loops are left.
    let loose = (0..partners.len()).filter(|&end| partners[end].is_none());
    for first in loose.chain((0..partners.len()).step_by(2)) {
        let mut chain = Chain { points: Vec::new(), lean: 0.0, is_closed: false };
        let mut next = Some(first);
        while let Some((end, mut piece)) = next.and_then(|end| Some((end, open[end / 2].take()?))) {
            if end % 2 == 1 {
                piece.reverse();
            }
            chain.points.append(&mut piece.points);
            chain.lean += piece.lean;
            next = partners[end ^ 1];
        }
        let Some(&start) = chain.points.first() else { continue };
        chain.is_closed = next.is_some();
        chain.points.extend(chain.is_closed.then_some(start));
        chain.points.dedup();
        if chain.lean < 0.0 {
            chain.reverse();
        }
        done.push(chain);
    }
    done
}

/// For the start and then the end of each chain, the one that it is joined to. The closest are paired first.
fn partners(chains: &[Chain], gap: f64) -> Vec<Option<usize>> {
    let mut cells = FxHashMap::<_, SmallVec<[(usize, DVec2); 2]>>::default();
    let mut pairs = Vec::new();
    for end in 0..chains.len() * 2 {
        let Chain { points, lean, .. } = &chains[end / 2];
        let point = points[end % 2 * (points.len() - 1)];
        let [x, y] = (point / gap).floor().to_array().map(|index| index as i64);
        for &(other, place) in
            (0..9).filter_map(|step| cells.get(&[x + step % 3 - 1, y + step / 3 - 1])).flatten()
        {
            // A short straight piece must not close on itself, and one that runs the same way wins a tie.
            let distance = point.distance(place);
            if distance <= gap && (other / 2 != end / 2 || lean.abs() > distance * 3.0) {
                pairs.push((distance.to_bits(), end % 2 == other % 2, end, other));
            }
        }
        let cell = cells.entry([x, y]).or_default();
        cell.extend((cell.len() < ENDS_A_CELL).then_some((end, point)));
    }
    pairs.sort_unstable();
    let mut partners = vec![None; chains.len() * 2];
    for (.., end, other) in pairs {
        if partners[end].is_none() && partners[other].is_none() {
            partners[end] = Some(other);
            partners[other] = Some(end);
        }
    }
    partners
}
