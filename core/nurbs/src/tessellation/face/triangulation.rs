//! The constrained Delaunay triangulation of a face's parameters.

use pleach_geometry::glam::{DVec2, DVec3};
use rustc_hash::FxHashMap;
use spade::handles::FixedVertexHandle;
use spade::{ConstrainedDelaunayTriangulation, Point2, PositionInTriangulation, Triangulation as _};

use super::grid::Grid;
use super::uv_loop::{Node, Ring, bounds};
use super::{Chart, MAX_POINTS};
use crate::error::Defect;
use crate::tessellation::edge::Chord;
use crate::tessellation::progress::Meter;
use crate::vectors::distance_to_segment;

/// Places are rounded to this share of the face, so that those which differ by rounding errors alone become one.
const GRAIN: f64 = 1.0 / (1u64 << 34) as f64;

pub(super) struct Triangulation<'a> {
    pub(super) chart: &'a Chart,
    delaunay: ConstrainedDelaunayTriangulation<Point2<f64>>,
    /// One for each of its vertices.
    pub(super) nodes: Vec<Node>,
    /// How often the border runs from the lower vertex to the higher, less how often it runs back.
    border: FxHashMap<[usize; 2], i32>,
    bounds: [DVec2; 2],
    scale: DVec2,
    /// The chords that cross each other.
    pub(super) crossings: Vec<[Option<Chord>; 2]>,
    /// Whether the border of the triangles may differ from the rings.
    pub(super) is_irregular: bool,
}

impl<'a> Triangulation<'a> {
    pub(super) fn new(chart: &'a Chart, rings: &[Ring], grid: &Grid, meter: &Meter) -> Result<Self, Defect> {
        let mut this = Self {
            chart,
            delaunay: ConstrainedDelaunayTriangulation::new(),
            nodes: Vec::new(),
            border: FxHashMap::default(),
            bounds: bounds(rings),
            scale: grid.scale,
            crossings: Vec::new(),
            is_irregular: false,
        };
        let inner = grid.inner_points(rings)?;
        let mut numbers = FxHashMap::default();
        meter.spend(inner.len())?;
        let mut number = |node: Node| {
            let place = this.place(node.uv);
            let number = *numbers.entry([place.x, place.y].map(f64::to_bits)).or_insert(this.nodes.len());
            this.nodes.extend((number == this.nodes.len()).then_some(node));
            this.is_irregular |= this.nodes[number].point != node.point;
            (number, node.chord)
        };
        let mut sides = Vec::new();
        for ring in rings {
            let corners = Vec::from_iter(with_pole_lines(ring, grid).map(&mut number));
            sides.extend(
                corners.iter().zip(corners.iter().cycle().skip(1)).map(|(from, to)| ([from.0, to.0], from.1)),
            );
        }
        inner.into_iter().for_each(|uv| _ = number(Node { uv, ..Node::at(chart.surface.point(uv)) }));
        if this.nodes.len() > MAX_POINTS {
            return Err(Defect::TooManyPoints);
        }

        let places = this.nodes.iter().map(|node| this.place(node.uv)).collect();
        // Of the ways to load in bulk, this one keeps the order.
        this.delaunay = ConstrainedDelaunayTriangulation::bulk_load_cdt(places, Vec::new())
            .map_err(|_| Defect::EdgeOffSurface)?;
        this.constrain(&sides)?;
        this.is_irregular |= this.windings().iter().any(|winding| !(0..=1).contains(winding));
        this.is_irregular |= this.delaunay.all_vertices_on_line();
        Ok(this)
    }

    /// Those inside the border, anticlockwise.
    pub(super) fn triangles(&self) -> Vec<[usize; 3]> {
        let windings = self.windings();
        let inside = self.delaunay.inner_faces().filter(|face| windings[face.index()] > 0);
        inside.map(|face| face.vertices().map(|vertex| vertex.index())).collect()
    }

    pub(super) fn is_border(&self, a: usize, b: usize) -> bool {
        self.border.contains_key(&[a.min(b), a.max(b)])
    }

    /// Whether a hole lies outside the outline or in another hole.
    pub(super) fn has_stray_hole(&self) -> bool {
        self.is_irregular && self.windings().iter().any(|&winding| winding < 0)
    }

    /// Adds a point near a vertex, unless it would be on the border or on another.
    pub(super) fn insert(&mut self, uv: DVec2, near: usize) {
        let place = self.place(uv);
        let hint = FixedVertexHandle::from_index(near);
        let is_free = match self.delaunay.locate_with_hint(place, hint) {
            PositionInTriangulation::OnFace(_) => true,
            PositionInTriangulation::OnEdge(edge) => !self.delaunay.is_constraint_edge(edge.as_undirected()),
            _ => false,
        };
        if is_free && self.delaunay.insert_with_hint(place, hint).is_ok() {
            self.nodes.push(Node { uv, ..Node::at(self.chart.surface.point(uv)) });
        }
    }

