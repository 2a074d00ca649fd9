//! Finds the slots of some instances in the scene's own blocks, so that a highlight needs no blocks of its own.

use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock};

use pleach_geometry::Stamp;
use rustc_hash::{FxHashMap, FxHashSet};

use super::chunks::ChunkedGroup;
use super::group_instance::GroupInstance;
use crate::graph::{FlatChunk, Graph};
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
pub(super) struct ResolvedRanges {
    pub(super) owners: Vec<GroupInstance>,
    /// The indices of the owners that are covered whole.
    pub(super) whole_owners: Vec<usize>,
    pub(super) blocks: Vec<BlockRanges>,
    /// The chunks that the instances' paths pass through, each with the path hash of its group instance.
    pub(super) chunks_on_paths: FxHashSet<(u64, usize)>,
}

/// The covered slots of one block, as one group instance draws it.
#[derive(Debug)]
pub(super) struct BlockRanges {
    pub(super) owner: usize,
    pub(super) chunk: usize,
    /// Ranges of leaves in [`FlatChunk::slot_of`].
    leaf_ranges: Vec<Range<usize>>,
    runs: OnceLock<Vec<(usize, Range<u32>)>>,
}

/// The blocks from which an instance is drawn.
#[derive(Clone, Copy)]
enum Location {
    /// The instance is dead, hidden or empty.
    None,
    /// The instance has blocks of its own, and this index among the owners.
    GroupInstance(usize),
    /// The instance is flattened into an ancestor's block: the index of the [`BlockRanges`], and the index of the
    /// instance's first leaf.
    InBlock(usize, usize),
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

    pub(super) fn resolve(&self, scene: &Scene) -> Arc<ResolvedRanges> {
        let mut cache = lock(&self.resolved);
        cache.take_if(|(revision, _)| *revision != scene.revision);
        let resolve = || (scene.revision, Arc::new(Resolver::run(scene, &self.instances)));
        Arc::clone(&cache.get_or_insert_with(resolve).1)
    }
}

impl BlockRanges {
    /// Whether the ranges cover all that the chunk shows.
    pub(super) fn is_whole(&self, group: ChunkedGroup<'_>) -> bool {
        let covered =
            || self.runs(group.flat(self.chunk)).iter().map(|(_, slots)| slots.len()).sum::<usize>();
        !group.bounds(self.chunk).has_nested && covered() == group.slots(self.chunk)
    }

    /// The covered slots as the longest runs that stay within a batch, each with the index of that batch.
    pub(super) fn runs(&self, flat: &FlatChunk) -> &[(usize, Range<u32>)] {
        self.runs.get_or_init(|| {
            let mut covered = vec![false; flat.slot_of.len()];
            for &slot in self.leaf_ranges.iter().flat_map(|leaves| &flat.slot_of[leaves.clone()]) {
                covered[slot as usize] = true;
            }
            let mut runs = Vec::<(usize, Range<u32>)>::new();
            for (index, batch) in flat.batches.iter().enumerate() {
                for slot in batch.slots.clone().filter(|&slot| covered[slot as usize]) {
                    match runs.last_mut().filter(|(batch, run)| *batch == index && run.end == slot) {
                        Some((_, run)) => run.end += 1,
                        None => runs.push((index, slot..slot + 1)),
                    }
                }
            }
            runs
        })
    }
}

struct Resolver<'a> {
    graph: &'a Graph,
    owners: Vec<GroupInstance>,
    /// The locations of the ancestors visited so far, which siblings share.
    locations: FxHashMap<&'a Instance, Location>,
    block_of_chunk: FxHashMap<(usize, usize), usize>,
    blocks: Vec<BlockRanges>,
    chunks_on_paths: FxHashSet<(u64, usize)>,
}

impl<'a> Resolver<'a> {
    fn run(scene: &'a Scene, instances: &'a [Instance]) -> ResolvedRanges {
        let mut resolver = Self {
            graph: &scene.graph,
            owners: vec![GroupInstance::root(&scene.graph)],
            locations: FxHashMap::from_iter([(scene.root_instance(), Location::GroupInstance(0))]),
            block_of_chunk: FxHashMap::default(),
            blocks: Vec::new(),
            chunks_on_paths: FxHashSet::default(),
        };

        let mut in_blocks = Vec::new();
        let mut with_own_blocks = Vec::new();
        for instance in instances {
            match resolver.locate(instance) {
                Location::None => {}
                Location::GroupInstance(owner) => with_own_blocks.push((instance, owner)),
                Location::InBlock(block, start) => in_blocks.push((instance, block, start)),
            }
        }
        let mut covered = FxHashSet::default();
        with_own_blocks.retain(|&(instance, _)| covered.insert(instance));
        let is_outermost =
            |instance: &Instance| !instance.ancestors().skip(1).any(|ancestor| covered.contains(ancestor));
        for (instance, block, start) in in_blocks.into_iter().filter(|(instance, ..)| is_outermost(instance))
        {
            let slots =
                scene.graph.node_key(instance.node()).map_or(0, |node| scene.graph.derived(node).slots);
            resolver.blocks[block].leaf_ranges.push(start..start + slots as usize);
        }
        resolver.blocks.retain(|block| !block.leaf_ranges.is_empty());
        let whole_owners = with_own_blocks.iter().filter(|(instance, _)| is_outermost(instance));
        ResolvedRanges {
            whole_owners: whole_owners.map(|&(_, owner)| owner).collect(),
            owners: resolver.owners,
            blocks: resolver.blocks,
            chunks_on_paths: resolver.chunks_on_paths,
        }
    }

    fn locate(&mut self, instance: &'a Instance) -> Location {
        let mut unlocated = smallvec::SmallVec::<[&Instance; 16]>::new();
        let mut location = Location::None;
        for ancestor in instance.ancestors() {
            if let Some(&known) = self.locations.get(ancestor) {
                location = known;
                break;
            }
            unlocated.push(ancestor);
        }
        while let Some(next) = unlocated.pop() {
            location = self.step_down(location, next).unwrap_or(Location::None);
            if !unlocated.is_empty() {
                self.locations.insert(next, location);
            }
        }
        location
    }

    fn step_down(&mut self, from: Location, to: &Instance) -> Option<Location> {
        let link = to.entry(self.graph)?.ok()?;
        let group = ChunkedGroup::of(self.graph, link.parent)?;
        let rank = link.rank()?;
        Some(match from {
            Location::None => Location::None,
            Location::GroupInstance(owner) if group.is_nested(link) => {
                self.chunks_on_paths.insert((self.owners[owner].path_hash, group.locate(rank).0));
                self.owners.push(self.owners[owner].nested(self.graph, link)?);
                Location::GroupInstance(self.owners.len() - 1)
            }
            Location::GroupInstance(owner) => {
                let (chunk, start) = group.locate(rank);
                let block = *self.block_of_chunk.entry((owner, chunk)).or_insert_with(|| {
                    self.chunks_on_paths.insert((self.owners[owner].path_hash, chunk));
                    self.blocks.push(BlockRanges {
                        owner,
                        chunk,
                        leaf_ranges: Vec::new(),
                        runs: OnceLock::new(),
                    });
                    self.blocks.len() - 1
                });
                Location::InBlock(block, start)
            }
            // A group that was flattened into another's block is small enough to be a single chunk.
            Location::InBlock(block, start) => Location::InBlock(block, start + group.locate(rank).1),
        })
    }
}
