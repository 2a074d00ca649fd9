//! Finds the slots whose meshes are too coarse for a close-up, and draws fine meshes in their place.

use std::sync::Arc;

use pleach_geometry::glam::DAffine3;
use pleach_geometry::{Aabb, Mesh, Stamp, SubshapeKind, affine};
use pleach_scene::batching::Run;
use rustc_hash::FxHashMap;

use crate::appearance::{FineMesh, FineMeshes};
use crate::camera::ViewProjection;

/// A mesh that strays from its surface by more pixels than this is too coarse.
const MAX_DEVIATION_PIXELS: f64 = 1.0;

/// The meshes that a frame found too coarse, each with the largest deviation that would not show.
pub(crate) type CoarseMeshes = FxHashMap<Stamp, (Arc<Mesh>, f64)>;

impl FineMeshes {
    /// Visits the run in pieces. A piece that is too coarse shows a fine mesh if there is one, and is noted in
    /// `too_coarse`. `error` is the frame's own screen-space error.
    #[inline]
    pub(crate) fn split(
        &self,
        run: &Run<'_>,
        projection: &ViewProjection<'_>,
        error: f64,
        too_coarse: &mut CoarseMeshes,
        mut visit: impl FnMut(&Run<'_>, Option<&FineMesh>),
    ) {
        let can_refine =
            cfg!(feature = "nurbs") && run.mesh.exact().is_some_and(|exact| exact.brep().is_some());
        let allowances = if can_refine {
            allowances(run, projection, error.max(MAX_DEVIATION_PIXELS))
        } else {
            Vec::new()
        };
        let Some(least) = allowances.iter().flatten().copied().reduce(f64::min) else {
            return visit(run, None);
        };
        let noted = too_coarse.entry(run.mesh.stamp()).or_insert_with(|| (run.mesh.clone(), least));
        noted.1 = noted.1.min(least);

        let fine = self.get(run.mesh);
        let Some((mesh, surface)) = fine.and_then(|fine| fine.meshes_for(run)) else {
            return visit(run, None);
        };
        let mut start = run.slots.start;
        for alike in allowances.chunk_by(|a, b| a.is_some() == b.is_some()) {
            let slots = start..start + alike.len() as u32;
            start = slots.end;
            match alike[0] {
                Some(_) => {
                    visit(&Run { mesh, surface: &surface, shown: [&surface].into(), slots, ..*run }, fine)
                }
                None => visit(&Run { slots, ..run.clone() }, None),
            }
        }
    }
}

impl FineMesh {
    /// The replacements for a run's mesh and its surface.
    fn meshes_for(&self, run: &Run<'_>) -> Option<(&Arc<Mesh>, Arc<Mesh>)> {
        let mesh = self.mesh()?;
        if Arc::ptr_eq(run.surface, run.mesh) {
            return Some((mesh, mesh.clone()));
        }
        let ids = || run.surface.subshapes().face_ids().to_vec();
        Some((mesh, self.submesh(run.surface, SubshapeKind::Face, ids)?))
    }
}

/// For each slot whose mesh is too coarse, the deviation that spans `pixels`. The list is empty if no slot is near.
fn allowances(run: &Run<'_>, projection: &ViewProjection<'_>, pixels: f64) -> Vec<Option<f64>> {
    let deviation = run.mesh.deviation();
    let aabb = run.mesh.bounds().aabb();
    let error = projection.screen_error(pixels);
    // The eye may be inside a large part's box, although all that it looks at is about as far as its target.
    let least = projection.pixel_size_at(0.5) * pixels;
    let allowance = |placement: &DAffine3, aabb: &Aabb| {
        error.inside(placement).within(aabb).max(least / affine::largest_stretch(&placement.matrix3))
    };
    let max_stretch = 2.0 * run.size / aabb.size().max_element();
    if run.is_impostors() || deviation * max_stretch <= allowance(&run.world, &run.aabb) {
        return Vec::new();
    }
    let around_offsets = Aabb { min: aabb.min - run.mesh.origin(), max: aabb.max - run.mesh.origin() };
    let frustum = projection.frustum();
    let of_slot = |slot: u32| {
        let placement = run.world * run.block.transform(slot);
        let allowed = allowance(&placement, &around_offsets);
        (deviation > allowed && frustum.inside(&placement).may_see(&around_offsets)).then_some(allowed)
    };
    run.slots.clone().map(of_slot).collect()
}
