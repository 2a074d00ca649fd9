use std::collections::BTreeMap;
use std::sync::Arc;

use pleach_geometry::{Collider, Mesh, MeshHandle, SubshapeKind, face_submeshes};

use super::ids::MaterialId;

/// Identifies a [`Body`] within its part, whatever the body's index. The bodies of a new part have the ids 0, 1, 2
/// and so on, unless they bring ids of their own.
pub type BodyId = u64;

/// The id of a body that belongs to no part yet.
pub(crate) const UNASSIGNED_BODY: BodyId = u64::MAX;

/// One solid or sheet of a part: a mesh with a name, a visibility, and materials for the whole and for single faces.
/// The mesh carries any [exact geometry](Mesh::exact). A body may also be a mesh of lines or points.
#[derive(Debug, Clone, PartialEq)]
pub struct Body {
    pub(crate) id: BodyId,
    pub(crate) name: Option<Arc<str>>,
    pub(crate) is_visible: bool,
    pub(crate) mesh: MeshHandle,
    pub(crate) material: Option<MaterialId>,
    /// By the id of the face. Never an empty map.
    pub(crate) face_materials: Option<Arc<BTreeMap<u64, MaterialId>>>,
    pub(crate) collider: Option<Box<Collider>>,
}

/// Those faces of a body that have one material.
#[derive(Debug, Clone)]
pub struct FaceGroup {
    /// A mesh of the faces, with the origin and the offsets of the body's mesh.
    pub mesh: Arc<Mesh>,
    /// The faces' own material, or else the body's.
    pub material: Option<MaterialId>,
}

impl Body {
    /// A mesh with a material of the scene, or with `None` the default material.
    pub fn new(mesh: Arc<Mesh>, material: impl Into<Option<MaterialId>>) -> Self {
        Self::of_handle(mesh.into(), material.into())
    }

    pub(crate) fn of_handle(mesh: MeshHandle, material: Option<MaterialId>) -> Self {
        Self {
            id: UNASSIGNED_BODY,
            name: None,
            is_visible: true,
            mesh,
            material,
            face_materials: None,
            collider: None,
        }
    }

    /// Gives the body an id of the application's choice, such as its kernel's. Otherwise the part assigns one.
    #[must_use]
    pub fn with_id(self, id: BodyId) -> Self {
        Self { id, ..self }
    }

    /// The same body with another mesh, as after a regeneration. Faces keep their materials, unless their ids were
    /// traced and the indices differ.
    #[must_use]
    pub fn with_mesh(self, mesh: Arc<Mesh>) -> Self {
        self.with_handle(mesh.into())
    }

    pub(crate) fn with_handle(mut self, mesh: MeshHandle) -> Self {
        self.face_materials.take_if(|_| !share_ids(&mesh, &self.mesh, SubshapeKind::Face));
        Self { mesh, ..self }
    }

    /// Names the body.
    #[must_use]
    pub fn with_name(self, name: impl AsRef<str>) -> Self {
        Self { name: Some(name.as_ref()).filter(|name| !name.is_empty()).map(Arc::from), ..self }
    }

    /// Shows or hides the body.
    #[must_use]
    pub fn with_visible(self, is_visible: bool) -> Self {
        Self { is_visible, ..self }
    }

    /// Gives the faces with these ids materials of their own, and all other faces the body's.
    #[must_use]
    pub fn with_face_materials(self, materials: impl IntoIterator<Item = (u64, MaterialId)>) -> Self {
        let materials = BTreeMap::from_iter(materials);
        Self { face_materials: (!materials.is_empty()).then(|| materials.into()), ..self }
    }

    /// Makes ray picks test a collider in place of the mesh. The collider is not drawn, and box and lasso selection
    /// still use the mesh.
    #[must_use]
    pub fn with_collider(self, collider: impl Into<Option<Collider>>) -> Self {
        Self { collider: collider.into().map(Box::new), ..self }
    }

    /// The body's identity in its part. It has no meaning until the body is in one.
    pub fn id(&self) -> BodyId {
        self.id
    }

