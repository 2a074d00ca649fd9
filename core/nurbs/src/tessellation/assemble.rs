//! Joins the triangles of faces into meshes.

use std::sync::Arc;

use pleach_geometry::glam::DVec3;
use pleach_geometry::{Edge, Face, Mesh, MeshBuilder, Topology, Vertex, choose_origin};
use rustc_hash::{FxHashMap, FxHashSet};

use super::edge::EdgePolyline;
use super::face::FaceMesh;
use crate::brep::Brep;
use crate::vectors::point_key;

/// The tessellated faces and edges of a B-rep, from which meshes are built.
#[derive(Debug)]
pub(super) struct MeshedBrep {
    pub(super) faces: Vec<(u64, FaceMesh)>,
    edges: Vec<MeshedEdge>,
    /// All meshes share this origin, so that equal points round to equal f32 offsets.
    origin: DVec3,
}

#[derive(Debug)]
struct MeshedEdge {
    id: u64,
    points: Vec<DVec3>,
    vertices: [u64; 2],
}

impl MeshedBrep {
    pub(super) fn new(brep: &Brep, polylines: Vec<EdgePolyline>, faces: Vec<(u64, FaceMesh)>) -> Self {
        let edges = brep.edges.iter().zip(polylines).map(|(edge, polyline)| MeshedEdge {
            id: edge.id,
            points: polyline.points,
            vertices: edge.vertices.map(|index| brep.vertices[index].0),
        });
        let origin = choose_origin(faces.iter().flat_map(|(_, face)| face.points.iter().copied()));
        Self { edges: edges.collect(), faces, origin }
    }

    pub(super) fn mesh_of<'a>(
        &self,
        chosen: impl IntoIterator<Item = &'a (u64, FaceMesh)>,
    ) -> Option<Arc<Mesh>> {
        let mut offsets = Vec::new();
        let mut normals = Vec::new();
        let mut indices = Vec::new();
        let mut faces = Vec::new();
        let mut edges = Vec::new();
        let mut vertices = Vec::new();
        let mut has_edge = FxHashSet::default();
        let mut has_vertex = FxHashSet::default();
        for &(id, ref face) in chosen {
            let first = offsets.len() as u32;
            let start = (indices.len() / 3) as u32;
            offsets.extend(face.points.iter().map(|&point| (point - self.origin).as_vec3()));
            normals.extend(&face.normals);
            indices.extend(face.triangles.iter().flatten().map(|index| first + index));
            faces.push(Face { id, triangles: start..(indices.len() / 3) as u32 });

            let index_of: FxHashMap<_, _> = face.points.iter().copied().map(point_key).zip(first..).collect();
            for edge in face.coedges.iter().map(|coedge| &self.edges[coedge.edge]) {
                let along = Vec::from_iter(
                    edge.points.iter().filter_map(|&point| index_of.get(&point_key(point)).copied()),
                );
                if along.len() == edge.points.len() && has_edge.insert(edge.id) {
                    let ends = edge.vertices.into_iter().zip([along[0], along[along.len() - 1]]);
                    vertices.extend(
                        ends.filter(|end| has_vertex.insert(end.0)).map(|(id, index)| Vertex { id, index }),
                    );
                    edges.push(Edge { id: edge.id, indices: along });
                }
            }
        }
        let builder = MeshBuilder::from_offsets(Topology::Triangles, self.origin, offsets).indices(indices);
        // Each face has validated its points, so the build fails only if there is no face.
        builder.normals(normals).faces(faces).edges(edges).vertices(vertices).build().ok()
    }
}
