use glam::{DVec3, Vec3};

use super::MeshHit;
use crate::material::{AlphaMode, Material};
use crate::mesh::Mesh;

/// Whether a picture of the mesh shows anything where a ray has met it: not the back of a one-sided surface, and
/// not a hole.
pub fn is_drawn(mesh: &Mesh, material: &Material, hit: &MeshHit) -> bool {
    (material.two_sided || !hit.is_back) && passes_alpha_test(mesh, material, hit.triangle, hit.weights)
}

/// Whether the alpha cut-off leaves a point of an element, given how much of it each corner makes up. Textures are
/// read at full size, as in a close view.
pub fn passes_alpha_test(mesh: &Mesh, material: &Material, element: u32, weights: DVec3) -> bool {
    let AlphaMode::Cutoff(cutoff) = material.alpha_mode else { return true };
    let count = mesh.topology.indices_per_element();
    let corners = [0, 1, 2].map(|corner| mesh.indices[element as usize * count + corner % count] as usize);
    let weights = weights.as_vec3();
    let of_vertices = mesh.colors().map(|colors| weights.dot(Vec3::from(corners.map(|at| colors[at].a))));
    let of_texture =
        material.texture.as_ref().zip(mesh.uvs().filter(|_| count == 3)).map(|(texture, uvs)| {
            texture.opacity_at((0..3).map(|corner| uvs[corners[corner]] * weights[corner]).sum())
        });
    material.color.a * of_vertices.unwrap_or(1.0) * of_texture.unwrap_or(1.0) >= cutoff
}
