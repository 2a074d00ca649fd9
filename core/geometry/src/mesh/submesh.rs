use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Face, Mesh, MeshBuilder, SubshapeKind, Topology};

/// Extracts some faces, edges or vertices of a mesh as a mesh of their own. The ids must be in ascending order.
///
/// The result has the same origin and offsets, so under the same transform it has bit-identical depth and does not
/// z-fight.
pub fn submesh(mesh: &Mesh, kind: SubshapeKind, ids: &[u64]) -> Option<Arc<Mesh>> {
    let is_wanted = |id: &u64| ids.binary_search(id).is_ok();
    let (topology, indices): (_, Vec<u32>) = match kind {
        SubshapeKind::Face => return face_submeshes(mesh, 1, |id| is_wanted(&id?).then_some(0)).pop()?,
        SubshapeKind::Edge if mesh.topology == Topology::Triangles => {
            let wanted = mesh.edge_cache().segments.iter().filter(|(id, _)| is_wanted(id));
            return mesh.line_mesh(wanted.map(|&(_, line)| line).collect(), false);
        }
        SubshapeKind::Edge => {
            let edges = ids.iter().filter_map(|&id| mesh.subshapes().edge(id));
            (Topology::Lines, edges.flat_map(|edge| edge.indices.windows(2).flatten().copied()).collect())
        }
        SubshapeKind::Vertex => (
            Topology::Points,
            ids.iter().filter_map(|&id| Some(mesh.subshapes().vertex(id)?.index)).collect(),
        ),
    };
    let offsets = indices.iter().map(|&index| mesh.offsets[index as usize]).collect();
    let normals = mesh.normals().map(|all| indices.iter().map(|&index| all[index as usize]).collect());
    MeshBuilder::from_offsets(topology, mesh.origin, offsets).attributes(normals, None, None).build().ok()
}

/// Sorts a mesh's triangles into `count` meshes by their faces, as [`submesh`] extracts one. `group_of` gives the index
/// of a face's mesh, or `None` to leave the face out. The meshes list the faces that the source lists.
pub fn face_submeshes(
    mesh: &Mesh,
    count: usize,
    group_of: impl Fn(Option<u64>) -> Option<usize>,
) -> Vec<Option<Arc<Mesh>>> {
    let is_listed = !mesh.faces.is_empty();
    let mut groups = vec![FaceGroup::default(); count];
    for (number, triangle) in (0..).zip(mesh.triangles()) {
        let face = if is_listed {
            mesh.listed_face_of(number).map(|face| face.id)
        } else {
            mesh.subshapes().face_of(number)
        };
        if let Some(group) = group_of(face) {
            groups[group].add(triangle, face.filter(|_| is_listed));
        }
    }
    groups.into_iter().map(|group| group.into_mesh(mesh)).collect()
}

#[derive(Clone, Default)]
struct FaceGroup {
    /// The source's index of each vertex.
    vertices: Vec<u32>,
    index_of: FxHashMap<u32, u32>,
    indices: Vec<u32>,
    faces: Vec<Face>,
}

impl FaceGroup {
    fn add(&mut self, triangle: &[u32; 3], face: Option<u64>) {
        let number = self.indices.len() as u32 / 3;
        match (face, self.faces.last_mut()) {
            (Some(id), Some(last)) if last.id == id => last.triangles.end += 1,
            (Some(id), _) => self.faces.push(Face { id, triangles: number..number + 1 }),
            (None, _) => {}
        }
        for &vertex in triangle {
            self.indices.push(*self.index_of.entry(vertex).or_insert_with(|| {
                self.vertices.push(vertex);
                self.vertices.len() as u32 - 1
            }));
        }
    }

    fn into_mesh(self, source: &Mesh) -> Option<Arc<Mesh>> {
        gathered(source, &self.vertices).indices(self.indices).faces(self.faces).build().ok()
    }
}

/// A builder that has these vertices of a mesh, with all their attributes.
pub(super) fn gathered(source: &Mesh, vertices: &[u32]) -> MeshBuilder {
    fn gather<T: Copy>(all: &[T], used: &[u32]) -> Vec<T> {
        used.iter().map(|&vertex| all[vertex as usize]).collect()
    }
    MeshBuilder::from_offsets(source.topology, source.origin, gather(&source.offsets, vertices)).attributes(
        source.normals().map(|all| gather(all, vertices)),
        source.colors().map(|all| gather(all, vertices)),
        source.uvs().map(|all| gather(all, vertices)),
    )
}
