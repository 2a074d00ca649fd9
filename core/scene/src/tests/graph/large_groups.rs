//! A large group's cache is refitted instead of rebuilt, whichever child is added, removed or changed.

use crate::document::Document;
use crate::edit::Edit;
use crate::error::SceneError;
use crate::graph::BLOCK_SLOTS;
use crate::instance::Target;
use crate::model::{Body, LinkId, NodeId};
use crate::scene::Scene;
use crate::tests::support::{NaiveScene, TestRng, blocks, runs};
use crate::tests::{add_cube, at, cube_of, rounds, with_small_blocks};

fn two_large_groups() -> (Document, [NodeId; 4]) {
    two_large_groups_in(with_small_blocks(Scene::new()), 100)
}

/// The root and a group in it each have `children` children. Some children are a small group, and one is a part that is
/// used only once.
fn two_large_groups_in(mut scene: Scene, children: i32) -> (Document, [NodeId; 4]) {
    let nodes = scene.edit(|edit| {
        let cube = add_cube(edit, "Cube")?;
        let single_use = add_cube(edit, "Odd")?;
        let large = edit.add_group("Large")?;
        let small = edit.add_group("Small")?;
        edit.add_child(small, cube, at(0.0, 0.0, 1.0))?;
        for index in 0..2 * children {
            let child = [(0, large), (1, single_use), (2, small), (3, small)]
                .iter()
                .find(|each| each.0 == index)
                .map_or(cube, |each| each.1);
            let parent = if index % 2 == 0 { edit.root() } else { large };
            edit.add_child(
                parent,
                child,
                at(f64::from(index % 14) * 1.5 - 10.0, f64::from(index / 14) * 1.5 - 10.0, 0.0),
            )?;
        }
        Ok([cube, single_use, large, small])
    });
    (Document::new(scene), nodes.unwrap())
}

fn edit_at_random(
    edit: &mut Edit<'_>,
    [cube, single_use, large, small]: [NodeId; 4],
    rng: &mut TestRng,
) -> Result<(), SceneError> {
    let group = *rng.choice(&[edit.root(), edit.root(), large, large, small]).unwrap();
    let links =
        Vec::from_iter(edit.children(group)?.filter(|(_, link)| link.child != large).map(|(id, _)| id));
    match (rng.u32(..8), rng.choice(links)) {
        (0 | 1, Some(link)) => edit.remove_link(link),
        (2, Some(link)) => edit.set_visible([Target::Link(link)], rng.bool()),
        (3, Some(link)) => edit.set_transform(link, rng.transform()),
        (4, _) => edit.set_bodies(single_use, rng.bodies(&[None])),
        (5, _) => edit.set_visible([Target::Node(*rng.choice(&[single_use, small]).unwrap())], rng.bool()),
        _ => {
            let child = *rng.choice(&[cube, single_use, if group == small { cube } else { small }]).unwrap();
            edit.add_child(group, child, rng.transform()).map(drop)
        }
    }
}

#[test]
fn random_changes_agree_with_a_fully_expanded_tree() {
    for seed in 0..rounds(4) {
        let (document, nodes) = two_large_groups();
        change_at_random(document, nodes, seed, 80);
    }
}

#[test]
fn random_changes_agree_with_it_in_blocks_of_the_shipped_size() {
    for seed in 0..rounds(1) {
        let (document, nodes) = two_large_groups_in(Scene::new(), BLOCK_SLOTS as i32 + 100);
        assert!(blocks(&runs(document.scene())).len() > 2);
        change_at_random(document, nodes, seed, 12);
    }
}

fn change_at_random(mut document: Document, nodes: [NodeId; 4], seed: u64, steps: usize) {
    let mut rng = TestRng::new(seed);
    for _ in 0..steps {
        match rng.u32(..6) {
            0 => _ = document.undo(),
            1 => {
                let all =
                    [nodes[0], nodes[3]].map(|node| document.scene().instances_of(node).unwrap()).concat();
                document.selection_mut().set(all.into_iter().filter(|_| rng.u32(..8) == 0)).unwrap();
            }
            _ => document
                .transaction("Random", |edit| {
                    (0..rng.u32(1..5)).try_for_each(|_| edit_at_random(edit, nodes, &mut rng))
                })
                .unwrap(),
        }
        // Querying only a child leaves its parents dirty.
        match rng.u32(..4) {
            0 => _ = document.scene().bounds(*rng.choice(&nodes).unwrap()),
            _ => _ = NaiveScene::of(document.scene()).compare(document.scene(), &mut rng),
        }
    }
}

#[test]
fn adding_removing_hiding_or_reshaping_one_child_leaves_the_other_blocks() {
    type Change = fn(&mut Edit<'_>, [NodeId; 4], LinkId) -> Result<(), SceneError>;
    let changes: [Change; 4] = [
        |edit, [cube, ..], _| edit.add_child(edit.root(), cube, at(3.0, 3.0, 3.0)).map(drop),
        |edit, _, link| edit.remove_link(link),
        |edit, _, link| edit.set_visible([Target::Link(link)], false),
        |edit, [_, single_use, ..], _| {
            edit.set_bodies(single_use, [Body::new(cube_of(2.0), None), Body::new(cube_of(3.0), None)])
        },
    ];
    for (number, change) in changes.into_iter().enumerate() {
        let (mut document, nodes) = two_large_groups();
        let (link, _) = document.scene().children(nodes[2]).unwrap().last().unwrap();
        let before = blocks(&runs(document.scene()));
        document.transaction("Change", |edit| change(edit, nodes, link)).unwrap();
        // The root's block beside the large group is made again too.
        assert!(
            before.len() > 5 && blocks(&runs(document.scene())).difference(&before).count() <= 2,
            "{number}"
        );
    }
}

#[test]
fn a_group_outlasts_its_spare_ranks_and_can_be_emptied() {
    let (mut document, [cube, ..]) = two_large_groups();
    let mut rng = TestRng::new(0);
    for step in 0..220 {
        let changed = document.transaction("Change", |edit| {
            let first = edit.children(edit.root())?.next().map(|(id, _)| id);
            match first {
                Some(first) if step >= 60 => edit.remove_link(first),
                _ => edit.add_child(edit.root(), cube, rng.transform()).map(drop),
            }
        });
        changed.unwrap();
        NaiveScene::of(document.scene()).compare(document.scene(), &mut rng);
    }
    assert!(document.scene().bounds(document.scene().root()).unwrap().is_empty());
}
