//! The slots in which overrides make one use of a block differ from the others. Overrides split the runs, and do not
//! change the block.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use super::chunks::ChunkedGroup;
use super::group_instance::{GroupInstance, strong_hash};
use crate::error::SceneError;
use crate::graph::{FlatChunk, Graph, OverrideRanges, SlotOverride, SlotOverrides};
use crate::model::LinkKey;
use crate::scene::Budget;
use crate::sync::lock;

/// The graph keeps the ranges of at most this many group instances.
const MAX_CACHED: usize = 1 << 16;

static NO_RANGES: LazyLock<Arc<OverrideRanges>> = LazyLock::new(Arc::default);
static NO_SLOTS: SlotOverrides = SlotOverrides { list: Vec::new(), hash: 0 };

impl OverrideRanges {
    pub(super) fn of(
        graph: &Graph,
        owner: &GroupInstance,
        group: ChunkedGroup<'_>,
        budget: &mut Budget,
    ) -> Result<Arc<Self>, SceneError> {
        if graph.side_tables.overrides.is_empty() {
            return Ok(Arc::clone(&NO_RANGES));
        }
        if let Some(known) = lock(&graph.override_ranges).get(&owner.path_hash) {
            return Ok(Arc::clone(known));
        }
        let ranges = Arc::new(Self::find(graph, owner, group, budget)?);
        let mut cache = lock(&graph.override_ranges);
        if cache.len() < MAX_CACHED {
            cache.insert(owner.path_hash, Arc::clone(&ranges));
        }
        Ok(ranges)
    }

    /// Visits only the paths that lead to overrides, and the subtrees of the overrides that assign a material.
    fn find(
        graph: &Graph,
        owner: &GroupInstance,
        group: ChunkedGroup<'_>,
        budget: &mut Budget,
    ) -> Result<Self, SceneError> {
        let mut overrides = Self::default();
        let links = owner.state.inherited.overridden_links(graph, owner.state.node);
        if links.is_empty() {
            return Ok(overrides);
        }
        // A material that the group instance inherits applies to all its runs, and needs no range.
        let mut inherited = owner.state.inherited.clone();
        inherited.has_override_material = false;
        let mut pending = vec![(group, links, inherited, None::<(usize, usize)>)];
        while let Some((group, links, above, flattened_at)) = pending.pop() {
            budget.spend(links.len(), Budget::INSTANCE)?;
            for link in links.into_iter().map(|key: LinkKey| &graph.links[key]) {
                let Some(rank) = link.rank() else { continue };
                let (chunk, offset) = group.locate(rank);
                if group.is_nested(link) {
                    overrides.0.entry(chunk).or_default();
                    continue;
                }
                let (chunk, start) =
                    flattened_at.map_or((chunk, offset), |(chunk, start)| (chunk, start + offset));
                let inherited = above.through(graph, link);
                let slot_override = match (ChunkedGroup::of(graph, link.child), inherited.look.material) {
                    _ if !inherited.look.visible => SlotOverride::Hidden,
                    (None, Some(material)) if inherited.has_override_material => {
                        SlotOverride::Material(material)
                    }
                    (None, _) => continue,
                    (Some(inner), _) => {
                        let links = if inherited.has_override_material {
                            inner.shown_links().to_vec()
                        } else {
                            inherited.overridden_links(graph, link.child)
                        };
                        pending.push((inner, links, inherited, Some((chunk, start))));
                        continue;
                    }
                };
                let leaves = start..start + graph.derived(link.child).slots as usize;
                overrides.0.entry(chunk).or_default().leaves.push((leaves, slot_override));
            }
        }
        Ok(overrides)
    }

    /// Whether an override may affect anything in the chunk or in its nested children.
    pub(super) fn affect(&self, chunk: usize) -> bool {
        self.0.contains_key(&chunk)
    }

    pub(super) fn in_block(&self, chunk: usize, flat: &FlatChunk) -> &SlotOverrides {
        let Some(overrides) = self.0.get(&chunk) else { return &NO_SLOTS };
        overrides.slots.get_or_init(|| {
            let mut list = Vec::new();
            for (leaves, slot_override) in &overrides.leaves {
                list.extend(flat.slot_of[leaves.clone()].iter().map(|&slot| (slot, *slot_override)));
            }
            list.sort_unstable_by_key(|&(slot, _)| slot);
            SlotOverrides { hash: strong_hash(&list), list }
        })
    }
}

impl SlotOverrides {
    /// Splits the slots into the longest runs that have the same override.
    pub(super) fn split(
        &self,
        mut slots: Range<u32>,
    ) -> impl Iterator<Item = (Range<u32>, Option<SlotOverride>)> {
        let mut ahead = &self.list[self.list.partition_point(|&(slot, _)| slot < slots.start)..];
        std::iter::from_fn(move || {
            if slots.is_empty() {
                return None;
            }
            let start = slots.start;
            let (end, slot_override) = match ahead.first() {
                Some(&(slot, slot_override)) if slot == start => {
                    let alike = slots
                        .clone()
                        .zip(ahead)
                        .take_while(|&(slot, next)| *next == (slot, slot_override))
                        .count();
                    ahead = &ahead[alike..];
                    (start + alike as u32, Some(slot_override))
                }
                next => (next.map_or(slots.end, |&(slot, _)| slot.min(slots.end)), None),
            };
            slots.start = end;
            Some((start..end, slot_override))
        })
    }
}
