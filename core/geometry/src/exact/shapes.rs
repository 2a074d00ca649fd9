//! The shapes and sizes of single faces and edges.

use std::f64::consts::FRAC_PI_2;

use glam::{DAffine3, DVec2, DVec3};

use crate::error::{GeometryError, require, require_finite};
use crate::spatial::affine;

/// The surface that a face lies on. Directions have unit length.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum FaceShape {
    /// A plane.
    Plane {
        /// A point of the plane.
        origin: DVec3,
        /// The normal, which points to the face's front: out of a solid.
        normal: DVec3,
    },
    /// A circular cylinder.
    Cylinder {
        /// A point of the axis.
        origin: DVec3,
        /// The direction of the axis.
        axis: DVec3,
        /// The radius.
        radius: f64,
    },
    /// A circular cone.
    Cone {
        /// The tip, which may lie beyond the face.
        apex: DVec3,
        /// The direction in which the cone widens.
        axis: DVec3,
        /// The angle between the axis and the side, in radians.
        half_angle: f64,
        /// The smallest and the largest radius of the face.
        radii: [f64; 2],
    },
    /// A sphere.
    Sphere {
        /// The centre.
        center: DVec3,
        /// The radius.
        radius: f64,
    },
    /// A torus.
    Torus {
        /// The centre.
        center: DVec3,
        /// The direction of the axis.
        axis: DVec3,
        /// The distance from the axis to the middle of the tube.
        radius: f64,
        /// The radius of the tube. On a fillet, it is the fillet's radius.
        tube_radius: f64,
    },
    /// Any other surface.
    Other,
}

/// The curve that an edge lies on.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum EdgeShape {
    /// A straight line.
    Line {
        /// One end.
        start: DVec3,
        /// The other end.
        end: DVec3,
    },
    /// A circle or an arc of one.
    Circle {
        /// The centre.
        center: DVec3,
        /// The unit normal of the circle's plane.
        axis: DVec3,
        /// The radius.
        radius: f64,
    },
    /// Any other curve.
    Other,
}

/// The shape and the area of one face, in the coordinates of its mesh.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct FaceGeometry {
    /// The surface.
    pub shape: FaceShape,
    /// The area.
    pub area: f64,
    /// Whether the front of a round face looks toward its axis or centre, as in a hole. On a torus, that is toward the
    /// middle of the tube.
    pub is_concave: bool,
    /// Whether the values were fitted to triangles, for lack of [`ExactGeometry`](crate::ExactGeometry).
    pub is_approximate: bool,
}

/// The shape and the length of one edge, in the coordinates of its mesh.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct EdgeGeometry {
    /// The curve.
    pub shape: EdgeShape,
    /// The length.
    pub length: f64,
    /// Whether the values were fitted to a mesh, for lack of [`ExactGeometry`](crate::ExactGeometry).
    pub is_approximate: bool,
}

