use std::f64::consts::{FRAC_PI_2, PI};
use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use pleach_geometry::glam::{DAffine3, DVec2, DVec3, DVec4};

use super::curve::{Curve, require_max_depth};
use super::interval::{Interval, MAX_CLOSING_GAP};
use super::knots::{Knots, homogeneous, rational_derivative};
use crate::error::{
    NurbsError, require, require_direction, require_number, require_point, require_positive, require_rigid,
};
use crate::vectors::{box_diagonal, linspace};

/// A parametric surface in u and v: a plane, a quadric, a torus, a swept surface or a NURBS surface. Clones share
/// their data.
///
/// The front is the side from which u turns to v anticlockwise. A `frame` is a local coordinate system: a rotation
/// and a translation. On surfaces of revolution, u is the angle about the frame's z axis from its x axis, and the
/// front is the outside.
#[derive(Debug, Clone)]
pub struct Surface {
    kind: Arc<SurfaceKind>,
    intervals: [Interval; 2],
    /// The distance from the basis surface, along that surface's unreversed normal.
    offset: f64,
    is_reversed: bool,
}

/// The basis surface: the geometry before any offset or reversal.
#[derive(Debug)]
pub(crate) enum SurfaceKind {
    Plane(DAffine3),
    /// The axis is a point and a unit direction. An elementary surface also keeps the frame and the sizes that it was
    /// given.
    Revolution {
        profile: Curve,
        axis: [DVec3; 2],
        elementary: Option<(DAffine3, Elementary)>,
    },
    Extrusion {
        profile: Curve,
        direction: DVec3,
    },
    Spline {
        /// The control points are relative to this point. Otherwise, far from the world's origin, rounding would
        /// decide the normals at a pole.
        origin: DVec3,
        knots: [Knots; 2],
        points: Vec<DVec4>,
        samples: [Vec<f64>; 2],
        seeds: OnceLock<Vec<(DVec2, DVec3)>>,
    },
}

/// The sizes of a round elementary surface, as its constructor takes them.
#[derive(Debug, Clone, Copy, PartialEq)]
#[expect(missing_docs, reason = "the constructors document them")]
pub enum Elementary {
    Cylinder { radius: f64 },
    Cone { radius: f64, half_angle: f64 },
    Sphere { radius: f64 },
    Torus { radius: f64, tube_radius: f64 },
}

impl Elementary {
    pub(crate) fn scaled(self, scale: f64) -> Self {
        match self {
            Self::Cylinder { radius } => Self::Cylinder { radius: radius * scale },
            Self::Cone { radius, half_angle } => Self::Cone { radius: radius * scale, half_angle },
            Self::Sphere { radius } => Self::Sphere { radius: radius * scale },
            Self::Torus { radius, tube_radius } => {
                Self::Torus { radius: radius * scale, tube_radius: tube_radius * scale }
            }
        }
    }
}

impl Surface {
    /// The frame's xy plane.
    pub fn plane(frame: DAffine3) -> Result<Self, NurbsError> {
        require_rigid(frame)?;
        Ok(Self::new(SurfaceKind::Plane(frame), [Interval::UNBOUNDED; 2]))
    }

    /// A cylinder. v is the height.
    pub fn cylinder(frame: DAffine3, radius: f64) -> Result<Self, NurbsError> {
        Self::elementary(frame, Elementary::Cylinder { radius })
    }

    /// A cone. v is the height. The cone has `radius` at v = 0, and widens upward by `half_angle`, in radians.
    pub fn cone(frame: DAffine3, radius: f64, half_angle: f64) -> Result<Self, NurbsError> {
        Self::elementary(frame, Elementary::Cone { radius, half_angle })
    }

    /// A sphere. v is the latitude.
    pub fn sphere(frame: DAffine3, radius: f64) -> Result<Self, NurbsError> {
        Self::elementary(frame, Elementary::Sphere { radius })
    }

    /// A torus. v is the angle round the tube, upward from its outer equator. If the tube is so thick that the
    /// torus intersects itself, a face lies on the outer or the inner sheet, whichever its edges are on.
    pub fn torus(frame: DAffine3, ring_radius: f64, tube_radius: f64) -> Result<Self, NurbsError> {
        Self::elementary(frame, Elementary::Torus { radius: ring_radius, tube_radius })
    }

