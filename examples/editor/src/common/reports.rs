//! What the command line and the editor share for pictures and drawings.

use std::path::Path;

use anyhow::{Context, Result};
use pleach::Drawing;

use super::messages::printable;

pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// As PDF if the name ends so, and otherwise as SVG.
pub(crate) fn save_drawing(drawing: &Drawing, path: &Path) -> Result<()> {
    let bytes = if has_extension(path, "pdf") { drawing.to_pdf()? } else { drawing.to_svg().into_bytes() };
    std::fs::write(path, bytes)
        .with_context(|| format!("{} cannot be written", printable(&path.display().to_string())))
}

pub(crate) fn parse_scale(text: &str) -> Result<f64, &'static str> {
    let (paper, model) = text.split_once([':', '/']).unwrap_or((text, "1"));
    let number = |text: &str| text.trim().parse().ok().filter(|number: &f64| (1e-9..=1e9).contains(number));
    number(paper)
        .zip(number(model))
        .map(|(paper, model)| paper / model)
        .ok_or("give a scale as in 1:2 or 5:1")
}
