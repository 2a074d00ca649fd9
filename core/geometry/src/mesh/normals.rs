//! Computes vertex normals that are smooth up to a crease angle.

use glam::DVec3;
use rustc_hash::FxHashMap;

use super::Mesh;
use super::topology::{DisjointSets, Welder, for_each_edge};

/// Corners that are joined by smooth edges form a fan and share one normal, weighted by their angles.
pub(super) fn add_normals<E>(
    mesh: &mut Mesh,
    crease_angle: f64,
    mut on_progress: impl FnMut(f64) -> Result<(), E>,
) -> Result<(), E> {
    let welded = Welder::default().triangles(mesh);
    on_progress(0.2)?;
    let (fans, count) = smooth_fans(mesh, welded, crease_angle.cos()).numbered();
    on_progress(0.6)?;
    let mut sums = vec![DVec3::ZERO; count];
    for (&triangle, fans) in mesh.triangles().iter().zip(fans.as_chunks::<3>().0) {
        for (&fan, normal) in fans.iter().zip(mesh.corner_normals(triangle)) {
            sums[fan as usize] += normal;
        }
    }
    on_progress(0.9)?;

    // Nearly every fan becomes one vertex. A fan needs several where colours or texture coordinates are
    // discontinuous.
    let mut first_vertex = Vec::<u32>::with_capacity(count);
    let mut extra_vertices = FxHashMap::default();
    let mut sources = Vec::with_capacity(count);
    let mut normals = Vec::with_capacity(count);
    for (fan, index) in fans.into_iter().zip(&mut mesh.indices) {
        let source = *index as usize;
        let next = sources.len() as u32;
        if fan as usize == first_vertex.len() {
            first_vertex.push(next);
        }
        let first = first_vertex[fan as usize];
        let is_first = sources.get(first as usize).is_none_or(|&own| own == source);
        *index = if is_first { first } else { *extra_vertices.entry((source, fan)).or_insert(next) };
        if *index == next {
            sources.push(source);
            normals.push(sums[fan as usize].normalize_or_zero().as_vec3());
        }
    }
    let mut new_index = vec![0; mesh.offsets.len()];
    for (index, &source) in (0..).zip(&sources) {
        new_index[source] = index;
    }
    let of_edges = mesh.edges.iter_mut().flat_map(|edge| &mut edge.indices);
    for index in of_edges.chain(mesh.vertices.iter_mut().map(|vertex| &mut vertex.index)) {
        *index = new_index[*index as usize];
    }
    mesh.offsets = gather(&mesh.offsets, &sources);
    mesh.colors = mesh.colors.as_ref().map(|colors| gather(colors, &sources));
    mesh.uvs = mesh.uvs.as_ref().map(|uvs| gather(uvs, &sources));
    mesh.normals = Some(normals);
    Ok(())
}

fn smooth_fans(mesh: &Mesh, welded: Vec<[u32; 3]>, crease_cosine: f64) -> DisjointSets {
    let face_normals: Vec<DVec3> =
        mesh.triangles().iter().map(|&corners| mesh.area_normal(corners).normalize_or_zero()).collect();
    let mut fans = DisjointSets::new(mesh.indices.len());
    for_each_edge(&welded, |half_edges| {
        if let [a, b] = half_edges
            && a.ascending != b.ascending
            && face_normals[a.triangle()].dot(face_normals[b.triangle()]) >= crease_cosine
        {
            fans.join(a.corners[0], b.corners[1]);
            fans.join(a.corners[1], b.corners[0]);
        }
    });
    fans
}

fn gather<T: Copy>(values: &[T], sources: &[usize]) -> Vec<T> {
    sources.iter().map(|&source| values[source]).collect()
}
