//! Normals that are smooth up to a crease angle.

use glam::DVec3;
use rustc_hash::FxHashMap;

use super::Mesh;
use super::topology::{DisjointSets, Welder, for_each_edge};

/// Corners that are joined by smooth edges form a fan and share one normal, weighted by their angles.
pub(super) fn add_normals<E>(
    mesh: &mut Mesh,
    crease_angle: f64,
    mut watch: impl FnMut(f64) -> Result<(), E>,
) -> Result<(), E> {
    let welded = Welder::default().triangles(mesh);
    watch(0.2)?;
    let (fans, count) = fans(mesh, welded, crease_angle.cos()).numbered();
    watch(0.6)?;
    let mut sums = vec![DVec3::ZERO; count];
    for (&triangle, fans) in mesh.triangles().iter().zip(fans.as_chunks::<3>().0) {
        fans.iter().zip(mesh.corner_normals(triangle)).for_each(|(&fan, share)| sums[fan as usize] += share);
    }
    watch(0.9)?;

    // Nearly every fan has one vertex. It has more where colours or texture coordinates jump.
    let mut firsts = Vec::<u32>::with_capacity(count);
    let mut others = FxHashMap::default();
    let mut sources = Vec::with_capacity(count);
    let mut normals = Vec::with_capacity(count);
    for (fan, index) in fans.into_iter().zip(&mut mesh.indices) {
        let source = *index as usize;
        let next = sources.len() as u32;
        firsts.extend((fan as usize == firsts.len()).then_some(next));
        let first = firsts[fan as usize];
        let is_first = sources.get(first as usize).is_none_or(|&own| own == source);
        *index = if is_first { first } else { *others.entry((source, fan)).or_insert(next) };
        if *index == next {
            sources.push(source);
            normals.push(sums[fan as usize].normalize_or_zero().as_vec3());
        }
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
    Ok(())
}

fn fans(mesh: &Mesh, welded: Vec<[u32; 3]>, smooth_above: f64) -> DisjointSets {
    let flat: Vec<DVec3> =
        mesh.triangles().iter().map(|&corners| mesh.area_normal(corners).normalize_or_zero()).collect();
    let mut fans = DisjointSets::new(mesh.indices.len());
    for_each_edge(&welded, |sides| {
        if let [a, b] = sides
            && a.ascending != b.ascending
            && flat[a.triangle()].dot(flat[b.triangle()]) >= smooth_above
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
