//! Builds the BVH by splitting along a Morton curve.

use std::ops::Range;

use glam::DVec3;
use smallvec::{SmallVec, smallvec};

use super::{Bvh, LEAF, Node, Normalization, NormalizedBox};
use crate::spatial::Aabb;
use crate::threads;

/// With more items, the build uses up to four threads.
const MAX_SERIAL_ITEMS: usize = 1 << 17;

impl Bvh {
    /// Builds the hierarchy over the items `0..len`, with at most `leaf_size` of them in a leaf.
    ///
    /// `whole` is a box around all items. The iterator gives the item of each rank. Items with empty boxes come
    /// last.
    pub fn build(
        len: u32,
        leaf_size: u32,
        whole: Aabb,
        box_of: impl Fn(u32) -> Aabb + Sync,
    ) -> (Self, impl Iterator<Item = u32>) {
        let mut keys = Vec::from_iter(0..u64::from(len));
        let normalization = Normalization::around(&whole);
        let builder = Builder { normalization, leaf_size: leaf_size as usize, box_of };
        builder.sort(&mut keys, &whole);
        let mut nodes = builder.allocate_nodes(&keys);
        let max_coordinate =
            builder.add_node(&mut keys, 0, &mut nodes, len as usize > MAX_SERIAL_ITEMS).max_coordinate();
        nodes.shrink_to_fit();
        (Self { nodes, normalization, len, max_coordinate }, keys.into_iter().map(item))
    }
}

/// Works on *keys*, each with a Morton code in its high half and an item in its low half.
struct Builder<F> {
    normalization: Normalization,
    leaf_size: usize,
    box_of: F,
}

impl<F: Fn(u32) -> Aabb + Sync> Builder<F> {
    /// Reserves generously: growing would fragment the heap, and capacity that is never touched costs nothing.
    fn allocate_nodes(&self, keys: &[u64]) -> Vec<Node> {
        Vec::with_capacity(keys.len() / self.leaf_size / 2)
    }

    /// Recurses once for each level, of which there are at most as many as an f64 has magnitudes.
    fn add_node(
        &self,
        keys: &mut [u64],
        first_rank: usize,
        nodes: &mut Vec<Node>,
        uses_threads: bool,
    ) -> NormalizedBox {
        let index = nodes.len();
        let lanes = self.lanes(keys);
        nodes.push(Node::EMPTY);
        let mut subtrees = uses_threads.then(|| self.build_in_parallel(keys, &lanes).into_iter());
        for (lane, ranks) in lanes.into_iter().enumerate() {
            let first_rank = first_rank + ranks.start;
            let keys = &mut keys[ranks];
            let next = nodes.len() as u32;
            let (child, normalized) = match subtrees.as_mut().and_then(Iterator::next).flatten() {
                Some((normalized, subtree)) => {
                    nodes.extend(subtree.into_iter().map(|node| node.offset_by(next)));
                    (next, normalized)
                }
                None if keys.len() > self.leaf_size => (next, self.add_node(keys, first_rank, nodes, false)),
                None => {
                    let boxes = keys.iter().map(|&key| (self.box_of)(item(key)));
                    (
                        LEAF | keys.len() as u32,
                        self.normalization.normalize(&boxes.fold(Aabb::EMPTY, Aabb::union)),
                    )
                }
            };
            let node = &mut nodes[index];
            node.set_box(lane, normalized);
            node.first_rank[lane] = first_rank as u32;
            node.child[lane] = child;
        }
        nodes[index].enclosing_box()
    }

