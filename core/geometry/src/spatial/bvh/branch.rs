use std::ops::Range;

use glam::Vec3;

use super::{Bvh, LEAF, NarrowBox};
use crate::spatial::Aabb;

/// A subtree, for searches that decide by themselves what to open next.
#[derive(Debug, Clone)]
pub struct Branch {
    /// The items in it.
    pub ranks: Range<u32>,
    /// A box around them.
    pub aabb: Aabb,
    target: u32,
}

impl Branch {
    /// Whether it holds its items directly.
    pub fn is_leaf(&self) -> bool {
        self.target & LEAF != 0
    }
}

impl Bvh {
    /// The subtree of all items.
    pub fn root(&self) -> Branch {
        Branch { ranks: 0..self.len, aabb: self.aabb(), target: 0 }
    }

    /// The subtrees of one that is no leaf, last first.
    pub fn open(&self, branch: &Branch) -> impl Iterator<Item = Branch> + use<'_> {
        let node = &self.nodes[branch.target as usize];
        let last = branch.ranks.end;
        let mut end = last;
        (0..4).rev().filter(move |&lane| node.first_rank[lane] < last).map(move |lane| {
            let corner = |first: usize| Vec3::from([0, 1, 2].map(|axis| node.sides[first + axis][lane]));
            let start = node.first_rank[lane];
            Branch {
                ranks: start..std::mem::replace(&mut end, start),
                aabb: self.widen(NarrowBox { min: corner(0), max: corner(3) }),
                target: node.target[lane],
            }
        })
    }

    /// Cuts the ranks into the largest subtrees that `fits` accepts, in order. A leaf is never cut.
    pub fn clusters(&self, fits: impl Fn(&Range<u32>) -> bool) -> Vec<Range<u32>> {
        let mut clusters = Vec::new();
        let mut pending = vec![self.root()];
        while let Some(branch) = pending.pop() {
            if branch.is_leaf() || fits(&branch.ranks) {
                clusters.push(branch.ranks);
            } else {
                pending.extend(self.open(&branch));
            }
        }
        clusters
    }
}
