use glam::DVec3;

use super::{Aabb, Bounds, LocalRay};
use crate::error::{GeometryError, require, require_finite, require_positive};

/// A picking proxy: a simple solid that rays are tested against instead of a mesh, such as a thick handle around a
/// thin line or a box around a costly shape. Its coordinates are in the part's space.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Collider(ColliderShape);

/// The shape of a [`Collider`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ColliderShape {
    /// A box along the part's axes.
    Box(Aabb),
    /// The points within a radius of a line segment. It is a sphere if the two ends are equal.
    Capsule([DVec3; 2], f64),
}

/// The distances at which a line enters and leaves a convex solid.
type Interval = [f64; 2];

// Adding zero turns −0 into 0, so that equal colliders have equal bits.
impl Collider {
    /// A box along the part's axes. It may be flat.
    pub fn cuboid(aabb: Aabb) -> Result<Self, GeometryError> {
        require_finite(aabb.min.is_finite() && aabb.max.is_finite(), "a collider's corner")?;
        require(!aabb.is_empty(), "a collider's lowest corner", "at or below its highest")?;
        Ok(Self(ColliderShape::Box(Aabb { min: aabb.min + 0.0, max: aabb.max + 0.0 })))
    }

    /// A sphere.
    pub fn sphere(center: DVec3, radius: f64) -> Result<Self, GeometryError> {
        Self::capsule(center, center, radius)
    }

    /// The points within `radius` of the line segment from `start` to `end`.
    pub fn capsule(start: DVec3, end: DVec3, radius: f64) -> Result<Self, GeometryError> {
        require_finite(start.is_finite() && end.is_finite(), "a collider's position")?;
        require_positive(radius, "a collider's radius")?;
        Ok(Self(ColliderShape::Capsule([start + 0.0, end + 0.0], radius)))
    }

    /// The collider's shape.
    #[doc(hidden)]
    pub fn shape(&self) -> ColliderShape {
        self.0
    }

    /// The collider's bounds.
    pub fn bounds(&self) -> Bounds {
        match self.0 {
            ColliderShape::Box(aabb) => aabb.into(),
            ColliderShape::Capsule([a, b], radius) => {
                Aabb { min: a.min(b) - radius, max: a.max(b) + radius }.into()
            }
        }
    }
}

/// The distance at which the ray enters the collider, or leaves it if it starts inside, and the outward normal there.
pub fn intersect_collider(collider: &Collider, ray: &LocalRay) -> Option<(f64, DVec3)> {
    let (base_distance, offset) = ray.closest_approach(collider.bounds().aabb().center());
    let origin = collider.bounds().aabb().center() + offset;
    let direction = ray.direction;
    let first_ahead =
        |interval: Interval| interval.into_iter().enumerate().find(|(_, along)| base_distance + along >= 0.0);
    match collider.0 {
        ColliderShape::Box(Aabb { min, max }) => {
            let slab = |axis: usize| slab(origin[axis], direction[axis], [min[axis], max[axis]]);
            let slabs = [slab(0)?, slab(1)?, slab(2)?];
            let (end, along) = first_ahead(overlap(overlap(slabs[0], slabs[1])?, slabs[2])?)?;
            let axis = slabs.iter().position(|slab| slab[end] == along)?;
            let outward = direction[axis].signum() * if end == 0 { -1.0 } else { 1.0 };
            Some((base_distance + along, DVec3::AXES[axis] * outward))
        }
        ColliderShape::Capsule([a, b], radius) => {
            let (axis, length) = (b - a).normalize_and_length();
            let across = |vector: DVec3| vector.reject_from_normalized(axis);
            let tube = sphere_interval(across(origin - a), across(direction), radius)
                .zip(slab((origin - a).dot(axis), direction.dot(axis), [0.0, length]))
                .and_then(|(tube, slab)| overlap(tube, slab));
            let intervals = [
                sphere_interval(origin - a, direction, radius),
                sphere_interval(origin - b, direction, radius),
                tube,
            ];
            let whole = intervals.into_iter().flatten().reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])?;
            let (_, along) = first_ahead(whole)?;
            let from_start = origin + direction * along - a;
            Some((base_distance + along, from_start - axis * from_start.dot(axis).clamp(0.0, length)))
        }
    }
}

const WHOLE_LINE: Interval = [f64::NEG_INFINITY, f64::INFINITY];

fn overlap(a: Interval, b: Interval) -> Option<Interval> {
    Some([a[0].max(b[0]), a[1].min(b[1])]).filter(|[enter, leave]| enter <= leave)
}

fn slab(origin: f64, step: f64, [low, high]: [f64; 2]) -> Option<Interval> {
    if step == 0.0 {
        return (low..=high).contains(&origin).then_some(WHOLE_LINE);
    }
    let [a, b] = [low, high].map(|side| (side - origin) / step);
    Some([a.min(b), a.max(b)])
}

/// The sphere is centred on the origin.
fn sphere_interval(origin: DVec3, step: DVec3, radius: f64) -> Option<Interval> {
    if step == DVec3::ZERO {
        return (origin.length() <= radius).then_some(WHOLE_LINE);
    }
    let (middle, offset) = LocalRay { origin, direction: step }.closest_approach(DVec3::ZERO);
    let half = ((radius * radius - offset.length_squared()) / step.length_squared()).sqrt();
    (half >= 0.0).then_some([middle - half, middle + half])
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Negative inside.
    fn signed_distance(collider: &Collider, point: DVec3) -> f64 {
        match collider.0 {
            ColliderShape::Box(Aabb { min, max }) => (min - point).max(point - max).max_element(),
            ColliderShape::Capsule([a, b], radius) => {
                let along = ((point - a).dot(b - a) / (b - a).length_squared().max(1e-300)).clamp(0.0, 1.0);
                point.distance(a.lerp(b, along)) - radius
            }
        }
    }

    #[test]
    fn rays_meet_colliders_where_marching_along_them_does() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut point = || DVec3::from_array([(); 3].map(|()| f64::from(random.i8(-6..=6)) * 0.37));
        let mut hits = 0;
        for round in 0..900 {
            let a = point();
            let b = point();
            let origin = point() + 0.011;
            let collider = match round % 3 {
                0 => Collider::cuboid(Aabb { min: a.min(b) - 0.1, max: a.max(b) + 0.1 }),
                1 => Collider::sphere(a, 1.3),
                _ => Collider::capsule(a, b, 0.8),
            };
            let direction = if round % 5 == 0 { b - a } else { a + point() * 0.5 - origin };
            let collider = collider.unwrap();
            let direction = direction.normalize_or(DVec3::X) * 2.0;
            let is_inside = |along: f64| signed_distance(&collider, origin + direction * along) < 0.0;
            let marched =
                (0..6000).map(|step| f64::from(step) * 1e-3).find(|&t| is_inside(t) != is_inside(0.0));
            let found = intersect_collider(&collider, &LocalRay { origin, direction });
            assert_eq!(found.is_some(), marched.is_some(), "round {round}");
            if let Some(((distance, normal), marched)) = found.zip(marched) {
                assert!((distance - marched).abs() < 1.1e-3, "round {round}");
                let outside = origin + direction * distance + normal.normalize() * 1e-6;
                assert!((signed_distance(&collider, outside) - 1e-6).abs() < 1e-9, "round {round}");
                hits += 1;
            }
        }
        assert!(hits > 400, "{hits}");
    }
}
