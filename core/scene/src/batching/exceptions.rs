//! Where overrides make one use of a block differ from the others. They split its runs and leave the block alone.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::flatten::Flat;
use super::layout::Group;
use super::visit::Host;
use crate::budget::Budget;
use crate::graph::{Graph, LinkKey};
use crate::{MaterialId, SceneError};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Paint {
    Hidden,
    Material(MaterialId),
}

/// For each chunk of one host, the ranges of the list in [`Flat::slot_of`] that overrides affect.
#[derive(Default)]
pub(super) struct Exceptions(FxHashMap<usize, Vec<(Range<usize>, Paint)>>);

/// The same for one chunk, slot by slot in order.
pub(super) struct SlotPaints(Vec<(u32, Paint)>);

impl Exceptions {
    /// Visits only the ways to overrides, and what lies below those that give a material.
    pub(super) fn of(
        graph: &Graph,
        host: &Host,
        group: Group<'_>,
        budget: &mut Budget,
    ) -> Result<Self, SceneError> {
        let mut exceptions = Self::default();
        let links = host.descent.overridden_links(graph, host.node);
        if links.is_empty() {
            return Ok(exceptions);
        }
        // What the host inherits needs no exception.
        let mut inherited = host.descent.clone();
        inherited.is_repainted = false;
        let mut pending = vec![(group, links, inherited, None::<(usize, usize)>)];
        while let Some((group, links, above, listed_at)) = pending.pop() {
            budget.spend(links.len(), Budget::INSTANCE)?;
            for link in links.into_iter().map(|key: LinkKey| &graph.links[key]) {
                let Some(rank) = link.rank() else { continue };
                let (chunk, offset) = group.locate(rank);
                if group.is_nested(link) {
                    exceptions.0.entry(chunk).or_default();
                    continue;
                }
                let (chunk, start) =
                    listed_at.map_or((chunk, offset), |(chunk, start)| (chunk, start + offset));
                let descent = above.through(graph, link);
                let paint = match (Group::of(graph, link.child), descent.look.material) {
                    _ if !descent.look.visible => Paint::Hidden,
                    (None, Some(material)) if descent.is_repainted => Paint::Material(material),
                    (None, _) => continue,
                    (Some(inner), _) => {
                        let links = match descent.is_repainted {
                            true => inner.shown_links().to_vec(),
                            false => descent.overridden_links(graph, link.child),
                        };
                        pending.push((inner, links, descent, Some((chunk, start))));
                        continue;
                    }
                };
                let listed = start..start + graph.derived(link.child).slots as usize;
                exceptions.0.entry(chunk).or_default().push((listed, paint));
            }
        }
        Ok(exceptions)
    }

    /// Whether they may affect anything in the chunk, or nested in it.
    pub(super) fn affect(&self, chunk: usize) -> bool {
        self.0.contains_key(&chunk)
    }

    pub(super) fn in_block(&self, chunk: usize, flat: &Flat) -> SlotPaints {
        let mut paints = Vec::new();
        for (listed, paint) in self.0.get(&chunk).into_iter().flatten() {
            paints.extend(flat.slot_of[listed.clone()].iter().map(|&slot| (slot, *paint)));
        }
        paints.sort_unstable_by_key(|&(slot, _)| slot);
        SlotPaints(paints)
    }
}

impl SlotPaints {
    /// The longest runs of these slots that are painted alike.
    pub(super) fn split(&self, mut slots: Range<u32>) -> impl Iterator<Item = (Range<u32>, Option<Paint>)> {
        let mut ahead = &self.0[self.0.partition_point(|&(slot, _)| slot < slots.start)..];
        std::iter::from_fn(move || {
            let start = Some(slots.start).filter(|_| !slots.is_empty())?;
            let (end, paint) = match ahead.first() {
                Some(&(slot, paint)) if slot == start => {
                    let alike =
                        slots.clone().zip(ahead).take_while(|&(slot, next)| *next == (slot, paint)).count();
                    ahead = &ahead[alike..];
                    (start + alike as u32, Some(paint))
                }
                next => (next.map_or(slots.end, |&(slot, _)| slot.min(slots.end)), None),
            };
            slots.start = end;
            Some((start..end, paint))
        })
    }
}