    /// The display name. It may be empty, and need not be unique.
    pub fn name(&self) -> &str {
        self.name.as_deref().unwrap_or_default()
    }

    /// Whether the body is shown where its part is. A hidden body is still counted and measured.
    pub fn is_visible(&self) -> bool {
        self.is_visible
    }

    /// The shape that ray picks test in place of the mesh, if there is one.
    pub fn collider(&self) -> Option<Collider> {
        self.collider.as_deref().copied()
    }

    /// The mesh, or `None` if it cannot be read from the document's file.
    ///
    /// A mesh that this call reads stays in memory for as long as the body. [`Scene::load_mesh`](crate::Scene::load_mesh)
    /// keeps to the memory budget instead, and tells why a mesh cannot be read.
    pub fn mesh(&self) -> Option<&Arc<Mesh>> {
        self.mesh.pin().ok()
    }

    /// The mesh, which need not be in memory.
    #[doc(hidden)]
    pub fn handle(&self) -> &MeshHandle {
        &self.mesh
    }

    /// The body's own material. A material in the [`Look`](crate::Look) of the instance replaces it, and those of the
    /// faces too.
    pub fn material(&self) -> Option<MaterialId> {
        self.material
    }

    /// The material of the face with this id: its own, or else the body's.
    pub fn face_material(&self, face: u64) -> Option<MaterialId> {
        self.face_materials.as_ref().and_then(|all| all.get(&face).copied()).or(self.material)
    }

    /// The faces that have materials of their own, in the order of their ids.
    pub fn face_materials(&self) -> impl Iterator<Item = (u64, MaterialId)> + Clone {
        self.face_materials.iter().flat_map(|all| all.iter()).map(|(&face, &material)| (face, material))
    }

    /// Splits the mesh by the materials of its faces. If any face has one, that copies the mesh.
    #[doc(hidden)]
    pub fn face_groups(&self) -> Vec<FaceGroup> {
        self.mesh.load().map_or(Vec::new(), |mesh| self.face_groups_of(&mesh))
    }

    /// `mesh` is the body's own.
    pub(crate) fn face_groups_of(&self, mesh: &Arc<Mesh>) -> Vec<FaceGroup> {
        let mut materials = Vec::from_iter(self.face_materials().map(|(_, material)| Some(material)));
        materials.push(self.material);
        materials.sort_unstable();
        materials.dedup();
        if materials.len() == 1 || self.mesh.triangle_count() == 0 {
            return vec![FaceGroup { mesh: mesh.clone(), material: self.material }];
        }
        let group_of = |face: Option<u64>| {
            materials.binary_search(&face.map_or(self.material, |id| self.face_material(id))).ok()
        };
        let meshes = face_submeshes(mesh, materials.len(), group_of);
        meshes
            .into_iter()
            .zip(materials)
            .filter_map(|(mesh, material)| Some(FaceGroup { mesh: mesh?, material }))
            .collect()
    }

    /// `mesh` is the body's own.
    pub(crate) fn triangle_material(&self, mesh: &Mesh, triangle: u32) -> Option<MaterialId> {
        let face = self.face_materials.as_ref().and_then(|_| mesh.subshapes().face_of(triangle));
        face.map_or(self.material, |face| self.face_material(face))
    }

    pub(crate) fn materials(&self) -> impl Iterator<Item = MaterialId> {
        self.material.into_iter().chain(self.face_materials().map(|(_, material)| material))
    }

    pub(crate) fn set_face_material(&mut self, face: u64, material: Option<MaterialId>) {
        let all = Arc::make_mut(self.face_materials.get_or_insert_default());
        match material {
            Some(material) => all.insert(face, material),
            None => all.remove(&face),
        };
        self.face_materials.take_if(|all| all.is_empty());
    }
}

/// As [`Mesh::shares_ids_with`]. A mesh that cannot be read shares its ids only with itself.
pub(super) fn share_ids(one: &MeshHandle, other: &MeshHandle, kind: SubshapeKind) -> bool {
    one.stamp() == other.stamp()
        || one
            .load()
            .ok()
            .zip(other.load().ok())
            .is_some_and(|(one, other)| one.shares_ids_with(&other, kind))
}
