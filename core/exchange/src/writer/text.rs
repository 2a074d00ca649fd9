//! Numbers and names for text formats.

use pleach_geometry::glam::{DAffine3, DVec3};
use pleach_geometry::{Aabb, Mesh};

/// Rounds the coordinates of one part to the digits that its meshes resolve, however far it lies from the origin.
#[derive(Clone, Copy)]
pub(crate) struct Rounding(f64);

impl Rounding {
    pub(crate) fn of(aabb: Aabb) -> Self {
        let digits = 8.0 - aabb.size().max_element().log10().floor();
        // Other powers of ten are not exact, and rounding by them would add digits.
        Self(if (0.0..=22.0).contains(&digits) { 10_f64.powi(digits as i32) } else { f64::NAN })
    }

    pub(crate) fn apply(self, point: DVec3) -> [f64; 3] {
        point.to_array().map(|value| {
            let scaled = value * self.0;
            (if scaled.abs() < 1e15 { scaled.round() / self.0 } else { value }) + 0.0
        })
    }
}

pub(crate) fn bounds_of<'a>(meshes: impl Iterator<Item = &'a Mesh>, transform: &DAffine3) -> Aabb {
    meshes.map(|mesh| mesh.bounds().aabb().transformed(transform)).fold(Aabb::EMPTY, Aabb::union)
}

/// Whether f32 coordinates resolve a part with these bounds to a 10,000th of its size.
pub(crate) fn fits_f32(aabb: Aabb) -> bool {
    let farthest = aabb.min.abs().max(aabb.max.abs()).max_element();
    aabb.is_empty()
        || (farthest <= f32::MAX.into()
            && farthest * f64::from(f32::EPSILON) / 2.0 <= aabb.size().max_element() * 1e-4)
}

/// Makes a name safe for formats in which it is the rest of a line and cannot be escaped. Line breaks, line
/// continuations and comment markers are defused with an underscore.
pub(crate) fn single_line(name: &str) -> String {
    let is_break = |each: char| each.is_control() || matches!(each, '\u{2028}' | '\u{2029}');
    let mut line =
        format!("{} ", name.replace(is_break, "_").trim()).replace("# ", "#_").trim_end().to_owned();
    if line.ends_with('\\') {
        line.push('_');
    }
    line
}

/// Like [`single_line`], with a fallback for a name that is empty.
pub(crate) fn single_line_or(name: &str, fallback: &str) -> String {
    let line = single_line(name);
    if line.is_empty() { fallback.to_owned() } else { line }
}
