use glam::{DAffine3, DVec3};

use super::{Aabb, affine};

/// A bounding sphere.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Sphere {
    /// The centre.
    pub center: DVec3,
    /// The radius.
    pub radius: f64,
}

/// A bounding volume: a box and a sphere that each contain the same geometry, to within rounding.
///
/// A box alone grows at every level of nested rotations. Clipping it to the sphere stops that.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bounds {
    aabb: Aabb,
    sphere: Sphere,
}

impl Bounds {
    /// Empty bounds.
    pub const EMPTY: Self = Self { aabb: Aabb::EMPTY, sphere: Sphere { center: DVec3::ZERO, radius: 0.0 } };

    /// Bounds from a box and a sphere that both contain the geometry.
    #[doc(hidden)]
    #[inline]
    pub fn new(aabb: Aabb, sphere: Sphere) -> Self {
        if aabb.is_empty() {
            return Self::EMPTY;
        }
        let squared = aabb.size().length_squared() * 0.25;
        let is_tighter = sphere.radius * sphere.radius < squared;
        Self {
            aabb,
            sphere: if is_tighter {
                sphere
            } else {
                Sphere { center: aabb.center(), radius: squared.sqrt() }
            },
        }
    }

    /// Bounds around all of `parts`.
    #[doc(hidden)]
    pub fn enclosing(parts: &[Self]) -> Self {
        let aabb = parts.iter().fold(Aabb::EMPTY, |aabb, part| aabb.union(part.aabb));
        let center = aabb.center();
        let radius = parts.iter().map(|part| part.reach_from(center)).fold(0.0, f64::max);
        Self::new(aabb, Sphere { center, radius })
    }

    /// The bounding box.
    #[inline]
    pub fn aabb(&self) -> Aabb {
        self.aabb
    }

    /// The bounding sphere.
    #[inline]
    pub fn sphere(&self) -> Sphere {
        self.sphere
    }

    /// Whether there is no geometry inside.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.aabb.is_empty()
    }

    /// The support function: an upper bound on `direction.dot(point)` for the points inside. It is −∞ for empty
    /// bounds.
    #[inline]
    pub fn extent_along(&self, direction: DVec3) -> f64 {
        if self.is_empty() {
            return f64::NEG_INFINITY;
        }
        let of_box = (self.aabb.min * direction).max(self.aabb.max * direction).element_sum();
        of_box.min(self.sphere.center.dot(direction) + self.sphere.radius * direction.length())
    }

    /// An upper bound on the distance from `point` to any of the geometry.
    #[doc(hidden)]
    #[inline]
    pub fn reach_from(&self, point: DVec3) -> f64 {
        if self.is_empty() {
            return 0.0;
        }
        let of_box = (self.aabb.max - point).max(point - self.aabb.min).length_squared();
        let of_sphere = self.sphere.center.distance(point) + self.sphere.radius;
        if of_sphere * of_sphere < of_box { of_sphere } else { of_box.sqrt() }
    }

    /// The bounds of the same geometry after `transform`.
    #[inline]
    pub fn transformed(&self, transform: &DAffine3) -> Self {
        self.stretched(transform, affine::largest_stretch(&transform.matrix3))
    }

    /// [`transformed`](Self::transformed), for a caller that already has the transform's `largest_stretch`.
    #[doc(hidden)]
    #[inline(always)]
    pub fn stretched(&self, transform: &DAffine3, stretch: f64) -> Self {
        if self.is_empty() {
            return Self::EMPTY;
        }
        let m = &transform.matrix3;
        let center = transform.transform_point3(self.sphere.center);
        let squares = m.x_axis * m.x_axis + m.y_axis * m.y_axis + m.z_axis * m.z_axis;
        let ellipsoid = squares.map(f64::sqrt) * self.sphere.radius;
        let Aabb { min, max } = self.aabb.transformed(transform);
        let min = min.max(center - ellipsoid);
        let max = max.min(center + ellipsoid);
        // Rounding can cross the sides of a flat box, which must not make it empty.
        let aabb = Aabb { min: min.min(max), max: max.max(min) };
        Self::new(aabb, Sphere { center, radius: self.sphere.radius * stretch })
    }
}

impl From<Aabb> for Bounds {
    fn from(aabb: Aabb) -> Self {
        Self::new(aabb, Sphere { center: DVec3::ZERO, radius: f64::INFINITY })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nested_rotations_do_not_inflate_the_box() {
        let turn = DAffine3::from_axis_angle(DVec3::new(1.0, 2.0, 3.0).normalize(), 0.7);
        let cube = Bounds::from(Aabb { min: DVec3::NEG_ONE, max: DVec3::ONE });
        let nested = (0..100).fold(cube, |bounds, _| bounds.transformed(&turn));
        assert!(nested.aabb().max.abs_diff_eq(DVec3::splat(3f64.sqrt()), 1e-9));
    }

    #[test]
    fn nothing_stays_nothing() {
        assert!(Bounds::enclosing(&[]).is_empty());
        assert!(Bounds::EMPTY.transformed(&DAffine3::from_translation(DVec3::X)).is_empty());
        let point = Bounds::from(Aabb::around([DVec3::X]));
        assert_eq!(Bounds::enclosing(&[Bounds::EMPTY, point]), point);
    }
}
