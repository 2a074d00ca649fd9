use glam::DMat3;

use super::Mesh;
use super::weld::{Welder, for_each_edge};
use crate::affine;

impl Mesh {
    /// The area of the triangles. Computed on first use.
    pub fn area(&self) -> f64 {
        *self.area.get_or_init(|| self.area_under(&DMat3::IDENTITY))
    }

    /// The area of the triangles after a linear map. It visits every triangle.
    pub fn area_under(&self, map: &DMat3) -> f64 {
        let carry = affine::cofactor(map);
        self.triangles()
            .iter()
            .fold(0.0, |sum, &triangle| sum + (carry * self.area_normal(triangle)).length())
            / 2.0
    }
}

/// The volume inside the meshes, if together they are closed: every edge is run along equally often in both
/// directions. It is negative for a surface that faces inward, such as a void.
pub fn enclosed_volume(meshes: &[&Mesh]) -> Option<f64> {
    let mut welder = Welder::default();
    let welded: Vec<_> = meshes.iter().flat_map(|mesh| welder.triangles(mesh)).collect();
    let mut closed = true;
    for_each_edge(&welded, |sides| {
        closed &= sides.iter().filter(|side| side.ascending).count() * 2 == sides.len()
    });

    let apex = meshes.first()?.bounds.aabb().center();
    let cones = meshes.iter().flat_map(|mesh| {
        let shift = mesh.origin - apex;
        mesh.triangles()
            .iter()
            .map(move |&triangle| (mesh.offset(triangle[0]) + shift).dot(mesh.area_normal(triangle)))
    });
    closed.then(|| cones.fold(0.0, |sum, cone| sum + cone) / 6.0)
}
