use std::sync::Arc;

use pleach_geometry::Mesh;

use super::Scene;
use crate::error::SceneError;
use crate::model::NodeId;

/// # Meshes on demand
impl Scene {
    /// The mesh of the part's body with this index, which is read from the document's file if need be. Unlike
    /// [`Body::mesh`](crate::Body::mesh), this lets the document drop the mesh again once the result is dropped.
    pub fn load_mesh(&self, part: NodeId, body: usize) -> Result<Arc<Mesh>, SceneError> {
        let found = self.part(part)?.bodies().get(body).ok_or(SceneError::UnknownBody { part, body })?;
        Ok(self.graph.load_mesh(self.graph.node_key(part)?, found)?.into_owned())
    }
}
