//! Subtrees of the BVH, for custom traversals.

use std::ops::Range;

use glam::Vec3;

use super::{Bvh, LEAF, NormalizedBox};
use crate::spatial::Aabb;

/// A subtree, for traversals that choose their own order.
#[derive(Debug, Clone)]
pub struct Branch {
    /// The ranks of the subtree's items.
    pub ranks: Range<u32>,
    /// A box around the subtree's items.
    pub aabb: Aabb,
    child: u32,
}

impl Branch {
    /// Whether the subtree has items but no child subtrees.
    pub fn is_leaf(&self) -> bool {
        self.child & LEAF != 0
    }
}

impl Bvh {
    /// The subtree of all items.
    pub fn root(&self) -> Branch {
        Branch { ranks: 0..self.len, aabb: self.aabb(), child: 0 }
    }

    /// The children of a subtree that is not a leaf, last first.
    pub fn open(&self, branch: &Branch) -> impl Iterator<Item = Branch> + use<'_> {
        let node = &self.nodes[branch.child as usize];
        let last = branch.ranks.end;
        let mut end = last;
        (0..4).rev().filter(move |&lane| node.first_rank[lane] < last).map(move |lane| {
            let corner = |first: usize| Vec3::from([0, 1, 2].map(|axis| node.bounds[first + axis][lane]));
            let start = node.first_rank[lane];
            Branch {
                ranks: start..std::mem::replace(&mut end, start),
                aabb: self.denormalize(NormalizedBox { min: corner(0), max: corner(3) }),
                child: node.child[lane],
            }
        })
    }

    /// Partitions the ranks into the largest subtrees that `fits` accepts, in order. A leaf is never split.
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
