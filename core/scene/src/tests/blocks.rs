use std::collections::HashSet;

use pleach_geometry::glam::{DAffine3, DMat3, DVec2, DVec3};
use pleach_geometry::{Aabb, Camera, Color, Frustum, Material, Projection, Stamp, affine};

use super::naive::PlacedBody;
use super::{Car, add_cube, at, doubling, lattice};
use crate::batching::{Culler, DrawCost, InstanceRanges, Run};
use crate::{LinkId, Scene, SceneError};

/// Looks down on the square of this half width around the origin.
fn from_above(half_width: f64) -> Culler {
    let camera = Camera::default().with_projection(Projection::Orthographic).with_height(2.0 * half_width);
    Culler::new(Frustum::new(&camera.unwrap(), DVec2::ONE), None, DrawCost::max_for(&Scene::new()))
}

pub(super) fn runs(scene: &Scene) -> Vec<Run<'_>> {
    let mut runs = Vec::new();
    from_above(1e12).visit_scene(scene, |run| runs.push(run)).unwrap();
    runs
}

fn covered_runs<'a>(scene: &'a Scene, coverage: &InstanceRanges) -> Vec<Run<'a>> {
    let mut runs = Vec::new();
    from_above(1e12).visit_instances(scene, coverage, |run| runs.push(run)).unwrap();
    runs
}

