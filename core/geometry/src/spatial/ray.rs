use glam::{DAffine3, DVec3};

use super::{Sphere, affine};
use crate::error::{GeometryError, require_finite};

/// A ray: an origin and a unit direction.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Ray {
    origin: DVec3,
    direction: DVec3,
}

impl Ray {
    /// A ray from `origin` along `direction`, which may have any length but zero.
    pub fn new(origin: DVec3, direction: DVec3) -> Result<Self, GeometryError> {
        require_finite(origin.is_finite(), "a ray's origin")?;
        let direction = direction.try_normalize().ok_or(GeometryError::OutOfRange {
            what: "a ray's direction",
            expected: "finite and not zero",
        })?;
        Ok(Self { origin, direction })
    }

    /// Where the ray starts.
    pub fn origin(&self) -> DVec3 {
        self.origin
    }

    /// The unit direction.
    pub fn direction(&self) -> DVec3 {
        self.direction
    }

    /// The point `distance` along the ray.
    pub fn at(&self, distance: f64) -> DVec3 {
        self.origin + self.direction * distance
    }
}

/// A ray transformed into a node's local space. Its direction is not normalised, so that `origin + t * direction`
/// still lies at the world distance `t`.
#[derive(Debug, Clone, Copy)]
pub struct LocalRay {
    /// The point at distance zero.
    pub origin: DVec3,
    /// The step for one unit of world distance.
    pub direction: DVec3,
}

impl LocalRay {
    /// Transforms the ray into the local space of `placement`, if that is [invertible](affine::invertible).
    #[inline(always)]
    pub fn inside(&self, placement: &DAffine3) -> Option<Self> {
        let (mut cofactors, mut determinant, is_invertible) = affine::adjugate(&placement.matrix3);
        if !is_invertible {
            (cofactors, determinant, _) = affine::adjugate(&affine::invertible(placement)?.matrix3);
        }
        let to_local = |vector: DVec3| cofactors.transpose_mul_vec3(vector) * determinant.recip();
        Some(Self {
            origin: to_local(self.origin - placement.translation),
            direction: to_local(self.direction),
        })
    }

    /// The distance at which the line passes closest to `point`, and the offset from `point` there.
    ///
    /// Computing from that point keeps numbers as small as the object, however far away the ray began.
    #[inline]
    pub(crate) fn closest_approach(&self, point: DVec3) -> (f64, DVec3) {
        let offset = self.origin - point;
        let distance = -offset.dot(self.direction) / self.direction.length_squared();
        (distance, offset + self.direction * distance)
    }

    /// Whether the ray may meet the sphere before `limit`.
    #[inline]
    pub fn may_reach(&self, sphere: &Sphere, limit: f64) -> bool {
        let (distance, offset) = self.closest_approach(sphere.center);
        let radius = sphere.radius * (1.0 + 1e-9) + self.rounding_error(sphere.center);
        // How far the chord's midpoint lies outside `0..=limit`. Half the chord must be at least that long.
        let outside = if distance < 0.0 {
            distance
        } else if distance > limit {
            distance - limit
        } else {
            0.0
        };
        offset.length_squared() + outside * outside * self.direction.length_squared() <= radius * radius
    }

    /// An upper bound on the error of [`closest_approach`](Self::closest_approach).
    #[inline]
    pub(crate) fn rounding_error(&self, point: DVec3) -> f64 {
        self.origin.abs().max(point.abs()).max_element() * (16.0 * f64::EPSILON)
    }
}

impl From<&Ray> for LocalRay {
    fn from(ray: &Ray) -> Self {
        Self { origin: ray.origin, direction: ray.direction }
    }
}
