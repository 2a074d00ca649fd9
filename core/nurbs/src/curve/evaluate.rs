use std::f64::consts::PI;

use pleach_geometry::glam::DVec3;

use super::{Conic, Curve, Shape};
use crate::knots::unweighted_slope;
use crate::vectors::steps;

impl Curve {
    /// The point at a parameter. Past its range, a closed curve goes on round and an open one stays at its end.
    pub fn point(&self, at: f64) -> DVec3 {
        self.evaluate(at)[0]
    }

    /// The derivative at a parameter.
    pub fn tangent(&self, at: f64) -> DVec3 {
        self.evaluate(at)[1]
    }

    /// The point and the derivative.
    pub(crate) fn evaluate(&self, at: f64) -> [DVec3; 2] {
        self.0.shape.evaluate(self.span().fold(at))
    }

    /// Ascending parameters from one finite end to the other, so close that no bend hides between two. Corners are
    /// among them.
    pub(crate) fn stations(&self, ends: [f64; 2]) -> Vec<f64> {
        match self.0.shape {
            Shape::Line { .. } => ends.to_vec(),
            Shape::Conic { .. } => {
                steps(ends, ((ends[1] - ends[0]) * 8.0 / PI).ceil().clamp(2.0, 16_384.0) as usize).collect()
            }
            _ => self.span().marks_within(&self.0.stations, ends),
        }
    }
}

impl Shape {
    pub(super) fn evaluate(&self, at: f64) -> [DVec3; 2] {
        match self {
            &Self::Line { origin, direction } => [origin + direction * at, direction],
            &Self::Conic { kind, origin, axes: [x, y] } => {
                let [a, b, slope_a, slope_b] = match kind {
                    Conic::Ellipse => {
                        let (sin, cos) = at.sin_cos();
                        [cos, sin, -sin, cos]
                    }
                    Conic::Hyperbola => [at.cosh(), at.sinh(), at.sinh(), at.cosh()],
                    Conic::Parabola => [at * at, at, 2.0 * at, 1.0],
                };
                [origin + x * a + y * b, x * slope_a + y * slope_b]
            }
            Self::Spline { knots, points } => {
                let [sum, change] = knots.basis(at).blend(points);
                [sum.truncate() / sum.w, unweighted_slope(sum, change)]
            }
            Self::Chain(pieces) => {
                let index = (at as usize).min(pieces.len() - 1);
                let (piece, [from, to]) = &pieces[index];
                let [point, tangent] = piece.evaluate(from + (to - from) * (at - index as f64));
                [point, tangent * (to - from)]
            }
            Self::OnSurface { surface, path } => {
                let [uv, change] = path.evaluate(at);
                let sample = surface.evaluate(uv.truncate());
                [sample.point, sample.along(change.truncate())]
            }
        }
    }
}
