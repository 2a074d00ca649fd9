//! Applies a view's ghosting and colouring to runs. A run is split where its slots differ, and its block is left alone.

use std::ops::Range;
use std::sync::Arc;

use pleach_geometry::Stamp;
use pleach_scene::batching::{Culler, Run};
use pleach_scene::{Instance, Scene, SceneError};
use rustc_hash::FxHashMap;

use crate::appearance::{InstanceColors, InstanceFilter};

/// The ghosting and colouring of one shown instance.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct InstanceStyle {
    pub(super) is_ghost: bool,
    /// An index into the palette of the colouring.
    pub(super) color: Option<u32>,
}

pub(super) struct StyleRanges {
    pub(super) filter: Option<Arc<InstanceFilter>>,
    colors: Option<Arc<InstanceColors>>,
    /// The overrides for each instance of a block, in the order in which they apply.
    overrides: FxHashMap<BlockInstance, Vec<(Range<u32>, StyleOverride)>>,
    /// The style of every slot of one block instance. Runs arrive grouped by block, so only the last is kept.
    expanded: Vec<InstanceStyle>,
    expanded_for: Option<BlockInstance>,
}

type BlockInstance = (u64, Stamp);

#[derive(Clone, Copy)]
enum StyleOverride {
    Unghosted,
    Color(u32),
}

impl StyleRanges {
    pub(super) fn new(
        scene: &Scene,
        culler: impl Fn() -> Culler,
        filter: Option<Arc<InstanceFilter>>,
        colors: Option<Arc<InstanceColors>>,
    ) -> Result<Self, SceneError> {
        let unghosted =
            filter.iter().flat_map(|all| &all.unghosted).map(|set| (&set.ranges, StyleOverride::Unghosted));
        let colored = colors
            .iter()
            .flat_map(|all| &all.color_ranges)
            .map(|(ranges, index)| (ranges, StyleOverride::Color(*index)));
        let mut overrides = FxHashMap::<_, Vec<_>>::default();
        for (ranges, change) in unghosted.chain(colored) {
            let isolated = filter.as_ref().and_then(|filter| filter.isolated_part_of(ranges));
            culler().visit_instances(scene, isolated.as_deref().unwrap_or(ranges), |run| {
                overrides.entry((run.path_hash, run.block.stamp())).or_default().push((run.slots, change));
            })?;
        }
        Ok(Self { filter, colors, overrides, expanded: Vec::new(), expanded_for: None })
    }

    /// `None` if isolation hides the instance.
    pub(super) fn of(&self, instance: &Instance) -> Option<InstanceStyle> {
        let color = self.colors.as_ref().and_then(|colors| colors.index_of(instance));
        let Some(filter) = &self.filter else { return Some(InstanceStyle { is_ghost: false, color }) };
        filter.shows(instance).then(|| InstanceStyle { is_ghost: !filter.shows_unghosted(instance), color })
    }

    /// Visits the longest ranges of a run whose slots have the same style.
    pub(super) fn split(&mut self, run: &Run<'_>, mut visit: impl FnMut(Range<u32>, InstanceStyle)) {
        let base = InstanceStyle {
            is_ghost: self.filter.as_ref().is_some_and(|all| all.unghosted.is_some()),
            color: None,
        };
        let key = (run.path_hash, run.block.stamp());
        let Some(overrides) = self.overrides.get(&key) else { return visit(run.slots.clone(), base) };
        let styles = &mut self.expanded;
        if self.expanded_for.replace(key) != Some(key) {
            *styles = vec![base; run.block.rows().len()];
            for (slots, change) in overrides {
                for style in &mut styles[slots.start as usize..slots.end as usize] {
                    match *change {
                        StyleOverride::Unghosted => style.is_ghost = false,
                        StyleOverride::Color(index) => style.color = Some(index),
                    }
                }
            }
        }
        let mut start = run.slots.start;
        for alike in styles[start as usize..run.slots.end as usize].chunk_by(|a, b| a == b) {
            visit(start..start + alike.len() as u32, alike[0]);
            start += alike.len() as u32;
        }
    }
}
