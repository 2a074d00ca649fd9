//! Tessellates one trimmed face.
//!
//! The trimming loops are put in order (`loops`) and projected into the surface's parameter space (`projection`).
//! There they are arranged as an outer loop with holes (`trim`), with a seam where the face wraps round (`seam`).
//! The enclosed region is seeded with points (`grid`), triangulated (`triangulation`) and refined (`refine`).
//! The same region is then measured (`integrate`), and its shape is named (`recognize`).
//!
//! The parameters decide only which points are connected. The boundary's points are those of the edges, so adjacent
//! faces meet exactly.

mod grid;
mod heal;
mod integrate;
mod loops;
mod measures;
mod mesh;
mod projection;
mod recognize;
mod refine;
mod seam;
mod sheet;
mod threads;
mod triangulation;
mod trim;
mod uv_domain;
mod uv_loop;

use std::sync::OnceLock;

use pleach_geometry::glam::DVec2;

use self::grid::Grid;
pub(crate) use self::measures::FaceMeasures;
pub(crate) use self::mesh::FaceMesh;
pub(crate) use self::threads::misrouted_cuts;
use self::triangulation::Triangulation;
pub(crate) use self::uv_domain::{SolidSize, UvDomain};
use self::uv_loop::{UvLoop, UvVertex};
use crate::brep::Coedge;
use crate::error::Defect;
use crate::tessellation::edge::{Chord, EdgePolyline};
use crate::tessellation::progress::TessellationProgress;
use crate::tessellation::tolerance::{DeviationLimits, Tolerance, is_detached};
use crate::vectors::{angle_between, box_diagonal, distance_to_segment};

/// The most points that one face may have.
const MAX_POINTS: usize = 1 << 21;

/// One attempt at tessellating one face.
pub(crate) struct FaceMesher<'a> {
    pub(crate) domain: &'a UvDomain,
    pub(crate) edges: &'a [EdgePolyline],
    pub(crate) tolerance: Tolerance,
    pub(crate) solid: SolidSize,
    /// Where the face's measures go, if they are wanted.
    pub(crate) measures: Option<&'a OnceLock<FaceMeasures>>,
    pub(crate) progress: &'a TessellationProgress,
    /// Whether the result may be [`Outcome::NeedsFinerEdges`].
    pub(crate) may_split_edges: bool,
}

pub(crate) enum Outcome {
    Done(FaceMesh),
    /// These chords must be split first, for this face and its neighbours alike.
    NeedsFinerEdges(Vec<ChordSplit>),
}

pub(crate) struct ChordSplit {
    pub(crate) chord: Chord,
    pub(crate) pieces: usize,
}

