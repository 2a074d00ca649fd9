use std::f64::consts::{FRAC_PI_2, PI};
use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use pleach_geometry::glam::{DAffine3, DVec2, DVec3, DVec4};

use super::curve::{Curve, require_shallow};
use super::interval::{CLOSING_GAP, Span};
use super::knots::{Knots, unweighted_slope, weighted};
use crate::error::{
    NurbsError, require, require_direction, require_number, require_point, require_positive, require_rigid,
};
use crate::vectors::{extent, steps};

/// A surface with the parameters u and v. Clones share their data.
///
/// Its front is the side from which u turns to v anticlockwise. A `frame` is a rotation and a translation. On what
/// is round, u is the angle about the frame's z axis from its x axis, and the front is the outside.
#[derive(Debug, Clone)]
pub struct Surface {
    form: Arc<Form>,
    spans: [Span; 2],
    /// Along the normal that the form has.
    offset: f64,
    is_reversed: bool,
}

#[derive(Debug)]
pub(crate) enum Form {
    Plane(DAffine3),
    /// The axis is a point and a direction of length one. A sphere knows its radius, since any axis will do for it.
    Revolution {
        profile: Curve,
        axis: [DVec3; 2],
        sphere: Option<f64>,
    },
    Extrusion {
        profile: Curve,
        direction: DVec3,
    },
    Spline {
        /// The points are measured from here, or far from the world's origin rounding would decide the normals at a pole.
        origin: DVec3,
        knots: [Knots; 2],
        points: Vec<DVec4>,
        stations: [Vec<f64>; 2],
        seeds: OnceLock<Vec<(DVec2, DVec3)>>,
    },
}

impl Surface {
    /// The frame's xy plane.
    pub fn plane(frame: DAffine3) -> Result<Self, NurbsError> {
        require_rigid(frame)?;
        Ok(Self::new(Form::Plane(frame), [Span::ENDLESS; 2]))
    }

    /// v is the height.
    pub fn cylinder(frame: DAffine3, radius: f64) -> Result<Self, NurbsError> {
        require_positive(radius, "a radius")?;
        Self::cone(frame, radius, 0.0)
    }

    /// v is the height. It has `radius` at zero, and widens upward by `half_angle`, in radians.
    pub fn cone(frame: DAffine3, radius: f64, half_angle: f64) -> Result<Self, NurbsError> {
        require_rigid(frame)?;
        require(half_angle.abs() < FRAC_PI_2, "a cone's half angle", "less than a right angle")?;
        let start = frame.transform_point3(DVec3::X * radius);
        let side = Curve::line(start, frame.z_axis + frame.x_axis * half_angle.tan())?;
        Self::revolution(&side, frame.translation, frame.z_axis)
    }

    /// v is the latitude.
    pub fn sphere(frame: DAffine3, radius: f64) -> Result<Self, NurbsError> {
        let profile = Curve::circle(meridian(frame, 0.0), radius)?;
        let form =
            Form::Revolution { profile, axis: [frame.translation, frame.z_axis], sphere: Some(radius) };
        Ok(Self::new(form, [Span::TURN, Span::open([-FRAC_PI_2, FRAC_PI_2])]))
    }

    /// v is the angle round the tube, upward from its outer equator. If the tube is too thick for the ring, a face
    /// lies on the outer or the inner sheet, whichever its edges are on.
    pub fn torus(frame: DAffine3, ring_radius: f64, tube_radius: f64) -> Result<Self, NurbsError> {
        Self::revolution(
            &Curve::circle(meridian(frame, ring_radius), tube_radius)?,
            frame.translation,
            frame.z_axis,
        )
    }

    /// A curve turned about an axis through `origin`. u is the angle, and v the curve's parameter.
    pub fn revolution(profile: &Curve, origin: DVec3, axis: DVec3) -> Result<Self, NurbsError> {
        require_point(origin)?;
        require_direction(axis)?;
        require_shallow(profile.depth() + 1)?;
        let form =
            Form::Revolution { profile: profile.clone(), axis: [origin, axis.normalize()], sphere: None };
        Ok(Self::new(form, [Span::TURN, profile.span()]))
    }

