//! Numbers on instances, such as the indices of their colours, as a table for each block.

use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock};

use pleach_geometry::Stamp;
use rustc_hash::FxHashMap;

use super::locator::{ChunkSet, Location, Locator};
use crate::batching::group_instance::{GroupInstance, strong_hash};
use crate::graph::FlatChunk;
use crate::instance::Instance;
use crate::scene::Scene;
use crate::sync::lock;

/// A label on each of some instances. A label applies to all that lies below its instance, unless a deeper one does.
#[derive(Debug)]
pub struct InstanceLabels {
    /// Outermost first.
    labelled: Vec<(Instance, u32)>,
    /// The last result of [`resolve`](Self::resolve), with the scene's revision.
    resolved: Mutex<Option<(Stamp, Arc<ResolvedLabels>)>>,
}

/// [`InstanceLabels`] in one state of their scene.
#[derive(Debug)]
pub struct ResolvedLabels {
    /// By the path hash of a group instance that has blocks of its own.
    of_groups: FxHashMap<u64, u32>,
    /// By the path hash of a group instance, and its chunk.
    of_blocks: FxHashMap<(u64, usize), BlockLabels>,
    pub(in crate::batching) chunks_on_paths: Arc<ChunkSet>,
}

#[derive(Debug, Default)]
struct BlockLabels {
    /// Ranges of leaves in [`FlatChunk::slot_of`]. A later range overrides an earlier one.
    leaves: Vec<(Range<usize>, u32)>,
    /// The label of each slot, and a hash of them all.
    slots: OnceLock<(Vec<Option<u32>>, u64)>,
}

/// The labels of one block, as one group instance draws it.
#[derive(Debug, Clone, Copy, Default)]
pub struct SlotLabels<'a> {
    inherited: Option<u32>,
    /// Empty if no slot has a label of its own.
    own: &'a [Option<u32>],
    hash: u64,
}

impl InstanceLabels {
    /// Labels for distinct instances.
    pub fn new(labelled: impl IntoIterator<Item = (Instance, u32)>) -> Self {
        let mut labelled = Vec::from_iter(labelled);
        labelled.sort_by_cached_key(|(instance, _)| instance.ancestors().count());
        Self { labelled, resolved: Mutex::default() }
    }

    /// Finds the instances in the scene's blocks. The result is kept until the scene changes.
    pub fn resolve(&self, scene: &Scene) -> Arc<ResolvedLabels> {
        let mut cache = lock(&self.resolved);
        cache.take_if(|(revision, _)| *revision != scene.revision);
        let resolve = || (scene.revision, Arc::new(ResolvedLabels::new(scene, &self.labelled)));
        Arc::clone(&cache.get_or_insert_with(resolve).1)
    }
}

impl ResolvedLabels {
    fn new(scene: &Scene, labelled: &[(Instance, u32)]) -> Self {
        let mut locator = Locator::new(scene);
        let mut of_groups = FxHashMap::default();
        let mut of_blocks = FxHashMap::<_, BlockLabels>::default();
        for (instance, label) in labelled {
            match locator.locate(instance) {
                Location::None => {}
                Location::GroupInstance(owner) => {
                    _ = of_groups.insert(locator.owners[owner].path_hash, *label)
                }
                Location::InBlock(block, first) => {
                    let (owner, chunk) = locator.blocks[block];
                    let labels = of_blocks.entry((locator.owners[owner].path_hash, chunk)).or_default();
                    labels.leaves.push((locator.leaves(instance, first), *label));
                }
            }
        }
        Self { of_groups, of_blocks, chunks_on_paths: Arc::new(locator.chunks_on_paths) }
    }

    /// `flat` is `None` for a chunk that is drawn as merged impostors.
    pub(in crate::batching) fn of(
        &self,
        owner: &GroupInstance,
        chunk: usize,
        flat: Option<&FlatChunk>,
    ) -> SlotLabels<'_> {
        let mut upward = [&owner.path_hash].into_iter().chain(owner.ancestors.iter().rev());
        let inherited = upward.find_map(|path| self.of_groups.get(path)).copied();
        let Some((labels, flat)) = self.of_blocks.get(&(owner.path_hash, chunk)).zip(flat) else {
            return SlotLabels { inherited, ..SlotLabels::default() };
        };
        let (own, hash) = labels.slots.get_or_init(|| {
            let mut own = vec![None; flat.slot_of.len()];
            for (leaves, label) in &labels.leaves {
                for &slot in &flat.slot_of[leaves.clone()] {
                    own[slot as usize] = Some(*label);
                }
            }
            let hash = strong_hash(&own);
            (own, hash)
        });
        SlotLabels { inherited, own, hash: *hash }
    }
}

impl SlotLabels<'_> {
    /// The label of a slot.
    #[inline]
    pub fn of(&self, slot: u32) -> Option<u32> {
        self.own.get(slot as usize).copied().flatten().or(self.inherited)
    }

    /// Whether all slots have the same label.
    pub fn is_uniform(&self) -> bool {
        self.own.is_empty()
    }

    /// Equal only for equal labels.
    pub fn key(&self) -> (Option<u32>, u64) {
        (self.inherited, self.hash)
    }
}
