//! What can be drawn in place of a mesh. All of it has the mesh's origin, so the blocks made for that place it too.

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

/// A mesh of no more triangles has nothing worth taking away.
const FEWEST: usize = 16;
/// A mesh of more is cut into patches, which are culled and simplified each by itself.
const MAX_WHOLE: usize = 1 << 15;
/// From this share of its radius on, the error is large enough to draw such a mesh as one again.
const PATCHES_MERGE: f64 = 1.0 / 128.0;

/// What to do about something that has not been simplified yet.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OnMissingLod {
    /// It is simplified at once.
    Wait,
    /// It is drawn as it is, and simplified on another thread for later frames.
    Defer,
}

#[derive(Default)]
pub(super) struct Proxies {
    /// The border of a patch must stay as it is, to meet its neighbours.
    is_patch: bool,
    patches: Later<Vec<Arc<Mesh>>>,
    /// Each is coarser than the one before.
    levels: Later<Vec<Level>>,
    speck: OnceLock<(Impostor, Arc<Mesh>)>,
}

struct Level {
    mesh: Arc<Mesh>,
    /// How far it is from the mesh that it stands for.
    error: f64,
}

#[derive(Default)]
struct Later<T> {
    value: OnceLock<T>,
    is_ordered: AtomicBool,
}

/// The coarsest mesh that is within `error` of this one, which may be itself.
#[inline]
pub fn simplified(mesh: &Arc<Mesh>, error: f64, on_missing: OnMissingLod) -> &Arc<Mesh> {
    let count = mesh.triangle_count();
    if count <= FEWEST || (count > MAX_WHOLE && error < mesh.bounds.sphere().radius * PATCHES_MERGE) {
        return mesh;
    }
    let levels = mesh.proxies.levels.get(mesh, on_missing, |mesh| _ = mesh.levels());
    levels.iter().rev().find(|level| level.error <= error).map_or(mesh, |level| &level.mesh)
}

/// Meshes that together are a large one. A small one has none.
#[inline]
pub fn patches(mesh: &Arc<Mesh>, on_missing: OnMissingLod) -> &[Arc<Mesh>] {
    if mesh.triangle_count() <= MAX_WHOLE {
        return &[];
    }
    mesh.proxies.patches.get(mesh, on_missing, |mesh| _ = mesh.patches())
}

/// Whether it is a patch, or stands for one.
pub fn is_patch(mesh: &Mesh) -> bool {
    mesh.proxies.is_patch
}

/// The mesh as one point, and a mesh of that point.
pub fn impostor(mesh: &Mesh) -> &(Impostor, Arc<Mesh>) {
    mesh.proxies.speck.get_or_init(|| {
        let speck = Impostor::of(mesh);
        (speck, impostor_mesh(mesh.origin, &[speck]))
    })
}

impl Mesh {
    /// Makes the simpler meshes that a moving view draws in its place. A view has that done on another thread when it
    /// first wants them, so this is only for frames that must not depend on timing.
    pub fn prepare_detail(&self) {
        if self.triangle_count() > FEWEST {
            self.levels();
        }
    }

    fn patches(&self) -> &[Arc<Self>] {
        self.proxies.patches.value.get_or_init(|| patches::split(self))
    }

    fn levels(&self) -> &[Level] {
        self.proxies.levels.value.get_or_init(|| {
            if self.triangle_count() <= MAX_WHOLE {
                return levels::of(self, 0.0);
            }
            let merged = patches::merge(self, self.bounds.sphere().radius * PATCHES_MERGE);
            let coarser = levels::of(&merged.mesh, merged.error);
            [merged].into_iter().chain(coarser).collect()
        })
    }
}

impl<T> Later<Vec<T>> {
    /// `make` fills it in. Until then it is empty.
    #[inline]
    fn get(&self, mesh: &Arc<Mesh>, on_missing: OnMissingLod, make: fn(&Mesh)) -> &[T] {
        match (self.value.get(), on_missing) {
            (Some(value), _) => return value,
            (None, OnMissingLod::Wait) => make(mesh),
            (None, OnMissingLod::Defer) if self.is_ordered.swap(true, Ordering::Relaxed) => {}
            (None, OnMissingLod::Defer) => worker::order(mesh, make),
        }
        self.value.get().map_or(&[], Vec::as_slice)
    }
}

#[cfg(test)]
mod tests;
