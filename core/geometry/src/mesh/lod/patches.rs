//! Splits a large mesh into patches that are culled and simplified separately, and merges them for coarse levels.

use std::sync::Arc;

use super::LodMesh;
use super::levels::VertexCompactor;
use crate::mesh::{Mesh, MeshBuilder, PickElementKind};

const MAX_PATCH_TRIANGLES: usize = 1 << 14;

/// The patches are subtrees of the picking BVH.
pub(super) fn split(mesh: &Mesh) -> Vec<Arc<Mesh>> {
    let Some(index) = mesh.pick_index(PickElementKind::Elements) else { return Vec::new() };
    let mut compactor = VertexCompactor::new(mesh);
    let patch = |ranks: std::ops::Range<u32>| {
        let triangles = index.element_of_rank[ranks.start as usize..ranks.end as usize].iter();
        let corners = triangles.flat_map(|&triangle| mesh.triangles()[triangle as usize]);
        compactor.compact(corners).build_with(|patch| patch.lod.is_patch = true)
    };
    index.bvh.clusters(|ranks| ranks.len() <= MAX_PATCH_TRIANGLES).into_iter().map(patch).collect()
}

/// Merges all patches into one mesh, each at the coarsest level that `error` allows.
pub(super) fn merge(mesh: &Mesh, error: f64) -> LodMesh {
    let coarse = Vec::from_iter(mesh.patches().iter().map(|patch| {
        let level = patch.levels().iter().rev().find(|level| level.error <= error);
        level.map_or((&**patch, 0.0), |level| (&*level.mesh, level.error))
    }));
    let (meshes, errors): (Vec<&Mesh>, Vec<f64>) = coarse.into_iter().unzip();
    let mut offsets = Vec::new();
    let mut indices = Vec::new();
    for patch in &meshes {
        indices.extend(patch.indices.iter().map(|index| index + offsets.len() as u32));
        offsets.extend(&patch.offsets);
    }
    let builder = MeshBuilder::from_offsets(mesh.topology, mesh.origin, offsets).indices(indices);
    let builder = builder.attributes(
        concatenated(&meshes, Mesh::normals),
        concatenated(&meshes, Mesh::colors),
        concatenated(&meshes, Mesh::uvs),
    );
    LodMesh { mesh: builder.build_with(|_| ()), error: errors.into_iter().fold(0.0, f64::max) }
}

fn concatenated<T: Clone>(meshes: &[&Mesh], array: fn(&Mesh) -> Option<&[T]>) -> Option<Vec<T>> {
    Some(meshes.iter().map(|mesh| array(mesh)).collect::<Option<Vec<_>>>()?.concat())
}
