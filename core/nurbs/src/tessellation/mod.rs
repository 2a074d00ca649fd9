//! Tessellates a B-rep: first its edges, then the faces between them.

mod assemble;
mod discretize;
mod edge;
mod face;
mod orient;
mod progress;
mod tolerance;

use std::hash::Hash;
use std::sync::Arc;

use pleach_geometry::glam::DVec3;
use pleach_geometry::{Mesh, enclosed_volume};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use self::assemble::MeshedBrep;
use self::edge::EdgePolyline;
use self::face::{ChordSplit, FaceMesh, FaceMesher, Outcome, UvDomain};
pub use self::progress::TessellationProgress;
pub use self::tolerance::Tolerance;
use crate::brep::{Brep, Coedge};
use crate::error::{Defect, NurbsError};
use crate::geometry::cost_of;
use crate::vectors::{box_diagonal, distance_to_segment};

/// How many times faces may ask for finer edges.
const MAX_SPLIT_ROUNDS: usize = 8;
/// Modellers leave small gaps between edges and their vertices and surfaces. Gaps up to this fraction of a solid's
/// size are accepted.
const MAX_RELATIVE_GAP: f64 = 2e-3;

/// The result of tessellating a [`Brep`]: its triangle mesh, and the defects of its faces.
#[derive(Debug)]
pub struct Tessellation {
    meshed: MeshedBrep,
    mesh: Option<Arc<Mesh>>,
    is_closed: bool,
    defects: Vec<(u64, Defect)>,
}

impl Tessellation {
    /// The mesh of all faces, with normals, edges and vertices. `None` if no face has triangles. A seam, which has
    /// the same face on both sides, is not among the edges.
    pub fn mesh(&self) -> Option<&Arc<Mesh>> {
        self.mesh.as_ref()
    }

    /// Splits the faces into one mesh for each key, such as a colour, that `sort` returns for their ids. The meshes
    /// meet without cracks.
    pub fn meshes_by<K: Clone + Eq + Hash>(&self, mut sort: impl FnMut(u64) -> K) -> Vec<(K, Arc<Mesh>)> {
        let mut groups = Vec::<(K, Vec<_>)>::new();
        let mut numbers = FxHashMap::default();
        for face in &self.meshed.faces {
            let number = *numbers.entry(sort(face.0)).or_insert_with_key(|key| {
                groups.push((key.clone(), Vec::new()));
                groups.len() - 1
            });
            groups[number].1.push(face);
        }
        let is_whole = groups.len() == 1;
        let mesh = |faces: Vec<_>| if is_whole { self.mesh.clone() } else { self.meshed.mesh_of(faces) };
        groups.into_iter().filter_map(|(key, faces)| Some((key, mesh(faces)?))).collect()
    }

    /// Whether the mesh is watertight. If so, it faces outward, however the faces were oriented.
    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    /// The ids of the defective faces with their defects, in the order in which the faces were added.
    pub fn defects(&self) -> &[(u64, Defect)] {
        &self.defects
    }
}

impl Brep {
    /// Tessellates the faces into triangles, on all cores. A face that fails is left out and listed in
    /// [`Tessellation::defects`]. The only error is that all faces together need more than 30 million points.
    #[doc(alias("triangulate", "BRepMesh_IncrementalMesh"))]
    pub fn tessellate(&self, tolerance: Tolerance) -> Result<Tessellation, NurbsError> {
        tessellate_with_progress(self, tolerance, &TessellationProgress::default())
    }
}

