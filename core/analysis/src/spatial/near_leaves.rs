//! Walks BVHs for the leaves that come near each other, or near a point.

use std::ops::Range;

use pleach_geometry::Aabb;
use pleach_geometry::bvh::{Branch, Bvh};
use pleach_geometry::glam::{DAffine3, DVec3};

/// A BVH with its transform into the space of the search.
#[derive(Clone, Copy)]
pub(crate) struct Tree<'a> {
    pub(crate) bvh: &'a Bvh,
    pub(crate) placement: DAffine3,
}

/// The pairs of leaves of two trees, roughly nearest first.
pub(crate) struct NearLeaves<'a> {
    trees: [Tree<'a>; 2],
    /// Each with the square of the distance between its boxes, which are placed.
    pending: Vec<(f64, [Branch; 2])>,
}

impl Tree<'_> {
    /// A BVH with one box in each leaf, and the index of the box of each rank. `None` if there are no boxes.
    pub(crate) fn over(boxes: &[Aabb]) -> Option<(Bvh, Vec<u32>)> {
        let whole = boxes.iter().copied().reduce(Aabb::union)?;
        let (bvh, order) = Bvh::build(boxes.len() as u32, 1, whole, |index| boxes[index as usize]);
        Some((bvh, order.collect()))
    }

    /// Visits the ranks of the leaves within `reach` of a point.
    pub(crate) fn near_point(&self, point: DVec3, reach: f64, visit: &mut impl FnMut(u32)) {
        self.near_point_in(&self.bvh.root(), &Aabb { min: point, max: point }, reach * reach, visit);
    }

    fn near_point_in(&self, branch: &Branch, point: &Aabb, reach_squared: f64, visit: &mut impl FnMut(u32)) {
        if gap_squared(&branch.aabb.transformed(&self.placement), point) > reach_squared {
        } else if branch.is_leaf() {
            branch.ranks.clone().for_each(visit);
        } else {
            self.bvh.open(branch).for_each(|child| self.near_point_in(&child, point, reach_squared, visit));
        }
    }

    fn placed(&self, mut branch: Branch) -> Branch {
        branch.aabb = branch.aabb.transformed(&self.placement);
        branch
    }
}

impl<'a> NearLeaves<'a> {
    pub(crate) fn new(trees: [Tree<'a>; 2]) -> Self {
        let roots = trees.map(|tree| tree.placed(tree.bvh.root()));
        Self { trees, pending: vec![(gap_squared(&roots[0].aabb, &roots[1].aabb), roots)] }
    }

    /// The ranks of the next two leaves whose boxes are within `reach`, which may shrink from call to call.
    pub(crate) fn next_within(&mut self, reach: f64) -> Option<[Range<u32>; 2]> {
        let reach_squared = reach * reach.abs();
        while let Some((gap, pair)) = self.pending.pop() {
            if gap > reach_squared {
                continue;
            }
            if pair.iter().all(Branch::is_leaf) {
                return Some(pair.map(|leaf| leaf.ranks));
            }
            let [first, second] = pair
                .each_ref()
                .map(|branch| if branch.is_leaf() { -1.0 } else { branch.aabb.size().element_sum() });
            let opened = usize::from(second > first);
            let tree = &self.trees[opened];
            let start = self.pending.len();
            for child in tree.bvh.open(&pair[opened]).map(|child| tree.placed(child)) {
                let other = pair[1 - opened].clone();
                let gap = gap_squared(&child.aabb, &other.aabb);
                if gap <= reach_squared {
                    self.pending.push((gap, if opened == 0 { [child, other] } else { [other, child] }));
                }
            }
            self.pending[start..].sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        }
        None
    }
}

/// The square of the distance between two boxes.
#[inline]
pub(crate) fn gap_squared(a: &Aabb, b: &Aabb) -> f64 {
    (a.min - b.max).max(b.min - a.max).max(DVec3::ZERO).length_squared()
}

pub(crate) fn grown(aabb: Aabb, margin: f64) -> Aabb {
    Aabb { min: aabb.min - margin, max: aabb.max + margin }
}
