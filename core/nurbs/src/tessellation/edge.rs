//! Discretises an edge into a polyline, which all its faces share.

use pleach_geometry::glam::DVec3;
use pleach_geometry::{EdgeGeometry, EdgeShape, fit_curve};
use smallvec::smallvec;

use super::discretize::{CurvePoint, discretize};
use super::progress::TessellationProgress;
use super::tolerance::{DeviationLimits, Tolerance, is_detached};
use crate::brep::Coedge;
use crate::error::Defect;
use crate::geometry::{Conic, Curve, CurveDefinition};
use crate::vectors::{box_diagonal, distance_to_segment, linspace};

/// A curve is a line or a circle if it stays within this fraction of its size from one.
const MAX_RELATIVE_FIT_ERROR: f64 = 1e-5;

/// An edge's points, from its start to its end. A degenerate edge has a single point.
#[derive(Clone)]
pub(crate) struct EdgePolyline {
    curve: Curve,
    values: Vec<f64>,
    pub(crate) points: Vec<DVec3>,
    /// The larger distance from one of the edge's vertices to the curve.
    pub(crate) gap: f64,
    pub(crate) defect: Option<Defect>,
}

/// One chord of an edge, as a loop runs along it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Chord {
    pub(crate) coedge: Coedge,
    /// The index of the chord's first point, in the edge's own direction.
    pub(crate) index: usize,
}

impl EdgePolyline {
    /// A coarse polyline that shows where the edge lies, before the tolerance is known.
    pub(crate) fn coarse(curve: &Curve, ends: [DVec3; 2]) -> Self {
        let range = curve.range_between(ends);
        let values = Vec::from_iter(linspace(range, if curve.as_line().is_some() { 1 } else { 16 }));
        let mut coarse =
            Self { curve: curve.clone(), values: Vec::new(), points: ends.to_vec(), gap: 0.0, defect: None };
        coarse.resample(values);
        if !coarse.points.iter().all(|point| point.abs().max_element() < 1e31) {
            coarse.resample(vec![range[0], range[1]]);
            coarse.defect = Some(Defect::VertexOffEdge);
        }
        coarse
    }

    /// Replaces the coarse polyline by one within the tolerance. The edge gets a point at each of the `poles` that
    /// it crosses.
    pub(crate) fn refine(
        &mut self,
        poles: &[DVec3],
        limits: DeviationLimits,
        max_gap: f64,
        progress: &TessellationProgress,
    ) {
        let [from, to] = self.range();
        let size = box_diagonal(self.points.iter().copied());
        let [start, end] = self.ends();
        self.gap = self.vertex_gap();
        if is_detached(self.gap, max_gap, size) {
            self.defect = Some(Defect::VertexOffEdge);
        }
        if self.defect.is_some() {
            return;
        }
        if start == end && size < max_gap * 1e-6 {
            self.points.truncate(1);
            return;
        }
        let [low, high] = [from.min(to), from.max(to)];
        let is_inside = |pole: &&DVec3| self.ends().iter().all(|end| end.distance(**pole) > size * 1e-3);
        let crossing = |&pole: &DVec3| {
            let at = self.curve.parameter_of(pole);
            let at = at + self.curve.interval().shift_towards(at, low.midpoint(high));
            (low < at && at < high && self.curve.point(at).distance(pole) < size * 1e-4).then_some(at)
        };
        let mut breakpoints =
            Vec::from_iter(poles.iter().filter(is_inside).filter_map(crossing).chain([low, high]));
        breakpoints.sort_by(f64::total_cmp);
        breakpoints.dedup_by(|a, b| *a - *b < (high - low) * 1e-6);

        let evaluate = |at: f64| {
            let [point, tangent] = self.curve.evaluate(at);
            smallvec![CurvePoint { point, tangent, normal: DVec3::ZERO }]
        };
        let mut values = vec![low];
        for pair in breakpoints.windows(2) {
            match discretize(&self.curve.samples([pair[0], pair[1]]), &evaluate, limits, 0.0, progress) {
                Ok(discretization) => values.extend(&discretization.values[1..]),
                Err(defect) => {
                    self.defect = Some(defect);
                    return;
                }
            }
        }
        if from > to {
            values.reverse();
        }
        self.resample(values);
    }

