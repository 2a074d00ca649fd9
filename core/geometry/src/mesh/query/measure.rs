//! Surface area and enclosed volume.

use glam::DMat3;
use rustc_hash::FxHashMap;

use crate::mesh::Mesh;
use crate::mesh::topology::{DisjointSets, SewnMesh, Welder, for_each_edge, is_balanced};
use crate::spatial::affine;

impl Mesh {
    /// The surface area: the sum over all triangles. Computed on first use.
    pub fn area(&self) -> f64 {
        *self.area.get_or_init(|| self.area_under(&DMat3::IDENTITY))
    }

    /// The surface area after a linear map. It takes time in proportion to the number of triangles.
    #[doc(hidden)]
    pub fn area_under(&self, map: &DMat3) -> f64 {
        let cofactors = affine::cofactor(map);
        self.triangles()
            .iter()
            .fold(0.0, |sum, &triangle| sum + (cofactors * self.area_normal(triangle)).length())
            / 2.0
    }
}

/// The volume inside the meshes, if together they are closed (watertight): every edge has equally many half-edges
/// in both directions, after vertices that differ only by rounding are welded. The volume is negative for a surface
/// that faces inward, such as a void.
pub fn enclosed_volume(meshes: &[&Mesh]) -> Option<f64> {
    let is_closed = SewnMesh::new(meshes).is_closed;
    let apex = meshes.first()?.bounds.aabb().center();
    let tetrahedra = meshes.iter().flat_map(|mesh| {
        let shift = mesh.origin - apex;
        mesh.triangles()
            .iter()
            .map(move |&triangle| (mesh.offset(triangle[0]) + shift).dot(mesh.area_normal(triangle)))
    });
    is_closed.then(|| tetrahedra.fold(0.0, |sum, tetrahedron| sum + tetrahedron) / 6.0)
}

/// Groups the meshes that share open edges, and sums the volumes of the groups that are closed.
pub fn volume_of_closed_sets(meshes: &[&Mesh]) -> f64 {
    let mut welder = Welder::default();
    let mut sets = DisjointSets::new(meshes.len());
    let mut mesh_at_edge = FxHashMap::default();
    for (number, mesh) in (0..).zip(meshes) {
        let welded = welder.triangles(mesh);
        for_each_edge(&Welder::default().triangles(mesh), |half_edges| {
            if !is_balanced(half_edges) {
                let mut ends = half_edges[0].corners.map(|corner| welded.as_flattened()[corner as usize]);
                ends.sort_unstable();
                sets.join(number, *mesh_at_edge.entry(ends).or_insert(number));
            }
        });
    }
    let (numbers, count) = sets.numbered();
    let mut members = vec![Vec::new(); count];
    for (set, &mesh) in numbers.into_iter().zip(meshes) {
        members[set as usize].push(mesh);
    }
    members.iter().filter_map(|set| enclosed_volume(set)).fold(0.0, |sum, volume| sum + volume)
}
