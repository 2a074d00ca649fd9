//! The runs that the culler finds, and their comparison with the naive scene.

use std::collections::HashSet;
use std::ops::Deref;

use pleach_geometry::glam::{DAffine3, DMat3, DVec2};
use pleach_geometry::{Aabb, Camera, Fetcher, Frustum, Projection, Stamp, Waiting, affine};

use super::naive::PlacedBody;
use crate::batching::{Culler, DrawCost, InstanceRanges, Run, VisibleChunk};
use crate::error::SceneError;
use crate::model::LinkId;
use crate::scene::Scene;

/// A run, with the transform from its space to the world.
pub(crate) struct PlacedRun<'a> {
    run: Run<'a>,
    pub(crate) world: DAffine3,
}

impl<'a> Deref for PlacedRun<'a> {
    type Target = Run<'a>;

    fn deref(&self) -> &Run<'a> {
        &self.run
    }
}

/// The runs of the scene or of some instances, seen from above the square of this half width around the origin.
pub(crate) fn runs_from_above<'a>(
    scene: &'a Scene,
    ranges: Option<&InstanceRanges>,
    half_width: f64,
) -> Result<Vec<PlacedRun<'a>>, SceneError> {
    let camera = Camera::default().with_projection(Projection::Orthographic).with_height(2.0 * half_width);
    let fetcher = Fetcher::new(Waiting::Always);
    let mut culler =
        Culler::new(Frustum::new(&camera?, DVec2::ONE), None, DrawCost::max_for(scene), &fetcher);
    let mut runs = Vec::new();
    let visit = |chunk: &VisibleChunk<'a, '_>| {
        chunk.draw_runs(|run| {
            runs.push(PlacedRun { world: *chunk.world() * DAffine3::from_translation(run.origin), run })
        })
    };
    match ranges {
        Some(ranges) => culler.visit_instances(scene, ranges, visit)?,
        None => culler.visit_scene(scene, visit)?,
    }
    Ok(runs)
}

pub(crate) fn runs(scene: &Scene) -> Vec<PlacedRun<'_>> {
    runs_from_above(scene, None, 1e12).unwrap()
}

pub(crate) fn covered_runs<'a>(scene: &'a Scene, ranges: &InstanceRanges) -> Vec<PlacedRun<'a>> {
    runs_from_above(scene, Some(ranges), 1e12).unwrap()
}

pub(crate) fn blocks(runs: &[PlacedRun<'_>]) -> HashSet<Stamp> {
    runs.iter().map(|run| run.block.stamp()).collect()
}

/// From each slot's mesh offsets to the run's space.
pub(crate) fn placements(run: &Run<'_>) -> Vec<DAffine3> {
    run.slots.clone().map(|slot| run.block.transform(slot)).collect()
}

/// Asserts that the scene's runs show exactly these bodies, and its selection's runs those that are selected.
pub(crate) fn assert_runs_show(scene: &Scene, bodies: &[PlacedBody], selection: &[Vec<LinkId>]) {
    let all = runs(scene);
    assert_same_bodies(&all, bodies.iter().collect());
    let covered = covered_runs(scene, &InstanceRanges::new(scene.selection().iter().cloned().collect()));
    let is_selected = |body: &&PlacedBody| selection.iter().any(|item| body.instance.links.starts_with(item));
    assert_same_bodies(&covered, bodies.iter().filter(is_selected).collect());
    assert!(blocks(&covered).is_subset(&blocks(&all)));
}

fn assert_same_bodies(runs: &[PlacedRun<'_>], expected: Vec<&PlacedBody>) {
    // The materials of the elements that no run has shown yet.
    let mut expected = Vec::from_iter(expected.into_iter().map(|body| (body, body.materials.clone())));
    for run in runs {
        let mesh = run.mesh.load().unwrap();
        for placement in placements(run) {
            // A large part may be off by a 2,000th of its size.
            let size = |map: &DMat3| run.mesh.bounds().sphere().radius * affine::largest_entry(map);
            let padding = (size(&placement.matrix3) / 2000.0).max(1e-3);
            let padded = Aabb { min: run.aabb.min - padding, max: run.aabb.max + padding };
            let offsets = mesh.offsets().iter().map(|offset| placement.transform_point3(offset.as_dvec3()));
            assert!(padded.contains(&Aabb::around(offsets)));
            let world = run.world * placement * DAffine3::from_translation(-run.mesh.origin());
            assert_eq!(run.mirrored, world.matrix3.determinant() < 0.0);
            let candidates = expected.iter().enumerate().filter(|(_, (body, _))| {
                body.mesh == *mesh
                    && body.instance.world.abs_diff_eq(world, (size(&world.matrix3) / 2000.0).max(1e-3))
            });
            // Bodies may coincide, so the one that fits best is taken.
            let surplus = |materials: &[_]| {
                materials
                    .iter()
                    .filter(|&&each| each == run.material)
                    .count()
                    .checked_sub(run.shown[0].element_count())
            };
            let best =
                candidates.filter_map(|(index, (_, materials))| Some((surplus(materials)?, index))).min();
            let (_, found) = best.expect("a slot shows a body that is not there, or shows one twice");
            let materials = &mut expected[found].1;
            materials
                .extract_if(.., |each| *each == run.material)
                .take(run.shown[0].element_count())
                .for_each(drop);
            if materials.is_empty() {
                expected.swap_remove(found);
            }
        }
    }
    assert_eq!(expected.len(), 0, "some bodies are in no run");
}
