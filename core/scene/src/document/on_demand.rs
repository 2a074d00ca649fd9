use super::Document;
use crate::error::SceneError;
use crate::scene::materials::check_texture;

/// # Meshes on demand
///
/// A document reads each mesh from its file when the mesh is first needed, and drops it again under a memory budget.
impl Document {
    /// Sets how many bytes the meshes from the document's file may take in memory. The default is 256 MiB.
    ///
    /// A mesh that a frame, a view or the application still holds stays in memory beyond the budget, and so does a mesh
    /// that did not come from the file.
    pub fn set_mesh_budget(&mut self, bytes: usize) {
        self.asset_cache.set_budget(bytes);
    }

    /// How much of the [budget](Self::set_mesh_budget) is in use. A mesh counts with an estimate for its edges and its
    /// indices for picking.
    pub fn mesh_bytes(&self) -> usize {
        self.asset_cache.bytes()
    }

    /// An error for each mesh and each texture of the scene that was needed and could not be read. A view leaves such a
    /// mesh out without failing, so a host asks here what to tell its user.
    pub fn read_errors(&self) -> Vec<SceneError> {
        if self.asset_cache.failures() == 0 {
            return Vec::new();
        }
        let graph = &self.scene.graph;
        let meshes = graph.nodes.iter().filter_map(|(part, entry)| {
            let cause = entry.node.bodies().iter().find_map(|body| body.mesh.failure())?;
            Some(graph.unreadable(part, cause))
        });
        meshes
            .chain(self.scene.materials().filter_map(|(id, _)| check_texture(&self.scene, id).err()))
            .collect()
    }
}
