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

/// Tells which meshes are too coarse for one frame.
pub(crate) struct CloseUp<'a> {
    projection: &'a ViewProjection<'a>,
    /// The deviation in pixels that is allowed.
    pixels: f64,
}

impl<'a> CloseUp<'a> {
    /// `error` is the frame's own screen-space error.
    pub(crate) fn new(projection: &'a ViewProjection<'a>, error: f64) -> Self {
        Self { projection, pixels: error.max(MAX_DEVIATION_PIXELS) }
    }

    /// The deviation that does not show anywhere in a placed box.
    pub(crate) fn allowance(&self, world: &DAffine3, aabb: &Aabb) -> f64 {
        // The eye may be inside a large part's box, although all that it looks at is about as far as its target.
        let least =
            self.projection.pixel_size_at(0.5) * self.pixels / affine::largest_stretch(&world.matrix3);
        self.projection.screen_error(self.pixels).inside(world).within(aabb).max(least)
    }

    /// Visits the run in pieces. A piece that is too coarse shows a fine mesh if there is one, and is noted in
    /// `too_coarse`. `world` places the run.
    #[inline]
    pub(crate) fn split(
        &self,
        fine_meshes: &FineMeshes,
        run: &Run<'_>,
        world: &DAffine3,
        too_coarse: &mut CoarseMeshes,
        mut visit: impl FnMut(&Run<'_>, Option<&FineMesh>),
    ) {
        let deviation = refinable_deviation(run);
        let is_near = deviation > 0.0 && deviation > self.allowance(world, &run.aabb);
        let Some(coarse) = is_near.then(|| run.mesh.in_memory()).flatten() else { return visit(run, None) };
        let allowances = self.allowances(run, &coarse, world);
        let Some(least) = allowances.iter().flatten().copied().reduce(f64::min) else {
            return visit(run, None);
        };
        let noted = too_coarse.entry(coarse.stamp()).or_insert_with(|| (coarse.clone(), least));
        noted.1 = noted.1.min(least);

        let fine = fine_meshes.get(&coarse);
        let Some(refined) = fine.and_then(|fine| fine.in_place_of(run)) else { return visit(run, None) };
        let mut start = run.slots.start;
        for alike in allowances.chunk_by(|a, b| a.is_some() == b.is_some()) {
            let slots = start..start + alike.len() as u32;
            start = slots.end;
            match alike[0] {
                Some(_) => visit(&Run { slots, ..refined.clone() }, fine),
                None => visit(&Run { slots, ..run.clone() }, None),
            }
        }
    }

    /// For each slot whose mesh is too coarse, the deviation that would not show.
    fn allowances(&self, run: &Run<'_>, mesh: &Mesh, world: &DAffine3) -> Vec<Option<f64>> {
        let aabb = mesh.bounds().aabb();
        let around_offsets = Aabb { min: aabb.min - mesh.origin(), max: aabb.max - mesh.origin() };
        let frustum = self.projection.frustum();
        let of_slot = |slot: u32| {
            let placement = *world * run.block.transform(slot);
            let allowed = self.allowance(&placement, &around_offsets);
            (mesh.deviation() > allowed && frustum.inside(&placement).may_see(&around_offsets))
                .then_some(allowed)
        };
        run.slots.clone().map(of_slot).collect()
    }
}

impl FineMesh {
    fn in_place_of<'a>(&self, run: &Run<'a>) -> Option<Run<'a>> {
        let mesh = self.mesh()?;
        let face_group = match &run.face_group {
            Some(coarse) => {
                Some(self.submesh(coarse, SubshapeKind::Face, || coarse.subshapes().face_ids().to_vec())?)
            }
            None => None,
        };
        let shown = [face_group.as_ref().unwrap_or(mesh).clone()].into();
        Some(Run { mesh: mesh.clone().into(), face_group, shown, ..run.clone() })
    }
}

/// How far the run's placed meshes stray from their solid, or zero if they cannot be refined. A mesh that is not in
/// memory is drawn coarser anyway.
pub(crate) fn refinable_deviation(run: &Run<'_>) -> f64 {
    let may_refine = cfg!(feature = "nurbs") && !run.is_impostors() && !run.is_boxes();
    let mesh = run.mesh.exact().filter(|_| may_refine).and_then(|_| run.mesh.in_memory());
    let solid = mesh.filter(|mesh| mesh.exact().is_some_and(|exact| exact.brep().is_some()));
    solid.map_or(0.0, |mesh| mesh.deviation() * run.stretch)
}
