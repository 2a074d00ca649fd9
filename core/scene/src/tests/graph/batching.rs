use pleach_geometry::glam::{DAffine3, DVec3};
use pleach_geometry::{Color, Material};

use crate::batching::InstanceRanges;
use crate::error::SceneError;
use crate::model::LinkId;
use crate::scene::Scene;
use crate::tests::support::{blocks, covered_runs, placements, runs, runs_from_above};
use crate::tests::{Car, add_cube, at, doubling, lattice, with_small_blocks};

fn row_of_cubes(count: u32, spacing: f64) -> (Scene, Vec<LinkId>) {
    row_of_cubes_in(with_small_blocks(Scene::new()), count, spacing)
}

fn row_of_cubes_in(mut scene: Scene, count: u32, spacing: f64) -> (Scene, Vec<LinkId>) {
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
    let scene = with_small_blocks(doubling(10, lattice));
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
fn with_blocks_of_the_shipped_size_uses_share_one_block_and_a_move_rebuilds_one() {
    let scene = doubling(16, lattice);
    let all = runs(&scene);
    assert_eq!((all.len(), blocks(&all).len()), (16, 1));
    assert!(all.iter().all(|run| run.slots == (0..4096)));

    for (count, is_one_block) in [(4096, true), (4097, false), (20_000, false)] {
        let (mut scene, links) = row_of_cubes_in(Scene::new(), count, 2.0);
        let all = runs(&scene);
        assert!(all.iter().all(|run| run.slots.end <= 4096));
        assert_eq!(all.iter().map(|run| run.slots.len()).sum::<usize>(), count as usize);
        let before = blocks(&all);
        drop(all);
        assert_eq!(before.len() == 1, is_one_block);
        scene.edit(|edit| edit.set_transform(links[700], at(1400.0, 3.0, 0.0))).unwrap();
        let after = blocks(&runs(&scene));
        assert_eq!((after.len(), after.difference(&before).count()), (before.len(), 1));
    }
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
    let scene = with_small_blocks(doubling(30, lattice));
    let slots =
        |half_width| Ok(runs_from_above(&scene, None, half_width)?.iter().map(|run| run.slots.len()).sum());
    assert_eq!(slots(1.0), Ok(4 * 4 * 1024));
    assert_eq!(slots(1e6), Err::<usize, _>(SceneError::OverBudget { what: "one frame" }));
}

#[test]
fn instance_ranges_follow_edits_and_ignore_dead_and_foreign_instances() {
    let mut car = Car::new();
    let ranges = InstanceRanges::new(vec![car.bolts()[0].clone(), Car::new().bolts()[1].clone()]);
    let shown = |scene: &Scene| covered_runs(scene, &ranges).iter().map(|run| run.slots.len()).sum::<usize>();
    assert_eq!(shown(car.scene()), 1);
    car.document.transaction("Remove", |edit| edit.remove_link(car.axle_links[0])).unwrap();
    assert_eq!(shown(car.scene()), 0);
    car.document.undo();
    assert_eq!(shown(car.scene()), 1);
}
