//! Which meshes stand for some slots of a batch. That depends on the slots alone and not on the run that they are asked
//! for in, so a highlight gets the very surface that it lies on.

use std::ops::Range;
use std::sync::Arc;

use pleach_geometry::glam::DAffine3;
use pleach_geometry::{Block, Frustum, Mesh, OnMissingLod, ScreenSpaceError, impostor, patches, simplified};
use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use super::InstanceRanges;
use super::flatten::{Batch, CELL_SLOTS};
use crate::Scene;

/// A draw of fewer triangles would not get cheaper by enough to simplify them.
const WORTHWHILE: usize = 256;

/// So few lines or points are drawn as they are, since their width in pixels does not shrink with distance.
const FEW_STROKES: usize = 64;

/// One mesh, or the patches of one that are in sight.
pub type Shown<'a> = SmallVec<[&'a Arc<Mesh>; 1]>;

/// How far a frame may differ from the exact picture.
#[derive(Debug, Clone)]
pub struct LodParams {
    pub(super) screen_error: ScreenSpaceError,
    on_missing: OnMissingLod,
    /// The chunks that must not become clouds, each with the way to its host.
    pub(super) opened: Arc<FxHashSet<(u64, usize)>>,
}

/// A frustum and a screen-space error in one space.
#[derive(Clone, Copy)]
pub(super) struct Sight {
    pub(super) frustum: Frustum,
    /// `None` for the exact picture.
    pub(super) coarseness: Option<(ScreenSpaceError, OnMissingLod)>,
}

impl LodParams {
    /// The screen-space error is in the world.
    pub fn new(screen_error: ScreenSpaceError, on_missing: OnMissingLod) -> Self {
        Self { screen_error, on_missing, opened: Arc::default() }
    }

    /// Keeps what is covered apart from what is not, so that it can look different.
    #[must_use]
    pub fn keeping_unmerged(mut self, scene: &Scene, coverage: &InstanceRanges) -> Self {
        Arc::make_mut(&mut self.opened).extend(&coverage.resolve(scene).passed);
        self
    }

    pub(super) fn coarseness(&self) -> (ScreenSpaceError, OnMissingLod) {
        (self.screen_error, self.on_missing)
    }
}

impl Sight {
    #[inline]
    pub(super) fn inside(&self, placement: &DAffine3) -> Self {
        Self {
            frustum: self.frustum.inside(placement),
            coarseness: self
                .coarseness
                .as_ref()
                .map(|(screen_error, on_missing)| (screen_error.inside(placement), *on_missing)),
        }
    }

    /// What is shown for the first of these slots, which is nothing if it is out of sight, and where that ends.
    #[inline]
    pub(super) fn choose<'a>(&self, batch: &'a Batch, block: &Block, slots: &Range<u32>) -> (Shown<'a>, u32) {
        let Some((screen_error, on_missing)) = &self.coarseness else {
            return (smallvec![&batch.mesh], slots.end);
        };
        let for_cell = |cell: u32| {
            let own = batch.cells.get(cell as usize);
            let error = || screen_error.within(own.unwrap_or(&batch.aabb)) / batch.stretch;
            own.is_none_or(|aabb| self.frustum.may_see(aabb)).then(|| whole(batch, error(), *on_missing))
        };
        let mut cell = (slots.start - batch.slots.start) / CELL_SLOTS;
        let chosen = for_cell(cell);
        if chosen.is_some_and(|mesh| Arc::ptr_eq(mesh, &batch.mesh))
            && let all @ [_, ..] = patches(&batch.mesh, *on_missing)
        {
            let placement = DAffine3::from_translation(batch.origin)
                * block.transform(slots.start)
                * DAffine3::from_translation(-batch.mesh.origin());
            return (self.inside(&placement).among(all), slots.start + 1);
        }
        let end_of = |cell: u32| {
            if batch.cells.is_empty() {
                slots.end
            } else {
                (batch.slots.start + (cell + 1) * CELL_SLOTS).min(slots.end)
            }
        };
        while end_of(cell) < slots.end && for_cell(cell + 1).map(Arc::as_ptr) == chosen.map(Arc::as_ptr) {
            cell += 1;
        }
        (chosen.into_iter().collect(), end_of(cell))
    }

    /// Nearest first.
    fn among<'a>(&self, patches: &'a [Arc<Mesh>]) -> Shown<'a> {
        let Some((screen_error, on_missing)) = &self.coarseness else { return patches.iter().collect() };
        let seen = patches.iter().filter(|patch| self.frustum.may_see(&patch.bounds().aabb()));
        let mut shown: Shown<'a> = seen
            .map(|patch| simplified(patch, screen_error.within(&patch.bounds().aabb()), *on_missing))
            .collect();
        let depth = |patch: &Mesh| screen_error.depth_of(patch.bounds().sphere().center);
        shown.sort_by(|a, b| depth(a).total_cmp(&depth(b)));
        shown
    }
}

#[inline]
fn whole(Batch { mesh, slots, .. }: &Batch, error: f64, on_missing: OnMissingLod) -> &Arc<Mesh> {
    if mesh.bounds().sphere().radius <= error
        && (mesh.triangle_count() > 0 || mesh.element_count() > FEW_STROKES)
    {
        return &impostor(mesh).1;
    }
    if slots.len() * mesh.triangle_count() < WORTHWHILE { mesh } else { simplified(mesh, error, on_missing) }
}
