//! Chooses a hatch for each cap, by greedy colouring of the caps that may touch.

use pleach_geometry::glam::{DAffine3, DMat3, DVec2};
use pleach_geometry::{Aabb, Topology};
use pleach_view::{Hatch, StandIn};

/// The angle in degrees, and the shade. Those of a drawing come first.
const PATTERNS: [(f64, f32); 6] =
    [(45.0, 1.0), (135.0, 0.55), (105.0, 0.78), (15.0, 0.4), (75.0, 0.66), (165.0, 0.89)];
/// So many lines cross the model, and at least so many a cap, unless it is tiny.
const LINES_IN_MODEL: [f64; 2] = [110.0, 600.0];
const LINES_IN_CAP: f64 = 9.0;
/// Caps count as neighbours up to this fraction of the model's size apart.
const NEAR: f64 = 2e-3;
/// A cap is compared with at most so many that follow it along the plane.
const MAX_COMPARED: usize = 256;

/// The stand-ins must come from the largest to the smallest. The first two axes lie in the plane.
pub(super) fn hatch(stand_ins: &mut [StandIn], axes: DMat3, model_size: f64) {
    let mut caps =
        Vec::from_iter(stand_ins.iter_mut().filter(|own| own.mesh.topology() == Topology::Triangles));
    let to_plane = DAffine3::from_mat3(axes.transpose());
    let boxes = Vec::from_iter(
        caps.iter().map(|cap| cap.mesh.bounds().aabb().transformed(&(to_plane * cap.transform))),
    );
    let mut patterns = Vec::with_capacity(caps.len());
    for ((cap, aabb), larger) in
        caps.iter_mut().zip(&boxes).zip(earlier_neighbours(&boxes, model_size * NEAR))
    {
        let uses = |pattern: &usize| larger.iter().filter(|&&other| patterns[other] == *pattern).count();
        let pattern = (0..PATTERNS.len()).min_by_key(uses).unwrap_or(0);
        patterns.push(pattern);
        let (angle, shade) = PATTERNS[pattern];
        // Whole octaves, so that the lines stay still while the plane moves.
        let wanted = LINES_IN_CAP * model_size / aabb.size().truncate().length() / LINES_IN_MODEL[0];
        let lines =
            (LINES_IN_MODEL[0] * wanted.log2().round().exp2()).clamp(LINES_IN_MODEL[0], LINES_IN_MODEL[1]);
        let across = axes * DVec2::from_angle(angle.to_radians()).perp().extend(0.0) * lines / model_size;
        cap.hatch = Some(Hatch::new(cap.transform.matrix3.transpose() * across, shade))
            .filter(|own| own.across.is_finite());
    }
}

/// For each box, those before it in the list that come within a distance of it, in x and y.
fn earlier_neighbours(boxes: &[Aabb], distance: f64) -> Vec<Vec<usize>> {
    let mut order = Vec::from_iter(0..boxes.len());
    order.sort_by(|&a, &b| boxes[a].min.x.total_cmp(&boxes[b].min.x));
    let mut neighbours = vec![Vec::new(); boxes.len()];
    for (rank, &own) in order.iter().enumerate() {
        let Aabb { min, max } = boxes[own];
        let onward = order[rank + 1..].iter().take_while(|&&other| boxes[other].min.x <= max.x + distance);
        // The largest caps touch the most, and are few.
        for &other in onward.take(if own < MAX_COMPARED { usize::MAX } else { MAX_COMPARED }) {
            if boxes[other].min.y <= max.y + distance && min.y <= boxes[other].max.y + distance {
                neighbours[own.max(other)].push(own.min(other));
            }
        }
    }
    neighbours
}
