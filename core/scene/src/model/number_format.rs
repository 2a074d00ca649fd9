//! Formats numbers and lengths for display.

use super::units::Unit;

/// Formats a length with its unit, as in "12.5 mm". It gives six significant digits, which is the precision of a mesh.
pub fn format_length(length: f64, unit: Option<Unit>) -> String {
    let number = format_number(length, 6);
    unit.map_or(number.clone(), |unit| format!("{number} {unit}"))
}

/// Formats a number to 1 to 17 significant digits, without trailing zeros after the point.
pub fn format_number(number: f64, digits: usize) -> String {
    // Adding zero turns −0 into 0.
    let number = format!("{number:.*e}", digits.clamp(1, 17) - 1).parse().unwrap_or(number) + 0.0;
    if number == 0.0 || (1e-6..1e12).contains(&number.abs()) {
        format!("{number}")
    } else {
        format!("{number:e}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lengths_are_short() {
        let lengths = [100.000_001, -0.0, 1234.5678, 2.5e-9, 0.1 + 0.2].map(|each| format_length(each, None));
        assert_eq!(lengths, ["100", "0", "1234.57", "2.5e-9", "0.3"]);
    }
}