/// [`Brep::tessellate`] on the current thread pool, with a `progress` that other tessellations may share.
pub fn tessellate_with_progress(
    brep: &Brep,
    tolerance: Tolerance,
    progress: &TessellationProgress,
) -> Result<Tessellation, NurbsError> {
    _ = progress.spend(brep.edges.iter().map(|edge| cost_of(&edge.curve) / 8).sum());
    progress.check()?;
    let coarse = |edge: &crate::brep::Edge| {
        EdgePolyline::coarse(&edge.curve, edge.vertices.map(|at| brep.vertices[at].1))
    };
    let mut edges: Vec<_> = brep.edges.par_iter().map(coarse).collect();
    let size = box_diagonal(edges.iter().flat_map(|edge| edge.points.iter().copied()));
    let domains: Vec<_> = (brep.faces.par_iter())
        .map(|face| {
            let boundary =
                face.loops.iter().flatten().flat_map(|coedge| edges[coedge.edge].points.iter().copied());
            progress.check().map(|()| UvDomain::new(&face.surface, &Vec::from_iter(boundary)))
        })
        .collect::<Result<_, _>>()?;

    let mut edge_faces = vec![Vec::new(); edges.len()];
    let max_gap = size * MAX_RELATIVE_GAP;
    for (index, face) in brep.faces.iter().enumerate() {
        for coedge in face.loops.iter().flatten() {
            edge_faces[coedge.edge].push(index);
        }
    }
    edges.par_iter_mut().zip(&edge_faces).for_each(|(edge, faces)| {
        let poles: Vec<DVec3> =
            faces.iter().flat_map(|&face| &domains[face].poles).map(|pole| pole.point).collect();
        edge.refine(&poles, tolerance.limits(size).for_lines(), max_gap, progress);
    });

    let mut outcomes: Vec<Result<FaceMesh, Defect>> =
        brep.faces.iter().map(|_| Err(Defect::Unbounded)).collect();
    let mut is_pending = vec![true; brep.faces.len()];
    for round in 0..=MAX_SPLIT_ROUNDS {
        let run = |(index, outcome): (usize, &mut Result<_, _>)| {
            let face = &brep.faces[index];
            let domain = &domains[index];
            let mesher = FaceMesher {
                domain,
                edges: &edges,
                tolerance,
                size,
                max_gap,
                progress,
                may_split_edges: round < MAX_SPLIT_ROUNDS,
            };
            match mesher.run(&face.loops) {
                Ok(Outcome::NeedsFinerEdges(splits)) => return splits,
                Ok(Outcome::Done(mesh)) => *outcome = Ok(mesh),
                Err(defect) => *outcome = Err(defect),
            }
            if round == 0 {
                progress.count_face();
            }
            Vec::new()
        };
        let mut splits: Vec<ChordSplit> = outcomes
            .par_iter_mut()
            .enumerate()
            .filter(|(index, _)| is_pending[*index])
            .flat_map_iter(run)
            .collect();
        progress.check()?;
        if splits.is_empty() {
            break;
        }
        splits.sort_unstable_by_key(|split| (split.chord.coedge.edge, split.chord.index));
        is_pending.fill(false);
        for edge_splits in splits.chunk_by(|a, b| a.chord.coedge.edge == b.chord.coedge.edge) {
            let edge = edge_splits[0].chord.coedge.edge;
            edges[edge].split(edge_splits.iter().map(|split| (split.chord.index, split.pieces)));
            for &face in &edge_faces[edge] {
                is_pending[face] = true;
            }
        }
    }
    Ok(finish(brep, edges, outcomes))
}

fn finish(brep: &Brep, edges: Vec<EdgePolyline>, outcomes: Vec<Result<FaceMesh, Defect>>) -> Tessellation {
    let mut faces = Vec::new();
    let mut shells = Vec::new();
    let mut defects = Vec::new();
    for (face, outcome) in brep.faces.iter().zip(outcomes) {
        match outcome {
            Ok(mesh) => {
                if mesh.is_rough {
                    defects.push((face.id, Defect::Rough));
                }
                faces.push((face.id, mesh));
                shells.push(face.shell);
            }
            Err(_) if has_no_area(&face.loops, &edges) => {}
            Err(defect) => defects.push((face.id, defect)),
        }
    }
    orient::make_consistent(&mut faces, edges.len());
    let mut meshed = MeshedBrep::new(brep, edges, faces);
    let mut mesh = meshed.mesh_of(&meshed.faces);
    let is_closed = mesh.as_ref().is_some_and(|mesh| enclosed_volume(&[mesh]).is_some());
    if is_closed && orient::face_outward(&mut meshed.faces, &shells) {
        mesh = meshed.mesh_of(&meshed.faces);
    }
    Tessellation { meshed, mesh, is_closed, defects }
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
