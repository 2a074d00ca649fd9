//! Messages on standard error, and text that is safe to print.

use std::io::{self, Write};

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

/// Escapes control and bidirectional characters, so that a name cannot break or reorder its line, or command the
/// terminal.
pub(crate) fn printable(text: &str) -> String {
    let is_control =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars().map(|c| if is_control(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}
