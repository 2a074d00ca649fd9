//! Cuts open a face that goes right round its surface. The cut runs between points that the border has already, so
//! the neighbours need not know of it.

use pleach_geometry::glam::DVec2;
use smallvec::smallvec;

use super::Chart;
use super::uv_loop::{Node, Ring, bounds};
use crate::error::Defect;
use crate::geometry::parameters;
use crate::tessellation::discretize::{Probe, divide};
use crate::tessellation::progress::Meter;
use crate::tessellation::tolerance::Limits;
use crate::vectors::steps;

/// Draws lines on the surface that are no edges.
pub(super) struct Pen<'a> {
    pub(super) chart: &'a Chart,
    pub(super) limits: Limits,
    pub(super) meter: &'a Meter,
}

/// The surface seen so that its closed parameter runs to the right. The face lies above a ring that runs that way,
/// and below one that runs back.
pub(super) struct Band<'a> {
    pub(super) pen: &'a Pen<'a>,
    pub(super) axis: usize,
}

/// A node of one of the rings, in the lap where a cut reaches it.
#[derive(Clone, Copy)]
struct Stop {
    ring: usize,
    index: usize,
    shift: DVec2,
}

impl Pen<'_> {
    /// The same point, and not a period apart.
    fn is_one_place(&self, a: &Node, b: &Node) -> bool {
        a.point == b.point && self.chart.nearest_copy(b.uv, a.uv) == b.uv
    }

    /// The nodes that the straight way from one to another needs.
    pub(super) fn between(&self, from: &Node, to: &Node) -> Result<Vec<Node>, Defect> {
        if self.is_one_place(from, to) || (from.pole.is_some() && from.point == to.point) {
            return Ok(Vec::new());
        }
        let surface = &self.chart.surface;
        let way = to.uv - from.uv;
        let shares = |axis: usize| {
            let stations = surface.stations(axis, [from.uv.min(to.uv)[axis], from.uv.max(to.uv)[axis]]);
            let inner = Vec::from(&stations[1..stations.len() - 1]);
            inner
                .into_iter()
                .map(move |at| (at - from.uv[axis]) / way[axis])
                .filter(|share| (0.0..1.0).contains(share))
        };
        let mut stations = Vec::from_iter(shares(0).chain(shares(1)).chain([0.0, 1.0]));
        stations.sort_by(f64::total_cmp);
        stations.dedup();
        let probe = |share: f64| {
            let uv = from.uv + way * share;
            let inside = from.uv + way * share.clamp(1e-4, 1.0 - 1e-4);
            let tangent = surface.evaluate(inside).along(way);
            smallvec![Probe { point: surface.point(uv), tangent, normal: surface.normal(inside) }]
        };
        let values = divide(&stations, &probe, self.limits, self.meter)?.values;
        let node = |uv: DVec2| Node { uv, ..Node::at(surface.point(uv)) };
        Ok(values[1..values.len() - 1].iter().map(|&share| node(from.uv + way * share)).collect())
    }
}

