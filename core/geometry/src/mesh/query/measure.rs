use glam::DMat3;
use rustc_hash::FxHashMap;

use crate::mesh::Mesh;
use crate::mesh::topology::{DisjointSets, Sealed, Welder, for_each_edge, is_balanced};
use crate::spatial::affine;

impl Mesh {
    /// The area of the triangles. Computed on first use.
    pub fn area(&self) -> f64 {
        *self.area.get_or_init(|| self.area_under(&DMat3::IDENTITY))
    }

    /// The area of the triangles after a linear map. It visits every triangle.
    #[doc(hidden)]
    pub fn area_under(&self, map: &DMat3) -> f64 {
        let carry = affine::cofactor(map);
        self.triangles()
            .iter()
            .fold(0.0, |sum, &triangle| sum + (carry * self.area_normal(triangle)).length())
            / 2.0
    }
}

/// The volume inside the meshes, if together they are closed: every edge is run along equally often in both
/// directions, where vertices that differ only by rounding are one. It is negative for a surface that faces inward,
/// such as a void.
pub fn enclosed_volume(meshes: &[&Mesh]) -> Option<f64> {
    let closed = Sealed::new(meshes).is_closed;
    let apex = meshes.first()?.bounds.aabb().center();
    let cones = meshes.iter().flat_map(|mesh| {
        let shift = mesh.origin - apex;
        mesh.triangles()
            .iter()
            .map(move |&triangle| (mesh.offset(triangle[0]) + shift).dot(mesh.area_normal(triangle)))
    });
    closed.then(|| cones.fold(0.0, |sum, cone| sum + cone) / 6.0)
}

/// The volume inside those of the meshes that are closed together with all that they border on.
pub fn volume_of_closed_sets(meshes: &[&Mesh]) -> f64 {
    let mut welder = Welder::default();
    let mut sets = DisjointSets::new(meshes.len());
    let mut first_with = FxHashMap::default();
    for (number, mesh) in (0..).zip(meshes) {
        let welded = welder.triangles(mesh);
        for_each_edge(&Welder::default().triangles(mesh), |sides| {
            if !is_balanced(sides) {
                let mut ends = sides[0].corners.map(|corner| welded.as_flattened()[corner as usize]);
                ends.sort_unstable();
                sets.join(number, *first_with.entry(ends).or_insert(number));
            }
        });
    }
    let (numbers, count) = sets.numbered();
    let mut members = vec![Vec::new(); count];
    numbers.into_iter().zip(meshes).for_each(|(set, &mesh)| members[set as usize].push(mesh));
    members.iter().filter_map(|set| enclosed_volume(set)).fold(0.0, |sum, volume| sum + volume)
}
