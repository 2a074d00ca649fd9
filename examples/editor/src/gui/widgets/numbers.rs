//! Parses and formats the numbers of text fields.

use anyhow::{Context, Result, ensure};
use pleach::Unit;

/// Numbers up to this size can be multiplied a few times and still be drawn.
const MAX_MAGNITUDE: f64 = 1e30;

/// What a field measures, and so which units it takes.
#[derive(Clone, Copy)]
pub(crate) enum Quantity {
    Length(Option<Unit>),
    /// In degrees.
    Angle,
    Plain,
}

/// Formats a value to the seven digits that a mesh format holds, or to three decimals if those are more. A value that is tiny beside `scale` is rounding noise, and shows as 0.
pub(crate) fn format_value(value: f64, scale: f64) -> String {
    let digits = (value.abs().log10().floor() + 4.0).clamp(7.0, 15.0);
    pleach::format_number(if value.abs() < scale * 1e-12 { 0.0 } else { value }, digits as usize)
}

impl Quantity {
    /// Parses a sum of products, such as `12+2,5`, `1 3/8 in` or `-90°`. A comma is a decimal point.
    pub(crate) fn parse(self, text: &str) -> Result<f64> {
        let plain = text.trim().to_lowercase().replace(',', ".").replace('−', "-").replace('×', "*");
        let sum = terms(&plain).map(|term| self.term(term)).sum::<Option<f64>>();
        let sum = sum
            .filter(|sum| sum.is_finite())
            .with_context(|| format!("“{text}” is not a finite number, so nothing was changed."))?;
        ensure!(sum.abs() <= MAX_MAGNITUDE, "“{text}” is beyond {MAX_MAGNITUDE:e}, so nothing was changed.");
        Ok(sum)
    }

    fn term(self, term: &str) -> Option<f64> {
        let (product, symbol) = term.split_at(term.rfind(|c: char| c.is_ascii_digit() || c == '.')? + 1);
        let unit = match (self, symbol.trim()) {
            (_, "") | (Self::Angle, "°" | "deg") => 1.0,
            (Self::Angle, "rad") => 1_f64.to_degrees(),
            (Self::Plain, "%") => 0.01,
            (Self::Length(Some(document_unit)), symbol) => {
                Unit::from_symbol(if symbol == "\"" { "in" } else { symbol })?.length_in(document_unit)
            }
            _ => return None,
        };
        let number = |text: &str| {
            let (sign, digits) =
                text.trim().strip_prefix('-').map_or((1.0, text.trim()), |digits| (-1.0, digits));
            Some(
                sign * digits
                    .trim_start_matches('+')
                    .trim()
                    .parse::<f64>()
                    .ok()
                    .filter(|number| number.is_finite())?,
            )
        };
        let quotient = |text: &str| {
            text.split('/').map(number).reduce(|numerator, denominator| Some(numerator? / denominator?))?
        };
        // A mixed number, as in `1 1/2`.
        let is_whole = |text: &str| !text.is_empty() && text.bytes().all(|c| c.is_ascii_digit());
        if let Some((whole, fraction)) = product.trim().rsplit_once(' ')
            && is_whole(whole.trim_start_matches(['+', '-']).trim())
            && fraction.split_once('/').is_some_and(|(above, below)| is_whole(above) && is_whole(below))
        {
            let whole = number(whole)?;
            return Some((whole + quotient(fraction)?.copysign(whole)) * unit);
        }
        Some(product.split('*').map(quotient).product::<Option<f64>>()? * unit)
    }
}

/// Splits the text before each sign that follows a number or its unit.
fn terms(text: &str) -> impl Iterator<Item = &str> {
    let starts_term = |&at: &usize| !text[..at].trim_end().ends_with(['e', '*', '/', '+', '-']) && at > 0;
    let ends = text.match_indices(['+', '-']).map(|(at, _)| at).filter(starts_term).chain([text.len()]);
    Vec::from_iter(ends).into_iter().scan(0, |start, end| Some(&text[std::mem::replace(start, end)..end]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fields_show_no_rounding_noise() {
        let shown =
            [3.300_000_191, f64::from(-0.1_f32), 1e-17, 5_412_345.125].map(|value| format_value(value, 1.0));
        assert_eq!(shown, ["3.3", "-0.1", "0", "5412345.125"]);
    }

    #[test]
    fn numbers_are_read_as_people_type_them() {
        let length = Quantity::Length(Some(Unit::Millimeter));
        for (quantity, text, value) in [
            (length, "1,5", 1.5),
            (length, " 1.5 ", 1.5),
            (length, "−,5", -0.5),
            (length, "1350+5", 1355.0),
            (length, "-10 - 2*3", -16.0),
            (length, "2*-3", -6.0),
            (length, "1e-3", 0.001),
            (length, "1/2\"", 12.7),
            (length, "1 1/2 in", 38.1),
            (length, "2 - 0 3/4", 1.25),
            (length, "1 M + 5mm", 1005.0),
            (Quantity::Angle, "-90°", -90.0),
            (Quantity::Plain, "50%", 0.5),
        ] {
            assert!((quantity.parse(text).unwrap() - value).abs() < 1e-12, "{text}");
        }
        for text in [
            "", "nan", "inf", "1e999", "1/0", "0/0", "1/1e999", "1,000.5", "1 000", "5 kg", "5°", "5+", "x5",
            "é", "-1e300",
        ] {
            assert!(length.parse(text).is_err(), "{text}");
        }
        assert!(Quantity::Length(None).parse("5 mm").is_err());
    }
}
