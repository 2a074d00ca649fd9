//! Small measures of points and directions.

use pleach_geometry::Aabb;
use pleach_geometry::glam::DVec3;

/// Points are the same if their bits are. Faces meet because they copy the points of their edges.
pub(crate) type Key = [u64; 3];

pub(crate) fn key(point: DVec3) -> Key {
    // Adding zero turns −0 into 0.
    (point + 0.0).to_array().map(f64::to_bits)
}

/// The angle between two directions of any length. It is zero if one of them is.
pub(crate) fn turn(a: DVec3, b: DVec3) -> f64 {
    a.cross(b).length().atan2(a.dot(b) + 0.0)
}

pub(crate) fn distance_to_segment(point: DVec3, [start, end]: [DVec3; 2]) -> f64 {
    let along = end - start;
    let share = (point - start).dot(along) / along.length_squared().max(f64::MIN_POSITIVE);
    point.distance(start + along * share.clamp(0.0, 1.0))
}

/// The diagonal of the box round the points, or zero.
pub(crate) fn extent(points: impl IntoIterator<Item = DVec3>) -> f64 {
    let aabb = Aabb::around(points);
    if aabb.is_empty() { 0.0 } else { aabb.size().length() }
}

/// How wide a triangle is across its longest side.
pub(crate) fn width([a, b, c]: [DVec3; 3]) -> f64 {
    let longest = a.distance(b).max(b.distance(c)).max(c.distance(a));
    (b - a).cross(c - a).length() / longest.max(f64::MIN_POSITIVE)
}

/// Both ends, exactly, and the even steps between them.
pub(crate) fn steps([from, to]: [f64; 2], count: usize) -> impl DoubleEndedIterator<Item = f64> + Clone {
    (0..=count)
        .map(move |step| if step == count { to } else { from + (to - from) * step as f64 / count as f64 })
}
