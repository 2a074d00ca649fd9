//! The constrained Delaunay triangulation of a face in parameter space.

use pleach_geometry::glam::{DVec2, DVec3};
use rustc_hash::FxHashMap;
use spade::handles::FixedVertexHandle;
use spade::{ConstrainedDelaunayTriangulation, Point2, PositionInTriangulation, Triangulation as _};

use super::grid::Grid;
use super::uv_loop::{UvLoop, UvVertex, bounds};
use super::{MAX_POINTS, UvDomain};
use crate::error::Defect;
use crate::tessellation::edge::Chord;
use crate::tessellation::progress::TessellationProgress;
use crate::vectors::distance_to_segment;

/// Positions are snapped to this fraction of the face, so that those which differ only by rounding become one.
const SNAP_STEP: f64 = 1.0 / (1u64 << 34) as f64;

pub(super) struct Triangulation<'a> {
    pub(super) domain: &'a UvDomain,
    delaunay: ConstrainedDelaunayTriangulation<Point2<f64>>,
    /// One for each vertex of `delaunay`.
    pub(super) vertices: Vec<UvVertex>,
    /// For each constraint edge, how often the boundary runs from the lower vertex to the higher, minus how often
    /// it runs back.
    boundary: FxHashMap<[usize; 2], i32>,
    bounds: [DVec2; 2],
    scale: DVec2,
    /// The chords that cross each other.
    pub(super) crossings: Vec<[Option<Chord>; 2]>,
    /// Whether the boundary of the triangles may differ from the loops.
    pub(super) is_irregular: bool,
}

impl<'a> Triangulation<'a> {
    pub(super) fn new(
        domain: &'a UvDomain,
        uv_loops: &[UvLoop],
        grid: &Grid,
        progress: &TessellationProgress,
    ) -> Result<Self, Defect> {
        let mut this = Self {
            domain,
            delaunay: ConstrainedDelaunayTriangulation::new(),
            vertices: Vec::new(),
            boundary: FxHashMap::default(),
            bounds: bounds(uv_loops),
            scale: grid.scale,
            crossings: Vec::new(),
            is_irregular: false,
        };
        let inner = grid.inner_points(uv_loops)?;
        let mut numbers = FxHashMap::default();
        progress.spend(inner.len())?;
        let mut number = |vertex: UvVertex| {
            let snapped = this.snapped(vertex.uv);
            let number =
                *numbers.entry([snapped.x, snapped.y].map(f64::to_bits)).or_insert(this.vertices.len());
            if number == this.vertices.len() {
                this.vertices.push(vertex);
            }
            this.is_irregular |= this.vertices[number].point != vertex.point;
            (number, vertex.chord)
        };
        let mut segments = Vec::new();
        for uv_loop in uv_loops {
            let corners = Vec::from_iter(with_pole_lines(uv_loop, grid).map(&mut number));
            segments.extend(
                corners.iter().zip(corners.iter().cycle().skip(1)).map(|(from, to)| ([from.0, to.0], from.1)),
            );
        }
        for uv in inner {
            _ = number(UvVertex { uv, ..UvVertex::at(domain.surface.point(uv)) });
        }
        if this.vertices.len() > MAX_POINTS {
            return Err(Defect::TooManyPoints);
        }

        let positions = this.vertices.iter().map(|vertex| this.snapped(vertex.uv)).collect();
        // Of spade's bulk loaders, this one keeps the order of the vertices.
        this.delaunay = ConstrainedDelaunayTriangulation::bulk_load_cdt(positions, Vec::new())
            .map_err(|_| Defect::EdgeOffSurface)?;
        this.constrain(&segments)?;
        this.is_irregular |= this.windings().iter().any(|winding| !(0..=1).contains(winding));
        this.is_irregular |= this.delaunay.all_vertices_on_line();
        Ok(this)
    }

    /// The triangles inside the boundary, anticlockwise.
    pub(super) fn triangles(&self) -> Vec<[usize; 3]> {
        let windings = self.windings();
        let inside = self.delaunay.inner_faces().filter(|face| windings[face.index()] > 0);
        inside.map(|face| face.vertices().map(|vertex| vertex.index())).collect()
    }

    pub(super) fn is_boundary(&self, a: usize, b: usize) -> bool {
        self.boundary.contains_key(&[a.min(b), a.max(b)])
    }

    /// Whether a hole lies outside the outer loop or in another hole.
    pub(super) fn has_stray_hole(&self) -> bool {
        self.is_irregular && self.windings().iter().any(|&winding| winding < 0)
    }

    /// Inserts a point, searching from the vertex `near`. It is skipped if it would lie on the boundary or on
    /// another vertex.
    pub(super) fn insert(&mut self, uv: DVec2, near: usize) {
        let snapped = self.snapped(uv);
        let hint = FixedVertexHandle::from_index(near);
        let is_free = match self.delaunay.locate_with_hint(snapped, hint) {
            PositionInTriangulation::OnFace(_) => true,
            PositionInTriangulation::OnEdge(edge) => !self.delaunay.is_constraint_edge(edge.as_undirected()),
            _ => false,
        };
        if is_free && self.delaunay.insert_with_hint(snapped, hint).is_ok() {
            self.vertices.push(UvVertex { uv, ..UvVertex::at(self.domain.surface.point(uv)) });
        }
    }

