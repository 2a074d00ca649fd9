use glam::{DVec2, DVec3};

use super::least_squares::circle_through;
use super::{MAX_RELATIVE_RADIUS, simplest_within, without_noise};
use crate::exact::shapes::EdgeShape;
use crate::spatial::Aabb;

/// Any three points lie on a circle, and so do the corners of any symmetrical bend of three segments.
const MIN_CIRCLE_POINTS: usize = 5;

/// The line or circle that passes within `tolerance` of the points, which follow each other along a curve.
pub fn fit_curve(points: &[DVec3], tolerance: f64) -> EdgeShape {
    let &[start, .., end] = points else { return EdgeShape::Other };
    if let Some(along) = (end - start).try_normalize()
        && points.iter().all(|&point| (point - start).reject_from_normalized(along).length() <= tolerance)
    {
        return EdgeShape::Line { start, end };
    }
    let turning: DVec3 = points.array_windows().map(|&[a, b]| (a - start).cross(b - start)).sum();
    let Some(axis) = turning.try_normalize().filter(|_| points.len() >= MIN_CIRCLE_POINTS) else {
        return EdgeShape::Other;
    };
    let (x, y) = axis.any_orthonormal_pair();
    let in_plane = points.iter().map(|&point| DVec2::new((point - start).dot(x), (point - start).dot(y)));
    let (center, radius) = circle_through(in_plane);
    let center = start + x * center.x + y * center.y;
    let distance = |&point: &DVec3| {
        let radial = (point - center).reject_from_normalized(axis).length() - radius;
        radial.hypot((point - center).dot(axis))
    };
    let error = points.iter().map(distance).fold(0.0, f64::max);
    let size = Aabb::around(points.iter().copied()).size().length();
    if error <= tolerance && radius < size * MAX_RELATIVE_RADIUS {
        let radius = simplest_within(radius, 2.0 * error);
        EdgeShape::Circle { center, axis: without_noise(axis, error / size), radius }
    } else {
        EdgeShape::Other
    }
}
