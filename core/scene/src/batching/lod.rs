//! Chooses the level of detail for the slots of a batch.
//!
//! The choice depends only on the slot and the screen-space error, never on the run that contains the slot. So a
//! highlight uses the same mesh as its part, and does not z-fight.

use std::ops::Range;
use std::sync::Arc;

use pleach_geometry::glam::DAffine3;
use pleach_geometry::{Aabb, Block, Fetcher, Frustum, Mesh, MeshHandle, ScreenSpaceError, Usage, affine};
use smallvec::SmallVec;

use super::boxes::{CUBE, fits_box};
use super::flatten::CELL_SLOTS;
use super::subsets::{ChunkSet, InstanceRanges, ResolvedLabels};
use crate::graph::Batch;
use crate::scene::Scene;

/// Below this many triangles in a draw of its own, simplifying saves too little.
const MIN_TRIANGLES_TO_SIMPLIFY: usize = 256;
/// From this many slots in a batch on, its mesh has [`Usage::Many`].
const MIN_MANY_SLOTS: usize = 8;
/// A mesh of at most this many lines or points never becomes an impostor, since their width in pixels does not shrink
/// with distance.
const MAX_EXACT_STROKES: usize = 64;
/// A body with a larger radius in pixels never becomes an impostor, which would show as a square.
const MAX_IMPOSTOR_PIXELS: f64 = 8.0;
/// Above this error in pixels, a frame leaves out the bodies whose radius is at most [`LEFT_OUT_FRACTION`] of the error.
const MAX_COMPLETE_PIXELS: f64 = 16.5;
const LEFT_OUT_FRACTION: f64 = 0.25;

/// One LOD mesh, or those patches of a large mesh that are in the frustum.
pub type LodMeshes = SmallVec<[Arc<Mesh>; 1]>;

/// How far an interactive frame may differ from the exact one.
#[derive(Debug, Clone)]
pub struct LodParams {
    pub(super) tolerance: LodTolerance,
    /// The chunks that must not become merged impostors.
    unmerged: SmallVec<[Arc<ChunkSet>; 3]>,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct LodTolerance {
    pub(super) error: ScreenSpaceError,
    /// The error for all of a bundled chunk.
    pub(super) uniform_error: Option<f64>,
    /// The largest radius of an impostor, as a fraction of the error.
    pub(super) impostor_fraction: f64,
    /// The largest radius of a body that is left out, as a fraction of the error.
    pub(super) left_out_fraction: f64,
}

/// The frustum and the screen-space error, in the space of one group or body.
#[derive(Clone, Copy)]
pub(super) struct LocalView {
    /// `None` in a bundled chunk, whose runs must not depend on the camera.
    pub(super) frustum: Option<Frustum>,
    /// `None` for an exact frame.
    pub(super) lod: Option<LodTolerance>,
}

impl LodParams {
    /// The screen-space error is for world space, and spans this many pixels.
    pub fn new(error: ScreenSpaceError, pixels: f64) -> Self {
        let tolerance = LodTolerance {
            error,
            uniform_error: None,
            impostor_fraction: if pixels > MAX_IMPOSTOR_PIXELS * 1.01 {
                MAX_IMPOSTOR_PIXELS / pixels
            } else {
                1.0
            },
            left_out_fraction: if pixels > MAX_COMPLETE_PIXELS { LEFT_OUT_FRACTION } else { 0.0 },
        };
        Self { tolerance, unmerged: SmallVec::new() }
    }

    /// Keeps these instances out of merged impostors, so that they can be drawn without their neighbours.
    pub fn keep_unmerged(&mut self, scene: &Scene, ranges: &InstanceRanges) {
        self.unmerged.push(Arc::clone(&ranges.resolve(scene).chunks_on_paths));
    }

    /// Keeps the labelled instances out of merged impostors, so that they can look different from their neighbours.
    pub fn keep_labels(&mut self, labels: &ResolvedLabels) {
        self.unmerged.push(Arc::clone(&labels.chunks_on_paths));
    }

    pub(super) fn may_merge(&self, path_hash: u64, chunk: usize) -> bool {
        !self.unmerged.iter().any(|chunks| chunks.contains(&(path_hash, chunk)))
    }
}

impl LodTolerance {
    #[inline]
    pub(super) fn within(&self, aabb: &Aabb) -> f64 {
        self.uniform_error.unwrap_or_else(|| self.error.within(aabb))
    }
}

impl LocalView {
    #[inline]
    pub(super) fn inside(&self, placement: &DAffine3) -> Self {
        let inside = |lod: &LodTolerance| LodTolerance {
            error: lod.error.inside(placement),
            uniform_error: lod.uniform_error.map(|error| error / affine::largest_stretch(&placement.matrix3)),
            ..*lod
        };
        Self {
            frustum: self.frustum.map(|frustum| frustum.inside(placement)),
            lod: self.lod.as_ref().map(inside),
        }
    }

