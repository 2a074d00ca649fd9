//! Parses the values of `render`'s options.

use std::path::PathBuf;

use pleach::DrawingOptions;
use pleach::glam::UVec2;

use crate::common::reports::has_extension;

/// A square of this side takes 4 GiB.
const MAX_IMAGE_SIDE: u32 = 32_768;

pub(super) fn parse_output(path: PathBuf) -> Result<PathBuf, &'static str> {
    let is_known = ["png", "svg", "pdf"].iter().any(|extension| has_extension(&path, extension));
    is_known
        .then_some(path)
        .ok_or("the name must end in .png for a picture, or in .svg or .pdf for a drawing")
}

pub(super) fn parse_size(text: &str) -> Result<UVec2, String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=MAX_IMAGE_SIDE).contains(side));
    let size = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)));
    size.ok_or_else(|| format!("give a width and a height from 1 to {MAX_IMAGE_SIDE}, as in 1280x800"))
}

pub(super) fn parse_amount(text: &str) -> Result<f64, &'static str> {
    let amount = text.trim().parse().ok().filter(|amount| (0.0..=1.0).contains(amount));
    amount.ok_or("give a number from 0, assembled, to 1, fully apart")
}

pub(super) fn parse_paper(text: &str) -> Result<[f64; 2], String> {
    let paper = DrawingOptions::PAPERS.iter().find(|(_, name)| name.eq_ignore_ascii_case(text.trim()));
    paper
        .map(|&(size, _)| size)
        .ok_or_else(|| format!("give one of {}", DrawingOptions::PAPERS.map(|(_, name)| name).join(", ")))
}
