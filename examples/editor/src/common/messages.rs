//! Messages on standard error, and text that is safe to print.

use std::io::{self, Write};

use pleach::{ClashKind, ClashReport, PartsRow};

/// Writes a line to standard error. Unlike `eprintln!`, this does not panic when standard error is closed.
pub(crate) fn report(message: &str) {
    let _ = writeln!(io::stderr(), "pleach: {}", printable(message));
}

pub(crate) fn warn(file: &str, warnings: &[String]) {
    for warning in warnings {
        report(&format!("{file}: warning: {warning}"));
    }
}

/// A number and a noun with a regular plural, as in "2 lines".
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// As in "1 interference, 32 contacts, 4 clearances".
pub(crate) fn clash_counts(report: &ClashReport) -> String {
    let kinds = [ClashKind::Interference, ClashKind::Contact, ClashKind::Clearance];
    kinds.map(|kind| counted(report.count(kind) as u64, &kind.to_string())).join(", ")
}

/// The name of a row of a parts list.
pub(crate) fn row_name(row: &PartsRow) -> String {
    let name = if row.name.is_empty() { "(no name)".to_owned() } else { printable(&row.name) };
    if row.is_mirrored { format!("{name} (mirrored)") } else { name }
}

/// Escapes control and bidirectional characters, so that a name cannot break or reorder its line, or command the
/// terminal.
pub(crate) fn printable(text: &str) -> String {
    let is_control =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars().map(|c| if is_control(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}
