use std::sync::Arc;

use super::Level;
use super::levels::Gatherer;
use crate::mesh::{Mesh, MeshBuilder, PickElementKind};

const MAX_IN_A_PATCH: usize = 1 << 14;

/// It follows the hierarchy that picks use.
pub(super) fn split(mesh: &Mesh) -> Vec<Arc<Mesh>> {
    let Some(index) = mesh.piece_index(PickElementKind::Elements) else { return Vec::new() };
    let mut gatherer = Gatherer::new(mesh);
    let patch = |ranks: std::ops::Range<u32>| {
        let triangles = index.piece_of_rank[ranks.start as usize..ranks.end as usize].iter();
        let corners = triangles.flat_map(|&triangle| mesh.triangles()[triangle as usize]);
        gatherer.gather(corners).build_with(|patch| patch.proxies.is_patch = true)
    };
    index.bvh.clusters(|ranks| ranks.len() <= MAX_IN_A_PATCH).into_iter().map(patch).collect()
}

/// All patches as one mesh again, each as coarse as `error` allows.
pub(super) fn merge(mesh: &Mesh, error: f64) -> Level {
    let coarse = Vec::from_iter(mesh.patches().iter().map(|patch| {
        let level = patch.levels().iter().rev().find(|level| level.error <= error);
        level.map_or((&**patch, 0.0), |level| (&*level.mesh, level.error))
    }));
    let (meshes, errors): (Vec<&Mesh>, Vec<f64>) = coarse.into_iter().unzip();
    let mut offsets = Vec::new();
    let mut indices = Vec::new();
    for each in &meshes {
        indices.extend(each.indices.iter().map(|index| index + offsets.len() as u32));
        offsets.extend(&each.offsets);
    }
    let builder = MeshBuilder::from_offsets(mesh.topology, mesh.origin, offsets).indices(indices);
    let builder = builder.attributes(
        joined(&meshes, Mesh::normals),
        joined(&meshes, Mesh::colors),
        joined(&meshes, Mesh::uvs),
    );
    Level { mesh: builder.build_with(|_| ()), error: errors.into_iter().fold(0.0, f64::max) }
}

fn joined<T: Clone>(meshes: &[&Mesh], array: fn(&Mesh) -> Option<&[T]>) -> Option<Vec<T>> {
    Some(meshes.iter().map(|mesh| array(mesh)).collect::<Option<Vec<_>>>()?.concat())
}
