//! Cuts a group's children into spatial chunks, and computes each chunk's data on first use.

use std::ops::Range;

use pleach_geometry::Aabb;

use crate::graph::{
    BLOCK_SLOTS, ChildIndex, Chunk, ChunkBounds, ChunkLayout, Derived, FlatChunk, Graph, ImpostorCache,
    LinkEntry,
};
use crate::model::{LinkKey, NodeKey};

/// In a group too large for one block, a child group that would fill more than one block divided by this number is
/// nested.
const MAX_FLATTENED_FRACTION: u64 = 16;

/// A group with about 180 different meshes or more is *diverse*. Instancing gains little there, so its blocks are
/// smaller by this factor, and are culled more finely.
const DIVERSE_BLOCK_DIVISOR: u64 = 8;
/// The bits of a group's sketch that so many meshes set.
const MAX_UNIFORM_BITS: u64 = 96;
const MAX_DIVERSE_FLATTENED_FRACTION: u64 = 2;

/// A chunk holds at most this many nested children, so that culling one chunk rules out a fair number of them. A
/// vacancy may be filled by any child, and so weighs as much as a nested child.
const MAX_NESTED_PER_CHUNK: u64 = 64;

/// A group that shows something, with its child index and its chunks.
#[derive(Clone, Copy)]
pub(super) struct ChunkedGroup<'a> {
    pub(super) graph: &'a Graph,
    index: &'a ChildIndex,
    layout: &'a ChunkLayout,
}

impl ChunkLayout {
    fn new(graph: &Graph, index: &ChildIndex, group: &Derived) -> Self {
        // A child is diverse only if its parent is, so a child that is flattened always has a single chunk.
        let is_diverse = group.meshes.bits() * BLOCK_SLOTS > MAX_UNIFORM_BITS * graph.block_slots;
        let (block_slots, fraction) = if is_diverse {
            (graph.block_slots / DIVERSE_BLOCK_DIVISOR, MAX_DIVERSE_FLATTENED_FRACTION)
        } else {
            (graph.block_slots, MAX_FLATTENED_FRACTION)
        };
        let max_flattened_slots = if group.slots > block_slots { block_slots / fraction } else { u64::MAX };
        let nested_weight = block_slots.div_ceil(MAX_NESTED_PER_CHUNK);
        let mut weight_before = vec![0];
        for (rank, &link) in index.link_of_rank.iter().enumerate() {
            let child = graph.links.get(link).map(|link| graph.derived(link.child));
            let weight = child.map_or(nested_weight, |child| {
                if is_nested(child, max_flattened_slots) { nested_weight } else { child.slots }
            });
            weight_before.push(weight_before[rank] + weight);
        }
        let weight =
            |ranks: &Range<u32>| weight_before[ranks.end as usize] - weight_before[ranks.start as usize];
        let clusters = index.bvh.clusters(|ranks| weight(ranks) <= block_slots);
        Self { max_flattened_slots, chunks: clusters.into_iter().map(Chunk::new).collect() }
    }
}

impl<'a> ChunkedGroup<'a> {
    pub(super) fn of(graph: &'a Graph, node: NodeKey) -> Option<Self> {
        let derived = graph.derived(node);
        let index = derived.index.as_ref()?;
        Some(Self {
            graph,
            index,
            layout: index.layout.get_or_init(|| ChunkLayout::new(graph, index, derived)),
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
        is_nested(self.graph.derived(link.child), self.layout.max_flattened_slots)
    }

    /// The chunk that holds a child, and the index of the child's first leaf in that chunk.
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
                let link = self.graph.links.get(self.index.link_of_rank[rank as usize]);
                let slots = match link {
                    Some(link) if !self.is_nested(link) => self.graph.derived(link.child).slots as usize,
                    _ => 0,
                };
                before.push(before[before.len() - 1] + slots);
            }
            before
        })
    }

    pub(super) fn bounds(self, chunk: usize) -> &'a ChunkBounds {
        self.layout.chunks[chunk].bounds.get_or_init(|| {
            let mut aabb = Aabb::EMPTY;
            let mut largest_body = 0f64;
            for link in self.children(chunk, false).chain(self.children(chunk, true)) {
                let (bounds, body) = link.child_bounds(self.graph);
                aabb = aabb.union(bounds.aabb());
                largest_body = largest_body.max(body);
            }
            ChunkBounds { aabb, largest_body, has_nested: self.children(chunk, true).next().is_some() }
        })
    }

    pub(super) fn is_flattened(self, chunk: usize) -> bool {
        self.layout.chunks[chunk].flat.get().is_some()
    }

    pub(super) fn flat(self, chunk: usize) -> &'a FlatChunk {
        self.layout.chunks[chunk].flat.get_or_init(|| {
            FlatChunk::new(
                self.graph,
                self.children(chunk, false),
                self.children(chunk, true).map(|link| link.key).collect(),
            )
        })
    }

    pub(super) fn impostors(self, chunk: usize) -> &'a ImpostorCache {
        self.layout.chunks[chunk].impostors.get_or_init(Box::default)
    }

    /// The chunk's nested children, or its flattened children.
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

fn is_nested(child: &Derived, max_flattened_slots: u64) -> bool {
    child.slots > max_flattened_slots && child.index.is_some()
}
