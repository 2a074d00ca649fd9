//! Which vertices and edges coincide. Meshes repeat a position wherever normals or colours jump.

use glam::DVec3;
use rustc_hash::FxHashMap;

use crate::mesh::Mesh;

/// Numbers distinct positions, across any number of meshes.
#[derive(Debug, Default)]
pub struct Welder(FxHashMap<[u64; 3], u32>);

impl Welder {
    /// The number of each vertex's position.
    pub(crate) fn vertices(&mut self, mesh: &Mesh) -> Vec<u32> {
        mesh.offsets.iter().map(|offset| self.number(mesh.origin + offset.as_dvec3())).collect()
    }

    /// The mesh's triangles, with the number of each corner's position in place of its index.
    pub(crate) fn triangles(&mut self, mesh: &Mesh) -> Vec<[u32; 3]> {
        renumbered(mesh, &self.vertices(mesh))
    }

    /// The number of a position. A new one gets the next.
    pub fn number(&mut self, position: DVec3) -> u32 {
        let next = self.0.len() as u32;
        // Adding zero turns −0 into 0.
        *self.0.entry((position + 0.0).to_array().map(f64::to_bits)).or_insert(next)
    }
}

/// The triangles with each index replaced.
pub(crate) fn renumbered(mesh: &Mesh, numbers: &[u32]) -> Vec<[u32; 3]> {
    mesh.triangles().iter().map(|triangle| triangle.map(|index| numbers[index as usize])).collect()
}
