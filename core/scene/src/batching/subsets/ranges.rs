//! Finds the slots of some instances in the scene's own blocks, so that a highlight needs no blocks of its own.

use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock};

use pleach_geometry::Stamp;
use rustc_hash::FxHashSet;

use super::locator::{ChunkSet, Location, Locator};
use crate::batching::chunks::ChunkedGroup;
use crate::batching::group_instance::{GroupInstance, strong_hash};
use crate::graph::FlatChunk;
use crate::instance::Instance;
use crate::scene::Scene;
use crate::sync::lock;

/// A set of instances, with the ranges of slots that they occupy in their scene's blocks.
///
/// The cost depends on the number of instances given, not on what lies below them. A slot that lies below several of
/// the instances is covered once. Dead, hidden and foreign instances cover nothing.
#[derive(Debug)]
pub struct InstanceRanges {
    stamp: Stamp,
    instances: Vec<Instance>,
    set: OnceLock<FxHashSet<Instance>>,
    /// The last result of [`overlap`](Self::overlap), with the stamp of the other ranges.
    overlap: Mutex<Option<(Stamp, Arc<Self>)>>,
    /// The last result of [`resolve`](Self::resolve), with the scene's revision.
    resolved: Mutex<Option<(Stamp, Arc<ResolvedRanges>)>>,
}

#[derive(Debug, Default)]
pub(in crate::batching) struct ResolvedRanges {
    pub(in crate::batching) owners: Vec<GroupInstance>,
    /// The indices of the owners that are covered whole.
    pub(in crate::batching) whole_owners: Vec<usize>,
    pub(in crate::batching) blocks: Vec<BlockRanges>,
    /// The chunks that the instances' paths pass through.
    pub(in crate::batching) chunks_on_paths: Arc<ChunkSet>,
}

/// The covered slots of one block, as one group instance draws it.
#[derive(Debug)]
pub(in crate::batching) struct BlockRanges {
    pub(in crate::batching) owner: usize,
    pub(in crate::batching) chunk: usize,
    /// Ranges of leaves in [`FlatChunk::slot_of`].
    leaf_ranges: Vec<Range<usize>>,
    runs: OnceLock<SlotSubset>,
    is_whole: OnceLock<bool>,
}

/// Some slots of a block, as the longest runs that stay within a batch, each with the index of that batch.
#[derive(Debug)]
pub(in crate::batching) struct SlotSubset {
    pub(in crate::batching) runs: Vec<(usize, Range<u32>)>,
    pub(in crate::batching) hash: u64,
}

impl SlotSubset {
    /// The ranges are in ascending order.
    pub(in crate::batching) fn new(ranges: impl Iterator<Item = (usize, Range<u32>)>) -> Self {
        let mut runs = Vec::<(usize, Range<u32>)>::new();
        for (batch, slots) in ranges {
            match runs.last_mut().filter(|(last, run)| *last == batch && run.end == slots.start) {
                Some((_, run)) => run.end = slots.end,
                None => runs.push((batch, slots)),
            }
        }
        Self { hash: strong_hash(&runs), runs }
    }
}

impl InstanceRanges {
    /// The ranges of these instances.
    pub fn new(instances: Vec<Instance>) -> Self {
        Self {
            stamp: Stamp::fresh(),
            instances,
            set: OnceLock::new(),
            overlap: Mutex::default(),
            resolved: Mutex::default(),
        }
    }

    /// The instances that were given to [`new`](Self::new).
    pub fn instances(&self) -> &[Instance] {
        &self.instances
    }

    /// Whether the instance is in the set, or lies below an instance that is.
    pub fn covers(&self, instance: &Instance) -> bool {
        let set = self.set.get_or_init(|| self.instances.iter().cloned().collect());
        instance.ancestors().any(|each| set.contains(each))
    }

    /// The intersection of two sets.
    pub fn overlap(&self, other: &Self) -> Arc<Self> {
        let inside = |one: &Self, other: &Self| {
            Vec::from_iter(one.instances.iter().filter(|each| other.covers(each)).cloned())
        };
        let mut cache = lock(&self.overlap);
        cache.take_if(|(stamp, _)| *stamp != other.stamp);
        let both = || (other.stamp, Arc::new(Self::new([inside(self, other), inside(other, self)].concat())));
        Arc::clone(&cache.get_or_insert_with(both).1)
    }

    pub(in crate::batching) fn resolve(&self, scene: &Scene) -> Arc<ResolvedRanges> {
        let mut cache = lock(&self.resolved);
        cache.take_if(|(revision, _)| *revision != scene.revision);
        let resolve = || (scene.revision, Arc::new(ResolvedRanges::new(scene, &self.instances)));
        Arc::clone(&cache.get_or_insert_with(resolve).1)
    }
}

impl BlockRanges {
    /// Whether the ranges cover all that the chunk shows.
    pub(in crate::batching) fn is_whole(&self, group: ChunkedGroup<'_>) -> bool {
        let covered =
            || self.subset(group.flat(self.chunk)).runs.iter().map(|(_, slots)| slots.len()).sum::<usize>();
        *self
            .is_whole
            .get_or_init(|| !group.bounds(self.chunk).has_nested && covered() == group.slots(self.chunk))
    }

    pub(in crate::batching) fn subset(&self, flat: &FlatChunk) -> &SlotSubset {
        self.runs.get_or_init(|| {
            let mut covered = vec![false; flat.slot_of.len()];
            for &slot in self.leaf_ranges.iter().flat_map(|leaves| &flat.slot_of[leaves.clone()]) {
                covered[slot as usize] = true;
            }
            let batches = flat.batches.iter().enumerate();
            let slots = batches
                .flat_map(|(index, batch)| batch.slots.clone().map(move |slot| (index, slot..slot + 1)));
            SlotSubset::new(slots.filter(|(_, slots)| covered[slots.start as usize]))
        })
    }
}

impl ResolvedRanges {
    fn new(scene: &Scene, instances: &[Instance]) -> Self {
        let mut locator = Locator::new(scene);
        let mut in_blocks = Vec::new();
        let mut with_own_blocks = Vec::new();
        for instance in instances {
            match locator.locate(instance) {
                Location::None => {}
                Location::GroupInstance(owner) => with_own_blocks.push((instance, owner)),
                Location::InBlock(block, start) => in_blocks.push((instance, block, start)),
            }
        }
        let mut covered = FxHashSet::default();
        with_own_blocks.retain(|&(instance, _)| covered.insert(instance));
        let is_outermost = |instance: &Instance| {
            covered.is_empty() || !instance.ancestors().skip(1).any(|ancestor| covered.contains(ancestor))
        };
        let empty = |&(owner, chunk)| BlockRanges {
            owner,
            chunk,
            leaf_ranges: Vec::new(),
            runs: OnceLock::new(),
            is_whole: OnceLock::new(),
        };
        let mut blocks = Vec::from_iter(locator.blocks.iter().map(empty));
        for (instance, block, start) in in_blocks.into_iter().filter(|(instance, ..)| is_outermost(instance))
        {
            blocks[block].leaf_ranges.push(locator.leaves(instance, start));
        }
        blocks.retain(|block| !block.leaf_ranges.is_empty());
        let whole_owners = with_own_blocks.iter().filter(|(instance, _)| is_outermost(instance));
        Self {
            whole_owners: whole_owners.map(|&(_, owner)| owner).collect(),
            owners: locator.owners,
            blocks,
            chunks_on_paths: Arc::new(locator.chunks_on_paths),
        }
    }
}
