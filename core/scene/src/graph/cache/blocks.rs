//! The data that a group's cache keeps for drawing. The module `batching` fills it in when the group is first drawn.

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, OnceLock};

use pleach_geometry::glam::DVec3;
use pleach_geometry::{Aabb, Block, Impostor, Mesh, MeshHandle, Stamp};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::model::{Body, FaceGroup, LinkKey, MaterialId};

/// The most slots in a block, unless one part has more bodies than that.
pub(crate) const BLOCK_SLOTS: u64 = 4096;

/// A bit for each mesh, chosen by a hash of its shape. The number of bits that are set estimates how many different
/// meshes there are, up to a few hundred.
#[derive(Clone, Copy, PartialEq, Default)]
pub(crate) struct MeshSketch([u64; 2]);

/// The partition of one group's children into chunks.
pub(crate) struct ChunkLayout {
    /// A child group with more slots than this is nested.
    pub(crate) max_flattened_slots: u64,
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
    /// The same slots for box impostors.
    pub(crate) boxes: OnceLock<Arc<Block>>,
    /// Draws keep the block alive, so caches watch this to learn that the chunk is gone.
    pub(crate) lifetime: Arc<()>,
    /// A box around the batches, without the nested children.
    pub(crate) aabb: Aabb,
    /// The batches, in the order of their slots.
    pub(crate) batches: Vec<Batch>,
    /// The slot of each leaf. Leaves are the bodies, listed depth first and by rank, so the leaves below one instance
    /// are one range of this list.
    pub(crate) slot_of: Vec<u32>,
    pub(crate) nested: Vec<LinkKey>,
    /// The batch that occlusion culling last found to show. It most likely still does, so it is tested first.
    pub(crate) last_shown: AtomicUsize,
}

/// Consecutive slots that one instanced draw can take.
pub(crate) struct Batch {
    pub(crate) mesh: MeshHandle,
    /// What is drawn in place of `mesh` while no material is assigned, if faces have materials of their own.
    pub(crate) face_split: Option<Arc<FaceSplit>>,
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
    /// Identifies the [`Batch::face_split`].
    pub(crate) face_split: Option<Stamp>,
    pub(crate) mirrored: bool,
    pub(crate) is_first_body: bool,
    /// The bits of the middle of the grid cell that keeps the f32 translations precise.
    pub(crate) origin_cell: [u64; 3],
}

/// The face groups of a body, which are made when they are first drawn.
pub(crate) struct FaceSplit {
    pub(crate) stamp: Stamp,
    body: Body,
    groups: OnceLock<Vec<FaceGroup>>,
}

/// The slots in which overrides make one instance of a group differ from the others, for each chunk that has any.
#[derive(Default)]
pub(crate) struct OverrideRanges(pub(crate) FxHashMap<usize, ChunkOverrides>);

#[derive(Default)]
pub(crate) struct ChunkOverrides {
    /// Ranges of leaves in [`FlatChunk::slot_of`].
    pub(crate) leaves: Vec<(Range<usize>, SlotOverride)>,
    pub(crate) slots: OnceLock<SlotOverrides>,
}

pub(crate) struct SlotOverrides {
    /// In ascending order of the slots.
    pub(crate) list: Vec<(u32, SlotOverride)>,
    pub(crate) hash: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Hash)]
pub(crate) enum SlotOverride {
    Hidden,
    Material(MaterialId),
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
    pub(crate) meshes: Vec<(ImpostorMaterials, MeshHandle)>,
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

impl MeshSketch {
    /// Stamps would make the draw order depend on which threads made the meshes.
    pub(super) fn of(mesh: &MeshHandle) -> Self {
        let Aabb { min, max } = mesh.bounds().aabb();
        let corners = [min, max].map(|corner| corner.to_array().map(f64::to_bits));
        let hash = FxBuildHasher.hash_one((corners, mesh.element_count() as u64));
        let bit = (hash ^ hash >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 57;
        let mut words = [0; 2];
        words[bit as usize / 64] = 1 << (bit % 64);
        Self(words)
    }

    pub(super) fn add(&mut self, other: Self) {
        self.0 = [self.0[0] | other.0[0], self.0[1] | other.0[1]];
    }

    /// How many of the 128 bits are set.
    pub(crate) fn bits(self) -> u64 {
        u64::from(self.0[0].count_ones() + self.0[1].count_ones())
    }
}

impl FaceSplit {
    pub(super) fn new(body: Body) -> Arc<Self> {
        Arc::new(Self { stamp: Stamp::fresh(), body, groups: OnceLock::new() })
    }

    /// The materials that single faces have.
    pub(crate) fn materials(&self) -> impl Iterator<Item = Option<MaterialId>> {
        self.body.face_materials().map(|(_, material)| Some(material))
    }

    /// `None` if the groups are not made yet, and `load` cannot give the body's mesh.
    pub(crate) fn groups(&self, load: impl FnOnce() -> Option<Arc<Mesh>>) -> Option<&[FaceGroup]> {
        if let Some(groups) = self.groups.get() {
            return Some(groups);
        }
        let mesh = load()?;
        Some(self.groups.get_or_init(|| self.body.face_groups_of(&mesh)))
    }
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
