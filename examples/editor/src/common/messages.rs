//! Messages on standard error, and text that is safe to print.

use std::io::{self, Write};

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic when that is closed.
pub(crate) fn report(message: &str) {
    let _ = writeln!(io::stderr(), "pleach: {}", printable(message));
}

pub(crate) fn warn(file: &str, warnings: &[String]) {
    warnings.iter().for_each(|warning| report(&format!("{file}: warning: {warning}")));
}

/// A name must not break or reorder its line, or command the terminal.
pub(crate) fn printable(text: &str) -> String {
    let acts = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars().map(|c| if acts(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}
