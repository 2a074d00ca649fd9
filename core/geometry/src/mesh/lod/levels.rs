//! Builds the chain of LOD meshes, from fine to coarse.

use super::LodMesh;
use super::collapse::Simplifier;
use super::fit::fitted;
use crate::mesh::submesh::gathered;
use crate::mesh::{Mesh, MeshBuilder};

/// The first error that is tried, relative to the radius. A mesh's f32 positions resolve little less.
const MIN_ERROR: f32 = 1.0 / 65_536.0;
/// Below this many triangles, levels are cheap and serve many instances, so they are spaced more closely.
const MIN_WIDELY_SPACED_TRIANGLES: usize = 1024;

/// A fit cannot measure a smaller error, relative to the radius.
const MIN_FITTED_ERROR: f64 = 0.05;
/// A fit compares every triangle with every other.
const MAX_TRIANGLE_PAIRS: usize = 1 << 16;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Effort {
    /// Each level has about half the triangles of the one before.
    Quick,
    /// The levels of few triangles are spaced closely, and fitted to the mesh.
    Thorough,
}

/// Ever coarser LOD meshes of a mesh that already has the error `inherited`.
pub(super) fn build(mesh: &Mesh, inherited: f64, effort: Effort) -> Vec<LodMesh> {
    let radius = mesh.bounds.sphere().radius;
    let mut simplifier = Simplifier::new(mesh);
    let mut compactor = VertexCompactor::new(mesh);
    let mut levels = Vec::new();
    let mut previous_count = mesh.triangle_count();
    let mut limit = MIN_ERROR.max((inherited / radius) as f32 / 2.0);
    // From an error of its radius on, a mesh is drawn as a point impostor.
    while limit < 1.0 && radius.is_normal() {
        simplifier.collapse_within(limit);
        let (growth, shrinkage) = match effort {
            Effort::Quick => (2.0, 0.55),
            Effort::Thorough if simplifier.len() < MIN_WIDELY_SPACED_TRIANGLES => (1.12, 0.88),
            Effort::Thorough => (2.0, 0.7),
        };
        if (1..=(previous_count as f64 * shrinkage) as usize).contains(&simplifier.len()) {
            let mesh = compactor
                .compact(simplifier.corners())
                .build_with(|level| level.lod.is_patch = mesh.lod.is_patch);
            levels.push(LodMesh { mesh, error: inherited + f64::from(simplifier.error()) * radius });
            previous_count = simplifier.len();
        }
        limit *= growth;
    }
    if effort == Effort::Thorough && !mesh.lod.is_patch {
        fit_coarse_levels(&mut levels, mesh, inherited);
    }
    // Drop each level whose error is no smaller than that of a coarser level.
    levels.reverse();
    levels.dedup_by(|finer, coarser| finer.error >= coarser.error);
    levels.reverse();
    levels
}

/// Fits each of the coarsest levels to a level with several times as many triangles, or to `source`.
fn fit_coarse_levels(levels: &mut [LodMesh], source: &Mesh, source_error: f64) {
    // Colours and textures are part of the error, which a fit does not measure.
    if source.colors.is_some() || source.uvs.is_some() {
        return;
    }
    for index in (0..levels.len()).rev() {
        let count = levels[index].mesh.triangle_count();
        let mut finer = levels[..index].iter().rev().map(|level| (&*level.mesh, level.error));
        let (fine, inherited) =
            finer.find(|(mesh, _)| mesh.triangle_count() >= 8 * count).unwrap_or((source, source_error));
        if count * fine.triangle_count() <= MAX_TRIANGLE_PAIRS
            && levels[index].error > source.bounds.sphere().radius * MIN_FITTED_ERROR
        {
            let LodMesh { mesh, error } = fitted(&levels[index].mesh, fine);
            levels[index] = LodMesh { mesh, error: inherited + error };
        }
    }
}

/// Builds meshes that hold only the used vertices of a source mesh.
pub(super) struct VertexCompactor<'a> {
    source: &'a Mesh,
    /// The new index of each source vertex. All are `NONE` between calls.
    indices: Vec<u32>,
}

impl<'a> VertexCompactor<'a> {
    const NONE: u32 = u32::MAX;

    pub(super) fn new(source: &'a Mesh) -> Self {
        Self { source, indices: vec![Self::NONE; source.offsets.len()] }
    }

    pub(super) fn compact(&mut self, corners: impl Iterator<Item = u32>) -> MeshBuilder {
        let mut used = Vec::new();
        let indices = Vec::from_iter(corners.map(|vertex| {
            let index = &mut self.indices[vertex as usize];
            if *index == Self::NONE {
                *index = used.len() as u32;
                used.push(vertex);
            }
            *index
        }));
        for &vertex in &used {
            self.indices[vertex as usize] = Self::NONE;
        }
        gathered(self.source, &used).indices(indices)
    }
}
