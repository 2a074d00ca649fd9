//! Adds points until the triangles keep to the tolerance.

use pleach_geometry::glam::{DVec2, DVec3};
use rustc_hash::FxHashSet;

use super::triangulation::Triangulation;
use super::uv_loop::{Node, path};
use super::{MAX_POINTS, mesh};
use crate::error::Defect;
use crate::geometry::Surface;
use crate::tessellation::progress::Meter;
use crate::tessellation::tolerance::Limits;
use crate::vectors::{distance_to_segment, turn, width};

const ROUNDS: usize = 24;
/// The share of the tolerance that holds at the few points that are looked at, so that all of it holds between them.
const SAMPLED: f64 = 0.92;
/// For this many rounds, triangles are split for their tilt too. Next to a border that need not ever end.
const TILT_ROUNDS: usize = 5;

/// The point of the surface at a node's parameters, which an edge's own point may miss a little, and its normal.
type Foot = [DVec3; 2];

/// Says whether it has succeeded.
pub(super) fn refine(
    triangulation: &mut Triangulation<'_>,
    limits: Limits,
    meter: &Meter,
) -> Result<bool, Defect> {
    let surface = &triangulation.chart.surface;
    let mut feet = Vec::<Foot>::new();
    let mut passed = FxHashSet::default();
    let mut worst = 0.0f64;
    let most = MAX_POINTS.min(triangulation.nodes.len().pow(2).max(1 << 14));
    for round in 0..=ROUNDS {
        let nodes = &triangulation.nodes;
        feet.extend(nodes[feet.len()..].iter().map(|node| [surface.point(node.uv), surface.normal(node.uv)]));
        let mut additions = Vec::new();
        let mut is_split = FxHashSet::default();
        worst = 0.0;
        for triangle in triangulation.triangles() {
            let corners = triangle.map(|index| &nodes[index]);
            let mut name = triangle;
            name.sort_unstable();
            if mesh::is_collapsed(corners) || passed.contains(&name) {
                continue;
            }
            let sides = [[name[0], name[1]], [name[0], name[2]], [name[1], name[2]]];
            let free = || sides.into_iter().filter(|&[a, b]| !triangulation.is_border(a, b));
            let measured =
                free().map(|side| (side, stray(surface, side.map(|at| (&nodes[at], feet[at])), limits)));
            let centre = mesh::centre(corners);
            let [point, normal] = [surface.point(centre), surface.normal(centre)];
            let bulge =
                (point - triangle.iter().map(|&at| feet[at][0]).sum::<DVec3>() / 3.0).dot(normal).abs();
            let length = |&[a, b]: &[usize; 2]| feet[a][0].distance(feet[b][0]);
            let longest = free().max_by(|a, b| length(a).total_cmp(&length(b)));

            let side = match measured.max_by(|a, b| a.1.total_cmp(&b.1)) {
                Some((side, stray)) if stray > limits.chord * SAMPLED => {
                    worst = worst.max(stray);
                    Some(side)
                }
                _ if bulge > limits.chord * SAMPLED => {
                    worst = worst.max(bulge);
                    None
                }
                _ if round < TILT_ROUNDS
                    && longest.is_some()
                    && is_tilted(triangle.map(|at| feet[at][0]), normal, limits) =>
                {
                    longest
                }
                _ => {
                    passed.insert(name);
                    continue;
                }
            };
            match side {
                Some([a, b]) if is_split.insert([a, b]) => additions.push((middle(&nodes[a], &nodes[b]), a)),
                Some(_) => {}
                None => additions.push((centre, triangle[0])),
            }
        }
        let before = nodes.len();
        if round == ROUNDS || before + additions.len() > most {
            break;
        }
        meter.spend(additions.len())?;
        additions.into_iter().for_each(|(uv, near)| triangulation.insert(uv, near));
        if triangulation.nodes.len() == before {
            break;
        }
    }
    Ok(worst < 2.0 * limits.chord)
}

fn middle(a: &Node, b: &Node) -> DVec2 {
    let [from, to] = path(a, b);
    from.midpoint(to)
}

/// How far the surface is from the middle of a side. Less is allowed if the surface turns far along it. A path that
/// swerves within the surface counts too, since triangles between such paths fold over.
fn stray(surface: &Surface, [(a, foot_a), (b, foot_b)]: [(&Node, Foot); 2], limits: Limits) -> f64 {
    let uv = middle(a, b);
    let ends = [foot_a[0], foot_b[0]];
    let point = surface.point(uv);
    let normal = surface.normal(uv);
    let along = (ends[1] - ends[0]).normalize_or_zero();
    let apart = (point - ends[0]).reject_from_normalized(along);
    let swerve = distance_to_segment(point, ends) - ends[0].distance(ends[1]) * 0.1;
    let turns_far = a.pole.or(b.pole).is_none() && turn(foot_a[1], foot_b[1]) > 2.0 * limits.angle;
    (apart.dot(normal).abs() * if turns_far { 2.0 } else { 1.0 }).max(swerve)
}

fn is_tilted(corners @ [a, b, c]: [DVec3; 3], normal: DVec3, limits: Limits) -> bool {
    turn((b - a).cross(c - a), normal) > (3.0 * limits.angle).clamp(0.7, 1.5)
        && width(corners) > limits.chord * 0.01
}
