//! Mends a turn of a thread that an exporter has cut in two along the wrong path.
//!
//! Such a turn is a strip between two helices. The cut should run once round the cylinder, along the strip's diagonal.
//! Some exporters join its ends by a straight line instead, which leaves each half with a single loop that winds round
//! the cylinder and so encloses nothing.

use std::f64::consts::TAU;

use pleach_geometry::glam::DVec3;

use super::UvDomain;
use crate::brep::{Brep, Coedge};
use crate::geometry::{Curve, Elementary, SurfaceKind};
use crate::tessellation::edge::EdgePolyline;

/// The index of each such cut, and the curve that it should have. `edge_faces` has the faces of each edge.
pub(crate) fn misrouted_cuts(
    brep: &Brep,
    domains: &[UvDomain],
    edges: &[EdgePolyline],
    edge_faces: &[Vec<usize>],
) -> Vec<(usize, Curve)> {
    let turns_of = |face: usize| match &brep.faces[face].loops[..] {
        [only] => turns(&domains[face], only, edges),
        _ => 0.0,
    };
    let mut turns = Vec::from_iter((0..brep.faces.len()).map(turns_of));
    let mut cuts = Vec::new();
    for (edge, faces) in edge_faces.iter().enumerate() {
        let [face, other] = faces[..] else { continue };
        let is_cut = face != other
            && [face, other].iter().all(|&each| turns[each].abs() == 1.0)
            && brep.edges[edge].curve.as_line().is_some();
        let coedge = || brep.faces[face].loops[0].iter().find(|coedge| coedge.edge == edge);
        let Some(coedge) = is_cut.then(coedge).flatten() else { continue };
        let more_turns = if coedge.is_forward { -turns[face] } else { turns[face] };
        if let Some(curve) = helix(&domains[face], &domains[other], edges[edge].ends(), more_turns) {
            cuts.push((edge, curve));
            turns[face] = 0.0;
            turns[other] = 0.0;
        }
    }
    cuts
}

/// How often a loop winds round a cylinder. Zero on any other surface.
fn turns(domain: &UvDomain, coedges: &[Coedge], edges: &[EdgePolyline]) -> f64 {
    let SurfaceKind::Revolution {
        axis: [origin, axis],
        elementary: Some((_, Elementary::Cylinder { .. })),
        ..
    } = *domain.surface.kind()
    else {
        return 0.0;
    };
    let angle = |ends: &[DVec3; 2]| {
        let [from, to] = ends.map(|end| (end - origin).reject_from_normalized(axis));
        from.cross(to).dot(axis).atan2(from.dot(to))
    };
    let along = |coedge: &Coedge| {
        let sum: f64 = edges[coedge.edge].points.array_windows().map(angle).sum();
        if coedge.is_forward { sum } else { -sum }
    };
    (coedges.iter().map(along).sum::<f64>() / TAU).round()
}

/// The helix between two points that takes `turns` more than the shortest way, if it lies on both surfaces.
fn helix(domain: &UvDomain, other: &UvDomain, ends: [DVec3; 2], turns: f64) -> Option<Curve> {
    let [start, end] = ends.map(|end| domain.project(end, &domain.seeds()).uv);
    let mut end = domain.nearest_equivalent(end, start);
    end.x += turns * TAU;
    let is_shared = [0.25, 0.5].into_iter().all(|share| {
        let point = domain.surface.point(start.lerp(end, share));
        other.project(point, &other.seeds()).gap <= domain.size * 1e-4
    });
    let path = Curve::polyline(&[start.extend(0.0), end.extend(0.0)]).ok().filter(|_| is_shared)?;
    Curve::on_surface(&domain.surface, &path).ok()
}
