//! Projects points onto curves, and intersects curves with an axis.

use pleach_geometry::Aabb;
use pleach_geometry::glam::DVec3;

use super::curve::{Conic, Curve, CurveKind};
use crate::vectors::{box_diagonal, distance_to_segment, linspace};

/// How many of the most promising segments are searched. A curve may pass close to a point several times.
const MAX_CANDIDATES: usize = 6;

impl Curve {
    /// Projects a point that lies on or near the curve, and returns its parameter.
    #[doc(alias("project", "closest point", "GeomAPI_ProjectPointOnCurve"))]
    pub fn parameter_of(&self, point: DVec3) -> f64 {
        let coordinate = |offset: DVec3, axis: DVec3| offset.dot(axis) / axis.length_squared();
        match self.0.shape {
            CurveKind::Line { origin, direction } => coordinate(point - origin, direction),
            CurveKind::Conic { kind, origin, axes, .. } => {
                let [x, y] = axes.map(|axis| coordinate(point - origin, axis));
                match kind {
                    Conic::Ellipse => self.interval().wrap(y.atan2(x)),
                    Conic::Hyperbola => y.asinh(),
                    Conic::Parabola => y,
                }
            }
            _ => {
                let offset = |at: f64| {
                    let [here, tangent] = self.evaluate(at);
                    [here - point, tangent]
                };
                let approaches = closest_approaches(&self.0.samples, offset, MAX_CANDIDATES);
                approaches.into_iter().min_by(|a, b| a[1].total_cmp(&b[1])).map_or(0.0, |[at, _]| at)
            }
        }
    }

    /// The parameters at which an edge between these points starts and ends. On a closed curve they ascend.
    #[doc(hidden)]
    pub fn range_between(&self, ends: [DVec3; 2]) -> [f64; 2] {
        let interval = self.interval();
        let [from, to] = ends.map(|end| self.parameter_of(end));
        match interval.period() {
            Some(period) if ends[0] == ends[1] => [from, from + period],
            Some(period) => [from, if to > from { to } else { to + period }],
            // A curve that forms a loop, but whose ends are too far apart for it to count as closed.
            None if ends[0] == ends[1] && interval.is_bounded() => {
                let size = box_diagonal(linspace(interval.ends, 8).map(|at| self.point(at)));
                let is_loop = interval.ends.iter().all(|&at| self.point(at).distance(ends[0]) < size / 8.0);
                if is_loop { interval.ends } else { [from, to] }
            }
            None => [from, to],
        }
    }

    /// The parameter range. For an unbounded curve, only the range that can lie within `margin` of a box.
    pub(crate) fn finite_range(&self, around: Aabb, margin: f64) -> [f64; 2] {
        let middle = around.center();
        let margin = margin + around.size().length();
        let along =
            |axis: DVec3| [-margin, margin].map(|step| self.parameter_of(middle + axis.normalize() * step));
        match self.0.shape {
            CurveKind::Line { direction, .. } => along(direction),
            CurveKind::Conic { axes, .. } if !self.interval().is_bounded() => along(axes[1]),
            _ => self.interval().ends,
        }
    }

    /// The parameters between `ends` at which the curve meets an axis with a unit direction.
    pub(crate) fn axis_intersections(&self, [origin, axis]: [DVec3; 2], ends: [f64; 2]) -> Vec<f64> {
        let offset = |at: f64| {
            let [here, tangent] = self.evaluate(at);
            [here - origin, tangent].map(|vector| vector.reject_from_normalized(axis))
        };
        let samples = self.samples(ends);
        let max_distance = samples.iter().map(|&at| offset(at)[0].length()).fold(0.0, f64::max) * 1e-6;
        let approaches = closest_approaches(&samples, offset, 4 * MAX_CANDIDATES).into_iter();
        let mut intersections =
            Vec::from_iter(approaches.filter(|[_, gap]| *gap <= max_distance).map(|[at, _]| at));
        intersections.sort_by(f64::total_cmp);
        intersections.dedup_by(|a, b| *a - *b < (ends[1] - ends[0]) * 1e-6);
        intersections
    }
}

/// The local minima of the length of `offset`, each as a parameter and a distance. `offset` also gives its
/// derivative. Only the `count` segments between samples whose chords come closest to zero are searched.
fn closest_approaches(samples: &[f64], offset: impl Fn(f64) -> [DVec3; 2], count: usize) -> Vec<[f64; 2]> {
    let offsets = Vec::from_iter(samples.iter().map(|&at| offset(at)[0]));
    // A segment may deviate from its chord by a good fraction of its length.
    let lower_bound = |pair: &[DVec3]| {
        distance_to_segment(DVec3::ZERO, [pair[0], pair[1]]) - pair[0].distance(pair[1]) / 8.0
    };
    let mut segments = Vec::from_iter(offsets.windows(2).map(lower_bound).zip(samples.windows(2)));
    segments.sort_by(|a, b| a.0.total_cmp(&b.0));
    let search = |&(_, ends): &(f64, &[f64])| {
        let mut low = ends[0];
        let mut high = ends[1];
        for _ in 0..48 {
            let middle = low.midpoint(high);
            let [here, tangent] = offset(middle);
            if here.dot(tangent) < 0.0 {
                low = middle;
            } else {
                high = middle;
            }
        }
        let found = [ends[0], ends[1], low].map(|at| [at, offset(at)[0].length()]);
        found.into_iter().min_by(|a, b| a[1].total_cmp(&b[1]))
    };
    segments.iter().take(count).filter_map(search).collect()
}
