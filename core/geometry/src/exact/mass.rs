//! Mass, centroid and inertia.

use std::iter::Sum;
use std::ops::{Add, AddAssign, Mul};

use glam::{DAffine3, DMat3, DVec3};

use crate::error::{GeometryError, require, require_finite};

/// The mass of some solids, their centroid, and their inertia about that centroid. At a density of one, the mass is
/// the volume. Adding two gives the properties of both together.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct MassProperties {
    pub(super) mass: f64,
    pub(super) centroid: DVec3,
    /// The integral of r rᵀ about the centroid. Unlike the inertia, it transforms simply under any affine map.
    pub(super) second_moment: DMat3,
    pub(super) is_approximate: bool,
}

/// The integrals of 1, of r and of r rᵀ over a region, about some origin.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Moments {
    /// The integral of 1.
    pub zeroth: f64,
    /// The integral of r.
    pub first: DVec3,
    /// The integral of r rᵀ.
    pub second: DMat3,
}

impl MassProperties {
    /// No mass at all.
    pub const ZERO: Self =
        Self { mass: 0.0, centroid: DVec3::ZERO, second_moment: DMat3::ZERO, is_approximate: false };

    /// Exact properties, as a modelling kernel gives them. `inertia` is the tensor about the centroid.
    pub fn new(mass: f64, centroid: DVec3, inertia: DMat3) -> Self {
        let second_moment = DMat3::IDENTITY * (trace(&inertia) / 2.0) - inertia;
        Self { mass, centroid, second_moment, is_approximate: false }
    }

    /// The mass.
    pub fn mass(&self) -> f64 {
        self.mass
    }

    /// The centre of mass, or `None` if there is no mass.
    #[doc(alias("centre of gravity", "center of mass", "CentreOfMass"))]
    pub fn centroid(&self) -> Option<DVec3> {
        (self.mass != 0.0).then_some(self.centroid)
    }

    /// The inertia tensor about the centroid. The moments of inertia lie on its diagonal, and the other entries are
    /// the negated products of inertia.
    #[doc(alias = "MatrixOfInertia")]
    pub fn inertia(&self) -> DMat3 {
        DMat3::IDENTITY * trace(&self.second_moment) - self.second_moment
    }

    /// Whether any of the solids was measured by its triangles, for lack of [`ExactGeometry`](crate::ExactGeometry).
    pub fn is_approximate(&self) -> bool {
        self.is_approximate
    }

    /// The properties of the same solids after a transform, at the same density.
    #[must_use]
    pub fn transformed(&self, transform: &DAffine3) -> Self {
        let map = transform.matrix3;
        let growth = map.determinant().abs();
        Self {
            mass: self.mass * growth,
            centroid: transform.transform_point3(self.centroid),
            second_moment: map * self.second_moment * map.transpose() * growth,
            ..*self
        }
    }

    pub(crate) fn approximate(self) -> Self {
        Self { is_approximate: true, ..self }
    }

    pub(super) fn validate(&self) -> Result<(), GeometryError> {
        require((0.0..f64::INFINITY).contains(&self.mass), "a volume", "finite and not negative")?;
        require_finite(
            self.centroid.is_finite() && self.second_moment.is_finite(),
            "a centroid or an inertia",
        )
    }
}

impl Add for MassProperties {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let mass = self.mass + other.mass;
        let is_approximate = self.is_approximate || other.is_approximate;
        if mass == 0.0 {
            return Self { is_approximate, ..Self::ZERO };
        }
        // Starting from the heavier centroid keeps its precision.
        let (heavy, light) = if self.mass.abs() >= other.mass.abs() { (self, other) } else { (other, self) };
        let share = light.mass / mass;
        let apart = if share == 0.0 { DVec3::ZERO } else { light.centroid - heavy.centroid };
        Self {
            mass,
            centroid: heavy.centroid + apart * share,
            second_moment: self.second_moment + other.second_moment + outer(apart) * (heavy.mass * share),
            is_approximate,
        }
    }
}

impl Mul<f64> for MassProperties {
    type Output = Self;

    /// The same solids at this many times the density.
    fn mul(self, density: f64) -> Self {
        Self { mass: self.mass * density, second_moment: self.second_moment * density, ..self }
    }
}

impl Sum for MassProperties {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::ZERO, Add::add)
    }
}

impl Moments {
    /// The moments of nothing.
    pub const ZERO: Self = Self { zeroth: 0.0, first: DVec3::ZERO, second: DMat3::ZERO };

    /// The moments of the cone from the origin to a small piece of surface. `area` is the piece's normal, as long as
    /// its area. By the divergence theorem, these cones add up to the solid that a closed surface bounds.
    pub fn of_cone(point: DVec3, area: DVec3) -> Self {
        let flux = point.dot(area);
        Self { zeroth: flux / 3.0, first: point * (flux / 4.0), second: outer(point) * (flux / 5.0) }
    }

    /// The moments of the tetrahedra from the origin to some triangles. Dividing last keeps a box's volume exact.
    pub(crate) fn of_tetrahedra(triangles: impl Iterator<Item = [DVec3; 3]>) -> Self {
        let mut all = Self::ZERO;
        for [a, b, c] in triangles {
            let sum = a + b + c;
            let second = outer(a) + outer(b) + outer(c) + outer(sum);
            all += Self { zeroth: 1.0, first: sum, second } * a.dot((b - a).cross(c - a));
        }
        Self { zeroth: all.zeroth / 6.0, first: all.first / 24.0, second: all.second / 120.0 }
    }

    /// The properties of the region, given the origin about which the moments were taken.
    pub fn about(self, origin: DVec3) -> MassProperties {
        let offset = if self.zeroth == 0.0 { DVec3::ZERO } else { self.first / self.zeroth };
        MassProperties {
            mass: self.zeroth,
            centroid: origin + offset,
            second_moment: self.second - outer(offset) * self.zeroth,
            is_approximate: false,
        }
    }
}

impl AddAssign for Moments {
    fn add_assign(&mut self, other: Self) {
        self.zeroth += other.zeroth;
        self.first += other.first;
        self.second += other.second;
    }
}

impl Mul<f64> for Moments {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self { zeroth: self.zeroth * factor, first: self.first * factor, second: self.second * factor }
    }
}

/// The outer product of a vector with itself.
pub(super) fn outer(vector: DVec3) -> DMat3 {
    DMat3::from_cols(vector * vector.x, vector * vector.y, vector * vector.z)
}

fn trace(matrix: &DMat3) -> f64 {
    matrix.x_axis.x + matrix.y_axis.y + matrix.z_axis.z
}
