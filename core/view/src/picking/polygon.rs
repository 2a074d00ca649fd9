//! Points, lines and polygons in 2D.

use pleach_geometry::glam::DVec2;

/// How much of something lies in an area or a volume.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Overlap {
    Outside,
    Partly,
    Inside,
}

/// The distance from a point to the line segment from `start` to `end`.
pub fn distance_to_line(point: impl Into<DVec2>, start: impl Into<DVec2>, end: impl Into<DVec2>) -> f64 {
    let point = point.into();
    let start = start.into();
    let end = end.into();
    point.distance(start.lerp(end, nearest_on_segment(point, start, end)))
}

/// The parameter of the nearest point on a line segment, from 0 at the start to 1 at the end.
pub(crate) fn nearest_on_segment(point: DVec2, start: DVec2, end: DVec2) -> f64 {
    let along = (point - start).dot(end - start) / start.distance_squared(end);
    if along.is_nan() { 0.0 } else { along.clamp(0.0, 1.0) }
}

/// The sides of a closed polygon. A line gives itself twice, and a point gives one side of no length.
pub(crate) fn sides_of<T: Copy>(corners: &[T]) -> impl Iterator<Item = [T; 2]> {
    corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&start, &end)| [start, end])
}

pub(crate) fn bounds_of(points: impl IntoIterator<Item = DVec2>) -> [DVec2; 2] {
    points
        .into_iter()
        .fold([DVec2::INFINITY, DVec2::NEG_INFINITY], |[min, max], point| [min.min(point), max.max(point)])
}

pub(crate) fn corners_of([min, max]: [DVec2; 2]) -> [DVec2; 4] {
    [min, DVec2::new(max.x, min.y), max, DVec2::new(min.x, max.y)]
}

/// Point in polygon, by the even-odd rule. Sides that do not reach the point's height may be left out.
pub(crate) fn is_inside(point: DVec2, sides: impl IntoIterator<Item = [DVec2; 2]>) -> bool {
    let passes_right = |[a, b]: &[DVec2; 2]| {
        (a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
    };
    sides.into_iter().filter(passes_right).count() % 2 == 1
}

pub(super) fn cross(one: [DVec2; 2], other: [DVec2; 2]) -> bool {
    let straddles = |[a, b]: [DVec2; 2], ends: [DVec2; 2]| {
        let [first, second] = ends.map(|end| (b - a).perp_dot(end - a) > 0.0);
        first != second
    };
    straddles(one, other) && straddles(other, one)
}