impl FaceMesher<'_> {
    pub(crate) fn run(&self, loops: &[Vec<Coedge>]) -> Result<Outcome, Defect> {
        let (chained, seams) = loops::chain(loops, self.edges, self.solid.max_gap())?;
        let mut loops = Vec::from_iter(chained.iter().map(|coedges| loops::vertices(coedges, self.edges)));
        let seeds = self.domain.seeds();
        self.progress.spend(loops.iter().map(|vertices| vertices.len() + seeds.len() / 128).sum())?;
        let gap =
            loops.iter_mut().map(|vertices| self.domain.project_loop(vertices, &seeds)).fold(0.0, f64::max);
        if is_detached(gap, self.solid.max_gap(), self.domain.size) {
            return Err(Defect::EdgeOffSurface);
        }
        if self.may_split_edges
            && let splits =
                Vec::from_iter(loops.iter().flat_map(|vertices| self.splits_for_surface(vertices)))
            && !splits.is_empty()
        {
            return Ok(Outcome::NeedsFinerEdges(splits));
        }

        let is_reversed = self.domain.is_reversed;
        let (uv_loops, backwards) = self.enclose(&loops, &seams)?;
        let mut outcome = self.triangulate(&uv_loops)?;
        if let Outcome::Done(mesh) = &mut outcome {
            let gap = mesh.coedges.iter().map(|coedge| self.edges[coedge.edge].gap).fold(gap, f64::max);
            mesh.is_rough |= gap > self.solid.max_gap().max(self.tolerance.limits(self.solid.size).chordal);
            if let Some(measures) = self.measures.filter(|measures| measures.get().is_none()) {
                _ = measures.set(self.measure(&uv_loops, mesh, gap)?.flipped_if(is_reversed));
            }
            if is_reversed {
                mesh.flip();
            }
            mesh.is_flipped = false;
            mesh.has_reversed_loops = backwards != is_reversed;
        }
        Ok(outcome)
    }

    fn triangulate(&self, uv_loops: &[UvLoop]) -> Result<Outcome, Defect> {
        let limits = self.limits_within(uv_loop::bounds(uv_loops));
        let grid = Grid::new(self.domain, uv_loops, limits.for_lines(), self.progress)?;
        let mut triangulation = Triangulation::new(self.domain, uv_loops, &grid, self.progress)?;
        if self.may_split_edges
            && let splits = self.splits_for_crossings(&triangulation, uv_loops, limits)
            && !splits.is_empty()
        {
            return Ok(Outcome::NeedsFinerEdges(splits));
        }
        let is_rough = !self.domain.is_plane() && !refine::refine(&mut triangulation, limits, self.progress)?;
        let mut mesh = FaceMesh::new(&triangulation, uv_loops, limits, is_rough);
        if triangulation.is_irregular {
            heal::close_gaps(&mut mesh, self.domain, uv_loops, self.solid.max_gap().max(limits.chordal))?;
        }
        mesh.validated().map(Outcome::Done)
    }

    /// A face can be far larger than all edges together, such as a sphere with a small hole.
    fn limits_within(&self, bounds: [DVec2; 2]) -> DeviationLimits {
        self.tolerance.limits(self.solid.size.max(box_diagonal(self.domain.sample_points(bounds)) / 1.5))
    }

    /// Splits for the chords that are close enough to their curve, but not to the surface.
    fn splits_for_surface<'a>(&'a self, vertices: &'a [UvVertex]) -> impl Iterator<Item = ChordSplit> + 'a {
        let limits = self.tolerance.limits(self.solid.size);
        let surface = &self.domain.surface;
        let next = vertices.iter().cycle().skip(1);
        vertices.iter().zip(next).filter_map(move |(from, to)| {
            let chord = from.chord?;
            if vertices.len() < 3 || (from.pole.is_some() && to.pole.is_some() && from.pole != to.pole) {
                return Some(ChordSplit { chord, pieces: 2 });
            }
            let length = from.point.distance(to.point);
            if self.domain.is_plane() || length < (limits.chordal / 8.0).min(self.domain.size / 256.0) {
                return None;
            }
            let unwrapped = UvVertex { uv: self.domain.nearest_equivalent(to.uv, from.uv), ..*to };
            let [start, end] = uv_loop::uv_segment(from, &unwrapped);
            let on_surface = [start, end].map(|uv| surface.point(uv));
            let deviation = |share| distance_to_segment(surface.point(start.lerp(end, share)), on_surface);
            let allowed = (limits.chordal * 0.6).min(length * limits.angular / 3.0);
            let by_deviation =
                ([0.25, 0.5, 0.75].map(deviation).into_iter().fold(0.0, f64::max) / allowed).sqrt();
            let [a, b] = [0.01, 0.99].map(|share| surface.normal(start.lerp(end, share)));
            let chords_needed = by_deviation.max(angle_between(a, b) / (limits.angular * 1.25));
            (chords_needed > 1.0)
                .then(|| ChordSplit { chord, pieces: (chords_needed * 1.1).ceil().min(8.0) as usize })
        })
    }

    /// Splits for loops that may cross only because their chords cut corners.
    fn splits_for_crossings(
        &self,
        triangulation: &Triangulation<'_>,
        uv_loops: &[UvLoop],
        limits: DeviationLimits,
    ) -> Vec<ChordSplit> {
        let deviation = |chord: &Chord| self.edges[chord.coedge.edge].chordal_deviation(chord.index);
        let coarser = |pair: &[Option<Chord>; 2]| {
            pair.iter().flatten().copied().max_by(|a, b| deviation(a).total_cmp(&deviation(b)))
        };
        let mut chords = Vec::from_iter(triangulation.crossings.iter().filter_map(coarser));
        if triangulation.crossings.is_empty() && triangulation.has_stray_hole() {
            let all = uv_loops.iter().flat_map(|uv_loop| &uv_loop.vertices).filter_map(|vertex| vertex.chord);
            chords.extend(all.filter(|chord| deviation(chord) > limits.chordal / 64.0));
        }
        let worthwhile = chords.into_iter().filter(|chord| deviation(chord) > limits.chordal * 1e-3);
        worthwhile.map(|chord| ChordSplit { chord, pieces: 2 }).collect()
    }
}
