//! Cuts lines and polygons to the drawing's area, so that a large scale costs no more than a small one.

use pleach_geometry::glam::{DVec2, DVec3};

/// The top left and bottom right corners.
pub(super) type Area = [DVec2; 2];

/// The pieces of a polyline that lie in the area.
pub(super) fn clip_polyline(points: &[DVec3], area: Area) -> Vec<Vec<DVec3>> {
    let mut pieces = Vec::<Vec<DVec3>>::new();
    for &ends in points.array_windows() {
        let Some([start, end]) = sides_of(area).try_fold(ends, clip_line) else { continue };
        match pieces.last_mut() {
            Some(last) if last.last() == Some(&start) => last.push(end),
            _ => pieces.push(vec![start, end]),
        }
    }
    pieces
}

/// What lies in the area of a convex polygon.
pub(super) fn clip_polygon(corners: &[DVec3], area: Area) -> Vec<DVec3> {
    sides_of(area).fold(corners.into(), |corners: Vec<DVec3>, side| {
        let lines = corners.iter().zip(corners.iter().cycle().skip(1));
        let mut kept =
            Vec::from_iter(lines.filter_map(|(&start, &end)| clip_line([start, end], &side)).flatten());
        kept.dedup();
        kept
    })
}

/// For each side, how far inside it a point lies.
fn sides_of([min, max]: Area) -> impl Iterator<Item = impl Fn(DVec3) -> f64> {
    let sides = [(min, DVec2::X), (min, DVec2::Y), (max, DVec2::NEG_X), (max, DVec2::NEG_Y)];
    sides.into_iter().map(|(corner, inward)| move |point: DVec3| (point.truncate() - corner).dot(inward))
}

fn clip_line([start, end]: [DVec3; 2], inside: impl Fn(DVec3) -> f64) -> Option<[DVec3; 2]> {
    let [from, to] = [start, end].map(inside);
    let kept = |point: DVec3, own: f64| if own >= 0.0 { point } else { start.lerp(end, from / (from - to)) };
    (from >= 0.0 || to >= 0.0).then(|| [kept(start, from), kept(end, to)])
}