    #[inline]
    pub(super) fn may_see(&self, aabb: &Aabb) -> bool {
        self.frustum.as_ref().is_none_or(|frustum| frustum.may_see(aabb))
    }

    /// The meshes to draw for `mesh` in the first of these slots, and the end of the slots that get the same meshes. A
    /// slot gets none if it is outside the frustum, if it is left out, or if its mesh is not at hand.
    #[inline]
    pub(super) fn choose_lod(
        &self,
        fetcher: &Fetcher,
        batch: &Batch,
        mesh: &MeshHandle,
        block: &Block,
        slots: &Range<u32>,
    ) -> (LodMeshes, u32) {
        let Some(lod) = &self.lod else { return (fetcher.mesh(mesh).into_iter().collect(), slots.end) };
        let for_cell = |cell: u32| {
            let own = batch.cells.get(cell as usize);
            if own.is_some_and(|aabb| !self.may_see(aabb)) {
                return None;
            }
            lod_mesh(fetcher, mesh, batch, lod.within(own.unwrap_or(&batch.aabb)) / batch.stretch, lod)
        };
        let mut cell = (slots.start - batch.slots.start) / CELL_SLOTS;
        let chosen = for_cell(cell);
        if let Some(full) = chosen.as_ref().filter(|chosen| chosen.stamp() == mesh.stamp())
            && let all @ [_, ..] = fetcher.patches(full)
        {
            let placement = DAffine3::from_translation(batch.origin)
                * block.transform(slots.start)
                * DAffine3::from_translation(-mesh.origin());
            return (self.inside(&placement).choose_patches(fetcher, all), slots.start + 1);
        }
        let end_of = |cell: u32| {
            if batch.cells.is_empty() || lod.uniform_error.is_some() {
                slots.end
            } else {
                (batch.slots.start + (cell + 1) * CELL_SLOTS).min(slots.end)
            }
        };
        let stamp = |mesh: &Option<Arc<Mesh>>| mesh.as_ref().map(|mesh| mesh.stamp());
        while end_of(cell) < slots.end && stamp(&for_cell(cell + 1)) == stamp(&chosen) {
            cell += 1;
        }
        (chosen.into_iter().collect(), end_of(cell))
    }

    /// The LOD meshes of the patches in the frustum, nearest first.
    fn choose_patches(&self, fetcher: &Fetcher, patches: &[Arc<Mesh>]) -> LodMeshes {
        let Some(lod) = &self.lod else { return patches.iter().cloned().collect() };
        let seen = patches.iter().filter(|patch| self.may_see(&patch.bounds().aabb()));
        let simplified =
            |patch| fetcher.simplified(patch, lod.within(&Mesh::bounds(patch).aabb()), Usage::Few);
        let mut shown: LodMeshes = seen.map(simplified).cloned().collect();
        let depth = |patch: &Mesh| lod.error.depth_of(patch.bounds().sphere().center);
        shown.sort_by(|a, b| depth(a).total_cmp(&depth(b)));
        shown
    }
}

/// The coarsest version of a whole mesh that is within the error: a point, a box, a simplified mesh, or the mesh.
#[inline]
fn lod_mesh(
    fetcher: &Fetcher,
    mesh: &MeshHandle,
    batch: &Batch,
    error: f64,
    lod: &LodTolerance,
) -> Option<Arc<Mesh>> {
    let radius = mesh.bounds().sphere().radius;
    if mesh.triangle_count() > 0 || mesh.element_count() > MAX_EXACT_STROKES {
        if radius < error * lod.left_out_fraction {
            return None;
        }
        if radius <= error * lod.impostor_fraction {
            return Some(Arc::clone(mesh.impostor_mesh()));
        }
    }
    if fits_box(mesh, error * lod.impostor_fraction) && mesh.stamp() == batch.mesh.stamp() {
        return Some(Arc::clone(&CUBE));
    }
    let slots = batch.slots.len();
    if lod.uniform_error.is_none() && slots * mesh.triangle_count() < MIN_TRIANGLES_TO_SIMPLIFY {
        return fetcher.mesh(mesh);
    }
    fetcher.level(mesh, error, if slots >= MIN_MANY_SLOTS { Usage::Many } else { Usage::Few })
}
