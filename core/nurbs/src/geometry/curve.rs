use std::f64::consts::PI;
use std::ops::RangeInclusive;
use std::sync::Arc;

use pleach_geometry::glam::{DAffine3, DVec3, DVec4};

use super::interval::{Interval, MAX_CLOSING_GAP};
use super::knots::{Knots, homogeneous, rational_derivative};
use super::surface::Surface;
use crate::error::{
    NurbsError, require, require_direction, require_number, require_point, require_positive, require_rigid,
};
use crate::vectors::{box_diagonal, linspace};

/// How deeply curves and surfaces may be nested in each other.
const MAX_DEPTH: usize = 12;
/// Chains can share their segments, so without a limit a few nested chains could expand to any size.
const MAX_SAMPLES: usize = 1 << 20;

/// A parametric curve in 3D: a line, a conic, a NURBS curve, a composite curve or a curve on a surface. Clones
/// share their data.
///
/// A `frame` is a local coordinate system: a rotation and a translation. Conics lie in its xy plane.
#[derive(Debug, Clone)]
pub struct Curve(pub(super) Arc<CurveData>);

#[derive(Debug)]
pub(super) struct CurveData {
    pub(super) shape: CurveKind,
    interval: Interval,
    depth: usize,
    /// The sample parameters of a spline or a composite curve. Lines and conics compute theirs on demand.
    pub(super) samples: Vec<f64>,
}

#[derive(Debug)]
pub(super) enum CurveKind {
    Line {
        origin: DVec3,
        direction: DVec3,
    },
    Conic {
        kind: Conic,
        origin: DVec3,
        /// As long as the radii.
        axes: [DVec3; 2],
        radii: [f64; 2],
    },
    Spline {
        knots: Knots,
        points: Vec<DVec4>,
    },
    /// Each segment takes one unit of the parameter, and runs from the first of its values to the second.
    Chain(Vec<(Curve, [f64; 2])>),
    OnSurface {
        surface: Surface,
        pcurve: Curve,
    },
}

/// The kind of a conic.
#[derive(Debug, Clone, Copy, PartialEq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Conic {
    Ellipse,
    Hyperbola,
    Parabola,
}

impl Curve {
    /// The infinite line `origin + t * direction`.
    pub fn line(origin: DVec3, direction: DVec3) -> Result<Self, NurbsError> {
        require_point(origin)?;
        require_direction(direction)?;
        Ok(Self::analytic(CurveKind::Line { origin, direction }, Interval::UNBOUNDED))
    }

    /// A circle. The parameter is the angle from the frame's x axis towards its y axis.
    pub fn circle(frame: DAffine3, radius: f64) -> Result<Self, NurbsError> {
        Self::ellipse(frame, [radius; 2])
    }

    /// The ellipse `(radii[0] * cos t, radii[1] * sin t)`.
    pub fn ellipse(frame: DAffine3, radii: [f64; 2]) -> Result<Self, NurbsError> {
        Self::conic(Conic::Ellipse, frame, radii)
    }

    /// The hyperbola `(radii[0] * cosh t, radii[1] * sinh t)`.
    pub fn hyperbola(frame: DAffine3, radii: [f64; 2]) -> Result<Self, NurbsError> {
        Self::conic(Conic::Hyperbola, frame, radii)
    }

    /// The parabola `focal_length * (t², 2t)`.
    pub fn parabola(frame: DAffine3, focal_length: f64) -> Result<Self, NurbsError> {
        Self::conic(Conic::Parabola, frame, [focal_length, 2.0 * focal_length])
    }

    /// A B-spline curve. With a weight for each control point it is rational: a NURBS curve.
    #[doc(alias("NURBS", "B-spline", "Geom_BSplineCurve"))]
    pub fn spline(knots: Knots, points: &[DVec3], weights: Option<&[f64]>) -> Result<Self, NurbsError> {
        let points = homogeneous(knots.point_count(), points, weights)?;
        let samples = knots.samples();
        Self::bounded(CurveKind::Spline { knots, points }, samples, 0)
    }

    /// A polyline through the points. Each point has its index as its parameter.
    pub fn polyline(points: &[DVec3]) -> Result<Self, NurbsError> {
        let last = points.len().saturating_sub(1);
        let knots = [0].into_iter().chain(0..=last).chain([last]).map(|knot| knot as f64);
        Self::spline(Knots::new(1, knots.collect())?, points, None)
    }

