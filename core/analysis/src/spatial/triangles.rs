//! The closest points of triangles. Corners may coincide, so that a triangle is a segment or a point.

use pleach_geometry::glam::DVec3;

pub(crate) type Triangle = [DVec3; 3];

/// The unit normal, or zero if rounding would decide it.
#[inline]
pub(crate) fn normal_of(&[a, b, c]: &Triangle) -> DVec3 {
    let normal = (b - a).cross(c - a);
    let is_clear = normal.length_squared() > a.distance_squared(b) * a.distance_squared(c) * 1e-22;
    if is_clear { normal.normalize_or_zero() } else { DVec3::ZERO }
}

/// The least and the greatest height of a triangle's corners above a plane.
#[inline]
pub(crate) fn heights(triangle: &Triangle, origin: DVec3, normal: DVec3) -> [f64; 2] {
    let heights = DVec3::from(triangle.map(|corner| (corner - origin).dot(normal)));
    [heights.min_element(), heights.max_element()]
}

/// A point of each. Both are the same where the triangles cross.
pub(crate) fn closest_points(a: &Triangle, b: &Triangle) -> [DVec3; 2] {
    let mut best = (f64::INFINITY, [a[0], b[0]]);
    let mut offer = |points: [DVec3; 2]| {
        let squared = points[0].distance_squared(points[1]);
        if squared < best.0 {
            best = (squared, points);
        }
    };
    for (face, other, is_first) in [(a, b, true), (b, a, false)] {
        let normal = normal_of(face);
        if normal == DVec3::ZERO {
            continue;
        }
        let heights = other.map(|corner| (corner - face[0]).dot(normal));
        for (here, next) in [(0, 1), (1, 2), (2, 0)] {
            if heights[here] * heights[next] < 0.0 {
                let crossing = other[here].lerp(other[next], heights[here] / (heights[here] - heights[next]));
                if is_over(face, normal, crossing) {
                    return [crossing; 2];
                }
            }
            if is_over(face, normal, other[here]) {
                let foot = other[here] - normal * heights[here];
                offer(if is_first { [foot, other[here]] } else { [other[here], foot] });
            }
        }
    }
    for first in sides(a) {
        for second in sides(b) {
            offer(closest_on_segments(first, second));
        }
    }
    best.1
}

pub(crate) fn closest_to_point(triangle: &Triangle, point: DVec3) -> DVec3 {
    let normal = normal_of(triangle);
    if normal != DVec3::ZERO && is_over(triangle, normal, point) {
        return point - normal * (point - triangle[0]).dot(normal);
    }
    let on_sides = sides(triangle).map(|[start, end]| start.lerp(end, fraction(point - start, end - start)));
    let nearer =
        |a: DVec3, b: DVec3| if a.distance_squared(point) <= b.distance_squared(point) { a } else { b };
    nearer(nearer(on_sides[0], on_sides[1]), on_sides[2])
}

#[inline]
pub(crate) fn sides(&[a, b, c]: &Triangle) -> [[DVec3; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}

#[inline]
fn is_over(triangle: &Triangle, normal: DVec3, point: DVec3) -> bool {
    sides(triangle).iter().all(|&[start, end]| (end - start).cross(point - start).dot(normal) >= 0.0)
}

/// The fraction of a segment that comes closest to an offset from its start.
#[inline]
fn fraction(offset: DVec3, along: DVec3) -> f64 {
    (offset.dot(along) / along.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0)
}

#[inline]
fn closest_on_segments([a, a_end]: [DVec3; 2], [b, b_end]: [DVec3; 2]) -> [DVec3; 2] {
    let [u, v] = [a_end - a, b_end - b];
    let across = u.cross(v);
    // Of parallel lines, any point serves as a start.
    let start =
        ((b - a).cross(v).dot(across) / across.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
    let second = b + v * fraction(a + u * start - b, v);
    [a + u * fraction(second - a, u), second]
}
