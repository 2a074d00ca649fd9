//! Level of detail (LOD): simplified meshes, patches and point impostors that are drawn instead of a mesh.
//!
//! All of them have the mesh's origin, so they can be drawn with the mesh's own blocks of transforms.

mod coarse;
mod collapse;
mod fan;
mod fit;
mod impostor;
mod levels;
mod patches;

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use super::Mesh;
use crate::packed::StoredBytes;
use levels::Effort;

pub(super) use coarse::CoarseLevels;
pub use impostor::{Impostor, impostor_mesh};

/// A mesh with no more triangles is not worth simplifying.
const MAX_UNSIMPLIFIED_TRIANGLES: usize = 16;
/// A mesh with no more triangles is simplified quickly, unless it has many instances. A large model has such meshes by
/// the ten thousand, and fitting their levels would take ten times as long.
const MAX_SMALL_TRIANGLES: usize = 1024;
/// A mesh with more triangles is split into patches, which are culled and simplified separately.
const MAX_UNPATCHED_TRIANGLES: usize = 1 << 15;
/// From this error on, relative to its radius, a mesh with patches is drawn as one merged LOD mesh.
const MIN_MERGED_ERROR: f64 = 1.0 / 128.0;

/// How often a frame draws a mesh, which decides how much its levels of detail are worth.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Usage {
    /// Once, or a few times.
    Few,
    /// So often that every triangle counts.
    Many,
}

/// The levels of detail of one mesh, each built on first use.
#[derive(Default)]
pub(super) struct LodCache {
    /// A patch's border is locked, so that it meets its neighbours without cracks.
    is_patch: bool,
    is_prepared: AtomicBool,
    patches: OnceLock<Box<[Arc<Mesh>]>>,
    /// Ordered from fine to coarse.
    levels: OnceLock<Box<[LodMesh]>>,
    /// The same for a small mesh with [`Usage::Many`].
    fitted_levels: OnceLock<Box<[LodMesh]>>,
    impostor: OnceLock<Box<(Impostor, Arc<Mesh>)>>,
    stored_levels: OnceLock<Box<StoredBytes>>,
}

/// One level of detail.
pub(super) struct LodMesh {
    pub(super) mesh: Arc<Mesh>,
    /// The geometric error: the greatest distance from the full mesh.
    pub(super) error: f64,
}

impl Usage {
    /// Whether a mesh with this many triangles gets better levels than it would otherwise.
    pub(super) fn refines(self, triangles: usize) -> bool {
        self == Self::Many && triangles <= MAX_SMALL_TRIANGLES
    }
}

/// Whether the mesh is a patch, or an LOD mesh of a patch.
pub fn is_patch(mesh: &Mesh) -> bool {
    mesh.lod.is_patch
}

impl Mesh {
    /// Builds the mesh's levels of detail (LOD): the simplified meshes that interactive frames draw instead of it.
    ///
    /// A view builds them on another thread when it first needs them. Call this only if frames must not depend on
    /// timing. A small mesh with many uses also gets finer-spaced levels, which the first frame that needs them then makes.
    #[doc(alias("LOD", "level of detail", "simplify", "decimate"))]
    pub fn prepare_detail(&self) {
        if Self::is_worth_simplifying(self.triangle_count()) {
            self.levels();
            self.lod.is_prepared.store(true, Relaxed);
        }
    }

    pub(super) fn is_worth_simplifying(triangles: usize) -> bool {
        triangles > MAX_UNSIMPLIFIED_TRIANGLES
    }

    /// Whether a level of the whole mesh may be within this error.
    #[inline]
    pub(super) fn may_simplify_to(&self, error: f64) -> bool {
        Self::is_worth_simplifying(self.triangle_count())
            && !(self.needs_patches() && error < self.bounds.sphere().radius * MIN_MERGED_ERROR)
    }

    #[inline]
    pub(super) fn needs_patches(&self) -> bool {
        self.triangle_count() > MAX_UNPATCHED_TRIANGLES
    }

    pub(super) fn has_patches(&self) -> bool {
        self.lod.patches.get().is_some()
    }

    pub(super) fn has_levels(&self) -> bool {
        self.lod.levels.get().is_some()
    }

    /// Whether the fitted levels are there, or must not be left to a worker.
    pub(super) fn may_fit_at_once(&self) -> bool {
        self.lod.fitted_levels.get().is_some() || self.lod.is_prepared.load(Relaxed)
    }

    pub(super) fn patches(&self) -> &[Arc<Self>] {
        self.lod.patches.get_or_init(|| patches::split(self).into())
    }

    pub(super) fn levels(&self) -> &[LodMesh] {
        self.lod.levels.get_or_init(|| self.build_levels().into())
    }

    pub(super) fn fitted_levels(&self) -> &[LodMesh] {
        self.lod.fitted_levels.get_or_init(|| levels::build(self, 0.0, Effort::Thorough).into())
    }

    /// The mesh's point impostor, and a mesh that holds only that point.
    pub(super) fn impostor(&self) -> &(Impostor, Arc<Self>) {
        self.lod.impostor.get_or_init(|| {
            let impostor = Impostor::of(self);
            Box::new((impostor, impostor_mesh(self.origin, &[impostor])))
        })
    }

    /// Levels that are built only for a file are not kept, since most of them would never be drawn.
    pub(super) fn stored_levels(&self, may_simplify: bool) -> Option<StoredBytes> {
        if !may_simplify || !Self::is_worth_simplifying(self.triangle_count()) {
            return None;
        }
        let stored = self.lod.stored_levels.get_or_init(|| {
            let coarse = match self.lod.levels.get() {
                Some(levels) => CoarseLevels::chosen_from(levels, self),
                None => CoarseLevels::chosen_from(&self.build_levels(), self),
            };
            Box::new(coarse.compressed())
        });
        Some(StoredBytes::clone(stored))
    }

    fn build_levels(&self) -> Vec<LodMesh> {
        if !self.needs_patches() {
            let is_small = self.triangle_count() <= MAX_SMALL_TRIANGLES && !self.lod.is_patch;
            return levels::build(self, 0.0, if is_small { Effort::Quick } else { Effort::Thorough });
        }
        let merged = patches::merge(self, self.bounds.sphere().radius * MIN_MERGED_ERROR);
        let coarser = levels::build(&merged.mesh, merged.error, Effort::Thorough);
        [merged].into_iter().chain(coarser).collect()
    }
}

#[cfg(test)]
mod tests;
