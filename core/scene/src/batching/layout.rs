use std::ops::Range;
use std::sync::OnceLock;

use pleach_geometry::Aabb;

use super::cloud::Clouds;
use super::flatten::Flat;
use crate::cache::{ChildIndex, Derived};
use crate::graph::{Graph, LinkEntry, LinkKey, NodeKey};

/// The most slots in a block, unless one part has more bodies than that. This crate's tests use fewer, so
/// that small random graphs have chunks and nesting too.
pub(crate) const BLOCK_SLOTS: u64 = if cfg!(test) { 64 } else { 4096 };

/// In a group too large for one block, a child group with more slots than this is nested.
const FLATTENED_SLOTS: u64 = BLOCK_SLOTS / 16;

/// What a nested child weighs in a chunk, so that culling a chunk spares a fair number of them.
const NESTED_WEIGHT: u64 = BLOCK_SLOTS / 64;

/// What a vacancy weighs, since it may be filled by anything.
const VACANT_WEIGHT: u64 = BLOCK_SLOTS / 16 / 4;

/// How one group's children are shared out among chunks.
pub(crate) struct Layout {
    /// Whether the group is too large for one block.
    may_nest: bool,
    chunks: Vec<Chunk>,
}

/// Children that lie near each other. What it holds is computed when first needed, and again after a move.
pub(super) struct Chunk {
    ranks: Range<u32>,
    /// For each rank and one more, the slots of the flattened children before it.
    slots_before: OnceLock<Vec<usize>>,
    extent: OnceLock<Extent>,
    flat: OnceLock<Flat>,
    clouds: OnceLock<Box<Clouds>>,
}

/// What is known of a chunk without flattening it.
pub(super) struct Extent {
    pub(super) aabb: Aabb,
    /// At least the radius of the largest body.
    pub(super) largest_body: f64,
    pub(super) has_nested: bool,
}

/// A group that shows something, with everything that drawing it needs.
#[derive(Clone, Copy)]
pub(super) struct Group<'a> {
    pub(super) graph: &'a Graph,
    index: &'a ChildIndex,
    layout: &'a Layout,
}

impl Layout {
    fn new(graph: &Graph, index: &ChildIndex, slots: u64) -> Self {
        let may_nest = slots > BLOCK_SLOTS;
        let mut weight_before = vec![0];
        for (rank, &link) in index.link_of_rank.iter().enumerate() {
            let child = graph.links.get(link).map(|link| graph.derived(link.child));
            let weight = child.map_or(VACANT_WEIGHT, |child| {
                if may_nest && is_nestable(child) { NESTED_WEIGHT } else { child.slots }
            });
            weight_before.push(weight_before[rank] + weight);
        }
        let weight =
            |ranks: &Range<u32>| weight_before[ranks.end as usize] - weight_before[ranks.start as usize];
        let clusters = index.bvh.clusters(|ranks| weight(ranks) <= BLOCK_SLOTS);
        Self { may_nest, chunks: clusters.into_iter().map(Chunk::new).collect() }
    }

    /// Forgets what was computed for the chunk that holds this child.
    pub(crate) fn outdate(&mut self, rank: u32) {
        let chunk = self.chunk_of(rank);
        self.chunks[chunk] = Chunk::new(self.chunks[chunk].ranks.clone());
    }

    fn chunk_of(&self, rank: u32) -> usize {
        self.chunks.partition_point(|chunk| chunk.ranks.end <= rank)
    }
}

impl Chunk {
    fn new(ranks: Range<u32>) -> Self {
        Self {
            ranks,
            slots_before: OnceLock::new(),
            extent: OnceLock::new(),
            flat: OnceLock::new(),
            clouds: OnceLock::new(),
        }
    }
}

impl<'a> Group<'a> {
    pub(super) fn of(graph: &'a Graph, node: NodeKey) -> Option<Self> {
        let derived = graph.derived(node);
        let index = derived.index.as_ref()?;
        Some(Self {
            graph,
            index,
            layout: index.layout.get_or_init(|| Layout::new(graph, index, derived.slots)),
        })
    }

    pub(super) fn shown_links(self) -> &'a [LinkKey] {
        &self.index.link_of_rank
    }

    pub(super) fn chunk_count(self) -> usize {
        self.layout.chunks.len()
    }

    pub(super) fn has_strokes(self, chunk: usize) -> bool {
        self.index.has_strokes_in(&self.layout.chunks[chunk].ranks)
    }

    pub(super) fn is_nested(self, link: &LinkEntry) -> bool {
        self.layout.may_nest && is_nestable(self.graph.derived(link.child))
    }

    /// The chunk that a child is in, and how many of that chunk's slots are listed before its own.
    pub(super) fn locate(self, rank: u32) -> (usize, usize) {
        let chunk = self.layout.chunk_of(rank);
        (chunk, self.slots_before(chunk)[(rank - self.layout.chunks[chunk].ranks.start) as usize])
    }

    pub(super) fn slots(self, chunk: usize) -> usize {
        self.slots_before(chunk)[self.layout.chunks[chunk].ranks.len()]
    }

    fn slots_before(self, chunk: usize) -> &'a [usize] {
        let Chunk { ranks, slots_before, .. } = &self.layout.chunks[chunk];
        slots_before.get_or_init(|| {
            let mut before = vec![0];
            for rank in ranks.clone() {
                let link = self
                    .graph
                    .links
                    .get(self.index.link_of_rank[rank as usize])
                    .filter(|link| !self.is_nested(link));
                before.push(
                    before[before.len() - 1]
                        + link.map_or(0, |link| self.graph.derived(link.child).slots as usize),
                );
            }
            before
        })
    }

    pub(super) fn extent(self, chunk: usize) -> &'a Extent {
        self.layout.chunks[chunk].extent.get_or_init(|| {
            let all = self
                .children(chunk, false)
                .chain(self.children(chunk, true))
                .map(|link| link.placed(self.graph));
            let (aabb, largest_body) = all.fold((Aabb::EMPTY, 0f64), |so_far, (bounds, body)| {
                (so_far.0.union(bounds.aabb()), so_far.1.max(body))
            });
            Extent { aabb, largest_body, has_nested: self.children(chunk, true).next().is_some() }
        })
    }

    pub(super) fn flat(self, chunk: usize) -> &'a Flat {
        self.layout.chunks[chunk].flat.get_or_init(|| {
            Flat::new(
                self.graph,
                self.children(chunk, false),
                self.children(chunk, true).map(|link| link.key).collect(),
            )
        })
    }

    pub(super) fn clouds(self, chunk: usize) -> &'a Clouds {
        self.layout.chunks[chunk].clouds.get_or_init(Box::default)
    }

    /// Those of a chunk that are nested, or those that are flattened.
    pub(super) fn children(
        self,
        chunk: usize,
        nested: bool,
    ) -> impl DoubleEndedIterator<Item = &'a LinkEntry> {
        let links = self
            .index
            .links(self.layout.chunks[chunk].ranks.clone())
            .map(move |link| &self.graph.links[link]);
        links.filter(move |link| self.is_nested(link) == nested)
    }
}

fn is_nestable(child: &Derived) -> bool {
    child.slots > FLATTENED_SLOTS && child.index.is_some()
}
