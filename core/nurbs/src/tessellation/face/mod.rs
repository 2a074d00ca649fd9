//! Meshes one face. Its loops are laid into the surface's parameters and cut open there, and what they enclose is
//! triangulated and refined. Parameters only decide what is joined to what: the border's points are the edges' own.

mod grid;
mod heal;
mod loops;
mod mesh;
mod projection;
mod refine;
mod seam;
mod sheet;
mod triangulation;
mod trim;
mod uv_domain;
mod uv_loop;

use pleach_geometry::glam::DVec2;

use self::grid::Grid;
pub(crate) use self::mesh::FaceMesh;
use self::triangulation::Triangulation;
pub(crate) use self::uv_domain::Chart;
use self::uv_loop::{Node, Ring};
use crate::brep::Side;
use crate::error::Defect;
use crate::tessellation::edge::{Chord, Polyline};
use crate::tessellation::progress::Meter;
use crate::tessellation::tolerance::{Limits, Tolerance, is_far};
use crate::vectors::{distance_to_segment, extent, turn};

/// The most points that one face may have.
const MAX_POINTS: usize = 1 << 21;

/// One attempt at one face.
pub(crate) struct Job<'a> {
    pub(crate) chart: &'a Chart,
    pub(crate) edges: &'a [Polyline],
    pub(crate) tolerance: Tolerance,
    /// That of the solid, as far as its edges tell.
    pub(crate) size: f64,
    /// How far things that should meet may miss each other.
    pub(crate) slack: f64,
    pub(crate) meter: &'a Meter,
    /// Whether the answer may be [`Outcome::Finer`].
    pub(crate) may_ask: bool,
}

pub(crate) enum Outcome {
    Done(FaceMesh),
    /// The edges must be finer first, for this face and its neighbours alike.
    Finer(Vec<Split>),
}

pub(crate) struct Split {
    pub(crate) chord: Chord,
    pub(crate) pieces: usize,
}

impl Job<'_> {
    pub(crate) fn run(&self, loops: &[Vec<Side>]) -> Result<Outcome, Defect> {
        let (chained, has_seam) = loops::chain(loops, self.edges, self.slack)?;
        let mut loops = Vec::from_iter(chained.iter().map(|sides| loops::nodes(sides, self.edges)));
        let seeds = self.chart.seeds();
        self.meter.spend(loops.iter().map(|nodes| nodes.len() + seeds.len() / 128).sum())?;
        let miss = loops.iter_mut().map(|nodes| self.chart.locate_all(nodes, &seeds)).fold(0.0, f64::max);
        if is_far(miss, self.slack, self.chart.size) {
            return Err(Defect::EdgeOffSurface);
        }
        if self.may_ask
            && let splits = Vec::from_iter(loops.iter().flat_map(|nodes| self.too_coarse(nodes)))
            && !splits.is_empty()
        {
            return Ok(Outcome::Finer(splits));
        }

        // The loops may run the wrong way, which shows unless the surface is closed all round.
        let is_reversed = self.chart.is_reversed;
        let arranged = [is_reversed, !is_reversed].into_iter().find_map(|backwards| {
            let unroll = |nodes: &Vec<Node>| Ring::unroll(self.chart, nodes.clone(), backwards);
            self.arrange(loops.iter().map(unroll).collect(), has_seam).transpose()
        });
        let mut outcome = self.fill(&arranged.ok_or(Defect::Unbounded)??)?;
        if let Outcome::Done(mesh) = &mut outcome {
            let misses = mesh.sides.iter().map(|side| self.edges[side.edge].miss);
            mesh.is_rough |=
                misses.fold(miss, f64::max) > self.slack.max(self.tolerance.limits(self.size).chord);
            if is_reversed {
                mesh.turn_over();
            }
        }
        Ok(outcome)
    }

    fn fill(&self, rings: &[Ring]) -> Result<Outcome, Defect> {
        let limits = self.limits_within(uv_loop::bounds(rings));
        let grid = Grid::new(self.chart, rings, limits.for_lines(), self.meter)?;
        let mut triangulation = Triangulation::new(self.chart, rings, &grid, self.meter)?;
        if self.may_ask
            && let splits = self.untangling(&triangulation, rings, limits)
            && !splits.is_empty()
        {
            return Ok(Outcome::Finer(splits));
        }
        let is_rough = !self.chart.is_plane() && !refine::refine(&mut triangulation, limits, self.meter)?;
        let mut mesh = FaceMesh::new(&triangulation, rings, limits, is_rough);
        if triangulation.is_irregular {
            heal::mend(&mut mesh, self.chart, rings, self.slack.max(limits.chord))?;
        }
        mesh.checked().map(Outcome::Done)
    }

    /// A face can be far larger than all edges together, such as a sphere with a small hole.
    fn limits_within(&self, bounds: [DVec2; 2]) -> Limits {
        self.tolerance.limits(self.size.max(extent(self.chart.spread_over(bounds)) / 1.5))
    }

    /// The chords that follow their curve well enough, but not the surface.
    fn too_coarse<'a>(&'a self, nodes: &'a [Node]) -> impl Iterator<Item = Split> + 'a {
        let limits = self.tolerance.limits(self.size);
        let surface = &self.chart.surface;
        let next = nodes.iter().cycle().skip(1);
        nodes.iter().zip(next).filter_map(move |(from, to)| {
            let chord = from.chord?;
            if nodes.len() < 3 || (from.pole.is_some() && to.pole.is_some() && from.pole != to.pole) {
                return Some(Split { chord, pieces: 2 });
            }
            let length = from.point.distance(to.point);
            if self.chart.is_plane() || length < (limits.chord / 8.0).min(self.chart.size / 256.0) {
                return None;
            }
            let [start, end] =
                uv_loop::path(from, &Node { uv: self.chart.nearest_copy(to.uv, from.uv), ..*to });
            let feet = [start, end].map(|uv| surface.point(uv));
            let stray = |share| distance_to_segment(surface.point(start.lerp(end, share)), feet);
            let allowed = (limits.chord * 0.6).min(length * limits.angle / 3.0);
            let by_stray = ([0.25, 0.5, 0.75].map(stray).into_iter().fold(0.0, f64::max) / allowed).sqrt();
            let [a, b] = [0.01, 0.99].map(|share| surface.normal(start.lerp(end, share)));
            let need = by_stray.max(turn(a, b) / (limits.angle * 1.25));
            (need > 1.0).then(|| Split { chord, pieces: (need * 1.1).ceil().min(8.0) as usize })
        })
    }

    /// Loops that come close may cross only because chords cut corners.
    fn untangling(&self, triangulation: &Triangulation<'_>, rings: &[Ring], limits: Limits) -> Vec<Split> {
        let sag = |chord: &Chord| self.edges[chord.side.edge].sag(chord.index);
        let slacker = |pair: &[Option<Chord>; 2]| {
            pair.iter().flatten().copied().max_by(|a, b| sag(a).total_cmp(&sag(b)))
        };
        let mut chords = Vec::from_iter(triangulation.crossings.iter().filter_map(slacker));
        if triangulation.crossings.is_empty() && triangulation.has_stray_hole() {
            let all = rings.iter().flat_map(|ring| &ring.nodes).filter_map(|node| node.chord);
            chords.extend(all.filter(|chord| sag(chord) > limits.chord / 64.0));
        }
        let worthwhile = chords.into_iter().filter(|chord| sag(chord) > limits.chord * 1e-3);
        worthwhile.map(|chord| Split { chord, pieces: 2 }).collect()
    }
}
