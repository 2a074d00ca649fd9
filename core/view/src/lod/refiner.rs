//! Meshes solids again for the [`FineMeshes`] of a view, in the background or at once.

use std::sync::Arc;

use pleach_geometry::threads::Task;
use pleach_geometry::{Mesh, Stamp};

use super::close_up::CoarseMeshes;
use crate::appearance::{FineMesh, FineMeshes};

/// A fine mesh is this many times finer than it must be, so that zooming on needs a new one only now and then.
const HEADROOM: f64 = 4.0;
/// A view keeps fine meshes of about this many triangles.
const MAX_TRIANGLES: usize = 1 << 21;
/// One job makes at most this many meshes, so that the coarsest show soon.
const MESHES_PER_JOB: usize = 8;

type Made = Vec<(Stamp, Arc<FineMesh>)>;

#[derive(Debug, Default)]
pub(crate) struct Refiner {
    /// Those of the last frame.
    pub(crate) too_coarse: CoarseMeshes,
    job: Option<Task<Made>>,
}

impl Refiner {
    pub(crate) fn is_working(&self) -> bool {
        self.job.is_some()
    }

    /// Takes over what the thread has finished, and starts it on what is still missing.
    pub(crate) fn poll(&mut self, meshes: &mut FineMeshes) {
        if let Some(made) = self.job.as_mut().and_then(Task::poll) {
            self.job = None;
            made.into_iter().for_each(|made| self.store(made, meshes));
        }
        if self.job.is_none()
            && let missing = self.missing(meshes)
            && !missing.is_empty()
        {
            self.job = Some(Task::start(|| make_all(missing)));
        }
    }

    /// Makes all that is missing on this thread. Returns whether there was anything.
    pub(crate) fn finish(&mut self, meshes: &mut FineMeshes) -> bool {
        let before = meshes.stamp;
        while let missing = self.missing(meshes)
            && !missing.is_empty()
        {
            self.store(make_all(missing), meshes);
        }
        meshes.stamp != before
    }

    /// The meshes that most need refining, each with its tolerance.
    fn missing(&self, meshes: &FineMeshes) -> Vec<(Arc<Mesh>, f64)> {
        let in_use = self.too_coarse.values().filter_map(|(mesh, _)| meshes.get(mesh));
        if in_use.map(triangle_count).sum::<usize>() > MAX_TRIANGLES {
            return Vec::new();
        }
        let is_missing = |(mesh, allowed): &&(Arc<Mesh>, f64)| {
            meshes.get(mesh).is_none_or(|fine| fine.tolerance > *allowed)
        };
        let mut missing = Vec::from_iter(self.too_coarse.values().filter(is_missing));
        missing.sort_by(|a, b| (a.1 / a.0.deviation()).total_cmp(&(b.1 / b.0.deviation())));
        missing
            .into_iter()
            .take(MESHES_PER_JOB)
            .map(|(mesh, allowed)| (mesh.clone(), allowed / HEADROOM))
            .collect()
    }

    /// Past the limit, the meshes that the last frame did not need are dropped.
    fn store(&self, made: Made, meshes: &mut FineMeshes) {
        let all = Arc::make_mut(&mut meshes.by_coarse);
        all.extend(made);
        let is_full = all.values().map(|fine| triangle_count(fine)).sum::<usize>() > MAX_TRIANGLES;
        all.retain(|stamp, fine| {
            fine.coarse.strong_count() > 0 && (!is_full || self.too_coarse.contains_key(stamp))
        });
        meshes.stamp = Some(Stamp::fresh());
    }
}

fn triangle_count(fine: &FineMesh) -> usize {
    fine.mesh().map_or(0, |mesh| mesh.triangle_count())
}

fn make_all(missing: Vec<(Arc<Mesh>, f64)>) -> Made {
    missing.into_iter().map(|(coarse, tolerance)| (coarse.stamp(), make(&coarse, tolerance).into())).collect()
}

/// The mesh at the tolerance or, if that takes too many triangles, at the finest that does not.
fn make(coarse: &Arc<Mesh>, tolerance: f64) -> FineMesh {
    let attempts = std::iter::successors(Some(tolerance), |tried| Some(tried * 8.0));
    let mut attempts = attempts.take_while(|&chord| chord < coarse.deviation()).enumerate();
    let made = attempts.find_map(|(failures, chord)| Some((failures, remesh(coarse, chord)?)));
    FineMesh {
        coarse: Arc::downgrade(coarse),
        tolerance: if matches!(made, Some((0, _))) { tolerance } else { 0.0 },
        mesh: made.map(|(_, mesh)| mesh),
        submeshes: Default::default(),
    }
}

#[cfg(feature = "nurbs")]
fn remesh(coarse: &Mesh, chord: f64) -> Option<Arc<Mesh>> {
    use pleach_nurbs::{TessellationProgress, Tolerance, remesh_with_progress};
    // The points that are tried are about as many as the triangles that result.
    let progress = TessellationProgress::new(MAX_TRIANGLES / 4);
    remesh_with_progress(coarse, Tolerance::absolute(chord).ok()?, &progress).ok()?
}

#[cfg(not(feature = "nurbs"))]
fn remesh(_: &Mesh, _: f64) -> Option<Arc<Mesh>> {
    None
}
