//! Turns the loops of flipped faces round, so that a bore is not filled in.

use petgraph::unionfind::UnionFind;
use pleach_geometry::Mesh;
use pleach_geometry::glam::DVec2;
use rustc_hash::FxHashMap;

use super::polylines::Polyline;
use crate::common::polygons::signed_area;

/// Each loop is compared with all larger ones.
const MAX_LOOPS: usize = 2000;

/// Within one connected shell, a loop must run against the one around it. Two shells may lie inside each other.
pub(super) fn reverse_flipped(polylines: &mut [Polyline], mesh: &Mesh) {
    let described = |own: &Polyline| {
        let corners =
            [DVec2::min, DVec2::max].map(|pick| own.points.iter().copied().fold(own.points[0], pick));
        (signed_area(&own.points), corners)
    };
    let mut loops =
        Vec::from_iter(polylines.iter_mut().filter(|own| own.is_closed).map(|own| (described(own), own)));
    if loops.len() > MAX_LOOPS {
        return;
    }
    loops.sort_by(|((a, _), _), ((b, _), _)| b.abs().total_cmp(&a.abs()));
    let mut shells = None;
    for index in 1..loops.len() {
        let (larger, [((area, [min, max]), own), ..]) = loops.split_at_mut(index) else { break };
        let around = larger.iter().rev().find(|((_, [from, to]), other)| {
            from.cmple(*min).all() && to.cmpge(*max).all() && encloses(&other.points, own.points[0])
        });
        let Some((_, outer)) = around.filter(|((outer_area, _), _)| (*outer_area > 0.0) == (*area > 0.0))
        else {
            continue;
        };
        if shells.get_or_insert_with(|| shells_of(mesh)).equiv(own.vertex, outer.vertex) {
            own.points.reverse();
            *area = -*area;
        }
    }
}

fn encloses(corners: &[DVec2], point: DVec2) -> bool {
    let is_crossed = |&&[a, b]: &&[DVec2; 2]| {
        (a.y > point.y) != (b.y > point.y) && ((b - a).perp_dot(point - a) > 0.0) == (b.y > a.y)
    };
    corners.array_windows().filter(is_crossed).count() % 2 == 1
}

/// The vertices that triangles and equal positions connect.
fn shells_of(mesh: &Mesh) -> UnionFind<u32> {
    let mut shells = UnionFind::new(mesh.offsets().len());
    let mut first_at = FxHashMap::default();
    for (offset, vertex) in mesh.offsets().iter().zip(0..) {
        shells.union(vertex, *first_at.entry((*offset + 0.0).to_array().map(f32::to_bits)).or_insert(vertex));
    }
    for &[a, b, c] in &mesh.indices().as_chunks().0[..mesh.triangle_count()] {
        shells.union(a, b);
        shells.union(a, c);
    }
    shells
}
