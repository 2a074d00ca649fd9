//! Trimming loops as polygons in parameter space: the discretised pcurves of a face.

use pleach_geometry::glam::{DVec2, DVec3};

use super::UvDomain;
use super::uv_domain::Pole;
use crate::tessellation::edge::Chord;

/// A vertex of a loop. Several may have the same 3D point: along a pole, and on the two sides of a seam.
#[derive(Debug, Clone, Copy)]
pub(super) struct UvVertex {
    pub(super) uv: DVec2,
    pub(super) point: DVec3,
    pub(super) pole: Option<Pole>,
    /// The chord to the next vertex, if the loop follows an edge there.
    pub(super) chord: Option<Chord>,
}

/// A polygon with the face on its left.
#[derive(Debug, Clone)]
pub(super) struct UvLoop {
    pub(super) vertices: Vec<UvVertex>,
    /// The periods by which the loop's end misses its start, if it winds round the surface.
    pub(super) winding: DVec2,
}

impl UvVertex {
    pub(super) fn at(point: DVec3) -> Self {
        Self { uv: DVec2::ZERO, point, pole: None, chord: None }
    }

    pub(super) fn shifted(self, by: DVec2) -> Self {
        Self { uv: self.uv + by, ..self }
    }
}

/// The ends of the straight line in parameter space that joins two vertices. A pole is approached along an
/// isoparametric line.
pub(super) fn uv_segment(from: &UvVertex, to: &UvVertex) -> [DVec2; 2] {
    [(from, to), (to, from)].map(|(own, other)| own.pole.map_or(own.uv, |pole| pole.uv_from(other.uv)))
}

/// The lowest and the highest parameters.
pub(super) fn bounds(uv_loops: &[UvLoop]) -> [DVec2; 2] {
    let all = uv_loops.iter().flat_map(|uv_loop| &uv_loop.vertices);
    all.fold([DVec2::INFINITY, DVec2::NEG_INFINITY], |[min, max], vertex| {
        [min.min(vertex.uv), max.max(vertex.uv)]
    })
}

impl UvLoop {
    /// Removes the jumps of a period from a loop, and expands each pole that it passes into a segment.
    pub(super) fn unroll(domain: &UvDomain, vertices: Vec<UvVertex>, backwards: bool) -> Self {
        let mut uv_loop = Self { vertices, winding: DVec2::ZERO };
        if backwards {
            uv_loop.reverse();
        }
        match uv_loop.vertices.iter().position(|vertex| vertex.pole.is_none()) {
            Some(first) => uv_loop.vertices.rotate_left(first),
            None => {
                for vertex in &mut uv_loop.vertices {
                    vertex.pole = None;
                }
            }
        }
        // A loop that leaves a pole along the line on which it came has gone round the pole either fully or not at
        // all.
        let short = uv_loop.unrolled(domain, -1e-3);
        let long = (short.winds() && !domain.poles.is_empty()).then(|| uv_loop.unrolled(domain, 1e-3));
        long.filter(|long| !long.winds()).unwrap_or(short)
    }

    pub(super) fn winds(&self) -> bool {
        self.winding != DVec2::ZERO
    }

    /// The parameters at both ends of each segment.
    pub(super) fn segments(&self) -> impl Iterator<Item = [DVec2; 2]> + Clone {
        (0..self.vertices.len()).map(|index| [self.vertices[index].uv, self.vertex(index + 1).uv])
    }

    /// An index past the end continues into the following periods.
    pub(super) fn vertex(&self, index: usize) -> UvVertex {
        self.vertices[index % self.vertices.len()]
            .shifted(self.winding * (index / self.vertices.len()) as f64)
    }

    /// The signed area, which is positive if the loop runs anticlockwise.
    pub(super) fn area(&self) -> f64 {
        let apex = self.vertices[0].uv;
        self.segments().map(|[from, to]| (from - apex).perp_dot(to - apex)).sum::<f64>() / 2.0
    }

    pub(super) fn encloses(&self, uv: DVec2) -> bool {
        let crosses = |[from, to]: &[DVec2; 2]| {
            (from.y <= uv.y) != (to.y <= uv.y)
                && ((*to - *from).perp_dot(uv - *from) > 0.0) == (from.y < to.y)
        };
        self.segments().filter(crosses).count() % 2 == 1
    }

    /// The midpoints of three segments far apart. Loops may touch, so a single point cannot tell where a loop lies.
    pub(super) fn test_points(&self) -> [DVec2; 3] {
        [0, 1, 2]
            .map(|third| third * self.vertices.len() / 3)
            .map(|at| self.vertex(at).uv.midpoint(self.vertex(at + 1).uv))
    }

    pub(super) fn shift(&mut self, by: DVec2) {
        for vertex in &mut self.vertices {
            vertex.uv += by;
        }
    }

    pub(super) fn reverse(&mut self) {
        self.vertices.reverse();
        let mut chords = Vec::from_iter(self.vertices.iter().map(|vertex| vertex.chord));
        chords.rotate_left(1);
        for (vertex, chord) in self.vertices.iter_mut().zip(chords) {
            vertex.chord = chord.map(|chord| Chord { coedge: chord.coedge.reversed(), ..chord });
        }
        self.winding = -self.winding;
    }

    /// The segment along a pole is at least `min_periods` periods long, and less than one period longer than that.
    fn unrolled(&self, domain: &UvDomain, min_periods: f64) -> Self {
        let mut vertices = vec![self.vertices[0]];
        for mut vertex in self.vertices[1..].iter().chain(&self.vertices[..1]).copied() {
            let last = vertices.len() - 1;
            let previous = vertices[last];
            vertex.uv = vertex
                .pole
                .map_or(domain.nearest_equivalent(vertex.uv, previous.uv), |pole| pole.uv_from(previous.uv));
            if let (Some(pole), None) = (previous.pole, vertex.pole) {
                let free = 1 - pole.axis;
                if let Some(period) = domain.intervals[free].period() {
                    let share = (vertex.uv[free] - previous.uv[free]) * pole.direction() / period;
                    vertex.uv[free] -= (share - min_periods).floor() * period * pole.direction();
                }
                vertices[last].chord = None;
                vertices.push(UvVertex { uv: pole.uv_from(vertex.uv), ..previous });
            }
            vertices.push(vertex);
        }
        let closing_offset = vertices.pop().map_or(DVec2::ZERO, |again| again.uv - vertices[0].uv);
        Self { vertices, winding: domain.nearest_equivalent(DVec2::ZERO, closing_offset) }
    }
}
