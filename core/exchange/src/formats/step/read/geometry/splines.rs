//! What B-spline curves and surfaces have in common.

use std::iter::repeat_n;

use pleach_nurbs::Knots;

use crate::formats::step::read::syntax::{Entity, Value};
use crate::reader::{ReadError, WithLocation};

/// `noun` is `CURVE` or `SURFACE`.
pub(crate) fn is_spline(entity: Entity<'_>, noun: &str) -> bool {
    let mut forms = entity.types().filter_map(|kind| kind.trim_end_matches("_WITH_KNOTS").strip_suffix(noun));
    forms.any(|form| matches!(form, "B_SPLINE_" | "BEZIER_" | "UNIFORM_" | "QUASI_UNIFORM_"))
}

/// The knots that are listed with their multiplicities, or those that the spline's type implies.
pub(crate) fn knots(
    spline: Entity<'_>,
    degree: usize,
    points: usize,
    [counts, values]: [Value<'_>; 2],
) -> Result<Knots, ReadError> {
    let is = |form: &str| spline.types().any(|kind| kind.starts_with(form));
    if degree == 0 || degree >= points {
        return Err(spline.error(format_args!("has the degree {degree} with {points} control points")));
    }
    let all = 0..=points + degree;
    let last = points - degree;
    let knots: Vec<f64> = if is("QUASI_UNIFORM_") {
        all.map(|index| index.saturating_sub(degree).min(last) as f64).collect()
    } else if is("UNIFORM_") {
        all.map(|index| index as f64 - degree as f64).collect()
    } else if is("BEZIER_") {
        all.map(|index| (index.saturating_sub(1) / degree).min((points - 1) / degree) as f64).collect()
    } else {
        let counts = counts.map(Value::count)?;
        let values = values.map(Value::real)?;
        if counts.len() != values.len() || counts.iter().sum::<usize>() != points + degree + 1 {
            return Err(spline.error("has knots that do not match its control points"));
        }
        values.into_iter().zip(counts).flat_map(|(value, count)| repeat_n(value, count)).collect()
    };
    Knots::new(degree, knots).at("the spline", format_args!("#{}", spline.id()))
}