impl Band<'_> {
    /// The outline of all of the surface, unless holes leave no level free for a ring round a torus.
    pub(super) fn whole(&self, holes: &mut Vec<Ring>) -> Result<Option<Ring>, Defect> {
        let across = self.pen.chart.spans[1 - self.axis];
        let Some(period) = across.period() else {
            return self.join([self.end(false, 0.0)?, self.end(true, 0.0)?], holes).map(Some);
        };
        let taken =
            Vec::from_iter(holes.chunks(1).map(bounds).map(|ends| ends.map(|end| end[1 - self.axis])));
        let clearance = |level: f64| {
            let to = |&[low, high]: &[f64; 2]| {
                let middle = low.midpoint(high);
                (level + across.shift_towards(level, middle) - middle).abs() - (high - low) / 2.0
            };
            taken.iter().map(to).fold(f64::INFINITY, f64::min)
        };
        let level = steps(across.ends, 256).rev().max_by(|&a, &b| clearance(a).total_cmp(&clearance(b)));
        let Some(level) = level.filter(|&level| clearance(level) > 0.0) else { return Ok(None) };
        let lower = self.circuit(level, 0.0, None)?;
        let mut upper = lower.clone();
        upper.reverse();
        upper.shift(self.upward() * period);
        holes.iter_mut().for_each(|hole| self.lift_above(&lower, hole));
        self.join([lower, upper], holes).map(Some)
    }

    /// The outline of what lies between two rings that wind, or between one and a pole, unless they run the wrong way.
    pub(super) fn between(
        &self,
        mut winding: Vec<Ring>,
        holes: &mut Vec<Ring>,
    ) -> Result<Option<Ring>, Defect> {
        let is_lower = |ring: &Ring| ring.winding[self.axis] > 0.0;
        let is_closed_across = self.pen.chart.spans[1 - self.axis].is_closed;
        if let [only] = &winding[..] {
            let sign = if is_lower(only) { 1.0 } else { -1.0 };
            let nearest = only.node(self.highest(only, sign));
            let has_pole =
                self.pen.chart.pole_at(1 - self.axis, is_lower(only) == (self.axis == 0)).is_some();
            if !has_pole || nearest.pole.is_some_and(|pole| pole.direction() != sign) {
                return Ok(None);
            }
            winding.push(self.end(is_lower(only), nearest.uv[self.axis])?);
        }
        let Ok(mut pair) = <[Ring; 2]>::try_from(winding) else { return Ok(None) };
        let top = |ring: &Ring| self.height(ring.node(self.highest(ring, 1.0)).uv);
        let middle = |ring: &Ring| top(ring) + self.height(ring.node(self.highest(ring, -1.0)).uv);
        if is_lower(&pair[0]) == is_lower(&pair[1]) {
            if is_closed_across {
                return Ok(None);
            }
            let misdirected = usize::from((middle(&pair[0]) < middle(&pair[1])) == is_lower(&pair[0]));
            pair[misdirected].reverse();
        }
        pair.sort_by_key(|ring| !is_lower(ring));
        let [lower, upper] = &mut pair;
        for ring in holes.iter_mut().chain([upper]) {
            self.lift_above(lower, ring);
        }
        if middle(&pair[0]) > middle(&pair[1]) {
            return Ok(None);
        }
        self.join(pair, holes).map(Some)
    }

    /// Cuts upward from the top of the lower ring, and on from the top of each hole that is in the way. The outline
    /// goes round the lower ring, up the cut, back round the upper ring and down the cut again.
    fn join(&self, [lower, upper]: [Ring; 2], holes: &mut Vec<Ring>) -> Result<Ring, Defect> {
        let lap = lower.winding;
        let start = self.highest(&lower, 1.0);
        let mut rings = Vec::from_iter([upper].into_iter().chain(holes.drain(..)).map(Some));
        let bare = |node: Node| Node { chord: None, ..node };
        let mut nodes = Vec::from_iter((start..start + lower.nodes.len()).map(|index| lower.node(index)));
        let mut here = bare(lower.node(start));
        // The way down is collected from its end.
        let mut down = Vec::new();
        nodes.push(here.shifted(lap));
        loop {
            let Stop { ring: number, index, shift } =
                self.next_stop(&here, &rings).ok_or(Defect::CrossingLoops)?;
            let ring = rings[number].take().ok_or(Defect::CrossingLoops)?;
            let node = |at: usize| ring.node(at).shifted(shift);
            let count = ring.nodes.len();
            let cut = self.pen.between(&here, &node(index))?;
            nodes.extend(cut.iter().map(|node| node.shifted(lap)));
            down.extend(cut);
            let exit =
                if number == 0 { count } else { (self.highest(&ring, 1.0) + count - index) % count } + index;
            nodes.extend((index..exit).map(|at| node(at).shifted(lap)));
            down.push(bare(node(index)));
            if number == 0 {
                break;
            }
            here = bare(node(exit));
            nodes.push(here.shifted(lap));
            if exit == index {
                holes.push(ring);
            } else {
                down.extend((exit..index + count).rev().map(node));
            }
        }
        holes.extend(rings.into_iter().flatten());
        nodes.extend(down.into_iter().rev());
        Ok(Ring { nodes, winding: DVec2::ZERO })
    }

    /// A higher node that can be seen from here: the end of the side straight above, or what stands before that.
    fn next_stop(&self, here: &Node, rings: &[Option<Ring>]) -> Option<Stop> {
        let span = self.pen.chart.spans[self.axis];
        let shift_for =
            |uv: DVec2| parameters(self.axis, span.shift_towards(uv[self.axis], here.uv[self.axis]), 0.0);
        let seen = |uv: DVec2| {
            DVec2::new(uv[self.axis] - here.uv[self.axis], self.height(uv) - self.height(here.uv))
        };
        let rings = || rings.iter().enumerate().filter_map(|(number, ring)| Some((number, ring.as_ref()?)));
        let all = || {
            rings().flat_map(|(number, ring)| {
                let stop = move |(index, node): (usize, &Node)| Stop {
                    ring: number,
                    index,
                    shift: shift_for(node.uv),
                };
                ring.nodes.iter().enumerate().map(stop).map(move |stop| (stop, ring))
            })
        };
        let touches = |(stop, ring): &(Stop, &Ring)| {
            self.pen.is_one_place(here, &ring.nodes[stop.index].shifted(stop.shift))
        };
        if let Some((stop, _)) = all().find(touches).filter(|_| here.pole.is_none()) {
            return Some(stop);
        }
        let margin = span.length() * 1e-9;
        let hit = |(stop, ring): (Stop, &Ring)| {
            let [from, to] = [0, 1].map(|step| seen(ring.node(stop.index + step).uv + stop.shift));
            let rise = from.y + (to.y - from.y) * (from.x / (from.x - to.x)).clamp(0.0, 1.0);
            let end = [from, to]
                .into_iter()
                .filter(|end| end.y > 0.0)
                .min_by(|a, b| a.x.abs().total_cmp(&b.x.abs()))?;
            // Loops that touch may overlap a little.
            (from.x >= -margin && to.x <= margin && from.x > to.x).then_some((rise.max(0.0), end))
        };
        let (rise, end) = all().filter_map(hit).min_by(|a, b| a.0.total_cmp(&b.0))?;
        let is_before = |at: DVec2| {
            let within = at.x * end.x >= -margin * margin && at.x.abs() <= end.x.abs() + margin;
            let share = if end.x.abs() > margin { at.x / end.x } else { 1.0 };
            let slack = end.y.max(rise) * 1e-6;
            within
                && at.y > 0.0
                && at.y >= end.y * share - slack
                && at.y <= rise + (end.y - rise) * share + slack
        };
        let placed = all().map(|(stop, ring)| (stop, seen(ring.nodes[stop.index].uv + stop.shift)));
        let slant = |at: DVec2| ((at.x.abs() - margin).max(0.0) / at.y, at.y);
        let visible = placed.filter(|&(_, at)| at.abs_diff_eq(end, margin) || is_before(at));
        visible
            .min_by(|a, b| slant(a.1).partial_cmp(&slant(b.1)).unwrap_or(std::cmp::Ordering::Equal))
            .map(|best| best.0)
    }

    /// On a torus, moves a ring into the first lap above another.
    fn lift_above(&self, lower: &Ring, ring: &mut Ring) {
        let Some(period) = self.pen.chart.spans[1 - self.axis].period() else { return };
        let span = self.pen.chart.spans[self.axis];
        let mut laps = ring.witnesses().map(|uv| {
            let floor = |[from, to]: [DVec2; 2]| {
                let along = uv[self.axis] + span.shift_towards(uv[self.axis], from[self.axis]);
                let share = (along - from[self.axis]) / (to[self.axis] - from[self.axis]);
                (-1e-6..=1.0 + 1e-6).contains(&share).then(|| self.height(from.lerp(to, share)))
            };
            let floor = lower.sides().filter_map(floor).min_by(f64::total_cmp);
            floor.map_or(0.0, |floor| ((floor - self.height(uv)) / period + 1e-9).ceil())
        });
        laps.sort_by(f64::total_cmp);
        ring.shift(self.upward() * laps[1] * period);
    }

    /// The ring along the top or the bottom of the surface.
    fn end(&self, is_top: bool, start: f64) -> Result<Ring, Defect> {
        let is_upper = is_top == (self.axis == 0);
        let level = self.pen.chart.spans[1 - self.axis].ends[usize::from(is_upper)];
        let mut ring = self.circuit(level, start, self.pen.chart.pole_at(1 - self.axis, is_upper))?;
        if is_top {
            ring.reverse();
        }
        Ok(ring)
    }

    /// A ring that runs to the right on one level.
    fn circuit(&self, level: f64, start: f64, pole: Option<super::uv_domain::Pole>) -> Result<Ring, Defect> {
        let chart = self.pen.chart;
        let period = self.pen.chart.spans[self.axis].length();
        let node = |along: f64| {
            let uv = parameters(self.axis, along, level);
            Node { uv, point: pole.map_or(chart.surface.point(uv), |pole| pole.point), pole, chord: None }
        };
        let mut nodes = Vec::new();
        for quarter in Vec::from_iter(steps([start, start + period], 4).map(node)).windows(2) {
            nodes.push(quarter[0]);
            nodes.extend(self.pen.between(&quarter[0], &quarter[1])?);
        }
        Ok(Ring { nodes, winding: parameters(self.axis, period, 0.0) })
    }

    /// The index of the highest node, or with a negative sign of the lowest.
    fn highest(&self, ring: &Ring, sign: f64) -> usize {
        let height = |index: usize| self.height(ring.nodes[index].uv) * sign;
        (0..ring.nodes.len()).rev().max_by(|&a, &b| height(a).total_cmp(&height(b))).unwrap_or(0)
    }

    fn upward(&self) -> DVec2 {
        parameters(self.axis, 1.0, 0.0).perp()
    }

    fn height(&self, uv: DVec2) -> f64 {
        uv.dot(self.upward())
    }
}