    /// A composite curve: bounded curves, one after another. Each takes one unit of the parameter, starting from
    /// zero.
    #[doc(alias("composite curve", "CurvePath"))]
    pub fn chain(pieces: impl IntoIterator<Item = Self>) -> Result<Self, NurbsError> {
        Self::composite(
            pieces.into_iter().map(|segment| (segment.clone(), segment.interval().ends)).collect(),
        )
    }

    /// The curve on a surface that a pcurve (a curve in parameter space) describes. The x and y of the bounded
    /// `path` are the surface's u and v. Use it to trim a face in parameter space.
    #[doc(alias("pcurve", "Adaptor3d_CurveOnSurface"))]
    pub fn on_surface(surface: &Surface, path: &Self) -> Result<Self, NurbsError> {
        require(path.interval().is_bounded(), "a path on a surface", "bounded")?;
        let mut samples = Vec::new();
        for pair in path.samples(path.interval().ends).windows(2) {
            let [from, to] = [pair[0], pair[1]].map(|at| path.point(at));
            let crossed = |axis: usize| surface.samples(axis, [from.min(to)[axis], from.max(to)[axis]]).len();
            samples.extend(linspace([pair[0], pair[1]], crossed(0).max(crossed(1))));
            require_max_samples(&samples)?;
        }
        let depth = 1 + surface.depth().max(path.depth());
        Self::bounded(CurveKind::OnSurface { surface: surface.clone(), pcurve: path.clone() }, samples, depth)
    }

    /// The trimmed curve between two parameters, reparameterised from 0 to 1. It runs backwards if `to` is the
    /// lower. On a closed curve the values may wrap round, for at most one turn.
    #[doc(alias = "Geom_TrimmedCurve")]
    pub fn trimmed(&self, from: f64, to: f64) -> Result<Self, NurbsError> {
        Self::composite(vec![(self.clone(), [from, to].map(|end| self.interval().clamp_if_open(end)))])
    }

    /// The range of the parameter, which is infinite for an unbounded curve.
    pub fn range(&self) -> RangeInclusive<f64> {
        self.interval().ends[0]..=self.interval().ends[1]
    }

    /// Whether the curve ends where it starts, to within a thousandth of its size.
    pub fn is_closed(&self) -> bool {
        self.interval().is_closed
    }

    pub(crate) fn interval(&self) -> Interval {
        self.0.interval
    }

    /// Identifies the data that clones share.
    #[doc(hidden)]
    pub fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    pub(crate) fn depth(&self) -> usize {
        self.0.depth
    }

    /// The origin and the direction, if the curve is an infinite line.
    pub(crate) fn as_line(&self) -> Option<[DVec3; 2]> {
        if let CurveKind::Line { origin, direction } = self.0.shape {
            Some([origin, direction])
        } else {
            None
        }
    }

    fn analytic(shape: CurveKind, interval: Interval) -> Self {
        Self(Arc::new(CurveData { shape, interval, depth: 0, samples: Vec::new() }))
    }

    pub(super) fn conic(kind: Conic, frame: DAffine3, radii: [f64; 2]) -> Result<Self, NurbsError> {
        require_rigid(frame)?;
        radii.into_iter().try_for_each(|radius| require_positive(radius, "a radius"))?;
        let shape = CurveKind::Conic {
            kind,
            origin: frame.translation,
            axes: [frame.x_axis * radii[0], frame.y_axis * radii[1]],
            radii,
        };
        Ok(Self::analytic(
            shape,
            if kind == Conic::Ellipse { Interval::FULL_TURN } else { Interval::UNBOUNDED },
        ))
    }

    pub(super) fn composite(pieces: Vec<(Self, [f64; 2])>) -> Result<Self, NurbsError> {
        require(!pieces.is_empty(), "a chain", "of at least one curve")?;
        let mut samples = Vec::new();
        for (index, &(ref segment, [from, to])) in pieces.iter().enumerate() {
            [from, to]
                .into_iter()
                .try_for_each(|end| require_number(end, "the end of a piece of a curve"))?;
            let max_length = segment.interval().length() * (1.0 + 1e-6);
            require(
                from != to && (to - from).abs() <= max_length,
                "a piece of a curve",
                "from a point to the whole",
            )?;
            let own = segment.samples([from.min(to), from.max(to)]);
            samples.extend(own.into_iter().map(|at| index as f64 + (at - from) / (to - from)));
            require_max_samples(&samples)?;
        }
        samples.sort_by(f64::total_cmp);
        let depth = pieces.iter().map(|(segment, _)| segment.depth() + 1).max().unwrap_or(0);
        Self::bounded(CurveKind::Chain(pieces), samples, depth)
    }

