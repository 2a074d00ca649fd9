use pleach_geometry::Aabb;
use pleach_geometry::glam::DVec3;

use super::curve::{Conic, Curve, Shape};

/// How many of the most promising stretches are searched. A curve may pass a point closely several times.
const TRIES: usize = 6;

impl Curve {
    /// The parameter of a point that lies on the curve or close to it.
    pub fn parameter_of(&self, point: DVec3) -> f64 {
        let share = |offset: DVec3, axis: DVec3| offset.dot(axis) / axis.length_squared();
        match self.0.shape {
            Shape::Line { origin, direction } => share(point - origin, direction),
            Shape::Conic { kind, origin, axes } => {
                let [x, y] = axes.map(|axis| share(point - origin, axis));
                match kind {
                    Conic::Ellipse => self.span().fold(y.atan2(x)),
                    Conic::Hyperbola => y.asinh(),
                    Conic::Parabola => y,
                }
            }
            _ => {
                let offset = |at: f64| {
                    let [here, tangent] = self.evaluate(at);
                    [here - point, tangent]
                };
                let approaches = closest_approaches(&self.0.stations, offset, TRIES);
                approaches.into_iter().min_by(|a, b| a[1].total_cmp(&b[1])).map_or(0.0, |[at, _]| at)
            }
        }
    }

    /// Its range, or for an endless curve as much of it as can lie within `reach` of a box's middle.
    pub(crate) fn window(&self, around: Aabb, reach: f64) -> [f64; 2] {
        let middle = around.center();
        let reach = reach + around.size().length();
        let along =
            |axis: DVec3| [-reach, reach].map(|step| self.parameter_of(middle + axis.normalize() * step));
        match self.0.shape {
            Shape::Line { direction, .. } => along(direction),
            Shape::Conic { axes, .. } if !self.span().is_bounded() => along(axes[1]),
            _ => self.span().ends,
        }
    }

    /// The parameters between `ends` at which it meets an axis, whose direction has length one.
    pub(crate) fn meetings_with(&self, [origin, axis]: [DVec3; 2], ends: [f64; 2]) -> Vec<f64> {
        let offset = |at: f64| {
            let [here, tangent] = self.evaluate(at);
            [here - origin, tangent].map(|vector| vector.reject_from_normalized(axis))
        };
        let stations = self.stations(ends);
        let touching = stations.iter().map(|&at| offset(at)[0].length()).fold(0.0, f64::max) * 1e-6;
        let approaches = closest_approaches(&stations, offset, 4 * TRIES).into_iter();
        let mut meetings = Vec::from_iter(approaches.filter(|[_, gap]| *gap <= touching).map(|[at, _]| at));
        meetings.sort_by(f64::total_cmp);
        meetings.dedup_by(|a, b| *a - *b < (ends[1] - ends[0]) * 1e-6);
        meetings
    }
}

/// The parameter and the distance where a moving `offset`, with its derivative, comes closest to zero, for those
/// stretches between stations whose chords do.
fn closest_approaches(stations: &[f64], offset: impl Fn(f64) -> [DVec3; 2], count: usize) -> Vec<[f64; 2]> {
    let offsets = Vec::from_iter(stations.iter().map(|&at| offset(at)[0]));
    // A stretch may bulge from its chord by a good share of its length.
    let at_best = |pair: &[DVec3]| {
        crate::vectors::distance_to_segment(DVec3::ZERO, [pair[0], pair[1]]) - pair[0].distance(pair[1]) / 8.0
    };
    let mut stretches = Vec::from_iter(offsets.windows(2).map(at_best).zip(stations.windows(2)));
    stretches.sort_by(|a, b| a.0.total_cmp(&b.0));
    let search = |&(_, ends): &(f64, &[f64])| {
        let mut low = ends[0];
        let mut high = ends[1];
        for _ in 0..48 {
            let middle = low.midpoint(high);
            let [here, tangent] = offset(middle);
            *(if here.dot(tangent) < 0.0 { &mut low } else { &mut high }) = middle;
        }
        let found = [ends[0], ends[1], low].map(|at| [at, offset(at)[0].length()]);
        found.into_iter().min_by(|a, b| a[1].total_cmp(&b[1]))
    };
    stretches.iter().take(count).filter_map(search).collect()
}
