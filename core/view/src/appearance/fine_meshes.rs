//! Meshes that are finer than the document's. They replace a solid's mesh where the camera is so close that its facets
//! would show.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use pleach_geometry::{Mesh, Stamp, SubshapeKind, submesh};
use rustc_hash::FxHashMap;

/// The fine meshes of one view, by the stamps of the meshes that they replace.
#[derive(Debug, Clone, Default)]
pub(crate) struct FineMeshes {
    pub(crate) by_coarse: Arc<FxHashMap<Stamp, Arc<FineMesh>>>,
    /// Changes whenever the meshes do.
    pub(crate) stamp: Option<Stamp>,
}

#[derive(Debug)]
pub(crate) struct FineMesh {
    pub(crate) coarse: Weak<Mesh>,
    /// `None` if the solid could not be meshed more finely.
    pub(crate) mesh: Option<Arc<Mesh>>,
    /// The deviation that was asked for, or zero if asking for less would gain nothing.
    pub(crate) tolerance: f64,
    pub(crate) submeshes: Mutex<Vec<SubmeshPair>>,
}

/// A piece of the coarse mesh, and the same piece of the fine mesh.
type SubmeshPair = (Weak<Mesh>, Option<Arc<Mesh>>);

impl FineMeshes {
    pub(crate) fn get(&self, mesh: &Mesh) -> Option<&FineMesh> {
        self.by_coarse.get(&mesh.stamp()).map(Arc::as_ref)
    }
}

impl FineMesh {
    pub(crate) fn mesh(&self) -> Option<&Arc<Mesh>> {
        self.mesh.as_ref()
    }

    /// The counterpart of `coarse`, a submesh of the coarse mesh with the subshapes that `ids` gives in ascending order.
    pub(crate) fn submesh(
        &self,
        coarse: &Arc<Mesh>,
        kind: SubshapeKind,
        ids: impl FnOnce() -> Vec<u64>,
    ) -> Option<Arc<Mesh>> {
        let mut known = self.submeshes.lock().unwrap_or_else(PoisonError::into_inner);
        known.retain(|(own, _)| own.strong_count() > 0);
        if let Some((_, fine)) = known.iter().find(|(own, _)| own.as_ptr() == Arc::as_ptr(coarse)) {
            return fine.clone();
        }
        known.push_mut((Arc::downgrade(coarse), submesh(self.mesh()?, kind, &ids()))).1.clone()
    }
}
