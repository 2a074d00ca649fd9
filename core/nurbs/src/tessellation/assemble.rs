//! Joins the triangles of faces into one oriented mesh, and their measures into its exact geometry.

use std::sync::Arc;

use pleach_geometry::glam::DVec3;
use pleach_geometry::{
    Edge, ExactGeometry, Face, MassProperties, Mesh, MeshBuilder, Moments, Topology, Vertex, choose_origin,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::edge::EdgePolyline;
use super::face::FaceMesh;
use super::orient;
use super::rounds::{Pass, Tessellator};
use crate::brep::{Brep, Coedge};
use crate::error::{Defect, NurbsError};
use crate::vectors::{distance_to_segment, point_key};

/// The result of one pass.
pub(super) struct MeshedBrep {
    pub(super) faces: Vec<FaceMesh>,
    /// The index in the B-rep of each of `faces`.
    pub(super) indices: Vec<usize>,
    edges: Vec<EdgePolyline>,
    pub(super) defects: Vec<(u64, Defect)>,
    /// The triangles alone, if they are watertight.
    pub(super) closed_mesh: Option<Arc<Mesh>>,
}

impl MeshedBrep {
    pub(super) fn new(brep: &Brep, (edges, outcomes): Pass) -> Self {
        let mut this =
            Self { faces: Vec::new(), indices: Vec::new(), edges, defects: Vec::new(), closed_mesh: None };
        for (index, (face, outcome)) in brep.faces.iter().zip(outcomes).enumerate() {
            match outcome {
                Ok(mesh) => {
                    this.defects.extend(mesh.is_rough.then_some((face.id, Defect::Rough)));
                    this.faces.push(mesh);
                    this.indices.push(index);
                }
                Err(_) if has_no_area(&face.loops, &this.edges) => {}
                Err(defect) => this.defects.push((face.id, defect)),
            }
        }
        orient::make_consistent(&mut this.faces, this.edges.len());
        this.closed_mesh = this.triangles(brep).build().ok().filter(|mesh| mesh.enclosed().is_some());
        let shells = Vec::from_iter(this.indices.iter().map(|&index| brep.faces[index].shell));
        if this.closed_mesh.is_some() && orient::face_outward(&mut this.faces, &shells) {
            this.closed_mesh = this.triangles(brep).build().ok();
        }
        this
    }

    /// The exact volume, if the B-rep is a solid and its faces are closed.
    pub(super) fn volume(&self, tessellator: &Tessellator<'_>) -> Option<MassProperties> {
        self.closed_mesh.as_ref().filter(|_| !tessellator.brep.is_sheet)?;
        let mut moments = Moments::ZERO;
        for (face, &index) in self.faces.iter().zip(&self.indices) {
            moments += tessellator.measures[index].get()?.flipped_if(face.is_flipped).moments;
        }
        Some(moments.about(tessellator.solid.center)).filter(|volume| volume.mass() > 0.0)
    }

    /// The measures, and the B-rep with its faces oriented as the triangles are.
    pub(super) fn exact_geometry(
        &self,
        tessellator: &Tessellator<'_>,
    ) -> Result<Arc<ExactGeometry>, NurbsError> {
        let mut oriented = Brep::clone(&tessellator.brep);
        let mut faces = Vec::new();
        for (mesh, &index) in self.faces.iter().zip(&self.indices) {
            let face = &mut oriented.faces[index];
            let measures = tessellator.measures[index].get().map(|own| own.flipped_if(mesh.is_flipped));
            faces.extend(measures.map(|measures| (face.id, measures.geometry)));
            if mesh.is_flipped {
                face.surface = face.surface.reversed();
            }
            if mesh.is_flipped != mesh.has_reversed_loops {
                face.reverse_loops();
            }
        }
        let mut is_used = vec![false; self.edges.len()];
        for coedge in self.faces.iter().flat_map(|face| &face.coedges) {
            is_used[coedge.edge] = true;
        }
        let used = (0..is_used.len()).filter(|&index| is_used[index]);
        let edges = used.map(|index| (oriented.edges[index].id, self.edges[index].geometry())).collect();
        Ok(ExactGeometry::with_brep(faces, edges, self.volume(tessellator), oriented.encode())?)
    }

    /// The mesh with its normals, edges and vertices.
    pub(super) fn mesh(&self, brep: &Brep, exact: Arc<ExactGeometry>) -> Result<Arc<Mesh>, NurbsError> {
        let mut edges = Vec::new();
        let mut vertices = Vec::new();
        let mut has_edge = vec![false; self.edges.len()];
        let mut has_vertex = vec![false; brep.vertices.len()];
        let mut first = 0;
        for face in &self.faces {
            let index_of: FxHashMap<_, _> = face.points.iter().copied().map(point_key).zip(first..).collect();
            first += face.points.len() as u32;
            for &Coedge { edge, .. } in &face.coedges {
                let along =
                    self.edges[edge].points.iter().map(|&point| index_of.get(&point_key(point)).copied());
                let Some(indices) = along.collect::<Option<Vec<_>>>() else { continue };
                if std::mem::replace(&mut has_edge[edge], true) {
                    continue;
                }
                for (vertex, index) in
                    brep.edges[edge].vertices.into_iter().zip([indices[0], indices[indices.len() - 1]])
                {
                    if !std::mem::replace(&mut has_vertex[vertex], true) {
                        vertices.push(Vertex { id: brep.vertices[vertex].0, index });
                    }
                }
                edges.push(Edge { id: brep.edges[edge].id, indices });
            }
        }
        let normals = Vec::from_iter(self.faces.iter().map(|face| &face.normals[..])).concat();
        Ok(self.triangles(brep).normals(normals).edges(edges).vertices(vertices).exact(exact).build()?)
    }

    fn triangles(&self, brep: &Brep) -> MeshBuilder {
        let origin = choose_origin(self.faces.iter().flat_map(|face| face.points.iter().copied()));
        let mut offsets = Vec::with_capacity(self.faces.iter().map(|face| face.points.len()).sum());
        let mut indices = Vec::with_capacity(self.faces.iter().map(|face| 3 * face.triangles.len()).sum());
        let mut faces = Vec::with_capacity(self.faces.len());
        for (face, &index) in self.faces.iter().zip(&self.indices) {
            let first = offsets.len() as u32;
            let start = (indices.len() / 3) as u32;
            offsets.extend(face.points.iter().map(|&point| (point - origin).as_vec3()));
            indices.extend(face.triangles.iter().flatten().map(|index| first + index));
            faces.push(Face { id: brep.faces[index].id, triangles: start..(indices.len() / 3) as u32 });
        }
        MeshBuilder::from_offsets(Topology::Triangles, origin, offsets).indices(indices).faces(faces)
    }
}

/// Whether a face's boundary lies on one line. Some modellers write such faces, and nothing is lost without them.
fn has_no_area(loops: &[Vec<Coedge>], edges: &[EdgePolyline]) -> bool {
    let mut used = FxHashSet::default();
    // An edge that is used twice is a seam, so the face covers a whole turn of the surface.
    if !loops.iter().flatten().all(|coedge| used.insert(coedge.edge) && edges[coedge.edge].defect.is_none()) {
        return false;
    }
    let points = || loops.iter().flatten().flat_map(|coedge| edges[coedge.edge].points.iter().copied());
    let farthest =
        |from: DVec3| points().max_by(|a, b| a.distance_squared(from).total_cmp(&b.distance_squared(from)));
    let Some(start) = points().next().and_then(farthest) else { return false };
    let end = farthest(start).unwrap_or(start);
    start != end
        && points().all(|point| distance_to_segment(point, [start, end]) <= start.distance(end) * 1e-6)
}
