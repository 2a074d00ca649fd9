//! What a group's cache keeps for drawing. The module `batching` fills it in when the group is first drawn.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use pleach_geometry::glam::DVec3;
use pleach_geometry::{Aabb, Block, Impostor, Mesh, Stamp};

use crate::model::{LinkKey, MaterialId};

/// The most slots in a block, unless one part has more bodies than that.
pub(crate) const BLOCK_SLOTS: u64 = 4096;

/// How one group's children are shared out among chunks.
pub(crate) struct ChunkLayout {
    /// Whether the group is too large for one block.
    pub(crate) may_nest: bool,
    pub(crate) chunks: Vec<Chunk>,
}

/// Children that lie near each other. What it holds is computed when first needed, and again after a move.
pub(crate) struct Chunk {
    pub(crate) ranks: Range<u32>,
    /// For each rank and one more, the slots of the flattened children before it.
    pub(crate) slots_before: OnceLock<Vec<usize>>,
    pub(crate) bounds: OnceLock<ChunkBounds>,
    pub(crate) flat: OnceLock<FlatChunk>,
    pub(crate) impostors: OnceLock<Box<ImpostorCache>>,
}

/// What is known of a chunk without flattening it.
pub(crate) struct ChunkBounds {
    pub(crate) aabb: Aabb,
    /// At least the radius of the largest body.
    pub(crate) largest_body: f64,
    pub(crate) has_nested: bool,
}

/// A chunk's block, and what is needed to draw it.
pub(crate) struct FlatChunk {
    pub(crate) block: Arc<Block>,
    /// In the order of their slots.
    pub(crate) batches: Vec<Batch>,
    /// The slot of each body, listed depth first and by rank. What lies below one instance is one run here.
    pub(crate) slot_of: Vec<u32>,
    pub(crate) nested: Vec<LinkKey>,
}

/// Slots that one draw can take.
pub(crate) struct Batch {
    pub(crate) mesh: Arc<Mesh>,
    pub(crate) key: BatchKey,
    pub(crate) slots: Range<u32>,
    /// The point of the group's space from which the block measures these slots' translations.
    pub(crate) origin: DVec3,
    /// Around the placed meshes, in the group's space.
    pub(crate) aabb: Aabb,
    /// The longest side of the box around any one of them.
    pub(crate) size: f64,
    /// The most that any slot lengthens the mesh.
    pub(crate) stretch: f64,
    /// A box around each cell of slots in turn, unless that is all of them.
    pub(crate) cells: Vec<Aabb>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct BatchKey {
    pub(crate) mesh: Stamp,
    /// From a link or node inside the block, so that none above it can replace it.
    pub(crate) assigned: Option<MaterialId>,
    pub(crate) own: Option<MaterialId>,
    pub(crate) mirrored: bool,
    pub(crate) is_first_body: bool,
    pub(crate) cell: [u64; 3],
}

/// What is nested can expand to anything, so its grid has at most 16 cells a side. For a finer one, its children are
/// drawn instead.
pub(crate) const MAX_NESTED_LEVEL: usize = 8;
/// At this level, there is no grid.
pub(crate) const UNMERGED_LEVEL: usize = 14;

/// By level.
#[derive(Default)]
pub(crate) struct ImpostorCache {
    pub(crate) splats: [OnceLock<Vec<Splat>>; MAX_NESTED_LEVEL + 1],
    pub(crate) drawn: [OnceLock<MergedImpostors>; UNMERGED_LEVEL + 1],
}

pub(crate) struct MergedImpostors {
    /// Of one slot, which leaves a mesh's offsets as they are. Its stamp tells the cloud from all others.
    pub(crate) block: Arc<Block>,
    /// They have the middle of the chunk as their origin.
    pub(crate) meshes: Vec<(ImpostorMaterials, Arc<Mesh>)>,
    pub(crate) parts: u64,
}

/// The one that is assigned inside the chunk, and the body's own.
pub(crate) type ImpostorMaterials = [Option<MaterialId>; 2];

/// Some bodies, in the chunk's space.
#[derive(Clone, Copy)]
pub(crate) struct Splat {
    /// Their mean position and colour, and the side of the largest.
    pub(crate) impostor: Impostor,
    /// The sum of the squares of their sides.
    pub(crate) area: f64,
    /// Those of the largest.
    pub(crate) materials: ImpostorMaterials,
}

impl ChunkLayout {
    /// Forgets what was computed for the chunk that holds this child.
    pub(crate) fn outdate(&mut self, rank: u32) {
        let chunk = self.chunk_of(rank);
        self.chunks[chunk] = Chunk::new(self.chunks[chunk].ranks.clone());
    }

    pub(crate) fn chunk_of(&self, rank: u32) -> usize {
        self.chunks.partition_point(|chunk| chunk.ranks.end <= rank)
    }
}

impl Chunk {
    pub(crate) fn new(ranks: Range<u32>) -> Self {
        Self {
            ranks,
            slots_before: OnceLock::new(),
            bounds: OnceLock::new(),
            flat: OnceLock::new(),
            impostors: OnceLock::new(),
        }
    }
}
