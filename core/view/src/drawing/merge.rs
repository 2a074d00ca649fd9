//! Joins the pieces that lie on one line or one ellipse, so that each is drawn once. Dashes over dashes would look solid.

use std::collections::BTreeMap;
use std::f64::consts::{PI, TAU};

use pleach_geometry::glam::DVec2;

use super::page::{Ellipse, Item, Pen, Shape};

/// What is nearer than this many millimetres coincides.
const TOLERANCE: f64 = 0.03;
const ANGLE_TOLERANCE: f64 = 2e-4;
/// In radians.
const MIN_CORNER: f64 = 0.6;

/// With a range of its carrier's parameter.
type Piece = (Pen, [f64; 2]);

#[derive(Default)]
pub(super) struct Merger {
    carriers: BTreeMap<[i64; 5], (Carrier, Vec<Piece>)>,
    /// By their rounded ends, middle and length.
    polylines: BTreeMap<[i64; 5], (Pen, Vec<DVec2>)>,
}

#[derive(Clone, Copy)]
enum Carrier {
    Line { origin: DVec2, direction: DVec2 },
    Ellipse(Ellipse),
}

impl Merger {
    /// A polyline is cut at its corners, since each side may lie on another line.
    pub(super) fn add(&mut self, pen: Pen, mut points: Vec<DVec2>, ellipse: Option<Ellipse>) {
        if let Some(ellipse) = ellipse {
            return self.add_arc(pen, &points, ellipse);
        }
        points.dedup_by(|next, last| next.distance(*last) < TOLERANCE * 0.1);
        let mut start = 0;
        for end in 1..points.len() {
            let turn =
                points.get(end + 1).map(|&next| (points[end] - points[end - 1]).angle_to(next - points[end]));
            if turn.is_none_or(|turn| turn.abs() > MIN_CORNER) {
                self.add_smooth(pen, points[start..=end].into());
                start = end;
            }
        }
    }

    fn add_smooth(&mut self, pen: Pen, points: Vec<DVec2>) {
        let farthest_from = |from: DVec2| {
            points
                .iter()
                .copied()
                .max_by(|a, b| a.distance(from).total_cmp(&b.distance(from)))
                .unwrap_or(from)
        };
        let start = farthest_from(points[0]);
        let end = farthest_from(start);
        let direction = (end - start).normalize_or(DVec2::X);
        if points.iter().all(|&point| direction.perp_dot(point - start).abs() < TOLERANCE * 0.5) {
            self.add_line(pen, [start, end], direction);
        } else {
            let [min, max] = [DVec2::min, DVec2::max].map(|pick| points.iter().copied().fold(start, pick));
            let ends = points[0] + points[points.len() - 1];
            let length: f64 = points.array_windows().map(|[a, b]| a.distance(*b)).sum();
            let key = [min.x + ends.y, min.y + ends.x, max.x, max.y, length].map(rounded);
            let known = self.polylines.entry(key).or_insert((pen, points));
            known.0 = known.0.min(pen);
        }
    }

    /// One item for each pen, the weakest first.
    pub(super) fn finish(self) -> Vec<Item> {
        let mut shapes = BTreeMap::<Pen, Vec<Shape>>::new();
        for (pen, points) in self.polylines.into_values() {
            shapes.entry(pen).or_default().push(Shape::Polyline(points));
        }
        for (carrier, mut pieces) in self.carriers.into_values() {
            pieces.sort_by_key(|&(pen, _)| pen);
            let (gap, mut covered) = (carrier.tolerance(), Vec::new());
            for of_pen in pieces.chunk_by(|a, b| a.0 == b.0) {
                let own = union(of_pen.iter().map(|&(_, range)| range).collect(), gap);
                let mut rest = difference(&own, &covered, gap);
                carrier.join_across_zero(&mut rest);
                shapes
                    .entry(of_pen[0].0)
                    .or_default()
                    .extend(rest.into_iter().map(|range| carrier.shape(range)));
                covered = union([covered, own].concat(), gap);
            }
        }
        shapes.into_iter().rev().map(|(pen, shapes)| Item::Stroke(pen, shapes)).collect()
    }