    /// Builds the subtree of each of the root's lanes on its own thread. A leaf gives `None`.
    fn build_in_parallel(
        &self,
        mut keys: &mut [u64],
        lanes: &[Range<usize>],
    ) -> Vec<Option<(NormalizedBox, Vec<Node>)>> {
        let mut subtrees = vec![None; lanes.len()];
        let jobs = lanes
            .iter()
            .zip(&mut subtrees)
            .filter_map(|(ranks, subtree)| Some((keys.split_off_mut(..ranks.len())?, ranks.start, subtree)));
        threads::map(jobs.filter(|(keys, ..)| keys.len() > self.leaf_size), |(keys, first_rank, subtree)| {
            let mut nodes = self.allocate_nodes(keys);
            *subtree = Some((self.add_node(keys, first_rank, &mut nodes, false), nodes));
        });
        subtrees
    }

    fn lanes(&self, keys: &mut [u64]) -> SmallVec<[Range<usize>; 4]> {
        let mut lanes: SmallVec<[Range<usize>; 4]> = smallvec![0..keys.len()];
        while lanes.len() < 4
            && let Some(largest) = (0..lanes.len())
                .filter(|&lane| self.is_worth_splitting(&lanes, lane))
                .max_by_key(|&lane| lanes[lane].len())
        {
            let middle = lanes[largest].start + self.split(&mut keys[lanes[largest].clone()]);
            lanes.insert(largest + 1, middle..lanes[largest].end);
            lanes[largest].end = middle;
        }
        lanes
    }

    /// Up to four single items fit in one node. They are split only if they fit in the free lanes and so need no
    /// node.
    fn is_worth_splitting(&self, lanes: &[Range<usize>], lane: usize) -> bool {
        let items = lanes[lane].len();
        items > self.leaf_size && (self.leaf_size > 1 || items > 4 || lanes.len() - 1 + items <= 4)
    }

    /// The index at which the highest differing bit of the Morton codes changes.
    fn split(&self, keys: &mut [u64]) -> usize {
        let differing = |keys: &[u64]| (keys[0] ^ keys[keys.len() - 1]) >> 32;
        if differing(keys) == 0 {
            // One far outlier puts all other items into a single cell, so recompute the codes for this smaller
            // region.
            self.sort(keys, &Aabb::around(keys.iter().map(|&key| (self.box_of)(item(key)).center())));
        }
        match differing(keys).checked_ilog2() {
            Some(bit) => keys.partition_point(|key| key >> (32 + bit) & 1 == 0),
            None => keys.len() / 2,
        }
    }

    fn sort(&self, keys: &mut [u64], region: &Aabb) {
        // Cubic cells, so that a slender region is cut across its length first.
        let cells_per_unit = 1023.0 / region.size().max_element();
        let sort = |keys: &mut [u64]| {
            for key in &mut *keys {
                let aabb = (self.box_of)(item(*key));
                let code = if aabb.is_empty() {
                    u32::MAX
                } else {
                    morton_code((aabb.center() - region.min) * cells_per_unit)
                };
                *key = u64::from(code) << 32 | u64::from(item(*key));
            }
            keys.sort_unstable();
        };
        if keys.len() <= MAX_SERIAL_ITEMS {
            return sort(keys);
        }
        let quarter = keys.len().div_ceil(4);
        threads::map(keys.chunks_mut(quarter), sort);
        // The stable sort merges the sorted runs that it finds.
        keys.sort();
    }
}

impl Node {
    /// Adjusts the child indices for a subtree that is stored `offset` nodes later.
    fn offset_by(self, offset: u32) -> Self {
        Self { child: self.child.map(|child| if child & LEAF == 0 { child + offset } else { child }), ..self }
    }
}

fn item(key: u64) -> u32 {
    key as u32
}

fn morton_code(cell: DVec3) -> u32 {
    let spread = |coordinate: f64| {
        let mut bits = (coordinate as u32).min(1023);
        for (shift, mask) in [(16, 0x0300_00ff), (8, 0x0300_f00f), (4, 0x030c_30c3), (2, 0x0924_9249)] {
            bits = (bits | bits << shift) & mask;
        }
        bits
    };
    spread(cell.x) << 2 | spread(cell.y) << 1 | spread(cell.z)
}