    /// A curve moved by v times `direction`. u is the curve's parameter.
    pub fn extrusion(profile: &Curve, direction: DVec3) -> Result<Self, NurbsError> {
        require_direction(direction)?;
        require_shallow(profile.depth() + 1)?;
        Ok(Self::new(
            Form::Extrusion { profile: profile.clone(), direction },
            [profile.span(), Span::ENDLESS],
        ))
    }

    /// A B-spline with knots for u and for v. The control points come in rows, each of which runs along v. It is
    /// rational if it has a weight for each.
    pub fn spline(knots: [Knots; 2], points: &[DVec3], weights: Option<&[f64]>) -> Result<Self, NurbsError> {
        let origin = points.first().copied().unwrap_or_default();
        require_point(origin)?;
        let offsets = Vec::from_iter(points.iter().map(|&point| point - origin));
        let points =
            weighted(knots[0].point_count().saturating_mul(knots[1].point_count()), &offsets, weights)?;
        let spans = knots.each_ref().map(|knots| Span::open(knots.ends()));
        let stations = knots.each_ref().map(Knots::stations);
        let mut surface =
            Self::new(Form::Spline { origin, knots, points, stations, seeds: OnceLock::new() }, spans);
        for axis in 0..2 {
            surface.spans[axis].is_closed = surface.meets_itself(axis);
        }
        Ok(surface)
    }

    /// The surface at this distance in front, with the same parameters.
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

    /// The values of u and of v, which are infinite where it is endless.
    pub fn ranges(&self) -> [RangeInclusive<f64>; 2] {
        self.spans.map(|span| span.ends[0]..=span.ends[1])
    }

    pub(crate) fn form(&self) -> &Form {
        &self.form
    }

    pub(crate) fn spans(&self) -> [Span; 2] {
        self.spans
    }

    pub(crate) fn is_reversed(&self) -> bool {
        self.is_reversed
    }

    pub(crate) fn depth(&self) -> usize {
        match self.form() {
            Form::Revolution { profile, .. } | Form::Extrusion { profile, .. } => profile.depth() + 1,
            _ => 0,
        }
    }

    /// This with another form of the same shape.
    pub(crate) fn reshaped(&self, other: Self) -> Self {
        Self { offset: self.offset, is_reversed: self.is_reversed, ..other }
    }

    /// The form itself, to which an offset's nearest points have the same parameters.
    pub(crate) fn without_offset(&self) -> Self {
        Self { offset: 0.0, ..self.clone() }
    }

    fn new(form: Form, spans: [Span; 2]) -> Self {
        Self { form: Arc::new(form), spans, offset: 0.0, is_reversed: false }
    }

    fn meets_itself(&self, axis: usize) -> bool {
        let ends = self.spans[axis].ends;
        let mut gap = 0.0f64;
        let mut size = 0.0f64;
        for across in steps(self.spans[1 - axis].ends, 6) {
            let point = |along| self.point(parameters(axis, along, across));
            gap = gap.max(point(ends[0]).distance(point(ends[1])));
            size = size.max(extent(steps(ends, 7).map(point)));
        }
        gap < size * CLOSING_GAP
    }
}

/// A point of a surface, with its derivatives by u and v.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Sample {
    pub(crate) point: DVec3,
    pub(crate) slopes: [DVec3; 2],
}

impl Sample {
    pub(crate) fn along(&self, step: DVec2) -> DVec3 {
        self.slopes[0] * step.x + self.slopes[1] * step.y
    }

    /// Of length one, unless the derivatives are too poor to give one.
    pub(crate) fn normal(&self) -> Option<DVec3> {
        let [u, v] = self.slopes;
        let normal = u.cross(v);
        let longer = u.length_squared().max(v.length_squared());
        normal.try_normalize().filter(|_| normal.length() > longer * 1e-11)
    }
}

impl Surface {
    /// The point at some parameters. Past their range, a closed surface goes on round and an open one stays at its
    /// border.
    pub fn point(&self, uv: DVec2) -> DVec3 {
        let point = self.evaluate_form(uv).point;
        if self.offset == 0.0 { point } else { point + self.form_normal(uv) * self.offset }
    }

    /// The direction in which the front faces, of length one. It is zero where the surface has no area.
    pub fn normal(&self, uv: DVec2) -> DVec3 {
        self.form_normal(uv) * if self.is_reversed { -1.0 } else { 1.0 }
    }

