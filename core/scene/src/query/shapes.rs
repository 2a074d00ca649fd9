use pleach_geometry::glam::DAffine3;
use pleach_geometry::{EdgeGeometry, FaceGeometry, Mesh, SubshapeKind};

use crate::error::SceneError;
use crate::instance::Instance;
use crate::model::Subshape;
use crate::scene::Scene;

/// # Faces and edges
///
/// These are [`Mesh::face_geometry`] and [`Mesh::edge_geometry`] in world coordinates. Under a transform that stretches
/// one direction more than another, a round shape is no longer round, and areas and lengths are approximate.
impl Scene {
    /// The shape and the area of a face of the instance.
    #[doc(alias = "diameter")]
    pub fn face_geometry(&self, part: &Instance, face: Subshape) -> Result<FaceGeometry, SceneError> {
        self.subshape_geometry(part, face, SubshapeKind::Face, Mesh::face_geometry_under)
    }

    /// The shape and the length of an edge of the instance.
    pub fn edge_geometry(&self, part: &Instance, edge: Subshape) -> Result<EdgeGeometry, SceneError> {
        self.subshape_geometry(part, edge, SubshapeKind::Edge, Mesh::edge_geometry_under)
    }

    fn subshape_geometry<T>(
        &self,
        part: &Instance,
        subshape: Subshape,
        kind: SubshapeKind,
        geometry: fn(&Mesh, u64, &DAffine3) -> Option<T>,
    ) -> Result<T, SceneError> {
        let world = self.world_transform(part)?;
        let body = self.part(part.node())?.body_index(subshape.body).filter(|_| subshape.kind == kind);
        let mesh = body.map(|body| self.load_mesh(part.node(), body)).transpose()?;
        mesh.and_then(|mesh| geometry(&mesh, subshape.id, &world))
            .ok_or(SceneError::UnknownSubshape { part: part.node(), subshape })
    }
}
