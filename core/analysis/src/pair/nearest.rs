//! The least distance between surfaces, by branch and bound: curved patches are halved for as long as they may hold it.

use pleach_geometry::glam::DVec3;

use super::near_patches::NearPatches;
use crate::shape::patch::Patch;
use crate::shape::placed_mesh::PlacedMesh;
use crate::spatial::triangles::closest_points;

/// Of two patches that have been halved this often in all, the sags no longer shrink. Their file has gaps.
const MAX_DEPTH: u8 = 64;
/// The halvings that one search may take. Past them its result is approximate.
const MAX_HALVINGS: u32 = 1 << 20;
/// A second search is this many times as fine, so that a round number shows as one. It gives up soon.
const POLISH_FACTOR: f64 = 2500.0;
const MAX_POLISH_HALVINGS: u32 = 1 << 11;

pub(crate) struct NearestSearch {
    /// The result errs by at most twice this.
    accuracy: f64,
    /// Only smaller distances count.
    limit: f64,
    /// The search ends at surfaces that are within this of each other, or within their looseness.
    contact_tolerance: Option<f64>,
    best: Option<Nearest>,
    halvings_left: u32,
    is_polish: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Nearest {
    pub(crate) distance: f64,
    pub(crate) points: [DVec3; 2],
    pub(crate) is_approximate: bool,
    pub(crate) is_contact: bool,
}

type Meshes<'a, 'b> = [&'b PlacedMesh<'a>; 2];

impl NearestSearch {
    pub(crate) fn new(accuracy: f64, limit: f64, contact_tolerance: Option<f64>) -> Self {
        Self { accuracy, limit, contact_tolerance, best: None, halvings_left: MAX_HALVINGS, is_polish: false }
    }

    /// Searches between each mesh of one list and each of the other.
    pub(crate) fn run<'a>(mut self, first: &[PlacedMesh<'a>], second: &[PlacedMesh<'a>]) -> Option<Nearest> {
        self.search(first, second);
        let Some(rough) = self.best.filter(|best| !best.is_approximate && !self.is_done()) else {
            return self.best;
        };
        let limit = rough.distance + 2.0 * self.accuracy;
        let mut fine = Self {
            halvings_left: MAX_POLISH_HALVINGS,
            is_polish: true,
            ..Self::new(self.accuracy / POLISH_FACTOR, limit, None)
        };
        fine.search(first, second);
        // The digits beyond the accuracy are noise.
        let step = 10.0 * fine.accuracy;
        let rounded = |best: Nearest| Nearest { distance: (best.distance / step).round() * step, ..best };
        fine.best.filter(|best| !best.is_approximate).map(rounded).or(self.best)
    }

    fn search<'a>(&mut self, first: &[PlacedMesh<'a>], second: &[PlacedMesh<'a>]) {
        for meshes in first.iter().flat_map(|a| second.iter().map(move |b| [a, b])) {
            let looseness = meshes[0].max_looseness() + meshes[1].max_looseness();
            let mut near = NearPatches::new(meshes);
            while !self.is_done()
                && let Some(patches) = near.next_within(self.reach(looseness))
            {
                self.refine(meshes, patches, closest_points(&patches[0].corners, &patches[1].corners));
            }
        }
    }

    fn is_done(&self) -> bool {
        self.best.is_some_and(|best| best.is_contact || best.distance == 0.0)
            || (self.is_polish && self.halvings_left == 0)
    }

    /// Surfaces that are farther apart do not matter.
    fn reach(&self, looseness: f64) -> f64 {
        let to_improve = self.best.map_or(self.limit, |best| best.distance - self.accuracy);
        to_improve.max(self.contact_tolerance.map_or(0.0, |tolerance| tolerance + looseness))
    }

    /// `points` are the closest of the two triangles.
    fn refine(&mut self, meshes: Meshes<'_, '_>, patches: [&Patch; 2], points: [DVec3; 2]) {
        let distance = points[0].distance(points[1]);
        let deviations = patches.map(Patch::deviation);
        let is_accurate = deviations[0] + deviations[1] <= self.accuracy;
        if is_accurate || patches[0].depth + patches[1].depth >= MAX_DEPTH || self.halvings_left == 0 {
            return self.offer(meshes, patches, points, is_accurate);
        }
        let reach = self.reach(patches[0].looseness + patches[1].looseness);
        let direction = (points[1] - points[0]).normalize_or_zero();
        if distance - patches[0].bulge_along(direction) - patches[1].bulge_along(-direction) >= reach
            || self.parallel_gap(meshes, patches).is_some_and(|gap| gap >= reach)
        {
            return;
        }
        self.halvings_left -= 1;
        let side = usize::from(deviations[1] > deviations[0]);
        let halves = meshes[side].halves(patches[side]);
        let mut pairs = halves.each_ref().map(|half| {
            let pair = if side == 0 { [half, patches[1]] } else { [patches[0], half] };
            (pair, closest_points(&pair[0].corners, &pair[1].corners))
        });
        let squared = |(_, [a, b]): &(_, [DVec3; 2])| a.distance_squared(*b);
        pairs.sort_by(|a, b| squared(a).total_cmp(&squared(b)));
        for (pair, points) in pairs {
            if !self.is_done() {
                self.refine(meshes, pair, points);
            }
        }
    }

    /// The gap, if one patch is parallel to the other's surface, as a pin is to its hole. No bound from triangles could
    /// rule out any of such a pair.
    fn parallel_gap(&self, meshes: Meshes<'_, '_>, patches: [&Patch; 2]) -> Option<f64> {
        [(0, 1), (1, 0)].into_iter().filter(|&(_, other)| patches[other].face.is_some()).find_map(
            |(own, other)| {
                let samples =
                    patches[own].corners.into_iter().chain((0..3).map(|side| patches[own].middle_of(side)));
                let mut heights = samples.map(|point| meshes[other].height_above(patches[other], point).0);
                let first = heights.next()?;
                let is_parallel = heights.all(|height| (height - first).abs() <= self.accuracy / 4.0);
                is_parallel.then_some(first.abs() - self.accuracy / 4.0)
            },
        )
    }

    fn offer(&mut self, meshes: Meshes<'_, '_>, patches: [&Patch; 2], points: [DVec3; 2], is_accurate: bool) {
        let distance = points[0].distance(points[1]);
        let looseness = patches[0].looseness + patches[1].looseness;
        let is_contact = self.contact_tolerance.is_some_and(|tolerance| distance <= tolerance + looseness);
        let is_better = is_contact || distance < self.best.map_or(self.limit, |best| best.distance);
        let is_trimmed_off =
            |side: usize| meshes[side].is_trimmed_off(patches[side], points[side], self.accuracy / 2.0);
        if is_better && !is_trimmed_off(0) && !is_trimmed_off(1) {
            self.best = Some(Nearest {
                distance,
                points,
                is_approximate: looseness > 0.0 || !is_accurate,
                is_contact,
            });
        }
    }
}