pub(super) fn blocks(runs: &[Run<'_>]) -> HashSet<Stamp> {
    runs.iter().map(|run| run.block.stamp()).collect()
}

/// From each slot's mesh offsets to the run's space.
fn placements(run: &Run<'_>) -> Vec<DAffine3> {
    run.slots.clone().map(|slot| run.block.transform(slot)).collect()
}

/// Asserts that the scene's runs show exactly these bodies, and its selection's runs those that are selected.
pub(super) fn assert_runs_show(scene: &Scene, bodies: &[PlacedBody], selection: &[Vec<LinkId>]) {
    let all = runs(scene);
    assert_same_bodies(&all, bodies.iter().collect());
    let covered = covered_runs(scene, &InstanceRanges::new(scene.selection().iter().cloned().collect()));
    let is_selected = |body: &&PlacedBody| selection.iter().any(|item| body.instance.links.starts_with(item));
    assert_same_bodies(&covered, bodies.iter().filter(is_selected).collect());
    assert!(blocks(&covered).is_subset(&blocks(&all)));
}

fn assert_same_bodies(runs: &[Run<'_>], mut expected: Vec<&PlacedBody>) {
    for run in runs {
        for placement in placements(run) {
            // A large part may be off by a 2,000th of its size.
            let size = |map: &DMat3| run.mesh.bounds().sphere().radius * affine::largest_entry(map);
            let padding = (size(&placement.matrix3) / 2000.0).max(1e-3);
            let padded = Aabb { min: run.aabb.min - padding, max: run.aabb.max + padding };
            let offsets =
                run.mesh.offsets().iter().map(|offset| placement.transform_point3(offset.as_dvec3()));
            assert!(padded.contains(&Aabb::around(offsets)));
            let world = run.world * placement * DAffine3::from_translation(-run.mesh.origin());
            assert_eq!(run.mirrored, world.matrix3.determinant() < 0.0);
            let found = expected.iter().position(|body| {
                body.mesh == *run.mesh
                    && body.material == run.material
                    && body.instance.world.abs_diff_eq(world, (size(&world.matrix3) / 2000.0).max(1e-3))
            });
            expected.swap_remove(found.expect("a slot shows a body that is not there, or shows one twice"));
        }
    }
    assert_eq!(expected.len(), 0, "some bodies are in no run");
}

fn row_of_cubes(count: u32, spacing: f64) -> (Scene, Vec<LinkId>) {
    let mut scene = Scene::new();
    let links = scene.edit(|edit| {
        let cube = add_cube(edit, "Cube")?;
        (0..count).map(|i| edit.add_child(edit.root(), cube, at(f64::from(i) * spacing, 0.0, 0.0))).collect()
    });
    (scene, links.unwrap())
}

#[test]
fn a_small_scene_of_one_mesh_is_one_run() {
    let car = Car::new();
    assert_eq!(runs(car.scene()).iter().map(|run| run.slots.clone()).collect::<Vec<_>>(), vec![0..20; 1]);
}

#[test]
fn uses_of_a_shared_subtree_share_its_block() {
    let scene = doubling(10, lattice);
    let runs = runs(&scene);
    assert_eq!((runs.len(), blocks(&runs).len()), (16, 1));
}

#[test]
fn moving_one_child_of_a_large_group_rebuilds_one_block() {
    let (mut scene, links) = row_of_cubes(2000, 2.0);
    let before = blocks(&runs(&scene));
    scene.edit(|edit| edit.set_transform(links[700], at(1400.0, 3.0, 0.0))).unwrap();
    let after = blocks(&runs(&scene));
    assert!(before.len() >= 2000 / 64);
    assert_eq!((after.len(), after.difference(&before).count()), (before.len(), 1));
}

#[test]
fn selecting_renaming_and_recolouring_rebuild_no_block() {
    let (mut scene, links) = row_of_cubes(200, 2.0);
    let before = blocks(&runs(&scene));
    let edited = scene.edit(|edit| {
        let instance = edit.instance([links[3]])?;
        let material = edit.add_material(Material::default())?;
        edit.replace_material(material, Material::unlit(Color::BLACK))?;
        edit.rename_link(links[3], "Fourth")?;
        edit.rename_node(instance.node(), "Box")?;
        edit.selection_mut().set([instance])
    });
    edited.unwrap();
    assert_eq!(blocks(&runs(&scene)), before);
}

#[test]
fn slots_stay_precise_however_far_apart_their_parts_lie() {
    let (scene, _) = row_of_cubes(20, 123_456_789.123);
    let runs = runs(&scene);
    let positions =
        runs.iter().flat_map(|run| placements(run).into_iter().map(|slot| (run.world * slot).translation.x));
    let errors: Vec<_> =
        positions.map(|x| (x - (x / 123_456_789.123).round() * 123_456_789.123).abs()).collect();
    assert_eq!(errors.len(), 20);
    assert!(errors.iter().all(|&error| error < 1.0 / 2000.0), "{errors:?}");
}

#[test]
fn a_huge_use_of_a_mesh_does_not_misplace_a_small_one() {
    let (mut scene, links) = row_of_cubes(2, 0.0);
    let moved = scene.edit(|edit| {
        edit.set_transform(links[0], at(1.234, 0.0, 0.0))?;
        edit.set_transform(links[1], at(1e9, 0.0, 0.0) * DAffine3::from_scale(DVec3::splat(1e6)))
    });
    moved.unwrap();
    let runs = runs(&scene);
    let mut placed = runs.iter().flat_map(|run| placements(run).into_iter().map(|slot| run.world * slot));
    assert!(placed.any(|world| world.abs_diff_eq(at(1.234, 0.0, 0.0), 1.0 / 2000.0)));
}

#[test]
fn a_close_look_at_a_billion_instances_visits_few_and_a_look_at_all_is_refused() {
    let scene = doubling(30, lattice);
    let mut slots = 0;
    from_above(1.0).visit_scene(&scene, |run| slots += run.slots.len()).unwrap();
    assert_eq!(slots, 4 * 4 * 1024);
    assert_eq!(from_above(1e6).visit_scene(&scene, drop), Err(SceneError::OverBudget { what: "one frame" }));
}

#[test]
fn a_coverage_follows_edits_and_ignores_dead_and_foreign_instances() {
    let mut car = Car::new();
    let coverage = InstanceRanges::new(vec![car.bolts()[0].clone(), Car::new().bolts()[1].clone()]);
    let shown =
        |scene: &Scene| covered_runs(scene, &coverage).iter().map(|run| run.slots.len()).sum::<usize>();
    assert_eq!(shown(car.scene()), 1);
    car.document.transaction("Remove", |edit| edit.remove_link(car.axle_links[0])).unwrap();
    assert_eq!(shown(car.scene()), 0);
    car.document.undo();
    assert_eq!(shown(car.scene()), 1);
}
