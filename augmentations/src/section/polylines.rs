//! Joins the line segments of a cut into polylines.

use pleach_geometry::glam::DVec2;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// A cell of the hash grid keeps at most this many ends, so that the cost stays linear when many ends coincide.
const MAX_ENDS_PER_CELL: usize = 16;

/// A connected part of a cut's outline.
#[derive(Debug, Clone)]
pub(super) struct Polyline {
    /// In a closed polyline, the last point repeats the first.
    pub(super) points: SmallVec<[DVec2; 2]>,
    /// The length that has the solid on its left, minus the length that has it on its right. Both occur when triangles
    /// are flipped.
    pub(super) signed_length: f64,
    pub(super) is_closed: bool,
    /// A vertex of the mesh beside it.
    pub(super) vertex: u32,
}

impl Polyline {
    pub(super) fn new(start: DVec2, end: DVec2, vertex: u32) -> Self {
        Self { points: [start, end].into(), signed_length: start.distance(end), is_closed: false, vertex }
    }

    fn reverse(&mut self) {
        self.points.reverse();
        self.signed_length = -self.signed_length;
    }
}

/// Joins open polylines whose ends are at most `gap` apart. Each result has the solid mostly on its left.
pub(super) fn join_polylines(polylines: Vec<Polyline>, gap: f64) -> Vec<Polyline> {
    let (mut done, open): (Vec<_>, Vec<_>) = polylines.into_iter().partition(|polyline| polyline.is_closed);
    let partners = partners(&open, gap);
    let mut open = Vec::from_iter(open.into_iter().map(Some));
    // Open polylines are followed from a loose end first. After that, only loops are left.
    let loose = (0..partners.len()).filter(|&end| partners[end].is_none());
    for first in loose.chain((0..partners.len()).step_by(2)) {
        let mut polyline =
            Polyline { points: SmallVec::new(), signed_length: 0.0, is_closed: false, vertex: 0 };
        let mut next = Some(first);
        while let Some((end, mut piece)) = next.and_then(|end| Some((end, open[end / 2].take()?))) {
            if end % 2 == 1 {
                piece.reverse();
            }
            polyline.points.append(&mut piece.points);
            polyline.signed_length += piece.signed_length;
            polyline.vertex = piece.vertex;
            next = partners[end ^ 1];
        }
        let Some(&start) = polyline.points.first() else { continue };
        polyline.is_closed = next.is_some();
        if polyline.is_closed {
            polyline.points.push(start);
        }
        polyline.points.dedup();
        if polyline.signed_length < 0.0 {
            polyline.reverse();
        }
        done.push(polyline);
    }
    done
}

/// For the start and then the end of each polyline, the end that it is joined to. The closest ends are paired first.
fn partners(polylines: &[Polyline], gap: f64) -> Vec<Option<usize>> {
    let mut cells = FxHashMap::<_, SmallVec<[(usize, DVec2); 2]>>::default();
    let mut pairs = Vec::new();
    for end in 0..polylines.len() * 2 {
        let Polyline { points, signed_length, .. } = &polylines[end / 2];
        let point = points[end % 2 * (points.len() - 1)];
        let [x, y] = (point / gap).floor().to_array().map(|index| index as i64);
        for &(other, other_point) in
            (0..9).filter_map(|step| cells.get(&[x + step % 3 - 1, y + step / 3 - 1])).flatten()
        {
            // A short straight piece must not close on itself. Of two equally close pieces, the one that runs in the
            // same direction wins.
            let distance = point.distance(other_point);
            if distance <= gap && (other / 2 != end / 2 || signed_length.abs() > distance * 3.0) {
                pairs.push((distance.to_bits(), end % 2 == other % 2, end, other));
            }
        }
        let cell = cells.entry([x, y]).or_default();
        if cell.len() < MAX_ENDS_PER_CELL {
            cell.push((end, point));
        }
    }
    pairs.sort_unstable();
    let mut partners = vec![None; polylines.len() * 2];
    for (.., end, other) in pairs {
        if partners[end].is_none() && partners[other].is_none() {
            partners[end] = Some(other);
            partners[other] = Some(end);
        }
    }
    partners
}
