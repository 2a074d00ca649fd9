//! One pass over a B-rep: discretises its edges, and then meshes its faces in rounds until none asks for finer edges.

use std::borrow::Cow;
use std::sync::OnceLock;

use pleach_geometry::Aabb;
use pleach_geometry::glam::DVec3;
use pleach_geometry::threads;

use super::edge::EdgePolyline;
use super::face::{
    ChordSplit, FaceMeasures, FaceMesh, FaceMesher, Outcome, SolidSize, UvDomain, misrouted_cuts,
};
use super::progress::TessellationProgress;
use super::tolerance::Tolerance;
use crate::brep::{Brep, BrepEdge};
use crate::error::{Defect, NurbsError};
use crate::geometry::cost_of;

/// How many times faces may ask for finer edges.
const MAX_SPLIT_ROUNDS: usize = 8;

/// All that the passes over one B-rep share.
pub(super) struct Tessellator<'a> {
    /// The B-rep, after any mending.
    pub(super) brep: Cow<'a, Brep>,
    progress: &'a TessellationProgress,
    coarse_edges: Vec<EdgePolyline>,
    /// The indices of the faces that use each edge.
    edge_faces: Vec<Vec<usize>>,
    domains: Vec<UvDomain>,
    pub(super) solid: SolidSize,
    /// Each face is measured when it is first meshed. The list is empty if the measures are known already.
    pub(super) measures: Vec<OnceLock<FaceMeasures>>,
    /// Whether each face has been counted as progress.
    counted: Vec<OnceLock<()>>,
}

/// The polyline of each edge, and the mesh or the defect of each face.
pub(super) type Pass = (Vec<EdgePolyline>, Vec<Result<FaceMesh, Defect>>);

impl<'a> Tessellator<'a> {
    pub(super) fn new(
        brep: &'a Brep,
        needs_measures: bool,
        progress: &'a TessellationProgress,
    ) -> Result<Self, NurbsError> {
        _ = progress.spend(brep.edges.iter().map(|edge| cost_of(&edge.curve) / 8).sum());
        progress.check()?;
        let coarse =
            |edge: &BrepEdge| EdgePolyline::coarse(&edge.curve, edge.vertices.map(|at| brep.vertices[at].1));
        let mut coarse_edges = threads::map(&brep.edges, coarse);
        let domains = threads::try_map(&brep.faces, |face| {
            let edges = face.loops.iter().flatten().map(|coedge| &coarse_edges[coedge.edge]);
            let boundary = Vec::from_iter(edges.flat_map(|edge| edge.points.iter().copied()));
            progress.check().map(|()| UvDomain::new(&face.surface, &boundary))
        })?;
        let mut edge_faces = vec![Vec::new(); coarse_edges.len()];
        for (index, face) in brep.faces.iter().enumerate() {
            for coedge in face.loops.iter().flatten() {
                edge_faces[coedge.edge].push(index);
            }
        }
        let mut mended = Cow::Borrowed(brep);
        for (index, curve) in misrouted_cuts(brep, &domains, &coarse_edges, &edge_faces) {
            mended.to_mut().edges[index].curve = curve;
            coarse_edges[index] = coarse(&mended.edges[index]);
        }
        let of_edges = Aabb::around(coarse_edges.iter().flat_map(|edge| edge.points.iter().copied()));
        Ok(Self {
            brep: mended,
            progress,
            solid: SolidSize::new(of_edges, &domains),
            measures: brep.faces.iter().filter(|_| needs_measures).map(|_| OnceLock::new()).collect(),
            counted: vec![OnceLock::new(); brep.faces.len()],
            coarse_edges,
            edge_faces,
            domains,
        })
    }

    /// The largest distance of a vertex from its curves, or of an edge from its surfaces. Gaps so large that they are
    /// defects do not count.
    pub(super) fn largest_gap(&self) -> f64 {
        let of_faces = threads::map(self.brep.faces.iter().zip(&self.domains), |(face, domain)| {
            domain.largest_gap(
                face.loops.iter().flatten().map(|coedge| &self.coarse_edges[coedge.edge].points[..]),
            )
        });
        let gaps = of_faces.into_iter().chain(self.coarse_edges.iter().map(EdgePolyline::vertex_gap));
        gaps.filter(|&gap| gap <= self.solid.max_gap()).fold(0.0, f64::max)
    }

    /// Each face has a tolerance of its own, and an edge takes the finest among its faces.
    pub(super) fn run(&self, tolerances: &[Tolerance]) -> Result<Pass, NurbsError> {
        let mut edges = self.coarse_edges.clone();
        threads::map(edges.iter_mut().zip(&self.edge_faces), |(edge, faces)| {
            let poles: Vec<DVec3> =
                faces.iter().flat_map(|&face| &self.domains[face].poles).map(|pole| pole.point).collect();
            let limits = faces.iter().map(|&face| tolerances[face].limits(self.solid.size));
            if let Some(finest) = limits.min_by(|a, b| a.chordal.total_cmp(&b.chordal)) {
                edge.refine(&poles, finest.for_lines(), self.solid.max_gap(), self.progress);
            }
        });

        let mut outcomes = Vec::from_iter(self.brep.faces.iter().map(|_| Err(Defect::Unbounded)));
        let mut is_pending = vec![true; outcomes.len()];
        for round in 0..=MAX_SPLIT_ROUNDS {
            let run = |(index, outcome): (usize, &mut Result<_, _>)| {
                let mesher = FaceMesher {
                    domain: &self.domains[index],
                    edges: &edges,
                    tolerance: tolerances[index],
                    solid: self.solid,
                    measures: self.measures.get(index),
                    progress: self.progress,
                    may_split_edges: round < MAX_SPLIT_ROUNDS,
                };
                match mesher.run(&self.brep.faces[index].loops) {
                    Ok(Outcome::NeedsFinerEdges(splits)) => return splits,
                    Ok(Outcome::Done(mesh)) => *outcome = Ok(mesh),
                    Err(defect) => *outcome = Err(defect),
                }
                self.counted[index].get_or_init(|| self.progress.count_face());
                Vec::new()
            };
            let pending = outcomes.iter_mut().enumerate().filter(|(index, _)| is_pending[*index]);
            let mut splits: Vec<ChordSplit> = threads::map(pending, run).into_iter().flatten().collect();
            self.progress.check()?;
            if splits.is_empty() {
                break;
            }
            splits.sort_unstable_by_key(|split| (split.chord.coedge.edge, split.chord.index));
            is_pending.fill(false);
            for edge_splits in splits.chunk_by(|a, b| a.chord.coedge.edge == b.chord.coedge.edge) {
                let edge = edge_splits[0].chord.coedge.edge;
                edges[edge].split(edge_splits.iter().map(|split| (split.chord.index, split.pieces)));
                for &face in &self.edge_faces[edge] {
                    is_pending[face] = true;
                }
            }
        }
        Ok((edges, outcomes))
    }
}
