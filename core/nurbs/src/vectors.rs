//! Helpers for points and directions.

use pleach_geometry::Aabb;
use pleach_geometry::glam::DVec3;

/// The bits of a point, for exact comparison. Adjacent faces meet exactly because both copy the points of their
/// shared edge.
pub(crate) type PointKey = [u64; 3];

pub(crate) fn point_key(point: DVec3) -> PointKey {
    // Adding zero turns −0 into 0.
    (point + 0.0).to_array().map(f64::to_bits)
}

/// The angle between two vectors of any length. It is zero if either vector is zero.
pub(crate) fn angle_between(a: DVec3, b: DVec3) -> f64 {
    a.cross(b).length().atan2(a.dot(b) + 0.0)
}

pub(crate) fn distance_to_segment(point: DVec3, [start, end]: [DVec3; 2]) -> f64 {
    let along = end - start;
    let share = (point - start).dot(along) / along.length_squared().max(f64::MIN_POSITIVE);
    point.distance(start + along * share.clamp(0.0, 1.0))
}

/// The diagonal of the points' bounding box, or zero if there are none.
pub(crate) fn box_diagonal(points: impl IntoIterator<Item = DVec3>) -> f64 {
    let aabb = Aabb::around(points);
    if aabb.is_empty() { 0.0 } else { aabb.size().length() }
}

/// A triangle's height over its longest side.
pub(crate) fn triangle_width([a, b, c]: [DVec3; 3]) -> f64 {
    let longest = a.distance(b).max(b.distance(c)).max(c.distance(a));
    (b - a).cross(c - a).length() / longest.max(f64::MIN_POSITIVE)
}

/// `count` even steps from one end to the other. Both ends are included exactly.
pub(crate) fn linspace([from, to]: [f64; 2], count: usize) -> impl DoubleEndedIterator<Item = f64> + Clone {
    (0..=count)
        .map(move |step| if step == count { to } else { from + (to - from) * step as f64 / count as f64 })
}