    /// Splits chords, each given as its index and a number of pieces. The indices must be in ascending order.
    pub(crate) fn split(&mut self, splits: impl Iterator<Item = (usize, usize)>) {
        let mut values = vec![self.values[0]];
        let mut splits = splits.peekable();
        for (index, pair) in self.values.windows(2).enumerate() {
            let requested = std::iter::from_fn(|| splits.next_if(|split| split.0 == index));
            values.extend(
                linspace([pair[0], pair[1]], requested.map(|split| split.1).max().unwrap_or(1)).skip(1),
            );
        }
        self.resample(values);
    }

    /// How far the curve deviates from a chord, at its middle.
    pub(crate) fn chordal_deviation(&self, index: usize) -> f64 {
        let [from, to] = [self.values[index], self.values[index + 1]];
        distance_to_segment(self.curve.point(from.midpoint(to)), [from, to].map(|at| self.curve.point(at)))
    }

    /// The point of the curve at a share of one chord. The curve is bent to end at the edge's vertices.
    pub(crate) fn point_on_chord(&self, index: usize, share: f64) -> DVec3 {
        let [from, to] = [self.values[index], self.values[index + 1]];
        let point = self.curve.point(from + (to - from) * share);
        if index > 0 && index + 2 < self.points.len() {
            return point;
        }
        let [start_gap, end_gap] =
            [index, index + 1].map(|at| self.points[at] - self.curve.point(self.values[at]));
        point + start_gap.lerp(end_gap, share)
    }

    /// The exact shape and length.
    pub(crate) fn geometry(&self) -> EdgeGeometry {
        let range @ [from, to] = self.range();
        let length = self.curve.length_between(range);
        let [start, end] = self.ends();
        let shape = match self.curve.definition() {
            CurveDefinition::Line { .. } => EdgeShape::Line { start, end },
            CurveDefinition::Conic { kind: Conic::Ellipse, frame, radii: [radius, other] }
                if radius == other =>
            {
                EdgeShape::Circle { center: frame.translation, axis: frame.z_axis, radius }
            }
            _ => {
                let count = 11.max(2 * self.points.len() + 1);
                let points = Vec::from_iter(linspace([from, to], count).map(|at| self.curve.point(at)));
                fit_curve(&points, box_diagonal(points.iter().copied()) * MAX_RELATIVE_FIT_ERROR)
            }
        };
        EdgeGeometry::new(shape, length)
    }

    pub(crate) fn vertex_gap(&self) -> f64 {
        let [from, to] = self.range();
        let [start, end] = self.ends();
        self.curve.point(from).distance(start).max(self.curve.point(to).distance(end))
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

    /// The first and last points stay at the vertices, even if the curve ends elsewhere.
    fn resample(&mut self, values: Vec<f64>) {
        let [start, end] = self.ends();
        let inner = values.iter().take(values.len() - 1).skip(1).map(|&at| self.curve.point(at));
        self.points = [start].into_iter().chain(inner).chain([end]).collect();
        self.values = if values.len() == 1 { vec![values[0]; 2] } else { values };
    }
}

impl Curve {
    /// Points along the whole curve, within the tolerance. An endless curve has none.
    #[doc(hidden)]
    pub fn discretize(&self, tolerance: Tolerance) -> Vec<DVec3> {
        if !self.interval().is_bounded() {
            return Vec::new();
        }
        let values = Vec::from_iter(linspace(self.interval().ends, 16));
        let points = Vec::from_iter(values.iter().map(|&at| self.point(at)));
        let size = box_diagonal(points.iter().copied());
        let mut polyline = EdgePolyline { curve: self.clone(), values, points, gap: 0.0, defect: None };
        polyline.refine(&[], tolerance.limits(size), size, &TessellationProgress::default());
        polyline.points
    }
}
