//! Loops as polygons of parameters.

use pleach_geometry::glam::{DVec2, DVec3};

use super::Chart;
use super::uv_domain::Pole;
use crate::tessellation::edge::Chord;

/// A corner of a polygon. Several may stand for one point: along a pole, and on the two sides of a cut.
#[derive(Debug, Clone, Copy)]
pub(super) struct Node {
    pub(super) uv: DVec2,
    pub(super) point: DVec3,
    pub(super) pole: Option<Pole>,
    /// The chord that leads to the next node, if that is the way along an edge.
    pub(super) chord: Option<Chord>,
}

/// A polygon with the face on its left.
#[derive(Debug, Clone)]
pub(super) struct Ring {
    pub(super) nodes: Vec<Node>,
    /// The periods by which it misses its start, if it winds round the surface.
    pub(super) winding: DVec2,
}

impl Node {
    pub(super) fn at(point: DVec3) -> Self {
        Self { uv: DVec2::ZERO, point, pole: None, chord: None }
    }

    pub(super) fn shifted(self, by: DVec2) -> Self {
        Self { uv: self.uv + by, ..self }
    }
}

/// The parameters between which a straight line on the surface joins two nodes. A pole is reached head on.
pub(super) fn path(from: &Node, to: &Node) -> [DVec2; 2] {
    [(from, to), (to, from)].map(|(own, other)| own.pole.map_or(own.uv, |pole| pole.seen_from(other.uv)))
}

/// The lowest and the highest parameters.
pub(super) fn bounds(rings: &[Ring]) -> [DVec2; 2] {
    let all = rings.iter().flat_map(|ring| &ring.nodes);
    all.fold([DVec2::INFINITY, DVec2::NEG_INFINITY], |[min, max], node| [min.min(node.uv), max.max(node.uv)])
}

impl Ring {
    /// Takes the jumps of a period out of a loop, and stretches each pole that it passes into a side.
    pub(super) fn unroll(chart: &Chart, nodes: Vec<Node>, backwards: bool) -> Self {
        let mut ring = Self { nodes, winding: DVec2::ZERO };
        if backwards {
            ring.reverse();
        }
        match ring.nodes.iter().position(|node| node.pole.is_none()) {
            Some(first) => ring.nodes.rotate_left(first),
            None => ring.nodes.iter_mut().for_each(|node| node.pole = None),
        }
        // A loop that leaves a pole the way that it came has either not gone round it, or all the way.
        let short = ring.unrolled(chart, -1e-3);
        let long = (short.winds() && !chart.poles.is_empty()).then(|| ring.unrolled(chart, 1e-3));
        long.filter(|long| !long.winds()).unwrap_or(short)
    }

    pub(super) fn winds(&self) -> bool {
        self.winding != DVec2::ZERO
    }

    /// Each node with the parameters of the next.
    pub(super) fn sides(&self) -> impl Iterator<Item = [DVec2; 2]> + Clone {
        (0..self.nodes.len()).map(|index| [self.nodes[index].uv, self.node(index + 1).uv])
    }

    /// The index may go on into further laps.
    pub(super) fn node(&self, index: usize) -> Node {
        self.nodes[index % self.nodes.len()].shifted(self.winding * (index / self.nodes.len()) as f64)
    }

    /// Positive if it runs anticlockwise.
    pub(super) fn area(&self) -> f64 {
        let apex = self.nodes[0].uv;
        self.sides().map(|[from, to]| (from - apex).perp_dot(to - apex)).sum::<f64>() / 2.0
    }

    pub(super) fn encloses(&self, uv: DVec2) -> bool {
        let passes = |[from, to]: &[DVec2; 2]| {
            (from.y <= uv.y) != (to.y <= uv.y)
                && ((*to - *from).perp_dot(uv - *from) > 0.0) == (from.y < to.y)
        };
        self.sides().filter(passes).count() % 2 == 1
    }

    /// The middles of three sides far apart. Loops may touch, so no one point tells where a loop lies.
    pub(super) fn witnesses(&self) -> [DVec2; 3] {
        [0, 1, 2]
            .map(|third| third * self.nodes.len() / 3)
            .map(|at| self.node(at).uv.midpoint(self.node(at + 1).uv))
    }

    pub(super) fn shift(&mut self, by: DVec2) {
        self.nodes.iter_mut().for_each(|node| node.uv += by);
    }

    pub(super) fn reverse(&mut self) {
        self.nodes.reverse();
        let mut chords = Vec::from_iter(self.nodes.iter().map(|node| node.chord));
        chords.rotate_left(1);
        for (node, chord) in self.nodes.iter_mut().zip(chords) {
            node.chord = chord.map(|chord| Chord { side: chord.side.reversed(), ..chord });
        }
        self.winding = -self.winding;
    }

    /// The way along a pole is at least `least` periods, and less than one more than that.
    fn unrolled(&self, chart: &Chart, least: f64) -> Self {
        let mut nodes = vec![self.nodes[0]];
        for mut node in self.nodes[1..].iter().chain(&self.nodes[..1]).copied() {
            let last = nodes.len() - 1;
            let previous = nodes[last];
            node.uv = node
                .pole
                .map_or(chart.nearest_copy(node.uv, previous.uv), |pole| pole.seen_from(previous.uv));
            if let (Some(pole), None) = (previous.pole, node.pole) {
                let free = 1 - pole.axis;
                if let Some(period) = chart.spans[free].period() {
                    let share = (node.uv[free] - previous.uv[free]) * pole.direction() / period;
                    node.uv[free] -= (share - least).floor() * period * pole.direction();
                }
                nodes[last].chord = None;
                nodes.push(Node { uv: pole.seen_from(node.uv), ..previous });
            }
            nodes.push(node);
        }
        let missed = nodes.pop().map_or(DVec2::ZERO, |again| again.uv - nodes[0].uv);
        Self { nodes, winding: chart.nearest_copy(DVec2::ZERO, missed) }
    }
}