    pub(crate) fn evaluate(&self, uv: DVec2) -> Sample {
        let mut sample = self.evaluate_form(uv);
        if self.offset != 0.0 {
            sample.point += self.form_normal(uv) * self.offset;
            for (axis, span) in self.spans.into_iter().enumerate().filter(|(_, span)| span.is_bounded()) {
                let [before, after] = [-1e-5, 1e-5].map(|step| span.confine(uv[axis] + step * span.length()));
                let normal = |at| self.form_normal(parameters(axis, at, uv[1 - axis]));
                let change = (normal(after) - normal(before)) / (after - before).max(f64::MIN_POSITIVE);
                sample.slopes[axis] += change * self.offset;
            }
        }
        sample
    }

    /// Like [`Curve::stations`](crate::Curve::stations), for u or v.
    pub(crate) fn stations(&self, axis: usize, ends: [f64; 2]) -> Vec<f64> {
        match (self.form(), axis) {
            (Form::Revolution { profile, .. }, 1) | (Form::Extrusion { profile, .. }, 0) => {
                profile.stations(ends)
            }
            (Form::Revolution { .. }, _) => {
                steps(ends, ((ends[1] - ends[0]) * 8.0 / PI).ceil().clamp(1.0, 16_384.0) as usize).collect()
            }
            (Form::Spline { stations, .. }, _) => self.spans[axis].marks_within(&stations[axis], ends),
            _ => ends.to_vec(),
        }
    }

    /// At a pole, it is taken from just beside.
    fn form_normal(&self, uv: DVec2) -> DVec3 {
        let middle = DVec2::from(self.spans.map(|span| span.ends[0].midpoint(span.ends[1])));
        let middle = DVec2::select(middle.is_finite_mask(), middle, uv + 1.0);
        let normal_at = |share: f64| self.evaluate_form(uv.lerp(middle, share)).normal();
        [0.0, 1e-6, 1e-3].into_iter().find_map(normal_at).unwrap_or_default()
    }

    fn evaluate_form(&self, uv: DVec2) -> Sample {
        let [u, v] = [0, 1].map(|axis| self.spans[axis].fold(uv[axis]));
        match self.form() {
            Form::Plane(frame) => Sample {
                point: frame.translation + frame.x_axis * u + frame.y_axis * v,
                slopes: [frame.x_axis, frame.y_axis],
            },
            &Form::Revolution { ref profile, axis: [origin, axis], .. } => {
                let [point, tangent] = profile.evaluate(v);
                let (sin, cos) = u.sin_cos();
                let [arm, tangent] = [point - origin, tangent].map(|vector| {
                    let out = vector.reject_from_normalized(axis);
                    vector + out * (cos - 1.0) + axis.cross(out) * sin
                });
                Sample { point: origin + arm, slopes: [axis.cross(arm), tangent] }
            }
            &Form::Extrusion { ref profile, direction } => {
                let [point, tangent] = profile.evaluate(u);
                Sample { point: point + direction * v, slopes: [tangent, direction] }
            }
            Form::Spline { origin, knots, points, .. } => {
                let down = knots[0].basis(u);
                let along = knots[1].basis(v);
                let rows = points.chunks_exact(knots[1].point_count()).skip(down.first);
                let [mut sum, mut by_u, mut by_v] = [DVec4::ZERO; 3];
                for ((value, slope), row) in down.terms().zip(rows) {
                    let [blend, change] = along.blend(row);
                    sum += blend * value;
                    by_u += blend * slope;
                    by_v += change * value;
                }
                let slopes = [by_u, by_v].map(|change| unweighted_slope(sum, change));
                Sample { point: origin + sum.truncate() / sum.w, slopes }
            }
        }
    }
}

/// u and v, of which the one that `axis` names is `along`.
pub(crate) fn parameters(axis: usize, along: f64, across: f64) -> DVec2 {
    if axis == 0 { DVec2::new(along, across) } else { DVec2::new(across, along) }
}

/// The frame of a circle that stands upright in the xz plane, this far out.
fn meridian(frame: DAffine3, out: f64) -> DAffine3 {
    frame * DAffine3::from_cols(DVec3::X, DVec3::Z, DVec3::NEG_Y, DVec3::X * out)
}
