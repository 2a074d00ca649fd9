//! Finds the cells of a grid that a polygon covers entirely.

use std::ops::Range;

use pleach_geometry::glam::DVec2;
use smallvec::SmallVec;

/// A cell must lie this far inside the polygon, which allows for the rounding of a GPU.
const MARGIN: f64 = 0.05;

/// A side of a polygon, from its upper end to its lower.
struct Side {
    upper: DVec2,
    lower: DVec2,
    /// The change of x with y.
    slope: f64,
}

/// The cell that holds a coordinate, within `0..=count`.
#[inline]
pub(super) fn cell_at(coordinate: f64, count: usize) -> usize {
    (coordinate as i32).clamp(0, count as i32) as usize
}

/// Visits each row's spans of covered cells. `sides` form closed loops, and a point is inside an odd number of them.
/// Returns how many pairs of a row and a side it took.
pub(super) fn covered_spans(
    sides: &[[DVec2; 2]],
    [columns, rows]: [usize; 2],
    mut visit: impl FnMut(usize, Range<usize>),
) -> usize {
    let heights = sides.iter().map(|side| side[0].y);
    let first = cell_at(heights.clone().fold(f64::INFINITY, f64::min) + MARGIN + 1.0, rows);
    let end = cell_at(heights.fold(f64::NEG_INFINITY, f64::max) - MARGIN, rows);
    if first >= end {
        return 0;
    }
    let sides = SmallVec::<[Side; 8]>::from_iter(sides.iter().map(|&[a, b]| {
        let [upper, lower] = if a.y <= b.y { [a, b] } else { [b, a] };
        Side { upper, lower, slope: (lower.x - upper.x) / (lower.y - upper.y) }
    }));
    // The stretch of the row that each side touches, and whether the side crosses the row's middle.
    let mut touched = Vec::<(f64, f64, bool)>::with_capacity(sides.len());
    for row in first..end {
        let middle = f64::from(row as i32) + 0.5;
        let (top, bottom) = (middle - 0.5 - MARGIN, middle + 0.5 + MARGIN);
        touched.clear();
        for Side { upper, lower, slope } in
            sides.iter().filter(|side| side.lower.y >= top && side.upper.y <= bottom)
        {
            let from = if upper.y >= top { upper.x } else { upper.x + slope * (top - upper.y) };
            let to = if lower.y <= bottom { lower.x } else { upper.x + slope * (bottom - upper.y) };
            let [left, right] = if from < to { [from, to] } else { [to, from] };
            touched.push((left, right, upper.y <= middle && middle < lower.y));
        }
        match &mut touched[..] {
            [a, b] if a.0 > b.0 => std::mem::swap(a, b),
            [_, _] => {}
            more => more.sort_unstable_by(|a, b| a.0.total_cmp(&b.0)),
        }
        let mut is_inside = false;
        let mut passed = f64::NEG_INFINITY;
        for &(left, right, crosses) in &touched {
            if is_inside {
                let span = cell_at(passed + MARGIN + 1.0, columns)..cell_at(left - MARGIN, columns);
                if !span.is_empty() {
                    visit(row, span);
                }
            }
            is_inside ^= crosses;
            passed = if right > passed { right } else { passed };
        }
    }
    (end - first) * sides.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_is_covered_only_if_every_point_of_it_is_inside_and_most_such_cells_are() {
        let mut rng = fastrand::Rng::with_seed(1);
        let [mut found, mut possible] = [0; 2];
        for _ in 0..200 {
            let mut sides = Vec::new();
            for _ in 0..rng.usize(1..3) {
                let corners = Vec::from_iter(
                    (0..rng.usize(3..7)).map(|_| DVec2::new(rng.f64(), rng.f64()) * 40.0 - 8.0),
                );
                sides.extend((0..corners.len()).map(|at| [corners[at], corners[(at + 1) % corners.len()]]));
            }
            let is_inside = |point: DVec2| {
                let is_left = |&&[a, b]: &&[DVec2; 2]| {
                    (a.y <= point.y) != (b.y <= point.y)
                        && a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y) < point.x
                };
                sides.iter().filter(is_left).count() % 2 == 1
            };
            let is_covered = |column: usize, row: usize| {
                let corner = DVec2::new(column as f64, row as f64);
                (0..25).all(|at| is_inside(corner + DVec2::new(f64::from(at % 5), f64::from(at / 5)) / 4.0))
            };
            covered_spans(&sides, [24, 24], |row, span| {
                found += span.len();
                assert!(span.into_iter().all(|column| is_covered(column, row)));
            });
            possible += (0..24 * 24).filter(|at| is_covered(at % 24, at / 24)).count();
        }
        assert!(found * 10 > possible * 9, "{found} of {possible}");
    }
}
