use std::f64::consts::PI;

use pleach_geometry::glam::{DVec2, DVec3, DVec4};

use super::{Form, Surface, parameters};
use crate::knots::unweighted_slope;
use crate::vectors::steps;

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