    fn snapped(&self, uv: DVec2) -> Point2<f64> {
        let [min, max] = self.bounds;
        let size = (max - min).max(DVec2::splat(f64::MIN_POSITIVE));
        let cells = size * self.scale;
        let snapped = ((uv - min) / size / SNAP_STEP).round()
            * (cells / cells.max_element()).max(DVec2::splat(SNAP_STEP));
        Point2::new(snapped.x, snapped.y)
    }

    /// Adds the boundary's segments as constraints. Where two segments cross, one takes the shortest detour via an
    /// end of the other.
    fn constrain(&mut self, segments: &[([usize; 2], Option<Chord>)]) -> Result<(), Defect> {
        let sorted = |[a, b]: [usize; 2]| [a.min(b), a.max(b)];
        let chords: FxHashMap<_, _> =
            segments.iter().filter_map(|&(ends, chord)| Some((sorted(ends), chord?))).collect();
        let mut pending = Vec::from_iter(segments.iter().map(|&(ends, _)| (ends, 1)));
        let mut detours = 0;
        while let Some((ends, count)) = pending.pop() {
            let [from, to] = ends.map(FixedVertexHandle::from_index);
            if from == to {
                continue;
            }
            let added = self.delaunay.try_add_constraint(from, to);
            self.is_irregular |= added.len() != 1;
            for &edge in &added {
                let [a, b] = self.delaunay.directed_edge(edge).vertices().map(|vertex| vertex.index());
                *self.boundary.entry(sorted([a, b])).or_default() += if a < b { count } else { -count };
            }
            if !added.is_empty() {
                continue;
            }
            detours += 1;
            let crossed = self.delaunay.get_conflicting_edges_between_vertices(from, to).next();
            let crossed = crossed.filter(|_| detours <= 8 * segments.len()).ok_or(Defect::CrossingLoops)?;
            let handle = crossed.fix().as_undirected();
            let other = sorted(crossed.vertices().map(|vertex| vertex.index()));
            self.crossings.push([sorted(ends), other].map(|segment| chords.get(&segment).copied()));

            let at = |index: usize| {
                let snapped = self.delaunay.vertex(FixedVertexHandle::from_index(index)).position();
                DVec3::new(snapped.x, snapped.y, 0.0)
            };
            let cost = |&(segment, via): &([usize; 2], usize)| distance_to_segment(at(via), segment.map(at));
            let options = [(ends, other[0]), (ends, other[1]), (other, ends[0]), (other, ends[1])];
            let (segment, via) =
                options.into_iter().min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap_or(options[0]);
            let mut moved = count;
            if segment == other {
                self.delaunay.remove_constraint_edge(handle);
                moved = self.boundary.remove(&other).unwrap_or(0);
                pending.push((ends, count));
            }
            pending.extend([([segment[0], via], moved), ([via, segment[1]], moved)]);
        }
        Ok(())
    }

    /// The winding number of the boundary round each triangle.
    fn windings(&self) -> Vec<i32> {
        let mut windings = vec![None; self.delaunay.num_all_faces()];
        windings[0] = Some(0);
        let mut pending = Vec::from_iter(self.delaunay.convex_hull().map(|edge| (edge.rev(), 0)));
        while let Some((edge, on_the_right)) = pending.pop() {
            if windings[edge.face().index()].is_none() {
                let [a, b] = edge.vertices().map(|vertex| vertex.index());
                let count =
                    if edge.is_constraint_edge() { self.boundary.get(&[a.min(b), a.max(b)]) } else { None };
                let winding = on_the_right + count.map_or(0, |&count| if a < b { count } else { -count });
                windings[edge.face().index()] = Some(winding);
                pending.extend([edge.next(), edge.prev()].map(|other| (other.rev(), winding)));
            }
        }
        windings.into_iter().map(Option::unwrap_or_default).collect()
    }
}

/// The vertices of a loop. Along a pole there is one more for each grid line, so that each line has its own end.
fn with_pole_lines<'a>(uv_loop: &'a UvLoop, grid: &'a Grid) -> impl Iterator<Item = UvVertex> + 'a {
    uv_loop.vertices.iter().enumerate().flat_map(|(index, &from)| {
        let to = uv_loop.vertex(index + 1);
        let mut vertices = smallvec::SmallVec::<[UvVertex; 1]>::from_buf([from]);
        if let Some(pole) = from.pole.filter(|_| to.pole == from.pole && to.point == from.point) {
            let [start, end] = [from, to].map(|vertex| vertex.uv[1 - pole.axis]);
            let between =
                grid.lines[1 - pole.axis].iter().filter(|&&line| (line - start) * (line - end) < 0.0);
            vertices.extend(between.map(|&line| UvVertex { uv: pole.uv_from(DVec2::splat(line)), ..from }));
            if end < start {
                vertices[1..].reverse();
            }
        }
        vertices
    })
}
