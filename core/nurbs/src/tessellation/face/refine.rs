//! Inserts points until the triangles are within the tolerance.

use pleach_geometry::glam::{DVec2, DVec3};
use rustc_hash::FxHashSet;

use super::triangulation::Triangulation;
use super::uv_loop::{UvVertex, uv_segment};
use super::{MAX_POINTS, mesh};
use crate::error::Defect;
use crate::geometry::Surface;
use crate::tessellation::progress::TessellationProgress;
use crate::tessellation::tolerance::DeviationLimits;
use crate::vectors::{angle_between, distance_to_segment, triangle_width};

const MAX_ROUNDS: usize = 24;
/// The fraction of the tolerance that must hold at the few sampled points, so that the whole tolerance holds
/// between them.
const SAFETY_FACTOR: f64 = 0.92;
/// For this many rounds, triangles are also split if they tilt against the surface. Next to a boundary, that might
/// never end.
const MAX_TILT_ROUNDS: usize = 5;

/// The surface's point and normal at a vertex's parameters. An edge's own point may miss the surface a little.
#[derive(Clone, Copy)]
struct OnSurface {
    point: DVec3,
    normal: DVec3,
}

/// Returns whether the worst deviation is below twice the chordal limit.
pub(super) fn refine(
    triangulation: &mut Triangulation<'_>,
    limits: DeviationLimits,
    progress: &TessellationProgress,
) -> Result<bool, Defect> {
    let surface = &triangulation.domain.surface;
    let mut on_surface = Vec::<OnSurface>::new();
    let mut accepted = FxHashSet::default();
    let mut worst = 0.0f64;
    let max_points = MAX_POINTS.min(triangulation.vertices.len().pow(2).max(1 << 14));
    for round in 0..=MAX_ROUNDS {
        let vertices = &triangulation.vertices;
        on_surface.extend(
            vertices[on_surface.len()..].iter().map(|vertex| OnSurface {
                point: surface.point(vertex.uv),
                normal: surface.normal(vertex.uv),
            }),
        );
        let mut insertions = Vec::new();
        let mut is_split = FxHashSet::default();
        worst = 0.0;
        for triangle in triangulation.triangles() {
            let corners = triangle.map(|index| &vertices[index]);
            let mut sorted = triangle;
            sorted.sort_unstable();
            if mesh::is_collapsed(corners) || accepted.contains(&sorted) {
                continue;
            }
            let sides = [[sorted[0], sorted[1]], [sorted[0], sorted[2]], [sorted[1], sorted[2]]];
            let inner_sides = || sides.into_iter().filter(|&[a, b]| !triangulation.is_boundary(a, b));
            let measured = inner_sides().map(|side| {
                (side, side_deviation(surface, side.map(|at| (&vertices[at], on_surface[at])), limits))
            });
            let centroid = mesh::centroid(corners);
            let point = surface.point(centroid);
            let normal = surface.normal(centroid);
            let flat_centroid = triangle.iter().map(|&at| on_surface[at].point).sum::<DVec3>() / 3.0;
            let centroid_deviation = (point - flat_centroid).dot(normal).abs();
            let length = |&[a, b]: &[usize; 2]| on_surface[a].point.distance(on_surface[b].point);
            let longest = inner_sides().max_by(|a, b| length(a).total_cmp(&length(b)));

            let side = match measured.max_by(|a, b| a.1.total_cmp(&b.1)) {
                Some((side, deviation)) if deviation > limits.chordal * SAFETY_FACTOR => {
                    worst = worst.max(deviation);
                    Some(side)
                }
                _ if centroid_deviation > limits.chordal * SAFETY_FACTOR => {
                    worst = worst.max(centroid_deviation);
                    None
                }
                _ if round < MAX_TILT_ROUNDS
                    && longest.is_some()
                    && is_tilted(triangle.map(|at| on_surface[at].point), normal, limits) =>
                {
                    longest
                }
                _ => {
                    accepted.insert(sorted);
                    continue;
                }
            };
            match side {
                Some([a, b]) if is_split.insert([a, b]) => {
                    insertions.push((middle(&vertices[a], &vertices[b]), a))
                }
                Some(_) => {}
                None => insertions.push((centroid, triangle[0])),
            }
        }
        let before = vertices.len();
        if round == MAX_ROUNDS || before + insertions.len() > max_points {
            break;
        }
        progress.spend(insertions.len())?;
        for (uv, near) in insertions {
            triangulation.insert(uv, near);
        }
        if triangulation.vertices.len() == before {
            break;
        }
    }
    Ok(worst < 2.0 * limits.chordal)
}

fn middle(a: &UvVertex, b: &UvVertex) -> DVec2 {
    let [from, to] = uv_segment(a, b);
    from.midpoint(to)
}

/// The surface's deviation from the middle of a triangle's side. It counts double if the normal turns far along the
/// side. Sideways deviation within the surface counts too, since triangles between such sides fold over.
fn side_deviation(
    surface: &Surface,
    [(a, at_a), (b, at_b)]: [(&UvVertex, OnSurface); 2],
    limits: DeviationLimits,
) -> f64 {
    let uv = middle(a, b);
    let ends = [at_a.point, at_b.point];
    let point = surface.point(uv);
    let normal = surface.normal(uv);
    let along = (ends[1] - ends[0]).normalize_or_zero();
    let offset = (point - ends[0]).reject_from_normalized(along);
    let sideways = distance_to_segment(point, ends) - ends[0].distance(ends[1]) * 0.1;
    let turns_far =
        a.pole.or(b.pole).is_none() && angle_between(at_a.normal, at_b.normal) > 2.0 * limits.angular;
    (offset.dot(normal).abs() * if turns_far { 2.0 } else { 1.0 }).max(sideways)
}

fn is_tilted(corners @ [a, b, c]: [DVec3; 3], normal: DVec3, limits: DeviationLimits) -> bool {
    angle_between((b - a).cross(c - a), normal) > (3.0 * limits.angular).clamp(0.7, 1.5)
        && triangle_width(corners) > limits.chordal * 0.01
}