    /// A surface of revolution: a curve revolved about an axis through `origin`. u is the angle, and v is the
    /// curve's parameter.
    #[doc(alias("lathe", "Geom_SurfaceOfRevolution"))]
    pub fn revolution(profile: &Curve, origin: DVec3, axis: DVec3) -> Result<Self, NurbsError> {
        require_point(origin)?;
        require_direction(axis)?;
        require_max_depth(profile.depth() + 1)?;
        let kind = SurfaceKind::Revolution {
            profile: profile.clone(),
            axis: [origin, axis.normalize()],
            elementary: None,
        };
        Ok(Self::new(kind, [Interval::FULL_TURN, profile.interval()]))
    }

    /// A surface of linear extrusion: a curve translated by v times `direction`. u is the curve's parameter.
    #[doc(alias = "Geom_SurfaceOfLinearExtrusion")]
    pub fn extrusion(profile: &Curve, direction: DVec3) -> Result<Self, NurbsError> {
        require_direction(direction)?;
        require_max_depth(profile.depth() + 1)?;
        Ok(Self::new(
            SurfaceKind::Extrusion { profile: profile.clone(), direction },
            [profile.interval(), Interval::UNBOUNDED],
        ))
    }

    /// A B-spline surface with knots for u and for v. The control points come in rows, each of which runs along v.
    /// With a weight for each control point it is rational: a NURBS surface.
    #[doc(alias("NURBS", "B-spline", "Geom_BSplineSurface"))]
    pub fn spline(knots: [Knots; 2], points: &[DVec3], weights: Option<&[f64]>) -> Result<Self, NurbsError> {
        let origin = points.first().copied().unwrap_or_default();
        require_point(origin)?;
        let offsets = Vec::from_iter(points.iter().map(|&point| point - origin));
        let points =
            homogeneous(knots[0].point_count().saturating_mul(knots[1].point_count()), &offsets, weights)?;
        let intervals = knots.each_ref().map(|knots| Interval::open(knots.ends()));
        let samples = knots.each_ref().map(Knots::samples);
        let mut surface = Self::new(
            SurfaceKind::Spline { origin, knots, points, samples, seeds: OnceLock::new() },
            intervals,
        );
        for axis in 0..2 {
            surface.intervals[axis].is_closed = surface.is_closed_along(axis);
        }
        Ok(surface)
    }

    /// The offset surface at this distance in front, with the same parameters.
    #[doc(alias = "Geom_OffsetSurface")]
    pub fn offset(&self, distance: f64) -> Result<Self, NurbsError> {
        let offset = self.offset + if self.is_reversed { -distance } else { distance };
        require_number(offset, "an offset")?;
        Ok(Self { offset, ..self.clone() })
    }

    /// The same surface with its front on the other side.
    #[must_use]
    pub fn reversed(&self) -> Self {
        Self { is_reversed: !self.is_reversed, ..self.clone() }
    }

    /// The ranges of u and of v, which are infinite where the surface is unbounded.
    pub fn ranges(&self) -> [RangeInclusive<f64>; 2] {
        self.intervals.map(|interval| interval.ends[0]..=interval.ends[1])
    }

    pub(crate) fn kind(&self) -> &SurfaceKind {
        &self.kind
    }

    pub(crate) fn intervals(&self) -> [Interval; 2] {
        self.intervals
    }

    /// Identifies the basis surface, which clones share.
    #[doc(hidden)]
    pub fn address(&self) -> usize {
        Arc::as_ptr(&self.kind).addr()
    }

    /// The distance from the basis surface, along that surface's unreversed normal.
    #[doc(hidden)]
    pub fn basis_offset(&self) -> f64 {
        self.offset
    }

    /// Whether the front is the back of the basis surface.
    #[doc(hidden)]
    pub fn is_reversed(&self) -> bool {
        self.is_reversed
    }

    pub(crate) fn depth(&self) -> usize {
        match self.kind() {
            SurfaceKind::Revolution { profile, .. } | SurfaceKind::Extrusion { profile, .. } => {
                profile.depth() + 1
            }
            _ => 0,
        }
    }

    /// This surface's offset and orientation, on another parameterisation of the same basis surface.
    pub(crate) fn with_basis(&self, other: Self) -> Self {
        Self { offset: self.offset, is_reversed: self.is_reversed, ..other }
    }