    fn add_line(&mut self, pen: Pen, ends: [DVec2; 2], direction: DVec2) {
        // A line gets one of its two directions, and the choice flips at an uncommon angle.
        let direction = if direction.x + direction.y * 0.29 < 0.0 { -direction } else { direction };
        let key = [
            (direction.to_angle() / ANGLE_TOLERANCE).round() as i64,
            rounded(direction.perp_dot(ends[0])),
            0,
            0,
            -1,
        ];
        let (carrier, pieces) =
            self.carriers.entry(key).or_insert((Carrier::Line { origin: ends[0], direction }, Vec::new()));
        let Carrier::Line { origin, direction } = *carrier else { return };
        let [a, b] = ends.map(|end| (end - origin).dot(direction));
        pieces.push((pen, [a.min(b), a.max(b)]));
    }

    fn add_arc(&mut self, pen: Pen, points: &[DVec2], own: Ellipse) {
        let key =
            [own.rotation * own.radii.x, own.center.x, own.center.y, own.radii.y, own.radii.x].map(rounded);
        let (_, pieces) = self.carriers.entry(key).or_insert((Carrier::Ellipse(own), Vec::new()));
        let angles = Vec::from_iter(points.iter().map(|&point| own.angle_of(point)));
        let sweep: f64 = angles.array_windows().map(|[from, to]| (to - from + PI).rem_euclid(TAU) - PI).sum();
        let start = (angles[0] + sweep.min(0.0)).rem_euclid(TAU);
        let end = start + sweep.abs().min(TAU);
        pieces.push((pen, [start, end.min(TAU)]));
        pieces.extend((end > TAU).then_some((pen, [0.0, end - TAU])));
    }
}

impl Carrier {
    /// In its parameter.
    fn tolerance(self) -> f64 {
        match self {
            Self::Line { .. } => TOLERANCE,
            Self::Ellipse(ellipse) => TOLERANCE / ellipse.radii.x,
        }
    }

    fn join_across_zero(self, ranges: &mut Vec<[f64; 2]>) {
        if let (Self::Ellipse(_), Some(&[start, end]), Some(&last)) = (self, ranges.first(), ranges.last())
            && start + TAU - last[1] < self.tolerance()
        {
            ranges[0] = if ranges.len() == 1 { [0.0, TAU] } else { [last[0] - TAU, end] };
            ranges.truncate((ranges.len() - 1).max(1));
        }
    }

    fn shape(self, range: [f64; 2]) -> Shape {
        match self {
            Self::Line { origin, direction } => {
                Shape::Polyline(range.map(|along| origin + direction * along).into())
            }
            Self::Ellipse(ellipse) => Shape::Arc(ellipse, range),
        }
    }
}

/// Round numbers are common on a page, so none of them lies between two cells.
fn rounded(value: f64) -> i64 {
    (value / TOLERANCE + 0.137).floor() as i64
}

fn union(mut ranges: Vec<[f64; 2]>, gap: f64) -> Vec<[f64; 2]> {
    ranges.sort_by(|a, b| a[0].total_cmp(&b[0]));
    ranges.dedup_by(|next, last| {
        let touches = next[0] <= last[1] + gap;
        if touches {
            last[1] = last[1].max(next[1]);
        }
        touches
    });
    ranges
}

/// Both lists are in order, and the ranges in each are apart.
fn difference(ranges: &[[f64; 2]], covered: &[[f64; 2]], min_length: f64) -> Vec<[f64; 2]> {
    let mut rest = Vec::new();
    for &[mut start, end] in ranges {
        for cover in covered[covered.partition_point(|cover| cover[1] <= start)..]
            .iter()
            .take_while(|cover| cover[0] < end)
        {
            rest.push([start, cover[0]]);
            start = cover[1];
        }
        rest.push([start, end]);
    }
    rest.retain(|[start, end]| end - start > min_length);
    rest
}
