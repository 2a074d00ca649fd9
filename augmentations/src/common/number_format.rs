//! Formats numbers for readouts.

use pleach_scene::{Unit, format_number};

pub(crate) fn with_unit(number: String, unit: Option<Unit>) -> String {
    unit.map_or(number.clone(), |unit| format!("{number} {unit}"))
}

pub(crate) fn degrees(radians: f64) -> String {
    format!("{}°", (radians.to_degrees() * 100.0).round() / 100.0 + 0.0)
}

/// Formats a count with an SI prefix, as in "1.25 M".
pub(crate) fn abbreviated(count: u64, unit: &str) -> String {
    let thousands = (count as f64 / 0.9995).log(1000.0).floor().max(0.0);
    let prefix = ["", "k", "M", "G", "T", "P", "E"][thousands as usize];
    format!("{} {prefix}{unit}", format_number(count as f64 / 1000_f64.powf(thousands), 3)).trim_end().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_formatted_briefly() {
        assert_eq!([degrees(-1e-9), degrees(1.0)], ["0°", "57.3°"]);
        let counts = [0, 999, 1000, 999_700, 1_254_000, u64::MAX].map(|count| abbreviated(count, ""));
        assert_eq!(counts, ["0", "999", "1 k", "1 M", "1.25 M", "18.4 E"]);
    }
}
