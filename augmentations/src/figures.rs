//! Numbers as people read them.

use pleach_scene::Unit;

/// A length to six significant digits, which is what a mesh holds, with its unit: "12.5 mm".
pub fn format_length(length: f64, unit: Option<Unit>) -> String {
    with_unit(rounded(length, 6), unit)
}

pub(crate) fn with_unit(number: String, unit: Option<Unit>) -> String {
    unit.map_or(number.clone(), |unit| format!("{number} {unit}"))
}

pub(crate) fn degrees(radians: f64) -> String {
    format!("{}°", (radians.to_degrees() * 100.0).round() / 100.0 + 0.0)
}

/// To so many significant digits, without zeros after the point.
pub(crate) fn rounded(number: f64, digits: usize) -> String {
    // Adding zero turns −0 into 0.
    let number = format!("{number:.*e}", digits - 1).parse().unwrap_or(number) + 0.0;
    if number == 0.0 || (1e-6..1e12).contains(&number.abs()) {
        format!("{number}")
    } else {
        format!("{number:e}")
    }
}

/// With a prefix for each factor of a thousand: "1.25 M".
pub(crate) fn abbreviated(count: u64, unit: &str) -> String {
    let thousands = (count as f64 / 0.9995).log(1000.0).floor().max(0.0);
    let prefix = ["", "k", "M", "G", "T", "P", "E"][thousands as usize];
    format!("{} {prefix}{unit}", rounded(count as f64 / 1000_f64.powf(thousands), 3)).trim_end().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_are_short() {
        let lengths = [100.000_001, -0.0, 1234.5678, 2.5e-9, 0.1 + 0.2].map(|each| format_length(each, None));
        assert_eq!(lengths, ["100", "0", "1234.57", "2.5e-9", "0.3"]);
        assert_eq!([degrees(-1e-9), degrees(1.0)], ["0°", "57.3°"]);
        let counts = [0, 999, 1000, 999_700, 1_254_000, u64::MAX].map(|count| abbreviated(count, ""));
        assert_eq!(counts, ["0", "999", "1 k", "1 M", "1.25 M", "18.4 E"]);
    }
}