    fn place(&self, uv: DVec2) -> Point2<f64> {
        let [min, max] = self.bounds;
        let size = (max - min).max(DVec2::splat(f64::MIN_POSITIVE));
        let cells = size * self.scale;
        let place =
            ((uv - min) / size / GRAIN).round() * (cells / cells.max_element()).max(DVec2::splat(GRAIN));
        Point2::new(place.x, place.y)
    }

    /// Where two sides cross, one of them takes the shortest detour over an end of the other.
    fn constrain(&mut self, sides: &[([usize; 2], Option<Chord>)]) -> Result<(), Defect> {
        let sorted = |[a, b]: [usize; 2]| [a.min(b), a.max(b)];
        let chords: FxHashMap<_, _> =
            sides.iter().filter_map(|&(ends, chord)| Some((sorted(ends), chord?))).collect();
        let mut pending = Vec::from_iter(sides.iter().map(|&(ends, _)| (ends, 1)));
        let mut detours = 0;
        while let Some((ends, count)) = pending.pop() {
            let [from, to] = ends.map(FixedVertexHandle::from_index);
            if from == to {
                continue;
            }
            let made = self.delaunay.try_add_constraint(from, to);
            self.is_irregular |= made.len() != 1;
            for &edge in &made {
                let [a, b] = self.delaunay.directed_edge(edge).vertices().map(|vertex| vertex.index());
                *self.border.entry(sorted([a, b])).or_default() += if a < b { count } else { -count };
            }
            if !made.is_empty() {
                continue;
            }
            detours += 1;
            let crossed = self.delaunay.get_conflicting_edges_between_vertices(from, to).next();
            let crossed = crossed.filter(|_| detours <= 8 * sides.len()).ok_or(Defect::CrossingLoops)?;
            let handle = crossed.fix().as_undirected();
            let other = sorted(crossed.vertices().map(|vertex| vertex.index()));
            self.crossings.push([sorted(ends), other].map(|side| chords.get(&side).copied()));

            let at = |index: usize| {
                let place = self.delaunay.vertex(FixedVertexHandle::from_index(index)).position();
                DVec3::new(place.x, place.y, 0.0)
            };
            let cost = |&(side, over): &([usize; 2], usize)| distance_to_segment(at(over), side.map(at));
            let ways = [(ends, other[0]), (ends, other[1]), (other, ends[0]), (other, ends[1])];
            let (side, over) = ways.into_iter().min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap_or(ways[0]);
            let mut moved = count;
            if side == other {
                self.delaunay.remove_constraint_edge(handle);
                moved = self.border.remove(&other).unwrap_or(0);
                pending.push((ends, count));
            }
            pending.extend([([side[0], over], moved), ([over, side[1]], moved)]);
        }
        Ok(())
    }

    /// How often the border goes round each triangle.
    fn windings(&self) -> Vec<i32> {
        let mut windings = vec![None; self.delaunay.num_all_faces()];
        windings[0] = Some(0);
        let mut pending = Vec::from_iter(self.delaunay.convex_hull().map(|edge| (edge.rev(), 0)));
        while let Some((edge, on_the_right)) = pending.pop() {
            if windings[edge.face().index()].is_none() {
                let [a, b] = edge.vertices().map(|vertex| vertex.index());
                let count =
                    if edge.is_constraint_edge() { self.border.get(&[a.min(b), a.max(b)]) } else { None };
                let winding = on_the_right + count.map_or(0, |&count| if a < b { count } else { -count });
                windings[edge.face().index()] = Some(winding);
                pending.extend([edge.next(), edge.prev()].map(|other| (other.rev(), winding)));
            }
        }
        windings.into_iter().map(Option::unwrap_or_default).collect()
    }
}

/// The nodes of a ring, and along a pole one more for each line of the grid, so that each line has its own end.
fn with_pole_lines<'a>(ring: &'a Ring, grid: &'a Grid) -> impl Iterator<Item = Node> + 'a {
    ring.nodes.iter().enumerate().flat_map(|(index, &from)| {
        let to = ring.node(index + 1);
        let mut nodes = smallvec::SmallVec::<[Node; 1]>::from_buf([from]);
        if let Some(pole) = from.pole.filter(|_| to.pole == from.pole && to.point == from.point) {
            let [start, end] = [from, to].map(|node| node.uv[1 - pole.axis]);
            let between =
                grid.lines[1 - pole.axis].iter().filter(|&&line| (line - start) * (line - end) < 0.0);
            nodes.extend(between.map(|&line| Node { uv: pole.seen_from(DVec2::splat(line)), ..from }));
            if end < start {
                nodes[1..].reverse();
            }
        }
        nodes
    })
}