    fn bounded(shape: CurveKind, mut samples: Vec<f64>, depth: usize) -> Result<Self, NurbsError> {
        require_max_depth(depth)?;
        samples.dedup();
        let ends = [samples[0], samples[samples.len() - 1]];
        let point = |at: f64| shape.evaluate(at)[0];
        samples.iter().try_for_each(|&at| require_point(point(at)))?;
        let size = box_diagonal(samples.iter().copied().map(point));
        let interval =
            Interval { ends, is_closed: point(ends[0]).distance(point(ends[1])) < size * MAX_CLOSING_GAP };
        Ok(Self(Arc::new(CurveData { shape, interval, depth, samples })))
    }
}

impl Curve {
    /// The point at a parameter. Outside its range, a closed curve wraps round and an open curve stays at its end.
    pub fn point(&self, at: f64) -> DVec3 {
        self.evaluate(at)[0]
    }

    /// The derivative at a parameter.
    pub fn tangent(&self, at: f64) -> DVec3 {
        self.evaluate(at)[1]
    }

    /// The point and the derivative.
    pub(crate) fn evaluate(&self, at: f64) -> [DVec3; 2] {
        self.0.shape.evaluate(self.interval().wrap(at))
    }

    /// Ascending parameters from one finite end to the other, dense enough that no bend is missed between two. They
    /// include all corners.
    pub(crate) fn samples(&self, ends: [f64; 2]) -> Vec<f64> {
        match self.0.shape {
            CurveKind::Line { .. } => ends.to_vec(),
            CurveKind::Conic { .. } => {
                linspace(ends, ((ends[1] - ends[0]) * 8.0 / PI).ceil().clamp(2.0, 16_384.0) as usize)
                    .collect()
            }
            _ => self.interval().samples_within(&self.0.samples, ends),
        }
    }
}

impl CurveKind {
    fn evaluate(&self, at: f64) -> [DVec3; 2] {
        match self {
            &Self::Line { origin, direction } => [origin + direction * at, direction],
            &Self::Conic { kind, origin, axes: [x, y], .. } => {
                let [a, b, da, db] = match kind {
                    Conic::Ellipse => {
                        let (sin, cos) = at.sin_cos();
                        [cos, sin, -sin, cos]
                    }
                    Conic::Hyperbola => [at.cosh(), at.sinh(), at.sinh(), at.cosh()],
                    Conic::Parabola => [at * at, at, 2.0 * at, 1.0],
                };
                [origin + x * a + y * b, x * da + y * db]
            }
            Self::Spline { knots, points } => {
                let [sum, derivative] = knots.curve_point(points, at);
                [sum.truncate() / sum.w, rational_derivative(sum, derivative)]
            }
            Self::Chain(pieces) => {
                let index = (at as usize).min(pieces.len() - 1);
                let (segment, [from, to]) = &pieces[index];
                let [point, tangent] = segment.evaluate(from + (to - from) * (at - index as f64));
                [point, tangent * (to - from)]
            }
            Self::OnSurface { surface, pcurve } => {
                let [uv, derivative] = pcurve.evaluate(at);
                let on_surface = surface.evaluate(uv.truncate());
                [on_surface.point, on_surface.along(derivative.truncate())]
            }
        }
    }
}

/// Roughly how many points must be evaluated to construct a curve or to project onto it.
pub fn cost_of(curve: &Curve) -> usize {
    curve.0.samples.len()
}

pub(crate) fn require_max_depth(depth: usize) -> Result<(), NurbsError> {
    require(depth <= MAX_DEPTH, "the nesting of curves and surfaces", "at most 12 levels")
}

fn require_max_samples(samples: &[f64]) -> Result<(), NurbsError> {
    require(samples.len() <= MAX_SAMPLES, "a curve", "of less than a million pieces")
}
