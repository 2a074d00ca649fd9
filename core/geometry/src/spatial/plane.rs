use glam::{DAffine3, DVec3, DVec4};
use serde::{Deserialize, Serialize};

use crate::error::{GeometryError, require_finite};

/// An oriented plane. Its front is the side to which its normal points.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "UncheckedPlane")]
pub struct Plane {
    point: DVec3,
    normal: DVec3,
}

#[derive(Deserialize)]
struct UncheckedPlane {
    point: DVec3,
    normal: DVec3,
}

impl TryFrom<UncheckedPlane> for Plane {
    type Error = GeometryError;

    fn try_from(UncheckedPlane { point, normal }: UncheckedPlane) -> Result<Self, GeometryError> {
        // Normalising again could change the last bit.
        Self::new(point, normal)
            .map(|plane| if plane.normal.abs_diff_eq(normal, 1e-15) { Self { point, normal } } else { plane })
    }
}

impl Plane {
    /// The plane through `point`. The normal may have any length but zero.
    pub fn new(point: DVec3, normal: DVec3) -> Result<Self, GeometryError> {
        require_finite(point.is_finite(), "a plane's point")?;
        let normal = normal
            .try_normalize()
            .ok_or(GeometryError::OutOfRange { what: "a plane's normal", expected: "finite and not zero" })?;
        Ok(Self { point, normal })
    }

    /// The point that was given to [`new`](Self::new).
    pub fn point(&self) -> DVec3 {
        self.point
    }

    /// The unit normal.
    pub fn normal(&self) -> DVec3 {
        self.normal
    }

    /// The signed distance to a point: positive in front of the plane and negative behind it.
    pub fn distance_to(&self, point: DVec3) -> f64 {
        self.normal.dot(point - self.point)
    }

    /// The plane's equation after a transform that only rotates, translates and scales uniformly. Its dot product
    /// with `point.extend(1.0)` is the signed distance.
    #[doc(hidden)]
    pub fn equation_after(&self, transform: &DAffine3) -> DVec4 {
        let normal = transform.transform_vector3(self.normal).normalize();
        normal.extend(-normal.dot(transform.transform_point3(self.point)))
    }
}
