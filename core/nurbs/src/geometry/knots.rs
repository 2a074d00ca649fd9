use pleach_geometry::glam::{DVec3, DVec4};

use crate::error::{NurbsError, require, require_length, require_number, require_point, require_positive};
use crate::vectors::linspace;

const MAX_DEGREE: usize = 31;

/// The knot vector and the degree of a B-spline, in one parameter direction.
#[derive(Debug, Clone, PartialEq)]
pub struct Knots {
    degree: usize,
    values: Vec<f64>,
}

/// The basis functions that are not zero at one parameter. There is room for `N` of them, and a small `N` lets the
/// loops be unrolled.
struct Basis<const N: usize> {
    /// The index of the control point that the first function belongs to.
    first: usize,
    count: usize,
    values: [f64; N],
    derivatives: [f64; N],
}

impl Knots {
    /// A knot vector in which each knot is repeated by its multiplicity, so there are `degree + 1` more knots than
    /// control points. The degree is from 1 to 31.
    pub fn new(degree: usize, values: Vec<f64>) -> Result<Self, NurbsError> {
        require_degree(degree, values.len().saturating_sub(degree).saturating_sub(1))?;
        values.iter().try_for_each(|&knot| require_number(knot, "a knot"))?;
        require(values.is_sorted(), "the knots", "in ascending order")?;
        let knots = Self { degree, values };
        let [start, end] = knots.ends();
        require_positive(end - start, "the range of the knots")?;
        Ok(knots)
    }

    /// A clamped uniform knot vector from 0 to 1 for this many control points. The spline starts and ends at a
    /// control point.
    pub fn clamped(degree: usize, points: usize) -> Result<Self, NurbsError> {
        require_degree(degree, points)?;
        let repeated = |end| std::iter::repeat_n(end, degree);
        Self::new(
            degree,
            repeated(0.0).chain(linspace([0.0, 1.0], points - degree)).chain(repeated(1.0)).collect(),
        )
    }

    /// The degree.
    pub fn degree(&self) -> usize {
        self.degree
    }

    /// The knots, each repeated by its multiplicity.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    pub(crate) fn point_count(&self) -> usize {
        self.values.len() - self.degree - 1
    }

    pub(crate) fn ends(&self) -> [f64; 2] {
        [self.values[self.degree], self.values[self.point_count()]]
    }

    /// The knots, and enough values between them that no bend is missed between two samples.
    pub(crate) fn samples(&self) -> Vec<f64> {
        let knot_spans = self.values[self.degree..=self.point_count()].windows(2);
        let mut samples = Vec::from_iter(
            knot_spans.flat_map(|knot_span| linspace([knot_span[0], knot_span[1]], self.degree.min(8))),
        );
        samples.dedup();
        samples
    }

    /// The knots at which the spline's derivative may jump.
    pub(crate) fn kinks(&self) -> Vec<f64> {
        self.values.chunk_by(|a, b| a == b).filter(|run| run.len() >= self.degree).map(|run| run[0]).collect()
    }

    /// The homogeneous point of a curve and its derivative. `at` must lie between the ends.
    pub(crate) fn curve_point(&self, points: &[DVec4], at: f64) -> [DVec4; 2] {
        match self.degree {
            ..4 => self.basis::<4>(at).blend(points),
            4..10 => self.basis::<10>(at).blend(points),
            _ => self.basis::<{ MAX_DEGREE + 1 }>(at).blend(points),
        }
    }

    /// The homogeneous point of a surface and its derivatives by u and v.
    pub(crate) fn surface_point(knots: &[Self; 2], points: &[DVec4], uv: [f64; 2]) -> [DVec4; 3] {
        match knots[0].degree.max(knots[1].degree) {
            ..4 => Self::blend_rows::<4>(knots, points, uv),
            4..10 => Self::blend_rows::<10>(knots, points, uv),
            _ => Self::blend_rows::<{ MAX_DEGREE + 1 }>(knots, points, uv),
        }
    }

    fn blend_rows<const N: usize>(knots: &[Self; 2], points: &[DVec4], [u, v]: [f64; 2]) -> [DVec4; 3] {
        let basis_u = knots[0].basis::<N>(u);
        let basis_v = knots[1].basis::<N>(v);
        let row = knots[1].point_count();
        let [mut sum, mut by_u, mut by_v] = [DVec4::ZERO; 3];
        for index in 0..basis_u.count.min(N) {
            let [blend, change] = basis_v.blend(&points[(basis_u.first + index) * row..]);
            sum += blend * basis_u.values[index];
            by_u += blend * basis_u.derivatives[index];
            by_v += change * basis_u.values[index];
        }
        [sum, by_u, by_v]
    }

    #[inline(always)]
    fn basis<const N: usize>(&self, at: f64) -> Basis<N> {
        let degree = self.degree;
        let knots = &self.values;
        let end = self.ends()[1];
        let knot_span = degree + knots[degree + 1..].partition_point(|&knot| knot <= at && knot < end);
        let mut values = [0.0; N];
        let mut derivatives = [0.0; N];
        values[0] = 1.0;
        // The Cox-de Boor recursion: each function of one degree contributes to two of the next.
        for level in 1..N.min(degree + 1) {
            let mut carried = 0.0;
            let mut carried_derivative = 0.0;
            for index in 0..level {
                let low = knots[knot_span + index + 1 - level];
                let high = knots[knot_span + index + 1];
                let rate = values[index] / (high - low);
                values[index] = carried + (high - at) * rate;
                carried = (at - low) * rate;
                derivatives[index] = carried_derivative - level as f64 * rate;
                carried_derivative = level as f64 * rate;
            }
            values[level] = carried;
            derivatives[level] = carried_derivative;
        }
        Basis { first: knot_span - degree, count: degree + 1, values, derivatives }
    }
}

impl<const N: usize> Basis<N> {
    /// The blend of a row of control points, and its derivative.
    #[inline(always)]
    fn blend(&self, row: &[DVec4]) -> [DVec4; 2] {
        let [mut sum, mut change] = [DVec4::ZERO; 2];
        for (index, &point) in row[self.first..][..self.count.min(N)].iter().enumerate() {
            sum += point * self.values[index];
            change += point * self.derivatives[index];
        }
        [sum, change]
    }
}

fn require_degree(degree: usize, points: usize) -> Result<(), NurbsError> {
    require((1..=MAX_DEGREE).contains(&degree), "a spline's degree", "from 1 to 31")?;
    require(
        degree < points && points < 1 << 24,
        "the number of control points",
        "above the degree and below 2²⁴",
    )
}

/// Control points in homogeneous form.
pub(crate) fn homogeneous(
    count: usize,
    points: &[DVec3],
    weights: Option<&[f64]>,
) -> Result<Vec<DVec4>, NurbsError> {
    require_length("control points", count, points.len())?;
    require_length("weights", count, weights.map_or(count, <[f64]>::len))?;
    let weigh = |(index, &point): (usize, &DVec3)| {
        let weight = weights.map_or(1.0, |weights| weights[index]);
        require_point(point)?;
        require_positive(weight, "a weight")?;
        Ok(point.extend(1.0) * weight)
    };
    points.iter().enumerate().map(weigh).collect()
}

/// The derivative of a point, from its homogeneous form and the derivative of that.
pub(crate) fn rational_derivative(sum: DVec4, d_sum: DVec4) -> DVec3 {
    (d_sum.truncate() - sum.truncate() * (d_sum.w / sum.w)) / sum.w
}
