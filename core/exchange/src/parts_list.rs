//! Writes a parts list as CSV.

use std::io::Write;
use std::path::Path;

use pleach_scene::{PartsLayout, PartsList, Scene, format_number};

use crate::writer::{ExportError, ExportErrorKind, OutputFiles, WriteError};

/// Without it, Excel reads UTF-8 in the system's code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";
/// A spreadsheet shows a longer whole number with an exponent.
const MAX_PLAIN_DIGITS: usize = 11;

/// Writes a parts list of the scene as a `.csv` file, with the volume and the mass of one piece in each row. The file is
/// replaced atomically.
///
/// Text that a spreadsheet would take for a formula, a date or another number gets an apostrophe in front.
pub fn export_parts_list(scene: &Scene, list: &PartsList, path: impl AsRef<Path>) -> Result<(), ExportError> {
    let path = path.as_ref();
    let write = || {
        if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("csv")) {
            let message = "a parts list is written as CSV, so its extension must be .csv".to_owned();
            return Err(WriteError { kind: ExportErrorKind::Unsupported, message });
        }
        let mut files = OutputFiles::new(path);
        files.write(None, |out| write_csv(scene, list, out))?;
        files.commit().map(drop)
    };
    write().map_err(|error| error.in_file(path))
}

/// The bytes that [`export_parts_list`] writes.
pub fn parts_list_csv(scene: &Scene, list: &PartsList) -> Result<Vec<u8>, ExportError> {
    let mut bytes = Vec::new();
    write_csv(scene, list, &mut bytes)
        .map(|()| bytes)
        .map_err(|error| error.in_file(Path::new("the parts list")))
}

fn write_csv(scene: &Scene, list: &PartsList, out: &mut impl Write) -> Result<(), WriteError> {
    let first_column = usize::from(list.layout() == PartsLayout::Flat);
    let volume = scene.unit().map_or("Volume".to_owned(), |unit| format!("Volume ({unit}³)"));
    let titles = ["Level", "Item", "Quantity", "Name", "Number", "Revision", "Description", "Material"];
    let titles = [&titles[first_column..], &[&volume, "Mass (kg)", "Approximate", "Mirrored"]].concat();
    write!(out, "{BYTE_ORDER_MARK}{}\r\n", titles.join(","))?;
    for row in list.rows() {
        let piece = row.measures(scene)?;
        let counts = [row.level as u64 + 1, row.item as u64, row.quantity].map(|count| count.to_string());
        let texts =
            [&row.name, &row.number, &row.revision, &row.description, &row.material].map(|text| cell(text));
        let measures = [piece.volume, piece.mass]
            .map(|value| value.map_or(String::new(), |value| format_number(value, 9)));
        let flags = [piece.is_approximate, row.is_mirrored]
            .map(|is_set| if is_set { "yes" } else { "no" }.to_owned());
        write!(out, "{}\r\n", [&counts[first_column..], &texts, &measures, &flags].concat().join(","))?;
    }
    Ok(())
}

/// Always in quotes, since some locales split at semicolons.
fn cell(text: &str) -> String {
    let guard = if would_be_converted(text) { "'" } else { "" };
    if text.is_empty() { String::new() } else { format!("\"{guard}{}\"", text.replace('"', "\"\"")) }
}

fn would_be_converted(text: &str) -> bool {
    let text = text.trim();
    let is_digits =
        |text: &str, most| (1..=most).contains(&text.len()) && text.bytes().all(|c| c.is_ascii_digit());
    let is_plain_integer = text == "0" || (is_digits(text, MAX_PLAIN_DIGITS) && !text.starts_with('0'));
    let is_number = text.trim_end_matches('%').replace(',', ".").parse::<f64>().is_ok();
    let fields = Vec::from_iter(text.split(['-', '/', '.', ':', ' ']));
    let is_date = (2..=3).contains(&fields.len()) && fields.iter().all(|field| is_digits(field, 4));
    text.starts_with(['=', '+', '-', '@', '\'', '＝', '＋', '－', '＠'])
        || (is_number && !is_plain_integer)
        || is_date
}
