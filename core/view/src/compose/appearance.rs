//! Where a view's appearance makes slots of one run differ. It splits the run, and leaves the block alone.

use std::ops::Range;
use std::sync::Arc;

use pleach_geometry::Stamp;
use pleach_scene::batching::{Culler, Run};
use pleach_scene::{Instance, Scene, SceneError};
use rustc_hash::FxHashMap;

use crate::appearance::{Colors, Layers};

/// What an appearance says of something that it shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Mark {
    pub(super) is_ghost: bool,
    /// An index into the palette of the colouring.
    pub(super) color: Option<u32>,
}

pub(super) struct Marks {
    pub(super) layers: Option<Arc<Layers>>,
    colors: Option<Arc<Colors>>,
    /// For each use of a block, in the order in which they apply.
    coats: FxHashMap<UseOfBlock, Vec<(Range<u32>, Coat)>>,
    /// The runs of one block come together, so only the last is spelt out, slot by slot.
    spelt: (Option<UseOfBlock>, Vec<Mark>),
}

type UseOfBlock = (u64, Stamp);

#[derive(Clone, Copy)]
enum Coat {
    Focused,
    Color(u32),
}

impl Marks {
    pub(super) fn new(
        scene: &Scene,
        visitor: impl Fn() -> Culler,
        layers: Option<Arc<Layers>>,
        colors: Option<Arc<Colors>>,
    ) -> Result<Self, SceneError> {
        let focused =
            layers.iter().flat_map(|all| &all.focused).map(|layer| (&layer.coverage, Coat::Focused));
        let colored =
            colors.iter().flat_map(|all| &all.coats).map(|(coverage, index)| (coverage, Coat::Color(*index)));
        let mut coats = FxHashMap::<_, Vec<_>>::default();
        for (coverage, coat) in focused.chain(colored) {
            let left = layers.as_ref().and_then(|layers| layers.left_of(coverage));
            visitor().visit_instances(scene, left.as_deref().unwrap_or(coverage), |run| {
                coats.entry((run.path_hash, run.block.stamp())).or_default().push((run.slots, coat));
            })?;
        }
        Ok(Self { layers, colors, coats, spelt: Default::default() })
    }

    /// `None` if it is not shown.
    pub(super) fn of(&self, instance: &Instance) -> Option<Mark> {
        let color = self.colors.as_ref().and_then(|colors| colors.index_of(instance));
        let Some(layers) = &self.layers else { return Some(Mark { is_ghost: false, color }) };
        layers.shows(instance).then(|| Mark { is_ghost: !layers.lets_picks_meet(instance), color })
    }

    /// Visits the longest ranges of a run that are marked alike.
    pub(super) fn split(&mut self, run: &Run<'_>, mut visit: impl FnMut(Range<u32>, Mark)) {
        let bare =
            Mark { is_ghost: self.layers.as_ref().is_some_and(|all| all.focused.is_some()), color: None };
        let key = (run.path_hash, run.block.stamp());
        let Some(coats) = self.coats.get(&key) else { return visit(run.slots.clone(), bare) };
        let (spelt_for, marks) = &mut self.spelt;
        if spelt_for.replace(key) != Some(key) {
            *marks = vec![bare; run.block.rows().len()];
            for (slots, coat) in coats {
                marks[slots.start as usize..slots.end as usize].iter_mut().for_each(|mark| match *coat {
                    Coat::Focused => mark.is_ghost = false,
                    Coat::Color(index) => mark.color = Some(index),
                });
            }
        }
        let mut start = run.slots.start;
        for alike in marks[start as usize..run.slots.end as usize].chunk_by(|a, b| a == b) {
            visit(start..start + alike.len() as u32, alike[0]);
            start += alike.len() as u32;
        }
    }
}
