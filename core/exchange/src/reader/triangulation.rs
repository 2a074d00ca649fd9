//! Triangulates a polygon of n corners into n − 2 triangles. Every edge is kept, so that solids stay closed.

use std::collections::BTreeMap;

use earcut::Earcut;
use pleach_geometry::glam::DVec3;

use super::ReadError;

/// Ear clipping is quadratic in the worst case.
const MAX_CONCAVE_CORNERS: usize = 16_384;

#[derive(Default)]
pub(super) struct Triangulator {
    earcut: Earcut<f64>,
    /// Indices of corners.
    pub(super) triangles: Vec<u32>,
    pub(super) has_self_intersection: bool,
}

impl Triangulator {
    /// `count` must be at least three.
    pub(super) fn triangulate(
        &mut self,
        count: usize,
        position: impl Fn(usize) -> DVec3,
    ) -> Result<(), ReadError> {
        let offset = |corner: usize| position(corner) - position(0);
        let fan = || (2..count).map(|corner| offset(corner - 1).cross(offset(corner)));
        let normal = fan().sum::<DVec3>().try_normalize();
        // The halves of a bow tie cancel, which leaves an area without a normal. Collinear corners have no area to
        // overlap, whatever their rounding errors.
        let radius_squared = (1..count).map(|corner| offset(corner).length_squared()).fold(0.0, f64::max);
        let has_area = fan().any(|fan_normal| fan_normal.length() > radius_squared * 1e-6);
        self.has_self_intersection |= normal.is_none() && has_area;
        let Some(normal) = normal.filter(|normal| !fan().all(|fan_normal| fan_normal.dot(*normal) > 0.0))
        else {
            self.make_fan(count);
            return Ok(());
        };
        if count > MAX_CONCAVE_CORNERS {
            return Err(ReadError::too_large(format!(
                "a polygon that is not strictly convex has {count} corners, and the limit is {MAX_CONCAVE_CORNERS}"
            )));
        }
        // Projecting along an axis keeps collinear corners exactly collinear.
        let normal_axis = normal.abs().max_position();
        let [x, y] =
            if normal[normal_axis] > 0.0 { [1, 2] } else { [2, 1] }.map(|step| (normal_axis + step) % 3);
        self.triangles.clear();
        self.earcut.earcut(
            (0..count).map(offset).map(|point| [point[x], point[y]]),
            &[],
            &mut self.triangles,
        );
        if self.triangles.len() < 3 * (count - 2) {
            self.fill_gaps(count as u32);
        }
        if self.triangles.len() != 3 * (count - 2) {
            self.make_fan(count);
        }

        let area = |corners: &[u32; 3]| {
            let [a, b, c] = corners.map(|corner| offset(corner as usize));
            (b - a).cross(c - a)[normal_axis].abs()
        };
        let covered: f64 = self.triangles.as_chunks().0.iter().map(area).sum();
        self.has_self_intersection |= has_area && covered > fan().sum::<DVec3>()[normal_axis].abs() * 1.001;
        Ok(())
    }

    fn make_fan(&mut self, count: usize) {
        self.triangles.clear();
        self.triangles.extend((2..count as u32).flat_map(|corner| [0, corner - 1, corner]));
    }

    /// Earcut drops collinear corners. The gaps that this leaves are loops, usually without area, and each is filled
    /// with a fan.
    fn fill_gaps(&mut self, count: u32) {
        let outline = (0..count).map(|corner| [corner, (corner + 1) % count]);
        let reversed_edges =
            self.triangles.as_chunks().0.iter().flat_map(|&[a, b, c]| [[b, a], [c, b], [a, c]]);
        let mut open = BTreeMap::<[u32; 2], u32>::new();
        let take = |open: &mut BTreeMap<_, u32>, edge| {
            let Some(uses) = open.remove(&edge) else { return false };
            if uses > 1 {
                open.insert(edge, uses - 1);
            }
            true
        };
        for [from, to] in outline.chain(reversed_edges) {
            if !take(&mut open, [to, from]) {
                *open.entry([from, to]).or_default() += 1;
            }
        }
        while let Some(&[start, mut here]) = open.keys().next() {
            take(&mut open, [start, here]);
            while let Some((&[_, next], _)) = open.range([here, 0]..=[here, u32::MAX]).next() {
                take(&mut open, [here, next]);
                if next == start {
                    break;
                }
                self.triangles.extend([start, std::mem::replace(&mut here, next), next]);
            }
        }
    }
}
