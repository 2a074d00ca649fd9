//! A large group's cache is patched instead of rebuilt, whatever comes, goes or changes in it.

use super::blocks::{blocks, runs};
use super::dice::Dice;
use super::naive::NaiveScene;
use super::{add_cube, at, cube_of, rounds};
use crate::{Body, Document, Edit, LinkId, NodeId, Scene, SceneError, Target};

/// The root and a group in it have 100 children each. Some are a small group, and one is a part used only once.
fn crowd() -> (Document, [NodeId; 4]) {
    let mut scene = Scene::new();
    let nodes = scene.edit(|edit| {
        let cube = add_cube(edit, "Cube")?;
        let odd = add_cube(edit, "Odd")?;
        let large = edit.add_group("Large")?;
        let small = edit.add_group("Small")?;
        edit.add_child(small, cube, at(0.0, 0.0, 1.0))?;
        for index in 0..200 {
            let child = [(0, large), (1, odd), (2, small), (3, small)]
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
        Ok([cube, odd, large, small])
    });
    (Document::new(scene), nodes.unwrap())
}

fn edit_at_random(
    edit: &mut Edit<'_>,
    [cube, odd, large, small]: [NodeId; 4],
    dice: &mut Dice,
) -> Result<(), SceneError> {
    let group = *dice.choice(&[edit.root(), edit.root(), large, large, small]).unwrap();
    let links =
        Vec::from_iter(edit.children(group)?.filter(|(_, link)| link.child != large).map(|(id, _)| id));
    match (dice.u32(..8), dice.choice(links)) {
        (0 | 1, Some(link)) => edit.remove_link(link),
        (2, Some(link)) => edit.set_visible([Target::Link(link)], dice.bool()),
        (3, Some(link)) => edit.set_transform(link, dice.transform()),
        (4, _) => edit.set_bodies(odd, dice.bodies(&[None])),
        (5, _) => edit.set_visible([Target::Node(*dice.choice(&[odd, small]).unwrap())], dice.bool()),
        _ => {
            let child = *dice.choice(&[cube, odd, if group == small { cube } else { small }]).unwrap();
            edit.add_child(group, child, dice.transform()).map(drop)
        }
    }
}

#[test]
fn random_changes_agree_with_a_fully_expanded_tree() {
    for seed in 0..rounds(4) {
        let (mut document, nodes) = crowd();
        let mut dice = Dice::new(seed);
        for _ in 0..80 {
            match dice.u32(..6) {
                0 => _ = document.undo(),
                1 => {
                    let all = [nodes[0], nodes[3]]
                        .map(|node| document.scene().instances_of(node).unwrap())
                        .concat();
                    document.selection_mut().set(all.into_iter().filter(|_| dice.u32(..8) == 0)).unwrap();
                }
                _ => document
                    .transaction("Random", |edit| {
                        (0..dice.u32(1..5)).try_for_each(|_| edit_at_random(edit, nodes, &mut dice))
                    })
                    .unwrap(),
            }
            // Asking only a child leaves its parents outdated.
            match dice.u32(..4) {
                0 => _ = document.scene().bounds(*dice.choice(&nodes).unwrap()),
                _ => _ = NaiveScene::of(document.scene()).compare(document.scene(), &mut dice),
            }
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
        |edit, [_, odd, ..], _| {
            edit.set_bodies(odd, [Body::new(cube_of(2.0), None), Body::new(cube_of(3.0), None)])
        },
    ];
    for (number, change) in changes.into_iter().enumerate() {
        let (mut document, nodes) = crowd();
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
    let (mut document, [cube, ..]) = crowd();
    let mut dice = Dice::new(0);
    for step in 0..220 {
        let changed = document.transaction("Change", |edit| {
            let first = edit.children(edit.root())?.next().map(|(id, _)| id);
            match first {
                Some(first) if step >= 60 => edit.remove_link(first),
                _ => edit.add_child(edit.root(), cube, dice.transform()).map(drop),
            }
        });
        changed.unwrap();
        NaiveScene::of(document.scene()).compare(document.scene(), &mut dice);
    }
    assert!(document.scene().bounds(document.scene().root()).unwrap().is_empty());
}
