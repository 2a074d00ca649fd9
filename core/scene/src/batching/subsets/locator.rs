//! Finds where in the scene's blocks an instance is drawn.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::batching::chunks::ChunkedGroup;
use crate::batching::group_instance::GroupInstance;
use crate::graph::Graph;
use crate::instance::Instance;
use crate::scene::Scene;

/// Chunks, each with the path hash of its group instance.
pub(in crate::batching) type ChunkSet = FxHashSet<(u64, usize)>;

/// The blocks from which an instance is drawn.
#[derive(Clone, Copy)]
pub(super) enum Location {
    /// The instance is dead, hidden or empty.
    None,
    /// The instance has blocks of its own, and this index among the owners.
    GroupInstance(usize),
    /// The instance is flattened into an ancestor's block: the index among the locator's blocks, and the index of the
    /// instance's first leaf.
    InBlock(usize, usize),
}

pub(super) struct Locator<'a> {
    graph: &'a Graph,
    pub(super) owners: Vec<GroupInstance>,
    /// The locations of the ancestors visited so far, which siblings share.
    locations: FxHashMap<&'a Instance, Location>,
    block_of_chunk: FxHashMap<(usize, usize), usize>,
    /// The index of the owner and the chunk, for each block that holds an instance.
    pub(super) blocks: Vec<(usize, usize)>,
    pub(super) chunks_on_paths: ChunkSet,
}

impl<'a> Locator<'a> {
    pub(super) fn new(scene: &'a Scene) -> Self {
        Self {
            graph: &scene.graph,
            owners: vec![GroupInstance::root(&scene.graph)],
            locations: FxHashMap::from_iter([(scene.root_instance(), Location::GroupInstance(0))]),
            block_of_chunk: FxHashMap::default(),
            blocks: Vec::new(),
            chunks_on_paths: FxHashSet::default(),
        }
    }

    /// The leaves of an instance that lies in a block, from its first leaf on.
    pub(super) fn leaves(&self, instance: &Instance, first: usize) -> Range<usize> {
        let link = instance.entry(self.graph).and_then(Result::ok);
        first..first + link.map_or(0, |link| self.graph.derived(link.child).slots as usize)
    }

    pub(super) fn locate(&mut self, instance: &'a Instance) -> Location {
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
                    self.blocks.push((owner, chunk));
                    self.blocks.len() - 1
                });
                Location::InBlock(block, start)
            }
            // A group that was flattened into another's block is small enough to be a single chunk.
            Location::InBlock(block, start) => Location::InBlock(block, start + group.locate(rank).1),
        })
    }
}
