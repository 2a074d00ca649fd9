//! Applies a view's ghosting and colouring to runs. A run is split where its slots differ, and its block is left alone.

use std::ops::Range;
use std::sync::Arc;

use pleach_scene::batching::{ResolvedLabels, SlotLabels, VisibleChunk};
use pleach_scene::{Instance, Scene, SceneError};

use crate::appearance::{InstanceColors, InstanceFilter};
use crate::camera::Lens;

/// The ghosting and colouring of one shown instance.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct InstanceStyle {
    pub(super) is_ghost: bool,
    /// An index into the palette of the colouring.
    pub(super) color: Option<u32>,
}

/// An appearance, resolved for one state of the scene.
pub(super) struct Styles {
    pub(super) filter: Option<Arc<InstanceFilter>>,
    pub(super) colors: Option<Arc<InstanceColors>>,
    unghosted: Option<Arc<ResolvedLabels>>,
    colored: Option<Arc<ResolvedLabels>>,
}

/// The styles of one chunk's slots.
pub(super) struct SlotStyles<'a> {
    /// `None` if nothing is ghosted.
    unghosted: Option<SlotLabels<'a>>,
    colors: SlotLabels<'a>,
}

/// Equal only for equal [`SlotStyles`].
pub(super) type SlotStylesKey = [Option<(Option<u32>, u64)>; 2];

impl Styles {
    pub(super) fn new(scene: &Scene, lens: &Lens) -> Result<Self, SceneError> {
        let filter = lens.instance_filter(scene);
        let colors = lens.instance_colors(scene)?;
        Ok(Self {
            unghosted: filter
                .as_ref()
                .and_then(|filter| Some(filter.unghosted.as_ref()?.labels.resolve(scene))),
            colored: colors.as_ref().map(|colors| colors.labels.resolve(scene)),
            filter,
            colors,
        })
    }

    /// `None` if isolation hides the instance.
    pub(super) fn of(&self, instance: &Instance) -> Option<InstanceStyle> {
        let color = self.colors.as_ref().and_then(|colors| colors.index_of(instance));
        let Some(filter) = &self.filter else { return Some(InstanceStyle { is_ghost: false, color }) };
        filter.shows(instance).then(|| InstanceStyle { is_ghost: !filter.shows_unghosted(instance), color })
    }

    pub(super) fn in_chunk(&self, chunk: &VisibleChunk<'_, '_>) -> SlotStyles<'_> {
        SlotStyles {
            unghosted: self.unghosted.as_deref().map(|labels| chunk.labels(labels)),
            colors: self.colored.as_deref().map(|labels| chunk.labels(labels)).unwrap_or_default(),
        }
    }
}

impl SlotStyles<'_> {
    pub(super) fn key(&self) -> SlotStylesKey {
        [self.unghosted.map(|labels| labels.key()), Some(self.colors.key())]
    }

    /// The longest ranges of some slots that have the same style.
    pub(super) fn split(&self, mut slots: Range<u32>) -> impl Iterator<Item = (Range<u32>, InstanceStyle)> {
        let is_uniform = self.colors.is_uniform() && self.unghosted.is_none_or(|labels| labels.is_uniform());
        std::iter::from_fn(move || {
            let start = slots.clone().next()?;
            let style = self.of(start);
            let other = if is_uniform { None } else { slots.clone().find(|&slot| self.of(slot) != style) };
            slots.start = other.unwrap_or(slots.end);
            Some((start..slots.start, style))
        })
    }

    fn of(&self, slot: u32) -> InstanceStyle {
        let is_ghost = self.unghosted.is_some_and(|labels| labels.of(slot).is_none());
        InstanceStyle { is_ghost, color: self.colors.of(slot) }
    }
}
