//! The data that a group's cache keeps for drawing. The module `batching` fills it in when the group is first drawn.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use pleach_geometry::glam::DVec3;
use pleach_geometry::{Aabb, Block, Impostor, Mesh, Stamp};

use crate::model::{FaceGroup, LinkKey, MaterialId};

/// The most slots in a block, unless one part has more bodies than that.
pub(crate) const BLOCK_SLOTS: u64 = 4096;

/// The partition of one group's children into chunks.
pub(crate) struct ChunkLayout {
    /// Whether the group is too large for one block.
    pub(crate) may_nest: bool,
    pub(crate) chunks: Vec<Chunk>,
}

/// Children that lie near each other. The chunk's data is computed on first use, and again after one of the children
/// changes.
pub(crate) struct Chunk {
    pub(crate) ranks: Range<u32>,
    /// Prefix sums: for each rank and for the end, how many slots the flattened children before it have.
    pub(crate) slots_before: OnceLock<Vec<usize>>,
    pub(crate) bounds: OnceLock<ChunkBounds>,
    pub(crate) flat: OnceLock<FlatChunk>,
    pub(crate) impostors: OnceLock<Box<ImpostorCache>>,
}

/// The bounds of a chunk, which are known without flattening it.
pub(crate) struct ChunkBounds {
    pub(crate) aabb: Aabb,
    /// At least the radius of the largest body.
    pub(crate) largest_body: f64,
    pub(crate) has_nested: bool,
}

/// A flattened chunk: its block of transforms, and the batches that draw the block.
pub(crate) struct FlatChunk {
    pub(crate) block: Arc<Block>,
    /// The batches, in the order of their slots.
    pub(crate) batches: Vec<Batch>,
    /// The slot of each leaf. Leaves are the bodies, listed depth first and by rank, so the leaves below one instance
    /// are one range of this list.
    pub(crate) slot_of: Vec<u32>,
    pub(crate) nested: Vec<LinkKey>,
}

/// Consecutive slots that one instanced draw can take.
pub(crate) struct Batch {
    pub(crate) mesh: Arc<Mesh>,
    /// What is drawn in place of `mesh` while no material is assigned, if faces have materials of their own.
    pub(crate) face_groups: Option<Arc<[FaceGroup]>>,
    pub(crate) key: BatchKey,
    pub(crate) slots: Range<u32>,
    /// The point of the group's space from which the block measures these slots' translations.
    pub(crate) origin: DVec3,
    /// A box around the placed meshes, in the group's space.
    pub(crate) aabb: Aabb,
    /// The longest side of the box around any one placed mesh.
    pub(crate) size: f64,
    /// The largest factor by which any slot's transform stretches the mesh.
    pub(crate) stretch: f64,
    /// A box around each cell of consecutive slots. The list is empty if the batch has only one cell.
    pub(crate) cells: Vec<Aabb>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct BatchKey {
    pub(crate) mesh: Stamp,
    /// The material that a link or node inside the block assigns. No material from above the block can replace it.
    pub(crate) assigned: Option<MaterialId>,
    pub(crate) own: Option<MaterialId>,
    /// Identifies the [`Batch::face_groups`].
    pub(crate) first_face_group: Option<(Stamp, Option<MaterialId>)>,
    pub(crate) mirrored: bool,
    pub(crate) is_first_body: bool,
    /// The bits of the middle of the grid cell that keeps the f32 translations precise.
    pub(crate) origin_cell: [u64; 3],
}

/// The finest impostor grid for a chunk with nested children: 16 cells a side. Nested children can expand to any number
/// of bodies, so where a finer grid is needed, the children are drawn instead.
pub(crate) const MAX_NESTED_LEVEL: usize = 8;
/// The level at which there is no grid, and each body is an impostor of its own.
pub(crate) const UNMERGED_LEVEL: usize = 14;

/// A chunk's merged impostors, for each level of the grid.
#[derive(Default)]
pub(crate) struct ImpostorCache {
    pub(crate) splats: [OnceLock<Vec<Splat>>; MAX_NESTED_LEVEL + 1],
    pub(crate) merged: [OnceLock<MergedImpostors>; UNMERGED_LEVEL + 1],
}

pub(crate) struct MergedImpostors {
    /// A block with one identity transform. Its stamp distinguishes these merged impostors from all others.
    pub(crate) block: Arc<Block>,
    /// One mesh of impostors for each pair of materials. Their origin is the centre of the chunk.
    pub(crate) meshes: Vec<(ImpostorMaterials, Arc<Mesh>)>,
    pub(crate) parts: u64,
}

/// The material that is assigned inside the chunk, and the body's own material.
pub(crate) type ImpostorMaterials = [Option<MaterialId>; 2];

/// The impostors of one or more bodies, merged, in the chunk's space.
#[derive(Clone, Copy)]
pub(crate) struct Splat {
    /// The bodies' mean position and colour, and the side of the largest body.
    pub(crate) impostor: Impostor,
    /// The sum of the squares of the bodies' sides.
    pub(crate) area: f64,
    /// The materials of the largest body.
    pub(crate) materials: ImpostorMaterials,
}

impl ChunkLayout {
    /// Discards the cached data of the chunk that holds this rank.
    pub(crate) fn invalidate_chunk(&mut self, rank: u32) {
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