    /// The basis surface. A point projects to the same parameters on it as on the offset surface.
    pub(crate) fn without_offset(&self) -> Self {
        Self { offset: 0.0, ..self.clone() }
    }

    pub(super) fn elementary(frame: DAffine3, shape: Elementary) -> Result<Self, NurbsError> {
        require_rigid(frame)?;
        let side = |radius: f64, slope: f64| {
            Curve::line(frame.transform_point3(DVec3::X * radius), frame.z_axis + frame.x_axis * slope)
        };
        let profile = match shape {
            Elementary::Cylinder { radius } => {
                require_positive(radius, "a radius").and_then(|()| side(radius, 0.0))
            }
            Elementary::Cone { radius, half_angle } => {
                require(half_angle.abs() < FRAC_PI_2, "a cone's half angle", "less than a right angle")?;
                side(radius, half_angle.tan())
            }
            Elementary::Sphere { radius } => Curve::circle(meridian(frame, 0.0), radius),
            Elementary::Torus { radius, tube_radius } => Curve::circle(meridian(frame, radius), tube_radius),
        }?;
        let is_sphere = matches!(shape, Elementary::Sphere { .. });
        let along = if is_sphere { Interval::open([-FRAC_PI_2, FRAC_PI_2]) } else { profile.interval() };
        let axis = [frame.translation, frame.z_axis.normalize()];
        let kind = SurfaceKind::Revolution { profile, axis, elementary: Some((frame, shape)) };
        Ok(Self::new(kind, [Interval::FULL_TURN, along]))
    }

    fn new(kind: SurfaceKind, intervals: [Interval; 2]) -> Self {
        Self { kind: Arc::new(kind), intervals, offset: 0.0, is_reversed: false }
    }

    fn is_closed_along(&self, axis: usize) -> bool {
        let ends = self.intervals[axis].ends;
        let mut gap = 0.0f64;
        let mut size = 0.0f64;
        for across in linspace(self.intervals[1 - axis].ends, 6) {
            let point = |along| self.point(uv_by_axis(axis, along, across));
            gap = gap.max(point(ends[0]).distance(point(ends[1])));
            size = size.max(box_diagonal(linspace(ends, 7).map(point)));
        }
        gap < size * MAX_CLOSING_GAP
    }
}

/// A point of a surface, with the partial derivatives by u and v.
#[derive(Debug, Clone, Copy)]
pub(crate) struct SurfacePoint {
    pub(crate) point: DVec3,
    pub(crate) derivatives: [DVec3; 2],
}

impl SurfacePoint {
    pub(crate) fn along(&self, step: DVec2) -> DVec3 {
        self.derivatives[0] * step.x + self.derivatives[1] * step.y
    }

    /// The unit normal, unless the derivatives are degenerate.
    pub(crate) fn normal(&self) -> Option<DVec3> {
        let [u, v] = self.derivatives;
        let normal = u.cross(v);
        let longer = u.length_squared().max(v.length_squared());
        normal.try_normalize().filter(|_| normal.length() > longer * 1e-11)
    }
}

impl Surface {
    /// The point at these parameters. Outside their ranges, a closed surface wraps round and an open surface stays
    /// at its boundary.
    pub fn point(&self, uv: DVec2) -> DVec3 {
        let point = self.evaluate_basis(uv).point;
        if self.offset == 0.0 { point } else { point + self.basis_normal(uv) * self.offset }
    }

    /// The unit normal, which points to the front. It is zero where the surface is degenerate.
    pub fn normal(&self, uv: DVec2) -> DVec3 {
        self.basis_normal(uv) * if self.is_reversed { -1.0 } else { 1.0 }
    }

    pub(crate) fn evaluate(&self, uv: DVec2) -> SurfacePoint {
        let mut evaluated = self.evaluate_basis(uv);
        if self.offset != 0.0 {
            evaluated.point += self.basis_normal(uv) * self.offset;
            for (axis, interval) in
                self.intervals.into_iter().enumerate().filter(|(_, interval)| interval.is_bounded())
            {
                let [before, after] =
                    [-1e-5, 1e-5].map(|step| interval.clamp_if_open(uv[axis] + step * interval.length()));
                let normal = |at| self.basis_normal(uv_by_axis(axis, at, uv[1 - axis]));
                let change = (normal(after) - normal(before)) / (after - before).max(f64::MIN_POSITIVE);
                evaluated.derivatives[axis] += change * self.offset;
            }
        }
        evaluated
    }

