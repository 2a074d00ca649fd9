//! Chooses the level of detail for the slots of a batch.
//!
//! The choice depends only on the slot and the screen-space error, never on the run that contains the slot. So a
//! highlight uses the same mesh as its part, and does not z-fight.

use std::ops::Range;
use std::sync::Arc;

use pleach_geometry::glam::DAffine3;
use pleach_geometry::{Block, Frustum, Mesh, OnMissingLod, ScreenSpaceError, impostor, patches, simplified};
use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use super::flatten::CELL_SLOTS;
use super::instance_ranges::InstanceRanges;
use crate::graph::Batch;
use crate::scene::Scene;

/// Below this many triangles in a draw, simplifying saves too little.
const MIN_TRIANGLES_TO_SIMPLIFY: usize = 256;

/// A mesh of at most this many lines or points never becomes an impostor, since their width in pixels does not shrink
/// with distance.
const MAX_EXACT_STROKES: usize = 64;

/// One LOD mesh, or those patches of a large mesh that are in the frustum.
pub type LodMeshes<'a> = SmallVec<[&'a Arc<Mesh>; 1]>;

/// How far an interactive frame may differ from the exact one.
#[derive(Debug, Clone)]
pub struct LodParams {
    pub(super) tolerance: LodTolerance,
    /// The chunks that must not become merged impostors, each with the path hash of its group's instance.
    pub(super) unmerged: Arc<FxHashSet<(u64, usize)>>,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct LodTolerance {
    pub(super) error: ScreenSpaceError,
    on_missing: OnMissingLod,
}

/// The frustum and the screen-space error, in the space of one group or body.
#[derive(Clone, Copy)]
pub(super) struct LocalView {
    pub(super) frustum: Frustum,
    /// `None` for an exact frame.
    pub(super) lod: Option<LodTolerance>,
}

impl LodParams {
    /// The screen-space error is for world space.
    pub fn new(error: ScreenSpaceError, on_missing: OnMissingLod) -> Self {
        Self { tolerance: LodTolerance { error, on_missing }, unmerged: Arc::default() }
    }

    /// Keeps these instances out of merged impostors, so that they can look different from their neighbours.
    #[must_use]
    pub fn keeping_unmerged(mut self, scene: &Scene, ranges: &InstanceRanges) -> Self {
        Arc::make_mut(&mut self.unmerged).extend(&ranges.resolve(scene).chunks_on_paths);
        self
    }
}

impl LocalView {
    #[inline]
    pub(super) fn inside(&self, placement: &DAffine3) -> Self {
        Self {
            frustum: self.frustum.inside(placement),
            lod: self.lod.as_ref().map(|lod| LodTolerance { error: lod.error.inside(placement), ..*lod }),
        }
    }

    /// The meshes to draw for `mesh` in the first of these slots, and the end of the slots that get the same meshes. A
    /// slot outside the frustum gets none.
    #[inline]
    pub(super) fn choose_lod<'a>(
        &self,
        batch: &Batch,
        mesh: &'a Arc<Mesh>,
        block: &Block,
        slots: &Range<u32>,
    ) -> (LodMeshes<'a>, u32) {
        let Some(lod) = &self.lod else { return (smallvec![mesh], slots.end) };
        let for_cell = |cell: u32| {
            let own = batch.cells.get(cell as usize);
            if own.is_some_and(|aabb| !self.frustum.may_see(aabb)) {
                return None;
            }
            let error = lod.error.within(own.unwrap_or(&batch.aabb)) / batch.stretch;
            Some(lod_mesh(mesh, batch.slots.len(), error, lod.on_missing))
        };
        let mut cell = (slots.start - batch.slots.start) / CELL_SLOTS;
        let chosen = for_cell(cell);
        if chosen.is_some_and(|chosen| Arc::ptr_eq(chosen, mesh))
            && let all @ [_, ..] = patches(mesh, lod.on_missing)
        {
            let placement = DAffine3::from_translation(batch.origin)
                * block.transform(slots.start)
                * DAffine3::from_translation(-mesh.origin());
            return (self.inside(&placement).choose_patches(all), slots.start + 1);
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

    /// The LOD meshes of the patches in the frustum, nearest first.
    fn choose_patches<'a>(&self, patches: &'a [Arc<Mesh>]) -> LodMeshes<'a> {
        let Some(LodTolerance { error, on_missing }) = &self.lod else { return patches.iter().collect() };
        let seen = patches.iter().filter(|patch| self.frustum.may_see(&patch.bounds().aabb()));
        let mut shown: LodMeshes<'a> =
            seen.map(|patch| simplified(patch, error.within(&patch.bounds().aabb()), *on_missing)).collect();
        let depth = |patch: &Mesh| error.depth_of(patch.bounds().sphere().center);
        shown.sort_by(|a, b| depth(a).total_cmp(&depth(b)));
        shown
    }
}

/// The coarsest version of a whole mesh that is within the error: an impostor, a simplified mesh, or the mesh.
#[inline]
fn lod_mesh(mesh: &Arc<Mesh>, slots: usize, error: f64, on_missing: OnMissingLod) -> &Arc<Mesh> {
    if mesh.bounds().sphere().radius <= error
        && (mesh.triangle_count() > 0 || mesh.element_count() > MAX_EXACT_STROKES)
    {
        return &impostor(mesh).1;
    }
    if slots * mesh.triangle_count() < MIN_TRIANGLES_TO_SIMPLIFY {
        mesh
    } else {
        simplified(mesh, error, on_missing)
    }
}
