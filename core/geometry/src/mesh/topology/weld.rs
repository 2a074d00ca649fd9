//! Welds vertices with identical positions. Meshes repeat a position wherever normals or colours are discontinuous.

use glam::DVec3;
use rustc_hash::FxHashMap;

use crate::mesh::Mesh;

/// Gives each distinct position a *welded id*, across any number of meshes.
#[derive(Debug, Default)]
pub struct Welder(FxHashMap<[u64; 3], u32>);

impl Welder {
    /// The welded id of each vertex.
    pub(crate) fn vertices(&mut self, mesh: &Mesh) -> Vec<u32> {
        mesh.offsets.iter().map(|offset| self.number(mesh.origin + offset.as_dvec3())).collect()
    }

    /// The mesh's triangles, with welded ids instead of vertex indices.
    pub(crate) fn triangles(&mut self, mesh: &Mesh) -> Vec<[u32; 3]> {
        remap_indices(mesh, &self.vertices(mesh))
    }

    /// The welded id of a position. New positions are numbered consecutively from zero.
    pub fn number(&mut self, position: DVec3) -> u32 {
        let next = self.0.len() as u32;
        // Adding zero turns −0 into 0.
        *self.0.entry((position + 0.0).to_array().map(f64::to_bits)).or_insert(next)
    }
}

/// The mesh's triangles, with each index `i` replaced by `ids[i]`.
pub(crate) fn remap_indices(mesh: &Mesh, ids: &[u32]) -> Vec<[u32; 3]> {
    mesh.triangles().iter().map(|triangle| triangle.map(|index| ids[index as usize])).collect()
}
