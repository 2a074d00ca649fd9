//! Level of detail (LOD): simplified meshes, patches and point impostors that are drawn instead of a mesh.
//!
//! All of them have the mesh's origin, so they can be drawn with the mesh's own blocks of transforms.

mod collapse;
mod fan;
mod fit;
mod impostor;
mod levels;
mod patches;
mod worker;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use super::Mesh;

pub use impostor::{Impostor, impostor_mesh};

/// A mesh with no more triangles is not worth simplifying.
const MAX_UNSIMPLIFIED_TRIANGLES: usize = 16;
/// A mesh with more triangles is split into patches, which are culled and simplified separately.
const MAX_UNPATCHED_TRIANGLES: usize = 1 << 15;
/// From this error on, relative to its radius, a mesh with patches is drawn as one merged LOD mesh.
const MIN_MERGED_ERROR: f64 = 1.0 / 128.0;

/// What to do when a mesh's levels of detail have not been built yet.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OnMissingLod {
    /// Build them at once, on the calling thread.
    Wait,
    /// Draw the full mesh, and build them on another thread for later frames.
    Defer,
}

/// The levels of detail of one mesh, each built on first use.
#[derive(Default)]
pub(super) struct LodCache {
    /// A patch's border is locked, so that it meets its neighbours without cracks.
    is_patch: bool,
    patches: Deferred<Vec<Arc<Mesh>>>,
    /// Ordered from fine to coarse.
    levels: Deferred<Vec<LodMesh>>,
    impostor: OnceLock<(Impostor, Arc<Mesh>)>,
}

/// One level of detail.
struct LodMesh {
    mesh: Arc<Mesh>,
    /// The geometric error: the greatest distance from the full mesh.
    error: f64,
}

/// A value that may be built on a worker thread.
#[derive(Default)]
struct Deferred<T> {
    value: OnceLock<T>,
    is_queued: AtomicBool,
}

/// The coarsest LOD mesh whose geometric error is at most `error`, or else the mesh itself.
#[inline]
pub fn simplified(mesh: &Arc<Mesh>, error: f64, on_missing: OnMissingLod) -> &Arc<Mesh> {
    let count = mesh.triangle_count();
    if count <= MAX_UNSIMPLIFIED_TRIANGLES
        || (count > MAX_UNPATCHED_TRIANGLES && error < mesh.bounds.sphere().radius * MIN_MERGED_ERROR)
    {
        return mesh;
    }
    let levels = mesh.lod.levels.get(mesh, on_missing, |mesh| _ = mesh.levels());
    levels.iter().rev().find(|level| level.error <= error).map_or(mesh, |level| &level.mesh)
}

/// The patches into which a large mesh is split. A small mesh has none.
#[inline]
pub fn patches(mesh: &Arc<Mesh>, on_missing: OnMissingLod) -> &[Arc<Mesh>] {
    if mesh.triangle_count() <= MAX_UNPATCHED_TRIANGLES {
        return &[];
    }
    mesh.lod.patches.get(mesh, on_missing, |mesh| _ = mesh.patches())
}

/// Whether the mesh is a patch, or an LOD mesh of a patch.
pub fn is_patch(mesh: &Mesh) -> bool {
    mesh.lod.is_patch
}

/// The mesh's point impostor, and a mesh that holds only that point.
pub fn impostor(mesh: &Mesh) -> &(Impostor, Arc<Mesh>) {
    mesh.lod.impostor.get_or_init(|| {
        let impostor = Impostor::of(mesh);
        (impostor, impostor_mesh(mesh.origin, &[impostor]))
    })
}

impl Mesh {
    /// Builds the mesh's levels of detail (LOD): the simplified meshes that interactive frames draw instead of it.
    ///
    /// A view builds them on another thread when it first needs them. Call this only if frames must not depend on
    /// timing.
    #[doc(alias("LOD", "level of detail", "simplify", "decimate"))]
    pub fn prepare_detail(&self) {
        if self.triangle_count() > MAX_UNSIMPLIFIED_TRIANGLES {
            self.levels();
        }
    }

    fn patches(&self) -> &[Arc<Self>] {
        self.lod.patches.value.get_or_init(|| patches::split(self))
    }

    fn levels(&self) -> &[LodMesh] {
        self.lod.levels.value.get_or_init(|| {
            if self.triangle_count() <= MAX_UNPATCHED_TRIANGLES {
                return levels::build(self, 0.0);
            }
            let merged = patches::merge(self, self.bounds.sphere().radius * MIN_MERGED_ERROR);
            let coarser = levels::build(&merged.mesh, merged.error);
            [merged].into_iter().chain(coarser).collect()
        })
    }
}

impl<T> Deferred<Vec<T>> {
    /// `build` sets the value. The result is empty until it has run.
    #[inline]
    fn get(&self, mesh: &Arc<Mesh>, on_missing: OnMissingLod, build: fn(&Mesh)) -> &[T] {
        match (self.value.get(), on_missing) {
            (Some(value), _) => return value,
            (None, OnMissingLod::Wait) => build(mesh),
            (None, OnMissingLod::Defer) if self.is_queued.swap(true, Ordering::Relaxed) => {}
            (None, OnMissingLod::Defer) => worker::enqueue(mesh, build),
        }
        self.value.get().map_or(&[], Vec::as_slice)
    }
}

#[cfg(test)]
mod tests;
