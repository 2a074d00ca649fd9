//! Approximates any curve by a spline, for formats and transforms that lack its own kind.

use pleach_geometry::glam::DVec3;

use super::curve::{Curve, CurveKind};
use super::knots::Knots;
use crate::error::NurbsError;
use crate::vectors::box_diagonal;

/// The spline stays within this fraction of the curve's size.
const MAX_RELATIVE_ERROR: f64 = 2e-8;
const MAX_BISECTIONS: u32 = 8;

impl Curve {
    /// A line, a conic or a spline that holds the piece between two parameters, and the parameters of the piece's ends
    /// on that curve. Trimming is undone, and any other kind of curve is approximated.
    #[doc(hidden)]
    pub fn to_simple(&self, ends: [f64; 2]) -> Result<(Self, [f64; 2]), NurbsError> {
        match &self.0.shape {
            CurveKind::Chain(pieces) if let [(basis, [from, to])] = &pieces[..] => {
                basis.to_simple(ends.map(|share| from + (to - from) * share))
            }
            CurveKind::Chain(_) | CurveKind::OnSurface { .. } => Ok((self.to_spline(ends)?, ends)),
            _ => Ok((self.clone(), ends)),
        }
    }

    /// A cubic spline with the same parameters as the piece between these two, which may be in either order.
    pub(crate) fn to_spline(&self, [from, to]: [f64; 2]) -> Result<Self, NurbsError> {
        let samples = self.samples([from.min(to), from.max(to)]);
        let max_error = box_diagonal(samples.iter().map(|&at| self.point(at))) * MAX_RELATIVE_ERROR;
        let mut knots = vec![samples[0]; 4];
        let mut points = vec![self.point(samples[0])];
        let mut pending = Vec::from_iter(samples.array_windows().rev().map(|&ends| (ends, 0)));
        while let Some(([start, end], bisections)) = pending.pop() {
            let at = |share: f64| self.point(start + (end - start) * share);
            let bezier = bezier_through([0.0, 1.0, 2.0, 3.0].map(|third| at(third / 3.0)));
            let is_close = |share: f64| bezier_point(bezier, share).distance(at(share)) <= max_error;
            if bisections == MAX_BISECTIONS || [0.13, 0.5, 0.87].into_iter().all(is_close) {
                knots.extend([end; 3]);
                points.extend(&bezier[1..]);
            } else {
                let middle = start.midpoint(end);
                pending.extend([([middle, end], bisections + 1), ([start, middle], bisections + 1)]);
            }
        }
        knots.push(samples[samples.len() - 1]);
        Self::spline(Knots::new(3, knots)?, &points, None)
    }
}

/// The control points of the cubic that passes through these points at even steps.
fn bezier_through([a, b, c, d]: [DVec3; 4]) -> [DVec3; 4] {
    let inner =
        |a: DVec3, b: DVec3, c: DVec3, d: DVec3| a + ((b - a) * 18.0 - (c - a) * 9.0 + (d - a) * 2.0) / 6.0;
    [a, inner(a, b, c, d), inner(d, c, b, a), d]
}

fn bezier_point([a, b, c, d]: [DVec3; 4], share: f64) -> DVec3 {
    let [a, b, c] = [a.lerp(b, share), b.lerp(c, share), c.lerp(d, share)];
    a.lerp(b, share).lerp(b.lerp(c, share), share)
}
