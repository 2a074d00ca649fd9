use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock};

use pleach_geometry::Stamp;
use rustc_hash::{FxHashMap, FxHashSet};

use super::flatten::Flat;
use super::layout::Group;
use super::visit::Host;
use crate::graph::Graph;
use crate::{Instance, Scene};

/// Some instances, and where in their scene's blocks they lie.
///
/// The cost follows the number of instances given, not what lies below them. Whatever several of them contain
/// is covered once, and those that are dead, hidden or foreign cover nothing.
#[derive(Debug)]
pub struct InstanceRanges {
    stamp: Stamp,
    instances: Vec<Instance>,
    set: OnceLock<FxHashSet<Instance>>,
    /// For the other coverage that it was last held to.
    overlap: Mutex<Option<(Stamp, Arc<Self>)>>,
    /// For the revision of the scene that it was last used with.
    resolved: Mutex<Option<(Stamp, Arc<Resolved>)>>,
}

#[derive(Debug, Default)]
pub(super) struct Resolved {
    pub(super) hosts: Vec<Host>,
    /// The indices of the hosts that are covered whole.
    pub(super) wholes: Vec<usize>,
    pub(super) parts: Vec<PartOfBlock>,
    /// The chunks that the ways to the instances lead through, each with the way to its host.
    pub(super) passed: FxHashSet<(u64, usize)>,
}

/// Some of the slots of one block, as one host draws it.
#[derive(Debug)]
pub(super) struct PartOfBlock {
    pub(super) host: usize,
    pub(super) chunk: usize,
    /// Ranges of the list in [`Flat::slot_of`].
    listed: Vec<Range<usize>>,
    runs: OnceLock<Vec<(usize, Range<u32>)>>,
}

/// Where an instance is drawn from.
#[derive(Clone, Copy)]
enum Place {
    /// From nowhere: it is dead, hidden or empty.
    None,
    /// From blocks of its own, as the host with this index.
    Host(usize),
    /// From a block of an ancestor: the index of the part, and where its bodies start in the list.
    Listed(usize, usize),
}

impl InstanceRanges {
    /// The coverage of these instances.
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
        let mut cache = crate::lock(&self.overlap);
        cache.take_if(|(stamp, _)| *stamp != other.stamp);
        let both = || (other.stamp, Arc::new(Self::new([inside(self, other), inside(other, self)].concat())));
        Arc::clone(&cache.get_or_insert_with(both).1)
    }

    pub(super) fn resolve(&self, scene: &Scene) -> Arc<Resolved> {
        let mut cache = crate::lock(&self.resolved);
        cache.take_if(|(revision, _)| *revision != scene.revision);
        let resolve = || (scene.revision, Arc::new(Resolver::run(scene, &self.instances)));
        Arc::clone(&cache.get_or_insert_with(resolve).1)
    }
}

impl PartOfBlock {
    /// Whether it is all that its chunk shows.
    pub(super) fn is_whole(&self, group: Group<'_>) -> bool {
        let covered =
            || self.runs(group.flat(self.chunk)).iter().map(|(_, slots)| slots.len()).sum::<usize>();
        !group.extent(self.chunk).has_nested && covered() == group.slots(self.chunk)
    }

    /// The covered slots as the longest runs that stay within a batch, each with the index of that batch.
    pub(super) fn runs(&self, flat: &Flat) -> &[(usize, Range<u32>)] {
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
    hosts: Vec<Host>,
    /// The places of the ancestors met so far, which siblings share.
    places: FxHashMap<&'a Instance, Place>,
    part_of_chunk: FxHashMap<(usize, usize), usize>,
    parts: Vec<PartOfBlock>,
    passed: FxHashSet<(u64, usize)>,
}

impl<'a> Resolver<'a> {
    fn run(scene: &'a Scene, instances: &'a [Instance]) -> Resolved {
        let mut resolver = Self {
            graph: &scene.graph,
            hosts: vec![Host::root(&scene.graph)],
            places: FxHashMap::from_iter([(scene.root_instance(), Place::Host(0))]),
            part_of_chunk: FxHashMap::default(),
            parts: Vec::new(),
            passed: FxHashSet::default(),
        };

        let mut listed = Vec::new();
        let mut hosts = Vec::new();
        for instance in instances {
            match resolver.place_of(instance) {
                Place::None => {}
                Place::Host(host) => hosts.push((instance, host)),
                Place::Listed(part, start) => listed.push((instance, part, start)),
            }
        }
        let mut covered = FxHashSet::default();
        hosts.retain(|&(instance, _)| covered.insert(instance));
        let is_outermost =
            |instance: &Instance| !instance.ancestors().skip(1).any(|ancestor| covered.contains(ancestor));
        for (instance, part, start) in listed.into_iter().filter(|(instance, ..)| is_outermost(instance)) {
            let slots =
                scene.graph.node_key(instance.node()).map_or(0, |node| scene.graph.derived(node).slots);
            resolver.parts[part].listed.push(start..start + slots as usize);
        }
        resolver.parts.retain(|part| !part.listed.is_empty());
        let wholes = hosts.iter().filter(|(instance, _)| is_outermost(instance));
        Resolved {
            wholes: wholes.map(|&(_, host)| host).collect(),
            hosts: resolver.hosts,
            parts: resolver.parts,
            passed: resolver.passed,
        }
    }

    fn place_of(&mut self, instance: &'a Instance) -> Place {
        let mut unplaced = smallvec::SmallVec::<[&Instance; 16]>::new();
        let mut place = Place::None;
        for ancestor in instance.ancestors() {
            if let Some(&known) = self.places.get(ancestor) {
                place = known;
                break;
            }
            unplaced.push(ancestor);
        }
        while let Some(next) = unplaced.pop() {
            place = self.step_down(place, next).unwrap_or(Place::None);
            if !unplaced.is_empty() {
                self.places.insert(next, place);
            }
        }
        place
    }

    fn step_down(&mut self, from: Place, to: &Instance) -> Option<Place> {
        let link = to.entry(self.graph)?.ok()?;
        let group = Group::of(self.graph, link.parent)?;
        let rank = link.rank()?;
        Some(match from {
            Place::None => Place::None,
            Place::Host(host) if group.is_nested(link) => {
                self.passed.insert((self.hosts[host].way, group.locate(rank).0));
                self.hosts.push(self.hosts[host].nested(self.graph, link)?);
                Place::Host(self.hosts.len() - 1)
            }
            Place::Host(host) => {
                let (chunk, start) = group.locate(rank);
                let part = *self.part_of_chunk.entry((host, chunk)).or_insert_with(|| {
                    self.passed.insert((self.hosts[host].way, chunk));
                    self.parts.push(PartOfBlock { host, chunk, listed: Vec::new(), runs: OnceLock::new() });
                    self.parts.len() - 1
                });
                Place::Listed(part, start)
            }
            // A group that was flattened into another's block is small enough to be a single chunk.
            Place::Listed(part, start) => Place::Listed(part, start + group.locate(rank).1),
        })
    }
}
