use glam::Vec3;

use super::{Mesh, MeshHit};
use crate::{AlphaMode, Material};

/// Whether a picture of the mesh shows anything where a ray has met it: not the back of a one-sided surface, and
/// not a hole that the alpha cut-off leaves. Textures are read at full size, as in a close view.
pub fn is_drawn(mesh: &Mesh, material: &Material, hit: &MeshHit) -> bool {
    if hit.is_back && !material.two_sided {
        return false;
    }
    let AlphaMode::Cutoff(cutoff) = material.alpha_mode else { return true };
    let corners = mesh.triangles()[hit.triangle as usize].map(|index| index as usize);
    let weights = hit.weights.as_vec3();
    let of_vertices = mesh.colors().map(|colors| weights.dot(Vec3::from(corners.map(|at| colors[at].a))));
    let of_texture = material.texture.as_ref().zip(mesh.uvs()).map(|(texture, uvs)| {
        texture.opacity_at((0..3).map(|corner| uvs[corners[corner]] * weights[corner]).sum())
    });
    material.color.a * of_vertices.unwrap_or(1.0) * of_texture.unwrap_or(1.0) >= cutoff
}
