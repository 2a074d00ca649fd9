use pleach_geometry::glam::{DVec3, DVec4};

use crate::error::{NurbsError, require, require_length, require_number, require_point, require_positive};
use crate::vectors::steps;

const HIGHEST_DEGREE: usize = 31;

/// The degree and the knots of a B-spline, in one direction.
#[derive(Debug, Clone, PartialEq)]
pub struct Knots {
    degree: usize,
    values: Vec<f64>,
}

/// The basis functions that are not zero at one parameter.
pub(crate) struct Basis {
    /// The control point that the first belongs to.
    pub(crate) first: usize,
    count: usize,
    values: [f64; HIGHEST_DEGREE + 1],
    slopes: [f64; HIGHEST_DEGREE + 1],
}

impl Knots {
    /// Each knot is listed as often as it counts, so there are `degree + 1` more than control points. The degree is
    /// from 1 to 31.
    pub fn new(degree: usize, values: Vec<f64>) -> Result<Self, NurbsError> {
        require_degree(degree, values.len().saturating_sub(degree).saturating_sub(1))?;
        values.iter().try_for_each(|&knot| require_number(knot, "a knot"))?;
        require(values.is_sorted(), "the knots", "in ascending order")?;
        let knots = Self { degree, values };
        let [start, end] = knots.ends();
        require_positive(end - start, "the range of the knots")?;
        Ok(knots)
    }

    /// Even knots from 0 to 1 for this many control points, with which a spline starts and ends in a control point.
    pub fn clamped(degree: usize, points: usize) -> Result<Self, NurbsError> {
        require_degree(degree, points)?;
        let repeated = |end| std::iter::repeat_n(end, degree);
        Self::new(
            degree,
            repeated(0.0).chain(steps([0.0, 1.0], points - degree)).chain(repeated(1.0)).collect(),
        )
    }

    pub(crate) fn point_count(&self) -> usize {
        self.values.len() - self.degree - 1
    }

    pub(crate) fn ends(&self) -> [f64; 2] {
        [self.values[self.degree], self.values[self.point_count()]]
    }

    /// The knots, and enough values between them that no bend hides between two.
    pub(crate) fn stations(&self) -> Vec<f64> {
        let spans = self.values[self.degree..=self.point_count()].windows(2);
        let mut stations =
            Vec::from_iter(spans.flat_map(|span| steps([span[0], span[1]], self.degree.min(8))));
        stations.dedup();
        stations
    }

    /// `at` must lie between the ends.
    pub(crate) fn basis(&self, at: f64) -> Basis {
        let degree = self.degree;
        let knots = &self.values;
        let end = self.ends()[1];
        let span = degree + knots[degree + 1..].partition_point(|&knot| knot <= at && knot < end);
        let mut values = [0.0; HIGHEST_DEGREE + 1];
        let mut slopes = [0.0; HIGHEST_DEGREE + 1];
        values[0] = 1.0;
        // Each function of one degree is shared out between two of the next.
        for level in 1..=degree {
            let mut carried = 0.0;
            let mut carried_slope = 0.0;
            for index in 0..level {
                let low = knots[span + index + 1 - level];
                let high = knots[span + index + 1];
                let rate = values[index] / (high - low);
                values[index] = carried + (high - at) * rate;
                carried = (at - low) * rate;
                slopes[index] = carried_slope - level as f64 * rate;
                carried_slope = level as f64 * rate;
            }
            values[level] = carried;
            slopes[level] = carried_slope;
        }
        Basis { first: span - degree, count: degree + 1, values, slopes }
    }
}

impl Basis {
    /// The value and the slope of each function.
    pub(crate) fn terms(&self) -> impl Iterator<Item = (f64, f64)> {
        self.values.iter().copied().zip(self.slopes.iter().copied()).take(self.count)
    }

    /// The blend of a row of control points, and its derivative.
    pub(crate) fn blend(&self, row: &[DVec4]) -> [DVec4; 2] {
        let add = |[sum, change]: [DVec4; 2], ((value, slope), &point): ((f64, f64), &DVec4)| {
            [sum + point * value, change + point * slope]
        };
        self.terms().zip(&row[self.first..]).fold([DVec4::ZERO; 2], add)
    }
}

fn require_degree(degree: usize, points: usize) -> Result<(), NurbsError> {
    require((1..=HIGHEST_DEGREE).contains(&degree), "a spline's degree", "from 1 to 31")?;
    require(
        degree < points && points < 1 << 24,
        "the number of control points",
        "above the degree and below 2²⁴",
    )
}

/// Control points in homogeneous form.
pub(crate) fn weighted(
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

/// The derivative of a point, from that of its homogeneous form.
pub(crate) fn unweighted_slope(sum: DVec4, change: DVec4) -> DVec3 {
    (change.truncate() - sum.truncate() * (change.w / sum.w)) / sum.w
}
