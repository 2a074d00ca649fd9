use std::collections::HashMap;
use std::collections::hash_map::Entry;

use pleach_geometry::glam::{DVec3, Vec3};
use pleach_geometry::{Mesh, Stamp, Topology, choose_origin};
use serde_json::{Value, json};

use super::materials::Materials;
use super::{File, named};
use crate::progress::Progress;
use crate::writer::{ExportModel, WriteError};

/// Makes a glTF mesh of each part. Parts that differ only in their materials share their accessors.
pub(super) struct Meshes<'a> {
    model: &'a ExportModel<'a>,
    materials: Materials,
    /// Primitives without their material, keyed by the mesh and the bits of the origin that it is written relative to.
    primitives: HashMap<(Stamp, [u64; 3]), Value>,
    is_exact: HashMap<Stamp, bool>,
    progress: &'a Progress,
    elements: usize,
    done: usize,
}

impl<'a> Meshes<'a> {
    pub(super) fn new(model: &'a ExportModel<'a>, progress: &'a Progress, elements: usize) -> Self {
        Self {
            model,
            materials: Materials::default(),
            primitives: HashMap::new(),
            is_exact: HashMap::new(),
            progress,
            elements,
            done: 0,
        }
    }

    /// The index of the mesh, unless the part has no bodies, and the origin of its positions in the part's space.
    pub(super) fn add(
        &mut self,
        variant: usize,
        file: &mut File<'_>,
    ) -> Result<Option<(usize, DVec3)>, WriteError> {
        let origin = self.origin(variant);
        let mut primitives = Vec::new();
        for (mesh, id) in self.model.meshes(variant) {
            let key = (mesh.stamp(), origin.to_array().map(f64::to_bits));
            if let Entry::Vacant(entry) = self.primitives.entry(key) {
                entry.insert(primitive(mesh, origin, file)?);
                self.done += mesh.element_count();
                self.progress.report(self.done, self.elements)?;
            }
            let mut primitive = self.primitives[&key].clone();
            primitive["material"] =
                self.materials.get(id, self.model.material(id), mesh.uvs().is_some(), file)?.into();
            primitives.push(primitive);
        }
        if primitives.is_empty() {
            return Ok(None);
        }
        let name = self.model.variants[variant].node.name();
        let index = file.push("meshes", named(json!({ "primitives": primitives }), name));
        Ok(Some((index, origin)))
    }

    /// Positions are f32, so a part far from the origin is written relative to its centre, unless f32 holds it exactly.
    fn origin(&mut self, variant: usize) -> DVec3 {
        let is_exact = |mesh: &Mesh| mesh.corners().all(|corner| corner.as_vec3().as_dvec3() == corner);
        let meshes = self.model.meshes(variant).map(|(mesh, _)| mesh);
        if meshes.clone().all(|mesh| *self.is_exact.entry(mesh.stamp()).or_insert_with(|| is_exact(mesh))) {
            return DVec3::ZERO;
        }
        choose_origin(meshes.map(|mesh| mesh.bounds().aabb()).flat_map(|aabb| [aabb.min, aabb.max]))
    }
}

fn primitive(mesh: &Mesh, origin: DVec3, file: &mut File<'_>) -> Result<Value, WriteError> {
    let positions =
        mesh.offsets().iter().map(|offset| (mesh.origin() - origin + offset.as_dvec3()).as_vec3());
    if !positions.clone().all(Vec3::is_finite) {
        return Err(WriteError::too_large("a part is too large for the coordinates of glTF"));
    }
    let mut attributes = json!({ "POSITION": file.add_floats(positions.map(<[f32; 3]>::from)) });
    if let Some(normals) = normals(mesh) {
        attributes["NORMAL"] = file.add_floats(normals.into_iter().map(<[f32; 3]>::from)).into();
    }
    if let Some(colors) = mesh.colors() {
        attributes["COLOR_0"] = file
            .add_floats(colors.iter().map(|color| color.to_array().map(|value| value.clamp(0.0, 1.0))))
            .into();
    }
    if let Some(uvs) = mesh.uvs() {
        attributes["TEXCOORD_0"] = file.add_floats(uvs.iter().map(|uv| uv.to_array())).into();
    }
    let mode = match mesh.topology() {
        Topology::Points => 0,
        Topology::Lines => 1,
        Topology::Triangles => 4,
    };
    let indices = file.add_indices(mesh.indices(), mesh.offsets().len());
    Ok(json!({ "attributes": attributes, "indices": indices, "mode": mode }))
}

/// glTF requires normals of unit length. A zero normal is replaced by its triangle's normal.
fn normals(mesh: &Mesh) -> Option<Vec<Vec3>> {
    let mut normals: Vec<_> =
        mesh.normals()?.iter().map(|normal| normal.as_dvec3().normalize_or_zero().as_vec3()).collect();
    if normals.contains(&Vec3::ZERO) && mesh.topology() == Topology::Triangles {
        for triangle in mesh.indices().as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|index| mesh.offsets()[index as usize].as_dvec3());
            for &index in triangle {
                if normals[index as usize] == Vec3::ZERO {
                    normals[index as usize] = (b - a).cross(c - a).normalize_or_zero().as_vec3();
                }
            }
        }
    }
    for normal in &mut normals {
        if *normal == Vec3::ZERO {
            *normal = Vec3::Z;
        }
    }
    Some(normals)
}