impl FaceShape {
    /// `plane`, `cylinder`, `cone`, `sphere`, `torus` or `other`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Plane { .. } => "plane",
            Self::Cylinder { .. } => "cylinder",
            Self::Cone { .. } => "cone",
            Self::Sphere { .. } => "sphere",
            Self::Torus { .. } => "torus",
            Self::Other => "other",
        }
    }

    /// The radius of a cylinder or a sphere, the largest radius of a cone, or the radius of a torus's ring.
    pub fn radius(&self) -> Option<f64> {
        match *self {
            Self::Cylinder { radius, .. }
            | Self::Cone { radii: [_, radius], .. }
            | Self::Sphere { radius, .. }
            | Self::Torus { radius, .. } => Some(radius),
            Self::Plane { .. } | Self::Other => None,
        }
    }

    /// A point on the axis of a cylinder, a cone or a torus, and the axis's direction.
    pub fn axis(&self) -> Option<(DVec3, DVec3)> {
        match *self {
            Self::Cylinder { origin, axis, .. }
            | Self::Cone { apex: origin, axis, .. }
            | Self::Torus { center: origin, axis, .. } => Some((origin, axis)),
            Self::Plane { .. } | Self::Sphere { .. } | Self::Other => None,
        }
    }

    /// The signed distance of a point from the surface, and the direction in which that distance grows: away from the
    /// axis or the centre.
    #[doc(hidden)]
    pub fn distance_to(&self, point: DVec3) -> (f64, DVec3) {
        let in_meridian = |origin: DVec3, axis: DVec3, distance: &dyn Fn(DVec2) -> (f64, DVec2)| {
            let radial = (point - origin).reject_from_normalized(axis);
            let (distance, away) = distance(DVec2::new(radial.length(), (point - origin).dot(axis)));
            (distance, radial.normalize_or_zero() * away.x + axis * away.y)
        };
        match *self {
            Self::Plane { origin, normal } => ((point - origin).dot(normal), normal),
            Self::Cylinder { origin, axis, radius } => {
                in_meridian(origin, axis, &|at| (at.x - radius, DVec2::X))
            }
            Self::Cone { apex, axis, half_angle, .. } => {
                let away = DVec2::from_angle(-half_angle);
                in_meridian(apex, axis, &|at| (at.dot(away), away))
            }
            Self::Sphere { center, radius } => {
                (point.distance(center) - radius, (point - center).normalize_or_zero())
            }
            Self::Torus { center, axis, radius, tube_radius } => in_meridian(center, axis, &|at| {
                let from_ring = at - DVec2::X * radius;
                (from_ring.length() - tube_radius, from_ring.normalize_or_zero())
            }),
            Self::Other => (0.0, DVec3::ZERO),
        }
    }

    pub(crate) fn transformed(&self, transform: &DAffine3) -> Self {
        let place = |point: DVec3| transform.transform_point3(point);
        let turn = |direction: DVec3| transform.transform_vector3(direction).normalize_or_zero();
        let scale = affine::uniform_scale(&transform.matrix3);
        let shape = match (*self, scale) {
            (Self::Plane { origin, normal }, _) => {
                let side = if affine::mirrors(&transform.matrix3) { -1.0 } else { 1.0 };
                let normal = (affine::cofactor(&transform.matrix3) * normal * side).normalize_or_zero();
                Self::Plane { origin: place(origin), normal }
            }
            (Self::Cylinder { origin, axis, radius }, Some(scale)) => {
                Self::Cylinder { origin: place(origin), axis: turn(axis), radius: radius * scale }
            }
            (Self::Cone { apex, axis, half_angle, radii }, Some(scale)) => Self::Cone {
                apex: place(apex),
                axis: turn(axis),
                half_angle,
                radii: radii.map(|each| each * scale),
            },
            (Self::Sphere { center, radius }, Some(scale)) => {
                Self::Sphere { center: place(center), radius: radius * scale }
            }
            (Self::Torus { center, axis, radius, tube_radius }, Some(scale)) => Self::Torus {
                center: place(center),
                axis: turn(axis),
                radius: radius * scale,
                tube_radius: tube_radius * scale,
            },
            _ => Self::Other,
        };
        if shape.validate().is_ok() { shape } else { Self::Other }
    }

    /// The numbers that define the shape, in the order of its fields.
    pub(super) fn numbers(&self) -> Vec<f64> {
        let (vectors, rest): (&[DVec3], &[f64]) = match *self {
            Self::Plane { origin, normal } => (&[origin, normal], &[]),
            Self::Cylinder { origin, axis, radius } => (&[origin, axis], &[radius]),
            Self::Cone { apex, axis, half_angle, radii } => {
                (&[apex, axis], &[half_angle, radii[0], radii[1]])
            }
            Self::Sphere { center, radius } => (&[center], &[radius]),
            Self::Torus { center, axis, radius, tube_radius } => (&[center, axis], &[radius, tube_radius]),
            Self::Other => (&[], &[]),
        };
        vectors.iter().flat_map(DVec3::to_array).chain(rest.iter().copied()).collect()
    }

    /// A shape of the same kind with other [`numbers`](Self::numbers).
    pub(super) fn with_numbers(&self, numbers: &[f64]) -> Self {
        let vector = |index: usize| DVec3::from_slice(&numbers[3 * index..]);
        match self {
            Self::Plane { .. } => Self::Plane { origin: vector(0), normal: vector(1) },
            Self::Cylinder { .. } => {
                Self::Cylinder { origin: vector(0), axis: vector(1), radius: numbers[6] }
            }
            Self::Cone { .. } => Self::Cone {
                apex: vector(0),
                axis: vector(1),
                half_angle: numbers[6],
                radii: [numbers[7], numbers[8]],
            },
            Self::Sphere { .. } => Self::Sphere { center: vector(0), radius: numbers[3] },
            Self::Torus { .. } => Self::Torus {
                center: vector(0),
                axis: vector(1),
                radius: numbers[6],
                tube_radius: numbers[7],
            },
            Self::Other => Self::Other,
        }
    }

    pub(super) fn validate(&self) -> Result<(), GeometryError> {
        require_finite(self.numbers().iter().all(|number| number.is_finite()), "the shape of a face")?;
        let (direction, has_size) = match *self {
            Self::Plane { normal, .. } => (normal, true),
            Self::Cylinder { axis, radius, .. } => (axis, radius > 0.0),
            Self::Cone { axis, half_angle, radii: [small, large], .. } => {
                (axis, half_angle > 0.0 && half_angle < FRAC_PI_2 && (0.0..=large).contains(&small))
            }
            Self::Sphere { radius, .. } => (DVec3::Z, radius > 0.0),
            Self::Torus { axis, radius, tube_radius, .. } => (axis, radius >= 0.0 && tube_radius > 0.0),
            Self::Other => return Ok(()),
        };
        require(direction.is_normalized(), "the axis or normal of a face", "of unit length")?;
        require(has_size, "the radii and angle of a face", "positive, and those of a real surface")
    }
}

