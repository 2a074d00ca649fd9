//! Joins the pieces of a cut end to end.

use pleach_geometry::glam::DVec2;
use rustc_hash::FxHashMap;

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
    let mut joints = Joints { gap, cells: FxHashMap::default(), ends: Vec::new() };
    let mut ends = |(chain, each): (usize, &Chain)| {
        [0, 1].map(|end| joints.add(each.points[end * (each.points.len() - 1)], chain, end))
    };
    let joints_of: Vec<_> = open.iter().enumerate().map(&mut ends).collect();
    let mut open: Vec<_> = open.into_iter().map(Some).collect();
    for first in 0..open.len() {
        let Some(mut chain) = open[first].take() else { continue };
        let [mut tail, mut head] = joints_of[first];
        for is_backward in [false, true] {
            while let Some((next, end)) =
                (head != tail).then(|| joints.take(head, is_backward, &open)).flatten()
            {
                let mut piece = open[next].take().expect("a joint gives only chains that are left");
                if end == 1 {
                    piece.reverse();
                }
                chain.points.extend(&piece.points[1..]);
                (chain.lean, head) = (chain.lean + piece.lean, joints_of[next][1 - end]);
            }
            chain.reverse();
            (tail, head) = (head, tail);
        }
        if chain.lean < 0.0 {
            chain.reverse();
        }
        chain.is_closed = head == tail;
        if chain.is_closed {
            *chain.points.last_mut().expect("a chain has points") = chain.points[0];
        }
        done.push(chain);
    }
    done
}

/// The places at which chains end.
struct Joints {
    gap: f64,
    /// Each joint's point and number, by the cell of a grid that is as fine as the gap.
    cells: FxHashMap<[i64; 2], Vec<(DVec2, usize)>>,
    /// For each joint, the chains that start there and those that end there.
    ends: Vec<[Vec<usize>; 2]>,
}

impl Joints {
    fn add(&mut self, point: DVec2, chain: usize, end: usize) -> usize {
        let [x, y] = (point / self.gap).floor().to_array().map(|index| index as i64);
        let cells = (0..9).filter_map(|step| self.cells.get(&[x + step % 3 - 1, y + step / 3 - 1]));
        let near = cells.flatten().map(|&(other, joint)| (other.distance(point), joint));
        let nearest = near.filter(|&(distance, _)| distance <= self.gap).min_by(|a, b| a.0.total_cmp(&b.0));
        let joint = nearest.map_or(self.ends.len(), |(_, joint)| joint);
        if nearest.is_none() {
            self.cells.entry([x, y]).or_default().push((point, joint));
            self.ends.push(Default::default());
        }
        self.ends[joint][end].push(chain);
        joint
    }

    /// A chain that is left at a joint, and which of its ends is there. One that runs the same way comes first.
    fn take(&mut self, joint: usize, is_backward: bool, open: &[Option<Chain>]) -> Option<(usize, usize)> {
        [is_backward, !is_backward].map(usize::from).into_iter().find_map(|end| {
            let chain =
                std::iter::from_fn(|| self.ends[joint][end].pop()).find(|&chain| open[chain].is_some())?;
            Some((chain, end))
        })
    }
}
