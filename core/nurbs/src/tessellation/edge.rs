//! The points of an edge, which all its faces share.

use pleach_geometry::glam::DVec3;
use smallvec::smallvec;

use super::discretize::{Probe, divide};
use super::progress::Meter;
use super::tolerance::{Limits, is_far};
use crate::brep::Side;
use crate::error::Defect;
use crate::geometry::Curve;
use crate::vectors::{distance_to_segment, extent, steps};

/// An edge's points, from its start to its end. One without any length has a single point.
pub(crate) struct Polyline {
    curve: Curve,
    values: Vec<f64>,
    pub(crate) points: Vec<DVec3>,
    /// How far a vertex is from the curve.
    pub(crate) miss: f64,
    pub(crate) defect: Option<Defect>,
}

/// One chord of an edge, as a loop runs along it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Chord {
    pub(crate) side: Side,
    /// That of the point at which it starts, going the edge's own way.
    pub(crate) index: usize,
}

impl Polyline {
    /// Enough points to tell where the edge lies, before there is a tolerance.
    pub(crate) fn sketch(curve: &Curve, ends: [DVec3; 2]) -> Self {
        let range = range_between(curve, ends);
        let values = Vec::from_iter(steps(range, if curve.as_line().is_some() { 1 } else { 16 }));
        let mut sketch =
            Self { curve: curve.clone(), values: Vec::new(), points: ends.to_vec(), miss: 0.0, defect: None };
        sketch.resample(values);
        if !sketch.points.iter().all(|point| point.abs().max_element() < 1e31) {
            sketch.resample(vec![range[0], range[1]]);
            sketch.defect = Some(Defect::VertexOffEdge);
        }
        sketch
    }

    /// Replaces the sketch. The edge gets a point at each of the `poles` that it runs over.
    pub(crate) fn draw(&mut self, poles: &[DVec3], limits: Limits, slack: f64, meter: &Meter) {
        let [from, to] = self.range();
        let size = extent(self.points.iter().copied());
        let [start, end] = self.ends();
        self.miss = self.curve.point(from).distance(start).max(self.curve.point(to).distance(end));
        if is_far(self.miss, slack, size) {
            self.defect = Some(Defect::VertexOffEdge);
        }
        if self.defect.is_some() {
            return;
        }
        if start == end && size < slack * 1e-6 {
            return self.points.truncate(1);
        }
        let [low, high] = [from.min(to), from.max(to)];
        let is_inside = |pole: &&DVec3| self.ends().iter().all(|end| end.distance(**pole) > size * 1e-3);
        let passing = |&pole: &DVec3| {
            let at = self.curve.parameter_of(pole);
            let at = at + self.curve.span().shift_towards(at, low.midpoint(high));
            (low < at && at < high && self.curve.point(at).distance(pole) < size * 1e-4).then_some(at)
        };
        let mut stops = Vec::from_iter(poles.iter().filter(is_inside).filter_map(passing).chain([low, high]));
        stops.sort_by(f64::total_cmp);
        stops.dedup_by(|a, b| *a - *b < (high - low) * 1e-6);

        let probe = |at: f64| {
            let [point, tangent] = self.curve.evaluate(at);
            smallvec![Probe { point, tangent, normal: DVec3::ZERO }]
        };
        let mut values = vec![low];
        for pair in stops.windows(2) {
            match divide(&self.curve.stations([pair[0], pair[1]]), &probe, limits, meter) {
                Ok(division) => values.extend(&division.values[1..]),
                Err(defect) => return self.defect = Some(defect),
            }
        }
        if from > to {
            values.reverse();
        }
        self.resample(values);
    }

    /// Cuts each of these chords, which are in ascending order, into that many.
    pub(crate) fn split(&mut self, cuts: impl Iterator<Item = (usize, usize)>) {
        let mut values = vec![self.values[0]];
        let mut cuts = cuts.peekable();
        for (index, pair) in self.values.windows(2).enumerate() {
            let asked = std::iter::from_fn(|| cuts.next_if(|cut| cut.0 == index));
            values.extend(steps([pair[0], pair[1]], asked.map(|cut| cut.1).max().unwrap_or(1)).skip(1));
        }
        self.resample(values);
    }

    /// How far the curve strays from a chord.
    pub(crate) fn sag(&self, index: usize) -> f64 {
        let [from, to] = [self.values[index], self.values[index + 1]];
        distance_to_segment(self.curve.point(from.midpoint(to)), [from, to].map(|at| self.curve.point(at)))
    }

    pub(crate) fn ends(&self) -> [DVec3; 2] {
        [self.points[0], self.points[self.points.len() - 1]]
    }

    pub(crate) fn is_point(&self) -> bool {
        self.points.len() == 1
    }

    fn range(&self) -> [f64; 2] {
        [self.values[0], self.values[self.values.len() - 1]]
    }

    /// The ends stay the vertices, wherever the curve ends.
    fn resample(&mut self, values: Vec<f64>) {
        let [start, end] = self.ends();
        let inner = values.iter().take(values.len() - 1).skip(1).map(|&at| self.curve.point(at));
        self.points = [start].into_iter().chain(inner).chain([end]).collect();
        self.values = if values.len() == 1 { vec![values[0]; 2] } else { values };
    }
}

fn range_between(curve: &Curve, ends: [DVec3; 2]) -> [f64; 2] {
    let span = curve.span();
    let [from, to] = ends.map(|end| curve.parameter_of(end));
    match span.period() {
        Some(period) if ends[0] == ends[1] => [from, from + period],
        Some(period) => [from, if to > from { to } else { to + period }],
        // A loop that misses its start by more than a closed curve may.
        None if ends[0] == ends[1] && span.is_bounded() => {
            let size = extent(steps(span.ends, 8).map(|at| curve.point(at)));
            let is_loop = span.ends.iter().all(|&at| curve.point(at).distance(ends[0]) < size / 8.0);
            if is_loop { span.ends } else { [from, to] }
        }
        None => [from, to],
    }
}