impl EdgeShape {
    /// `line`, `circle` or `other`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Line { .. } => "line",
            Self::Circle { .. } => "circle",
            Self::Other => "other",
        }
    }

    /// The radius of a circle.
    pub fn radius(&self) -> Option<f64> {
        if let Self::Circle { radius, .. } = *self { Some(radius) } else { None }
    }

    pub(crate) fn transformed(&self, transform: &DAffine3) -> Self {
        let place = |point: DVec3| transform.transform_point3(point);
        match (*self, affine::uniform_scale(&transform.matrix3)) {
            (Self::Line { start, end }, _) => Self::Line { start: place(start), end: place(end) },
            (Self::Circle { center, axis, radius }, Some(scale)) if scale > 0.0 => Self::Circle {
                center: place(center),
                axis: transform.transform_vector3(axis).normalize(),
                radius: radius * scale,
            },
            _ => Self::Other,
        }
    }
}

impl FaceGeometry {
    /// An exact face that is flat or convex.
    pub fn new(shape: FaceShape, area: f64) -> Self {
        Self { shape, area, is_concave: false, is_approximate: false }
    }

    /// Sets [`is_concave`](Self::is_concave).
    #[must_use]
    pub fn with_concave(self, is_concave: bool) -> Self {
        Self { is_concave, ..self }
    }

    pub(super) fn validate(&self) -> Result<(), GeometryError> {
        require((0.0..f64::INFINITY).contains(&self.area), "the area of a face", "finite and not negative")?;
        self.shape.validate()
    }
}

impl EdgeGeometry {
    /// An exact edge.
    pub fn new(shape: EdgeShape, length: f64) -> Self {
        Self { shape, length, is_approximate: false }
    }

    pub(super) fn validate(&self) -> Result<(), GeometryError> {
        let is_length = (0.0..f64::INFINITY).contains(&self.length);
        require(is_length, "the length of an edge", "finite and not negative")?;
        match self.shape {
            EdgeShape::Line { start, end } => require_finite(start.is_finite() && end.is_finite(), "a line"),
            EdgeShape::Circle { center, axis, radius } => {
                require_finite(center.is_finite() && radius.is_finite(), "a circle")?;
                require(
                    axis.is_normalized() && radius > 0.0,
                    "a circle",
                    "of a unit axis and a positive radius",
                )
            }
            EdgeShape::Other => Ok(()),
        }
    }
}
