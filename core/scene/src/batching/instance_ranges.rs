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

/// Some instances, and where in their scene's blocks they lie.
///
/// The cost follows the number of instances given, not what lies below them. Whatever several of them contain
/// is covered once, and those that are dead, hidden or foreign cover nothing.
#[derive(Debug)]
pub struct InstanceRanges {
    stamp: Stamp,
    instances: Vec<Instance>,
    set: OnceLock<FxHashSet<Instance>>,
    /// For the other ranges that it was last held to.
    overlap: Mutex<Option<(Stamp, Arc<Self>)>>,
    /// For the revision of the scene that it was last used with.
    resolved: Mutex<Option<(Stamp, Arc<ResolvedRanges>)>>,
}

#[derive(Debug, Default)]
pub(super) struct ResolvedRanges {
    pub(super) owners: Vec<GroupInstance>,
    /// The indices of the owners that are covered whole.
    pub(super) wholes: Vec<usize>,
    pub(super) parts: Vec<BlockRanges>,
    /// The chunks that the ways to the instances lead through, each with the path_hash to its owner.
    pub(super) passed: FxHashSet<(u64, usize)>,
}

/// Some of the slots of one block, as one owner draws it.
#[derive(Debug)]
pub(super) struct BlockRanges {
    pub(super) owner: usize,
    pub(super) chunk: usize,
    /// Ranges of the list in [`FlatChunk::slot_of`].
    listed: Vec<Range<usize>>,
    runs: OnceLock<Vec<(usize, Range<u32>)>>,
}

/// Where an instance is drawn from.
#[derive(Clone, Copy)]
enum Location {
    /// From nowhere: it is dead, hidden or empty.
    None,
    /// From blocks of its own, as the owner with this index.
    GroupInstance(usize),
    /// From a block of an ancestor: the index of the part, and where its bodies start in the list.
    Listed(usize, usize),
}

impl InstanceRanges {
    /// The ranges of these instances.
    pub fn new(instances: Vec<Instance>) -> Self {
        let (set, overlap, resolved) = Default::default();
        Self { stamp: Stamp::fresh(), instances, set, overlap, resolved }
    }

    /// The instances that it was given.
    pub fn instances(&self) -> &[Instance] {
        &self.instances
    }

    /// Whether this is one of them or lies below one.
    pub fn covers(&self, instance: &Instance) -> bool {
        let set = self.set.get_or_init(|| self.instances.iter().cloned().collect());
        instance.ancestors().any(|each| set.contains(each))
    }

    /// What both cover.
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
    /// Whether it is all that its chunk shows.
    pub(super) fn is_whole(&self, group: ChunkedGroup<'_>) -> bool {
        let covered =
            || self.runs(group.flat(self.chunk)).iter().map(|(_, slots)| slots.len()).sum::<usize>();
        !group.bounds(self.chunk).has_nested && covered() == group.slots(self.chunk)
    }

    /// The covered slots as the longest runs that stay within a batch, each with the index of that batch.
    pub(super) fn runs(&self, flat: &FlatChunk) -> &[(usize, Range<u32>)] {
        self.runs.get_or_init(|| {
            let mut covered = vec![false; flat.slot_of.len()];
            for &slot in self.listed.iter().flat_map(|listed| &flat.slot_of[listed.clone()]) {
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
    /// The locations of the ancestors met so far, which siblings share.
    locations: FxHashMap<&'a Instance, Location>,
    part_of_chunk: FxHashMap<(usize, usize), usize>,
    parts: Vec<BlockRanges>,
    passed: FxHashSet<(u64, usize)>,
}

impl<'a> Resolver<'a> {
    fn run(scene: &'a Scene, instances: &'a [Instance]) -> ResolvedRanges {
        let mut resolver = Self {
            graph: &scene.graph,
            owners: vec![GroupInstance::root(&scene.graph)],
            locations: FxHashMap::from_iter([(scene.root_instance(), Location::GroupInstance(0))]),
            part_of_chunk: FxHashMap::default(),
            parts: Vec::new(),
            passed: FxHashSet::default(),
        };

        let mut listed = Vec::new();
        let mut owners = Vec::new();
        for instance in instances {
            match resolver.locate(instance) {
                Location::None => {}
                Location::GroupInstance(owner) => owners.push((instance, owner)),
                Location::Listed(part, start) => listed.push((instance, part, start)),
            }
        }
        let mut covered = FxHashSet::default();
        owners.retain(|&(instance, _)| covered.insert(instance));
        let is_outermost =
            |instance: &Instance| !instance.ancestors().skip(1).any(|ancestor| covered.contains(ancestor));
        for (instance, part, start) in listed.into_iter().filter(|(instance, ..)| is_outermost(instance)) {
            let slots =
                scene.graph.node_key(instance.node()).map_or(0, |node| scene.graph.derived(node).slots);
            resolver.parts[part].listed.push(start..start + slots as usize);
        }
        resolver.parts.retain(|part| !part.listed.is_empty());
        let wholes = owners.iter().filter(|(instance, _)| is_outermost(instance));
        ResolvedRanges {
            wholes: wholes.map(|&(_, owner)| owner).collect(),
            owners: resolver.owners,
            parts: resolver.parts,
            passed: resolver.passed,
        }
    }

    fn locate(&mut self, instance: &'a Instance) -> Location {
        let mut unplaced = smallvec::SmallVec::<[&Instance; 16]>::new();
        let mut location = Location::None;
        for ancestor in instance.ancestors() {
            if let Some(&known) = self.locations.get(ancestor) {
                location = known;
                break;
            }
            unplaced.push(ancestor);
        }
        while let Some(next) = unplaced.pop() {
            location = self.step_down(location, next).unwrap_or(Location::None);
            if !unplaced.is_empty() {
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
                self.passed.insert((self.owners[owner].path_hash, group.locate(rank).0));
                self.owners.push(self.owners[owner].nested(self.graph, link)?);
                Location::GroupInstance(self.owners.len() - 1)
            }
            Location::GroupInstance(owner) => {
                let (chunk, start) = group.locate(rank);
                let part = *self.part_of_chunk.entry((owner, chunk)).or_insert_with(|| {
                    self.passed.insert((self.owners[owner].path_hash, chunk));
                    self.parts.push(BlockRanges { owner, chunk, listed: Vec::new(), runs: OnceLock::new() });
                    self.parts.len() - 1
                });
                Location::Listed(part, start)
            }
            // A group that was flattened into another's block is small enough to be a single chunk.
            Location::Listed(part, start) => Location::Listed(part, start + group.locate(rank).1),
        })
    }
}
