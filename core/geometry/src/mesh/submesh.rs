use std::sync::Arc;

use super::{Mesh, MeshBuilder, SubshapeKind, Topology};

/// Extracts some faces, edges or vertices of a mesh as a mesh of their own. The ids must be in ascending order.
///
/// The result has the same origin and offsets, so under the same transform it has bit-identical depth and does not
/// z-fight.
pub fn submesh(mesh: &Mesh, kind: SubshapeKind, ids: &[u64]) -> Option<Arc<Mesh>> {
    let subshapes = mesh.subshapes();
    let is_wanted = |id: &u64| ids.binary_search(id).is_ok();
    let (topology, indices): (_, Vec<u32>) = match kind {
        SubshapeKind::Face => {
            let all = mesh.triangles().iter().zip(&subshapes.faces);
            let wanted = all.filter(|(_, face)| face.as_ref().is_some_and(is_wanted));
            (Topology::Triangles, wanted.flat_map(|(&triangle, _)| triangle).collect())
        }
        SubshapeKind::Edge if mesh.topology == Topology::Triangles => {
            let wanted = mesh.edge_cache().segments.iter().filter(|(id, _)| is_wanted(id));
            return mesh.line_mesh(wanted.map(|&(_, line)| line).collect(), false);
        }
        SubshapeKind::Edge => {
            let edges = ids.iter().filter_map(|&id| subshapes.edge(id));
            (Topology::Lines, edges.flat_map(|edge| edge.indices.windows(2).flatten().copied()).collect())
        }
        SubshapeKind::Vertex => {
            (Topology::Points, ids.iter().filter_map(|&id| Some(subshapes.vertex(id)?.index)).collect())
        }
    };
    let offsets = indices.iter().map(|&index| mesh.offsets[index as usize]).collect();
    let normals = mesh.normals().map(|all| indices.iter().map(|&index| all[index as usize]).collect());
    MeshBuilder::from_offsets(topology, mesh.origin, offsets).attributes(normals, None, None).build().ok()
}
