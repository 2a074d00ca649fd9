use std::f64::consts::PI;
use std::ops::RangeInclusive;
use std::sync::Arc;

use pleach_geometry::glam::{DAffine3, DVec3, DVec4};

use super::interval::{CLOSING_GAP, Span};
use super::knots::{Knots, unweighted_slope, weighted};
use super::surface::Surface;
use crate::error::{
    NurbsError, require, require_direction, require_number, require_point, require_positive, require_rigid,
};
use crate::vectors::{extent, steps};

/// How deeply curves and surfaces may be made of each other.
const DEEPEST: usize = 12;
/// Chains can share their pieces, so without a limit a few of them could stand for any number.
const MAX_STATIONS: usize = 1 << 20;

/// A curve in space with one parameter. Clones share their data.
///
/// A `frame` is a rotation and a translation. Conics lie in its xy plane.
#[derive(Debug, Clone)]
pub struct Curve(pub(super) Arc<Data>);

#[derive(Debug)]
pub(super) struct Data {
    pub(super) shape: Shape,
    span: Span,
    depth: usize,
    /// Those of a spline or of what is made of other curves. Lines and conics work theirs out.
    pub(super) stations: Vec<f64>,
}

#[derive(Debug)]
pub(super) enum Shape {
    Line {
        origin: DVec3,
        direction: DVec3,
    },
    Conic {
        kind: Conic,
        origin: DVec3,
        axes: [DVec3; 2],
    },
    Spline {
        knots: Knots,
        points: Vec<DVec4>,
    },
    /// Each piece takes one unit of the parameter, and runs from the first of its values to the second.
    Chain(Vec<(Curve, [f64; 2])>),
    OnSurface {
        surface: Surface,
        path: Curve,
    },
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Conic {
    Ellipse,
    Hyperbola,
    Parabola,
}

impl Curve {
    /// The endless line `origin + t * direction`.
    pub fn line(origin: DVec3, direction: DVec3) -> Result<Self, NurbsError> {
        require_point(origin)?;
        require_direction(direction)?;
        Ok(Self::plain(Shape::Line { origin, direction }, Span::ENDLESS))
    }

    /// The parameter is the angle from the frame's x axis towards its y axis.
    pub fn circle(frame: DAffine3, radius: f64) -> Result<Self, NurbsError> {
        Self::ellipse(frame, [radius; 2])
    }

    /// `(radii[0] * cos t, radii[1] * sin t)`.
    pub fn ellipse(frame: DAffine3, radii: [f64; 2]) -> Result<Self, NurbsError> {
        Self::conic(Conic::Ellipse, frame, radii)
    }

    /// `(radii[0] * cosh t, radii[1] * sinh t)`.
    pub fn hyperbola(frame: DAffine3, radii: [f64; 2]) -> Result<Self, NurbsError> {
        Self::conic(Conic::Hyperbola, frame, radii)
    }

    /// `focal_length * (t², 2t)`.
    pub fn parabola(frame: DAffine3, focal_length: f64) -> Result<Self, NurbsError> {
        Self::conic(Conic::Parabola, frame, [focal_length, 2.0 * focal_length])
    }

    /// A B-spline, which is rational if it has a weight for each control point.
    pub fn spline(knots: Knots, points: &[DVec3], weights: Option<&[f64]>) -> Result<Self, NurbsError> {
        let points = weighted(knots.point_count(), points, weights)?;
        let stations = knots.stations();
        Self::bounded(Shape::Spline { knots, points }, stations, 0)
    }

    /// Straight lines through the points, each of which has its index as its parameter.
    pub fn polyline(points: &[DVec3]) -> Result<Self, NurbsError> {
        let last = points.len().saturating_sub(1);
        let knots = [0].into_iter().chain(0..=last).chain([last]).map(|knot| knot as f64);
        Self::spline(Knots::new(1, knots.collect())?, points, None)
    }

    /// Bounded curves, one after another. Each takes one unit of the parameter, from zero on.
    pub fn chain(pieces: impl IntoIterator<Item = Self>) -> Result<Self, NurbsError> {
        Self::of_pieces(pieces.into_iter().map(|piece| (piece.clone(), piece.span().ends)).collect())
    }

