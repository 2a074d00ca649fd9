//! Decides whether a ray's hit is on a visible part of a surface.

use glam::{DVec3, Vec3};

use super::MeshHit;
use crate::material::{AlphaMode, Material};
use crate::mesh::Mesh;

/// Whether the mesh is drawn at a hit: the hit is not on the back of a one-sided surface, and passes the alpha
/// test.
pub fn is_drawn(mesh: &Mesh, material: &Material, hit: &MeshHit) -> bool {
    (material.two_sided || !hit.is_back) && passes_alpha_test(mesh, material, hit.triangle, hit.weights)
}

/// Whether a point of an element passes the alpha test. `weights` are the point's barycentric coordinates. Textures
/// are sampled at full size, without mipmaps.
pub fn passes_alpha_test(mesh: &Mesh, material: &Material, element: u32, weights: DVec3) -> bool {
    let AlphaMode::Cutoff(cutoff) = material.alpha_mode else { return true };
    let count = mesh.topology.indices_per_element();
    let corners = [0, 1, 2].map(|corner| mesh.indices[element as usize * count + corner % count] as usize);
    let weights = weights.as_vec3();
    let vertex_alpha = mesh.colors().map(|colors| weights.dot(Vec3::from(corners.map(|at| colors[at].a))));
    let texture_alpha =
        material.texture.as_ref().zip(mesh.uvs().filter(|_| count == 3)).map(|(texture, uvs)| {
            texture.sample_alpha((0..3).map(|corner| uvs[corners[corner]] * weights[corner]).sum())
        });
    material.color.a * vertex_alpha.unwrap_or(1.0) * texture_alpha.unwrap_or(1.0) >= cutoff
}
