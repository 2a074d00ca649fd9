//! Normals that are smooth up to a crease angle.

use glam::DVec3;
use rustc_hash::FxHashMap;

use super::Mesh;
use super::weld::{DisjointSets, Welder, for_each_edge};

/// Corners that are joined by smooth edges form a fan and share one normal, weighted by their angles.
pub(super) fn add_normals(mesh: &mut Mesh, crease_angle: f64) {
    let flat: Vec<DVec3> =
        mesh.triangles().iter().map(|&corners| mesh.area_normal(corners).normalize_or_zero()).collect();
    let mut fans = DisjointSets::new(mesh.indices.len());
    let smooth_above = crease_angle.cos();
    for_each_edge(&Welder::default().triangles(mesh), |sides| {
        if let [a, b] = sides
            && a.ascending != b.ascending
            && flat[a.triangle()].dot(flat[b.triangle()]) >= smooth_above
        {
            fans.join(a.corners[0], b.corners[1]);
            fans.join(a.corners[1], b.corners[0]);
        }
    });

    let mut sums = vec![DVec3::ZERO; mesh.indices.len()];
    let shares = mesh.triangles().iter().flat_map(|&triangle| mesh.corner_normals(triangle));
    for (corner, share) in (0..).zip(shares) {
        sums[fans.find(corner) as usize] += share;
    }

    let (mut sources, mut normals, mut split) = (Vec::new(), Vec::new(), FxHashMap::default());
    for (corner, index) in (0..).zip(&mut mesh.indices) {
        let (source, fan) = (*index as usize, fans.find(corner));
        *index = *split.entry((source, fan)).or_insert_with(|| {
            sources.push(source);
            normals.push(sums[fan as usize].normalize_or_zero().as_vec3());
            sources.len() as u32 - 1
        });
    }
    let mut renumbered = vec![0; mesh.offsets.len()];
    (0..).zip(&sources).for_each(|(index, &source)| renumbered[source] = index);
    let of_edges = mesh.edges.iter_mut().flat_map(|edge| &mut edge.indices);
    for index in of_edges.chain(mesh.vertices.iter_mut().map(|vertex| &mut vertex.index)) {
        *index = renumbered[*index as usize];
    }
    mesh.offsets = gather(&mesh.offsets, &sources);
    mesh.colors = mesh.colors.as_ref().map(|colors| gather(colors, &sources));
    mesh.uvs = mesh.uvs.as_ref().map(|uvs| gather(uvs, &sources));
    mesh.normals = Some(normals);
}

fn gather<T: Copy>(values: &[T], sources: &[usize]) -> Vec<T> {
    sources.iter().map(|&source| values[source]).collect()
}