    /// The curve on a surface whose u and v are the x and y of a bounded `path`. This is how to trim in parameters.
    pub fn on_surface(surface: &Surface, path: &Self) -> Result<Self, NurbsError> {
        require(path.span().is_bounded(), "a path on a surface", "bounded")?;
        let mut stations = Vec::new();
        for pair in path.stations(path.span().ends).windows(2) {
            let [from, to] = [pair[0], pair[1]].map(|at| path.point(at));
            let crossed =
                |axis: usize| surface.stations(axis, [from.min(to)[axis], from.max(to)[axis]]).len();
            stations.extend(steps([pair[0], pair[1]], crossed(0).max(crossed(1))));
            require_few(&stations)?;
        }
        let depth = 1 + surface.depth().max(path.depth());
        Self::bounded(Shape::OnSurface { surface: surface.clone(), path: path.clone() }, stations, depth)
    }

    /// The piece between two parameters, with a parameter from 0 to 1. It runs backwards if `to` is the lower. On a
    /// closed curve the values go on round, for at most one turn.
    pub fn trimmed(&self, from: f64, to: f64) -> Result<Self, NurbsError> {
        Self::of_pieces(vec![(self.clone(), [from, to].map(|end| self.span().confine(end)))])
    }

    /// The values of the parameter, which are infinite for an endless curve.
    pub fn range(&self) -> RangeInclusive<f64> {
        self.span().ends[0]..=self.span().ends[1]
    }

    /// Whether it ends where it starts, to a thousandth of its size.
    pub fn is_closed(&self) -> bool {
        self.span().is_closed
    }

    pub(crate) fn span(&self) -> Span {
        self.0.span
    }

    pub(crate) fn depth(&self) -> usize {
        self.0.depth
    }

    /// The origin and the direction, if it is an endless line.
    pub(crate) fn as_line(&self) -> Option<[DVec3; 2]> {
        if let Shape::Line { origin, direction } = self.0.shape { Some([origin, direction]) } else { None }
    }

    fn plain(shape: Shape, span: Span) -> Self {
        Self(Arc::new(Data { shape, span, depth: 0, stations: Vec::new() }))
    }

    fn conic(kind: Conic, frame: DAffine3, radii: [f64; 2]) -> Result<Self, NurbsError> {
        require_rigid(frame)?;
        radii.into_iter().try_for_each(|radius| require_positive(radius, "a radius"))?;
        let shape = Shape::Conic {
            kind,
            origin: frame.translation,
            axes: [frame.x_axis * radii[0], frame.y_axis * radii[1]],
        };
        Ok(Self::plain(shape, if kind == Conic::Ellipse { Span::TURN } else { Span::ENDLESS }))
    }

    fn of_pieces(pieces: Vec<(Self, [f64; 2])>) -> Result<Self, NurbsError> {
        require(!pieces.is_empty(), "a chain", "of at least one curve")?;
        let mut stations = Vec::new();
        for (index, &(ref piece, [from, to])) in pieces.iter().enumerate() {
            [from, to]
                .into_iter()
                .try_for_each(|end| require_number(end, "the end of a piece of a curve"))?;
            let longest = piece.span().length() * (1.0 + 1e-6);
            require(
                from != to && (to - from).abs() <= longest,
                "a piece of a curve",
                "from a point to the whole",
            )?;
            let own = piece.stations([from.min(to), from.max(to)]);
            stations.extend(own.into_iter().map(|at| index as f64 + (at - from) / (to - from)));
            require_few(&stations)?;
        }
        stations.sort_by(f64::total_cmp);
        let depth = pieces.iter().map(|(piece, _)| piece.depth() + 1).max().unwrap_or(0);
        Self::bounded(Shape::Chain(pieces), stations, depth)
    }

    fn bounded(shape: Shape, mut stations: Vec<f64>, depth: usize) -> Result<Self, NurbsError> {
        require_shallow(depth)?;
        stations.dedup();
        let ends = [stations[0], stations[stations.len() - 1]];
        let point = |at: f64| shape.evaluate(at)[0];
        stations.iter().try_for_each(|&at| require_point(point(at)))?;
        let size = extent(stations.iter().copied().map(point));
        let span = Span { ends, is_closed: point(ends[0]).distance(point(ends[1])) < size * CLOSING_GAP };
        Ok(Self(Arc::new(Data { shape, span, depth, stations })))
    }
}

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
    fn evaluate(&self, at: f64) -> [DVec3; 2] {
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

/// About how many points it takes to make or to search a curve.
pub fn cost_of(curve: &Curve) -> usize {
    curve.0.stations.len()
}

pub(crate) fn require_shallow(depth: usize) -> Result<(), NurbsError> {
    require(depth <= DEEPEST, "the nesting of curves and surfaces", "at most 12 levels")
}

fn require_few(stations: &[f64]) -> Result<(), NurbsError> {
    require(stations.len() <= MAX_STATIONS, "a curve", "of less than a million pieces")
}