    /// Like [`Curve::samples`], for u or v.
    pub(crate) fn samples(&self, axis: usize, ends: [f64; 2]) -> Vec<f64> {
        match (self.kind(), axis) {
            (SurfaceKind::Revolution { profile, .. }, 1) | (SurfaceKind::Extrusion { profile, .. }, 0) => {
                profile.samples(ends)
            }
            (SurfaceKind::Revolution { .. }, _) => {
                linspace(ends, ((ends[1] - ends[0]) * 8.0 / PI).ceil().clamp(1.0, 16_384.0) as usize)
                    .collect()
            }
            (SurfaceKind::Spline { samples, .. }, _) => {
                self.intervals[axis].samples_within(&samples[axis], ends)
            }
            _ => ends.to_vec(),
        }
    }

    /// Values of u or v between which the surface is smooth. On a spline, they are fewer than the samples.
    pub(crate) fn breakpoints(&self, axis: usize, ends: [f64; 2]) -> Vec<f64> {
        let SurfaceKind::Spline { knots, .. } = self.kind() else { return self.samples(axis, ends) };
        let mut breakpoints = self.intervals[axis].samples_within(knots[axis].values(), ends);
        breakpoints.dedup();
        breakpoints
    }

    /// At a pole, the normal is taken from a point just beside it.
    fn basis_normal(&self, uv: DVec2) -> DVec3 {
        if let Some(normal) = self.evaluate_basis(uv).normal() {
            return normal;
        }
        let middle = DVec2::from(self.intervals.map(|interval| interval.ends[0].midpoint(interval.ends[1])));
        let middle = DVec2::select(middle.is_finite_mask(), middle, uv + 1.0);
        let normal_at = |share: f64| self.evaluate_basis(uv.lerp(middle, share)).normal();
        [1e-6, 1e-3].into_iter().find_map(normal_at).unwrap_or_default()
    }

    fn evaluate_basis(&self, uv: DVec2) -> SurfacePoint {
        // The compiler does not inline `array::map` here, which costs a twentieth of an import.
        let u = self.intervals[0].wrap(uv.x);
        let v = self.intervals[1].wrap(uv.y);
        match self.kind() {
            SurfaceKind::Plane(frame) => SurfacePoint {
                point: frame.translation + frame.x_axis * u + frame.y_axis * v,
                derivatives: [frame.x_axis, frame.y_axis],
            },
            &SurfaceKind::Revolution { ref profile, axis: [origin, axis], .. } => {
                let [point, tangent] = profile.evaluate(v);
                let (sin, cos) = u.sin_cos();
                let turned = |vector: DVec3| {
                    let out = vector.reject_from_normalized(axis);
                    vector + out * (cos - 1.0) + axis.cross(out) * sin
                };
                let radial = turned(point - origin);
                SurfacePoint { point: origin + radial, derivatives: [axis.cross(radial), turned(tangent)] }
            }
            &SurfaceKind::Extrusion { ref profile, direction } => {
                let [point, tangent] = profile.evaluate(u);
                SurfacePoint { point: point + direction * v, derivatives: [tangent, direction] }
            }
            SurfaceKind::Spline { origin, knots, points, .. } => {
                let [sum, by_u, by_v] = Knots::surface_point(knots, points, [u, v]);
                let derivatives = [rational_derivative(sum, by_u), rational_derivative(sum, by_v)];
                SurfacePoint { point: origin + sum.truncate() / sum.w, derivatives }
            }
        }
    }
}

/// The parameters with `along` on `axis` (0 for u, 1 for v) and `across` on the other axis.
pub(crate) fn uv_by_axis(axis: usize, along: f64, across: f64) -> DVec2 {
    if axis == 0 { DVec2::new(along, across) } else { DVec2::new(across, along) }
}

/// The coordinate system of a circle in the xz plane, whose centre is `out` from the z axis.
fn meridian(frame: DAffine3, out: f64) -> DAffine3 {
    frame * DAffine3::from_cols(DVec3::X, DVec3::Z, DVec3::NEG_Y, DVec3::X * out)
}
