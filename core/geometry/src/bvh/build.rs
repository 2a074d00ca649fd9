use std::ops::Range;

use glam::DVec3;
use smallvec::{SmallVec, smallvec};

use super::{Bvh, LEAF, NarrowBox, Node, Space};
use crate::Aabb;

impl Bvh {
    /// Builds the hierarchy over the items `0..len`, with at most `leaf_size` of them in a leaf.
    ///
    /// `whole` is a box around them all. It also returns the item of each rank. Those with empty boxes come last.
    pub fn build(
        len: u32,
        leaf_size: u32,
        whole: Aabb,
        box_of: impl Fn(u32) -> Aabb,
    ) -> (Self, impl Iterator<Item = u32>) {
        let mut builder = Builder {
            keys: (0..u64::from(len)).collect(),
            // Growing would leave holes in the heap, and room that is never touched costs nothing.
            nodes: Vec::with_capacity((len / leaf_size / 2) as usize),
            space: Space::around(&whole),
            leaf_size: leaf_size as usize,
            box_of,
        };
        builder.sort(0..len as usize, &whole);
        let reach = builder.add_node(0..len as usize).reach();
        let Builder { keys, mut nodes, space, .. } = builder;
        nodes.shrink_to_fit();
        (Self { nodes, space, len, reach }, keys.into_iter().map(item))
    }
}

struct Builder<F> {
    /// A Morton code in the high half, and the item in the low half.
    keys: Vec<u64>,
    nodes: Vec<Node>,
    space: Space,
    leaf_size: usize,
    box_of: F,
}

impl<F: Fn(u32) -> Aabb> Builder<F> {
    /// Recurses once for each level, of which there are at most as many as an f64 has magnitudes.
    fn add_node(&mut self, ranks: Range<usize>) -> NarrowBox {
        let index = self.nodes.len();
        self.nodes.push(Node::EMPTY);
        let mut lanes: SmallVec<[Range<usize>; 4]> = smallvec![ranks];
        while lanes.len() < 4
            && let Some(largest) = (0..lanes.len())
                .filter(|&lane| self.is_worth_splitting(&lanes, lane))
                .max_by_key(|&lane| lanes[lane].len())
        {
            let middle = self.split(lanes[largest].clone());
            lanes.insert(largest + 1, middle..lanes[largest].end);
            lanes[largest].end = middle;
        }
        for (lane, ranks) in lanes.into_iter().enumerate() {
            let (target, narrow) = if ranks.len() <= self.leaf_size {
                let boxes = self.keys[ranks.clone()].iter().map(|&key| (self.box_of)(item(key)));
                (LEAF | ranks.len() as u32, self.space.narrow(&boxes.fold(Aabb::EMPTY, Aabb::union)))
            } else {
                (self.nodes.len() as u32, self.add_node(ranks.clone()))
            };
            let node = &mut self.nodes[index];
            node.set_box(lane, narrow);
            node.first_rank[lane] = ranks.start as u32;
            node.target[lane] = target;
        }
        self.nodes[index].enclosing_box()
    }

    /// Up to four single items fill one node, and are split only if they then need none.
    fn is_worth_splitting(&self, lanes: &[Range<usize>], lane: usize) -> bool {
        let items = lanes[lane].len();
        items > self.leaf_size && (self.leaf_size > 1 || items > 4 || lanes.len() - 1 + items <= 4)
    }

    /// Where the highest differing bit of the codes changes.
    fn split(&mut self, ranks: Range<usize>) -> usize {
        let differing = |keys: &[u64]| (keys[ranks.start] ^ keys[ranks.end - 1]) >> 32;
        if differing(&self.keys) == 0 {
            // One far outlier puts everything else into a single cell, so look closer.
            let centers = self.keys[ranks.clone()].iter().map(|&key| (self.box_of)(item(key)).center());
            self.sort(ranks.clone(), &Aabb::around(centers));
        }
        match differing(&self.keys).checked_ilog2() {
            Some(bit) => ranks.start + self.keys[ranks].partition_point(|key| key >> (32 + bit) & 1 == 0),
            None => ranks.start.midpoint(ranks.end),
        }
    }

    fn sort(&mut self, ranks: Range<usize>, region: &Aabb) {
        // Cubic cells, so that a slender region is cut across its length first.
        let cells_per_unit = 1023.0 / region.size().max_element();
        let keys = &mut self.keys[ranks];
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
