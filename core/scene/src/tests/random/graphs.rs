//! Random edits of nodes and links, failures, undos and redos, made to a document and to the naive scene alike.

use std::collections::HashSet;

use pleach_geometry::Material;

use crate::document::Document;
use crate::edit::Edit;
use crate::error::SceneError;
use crate::graph::Change;
use crate::instance::Instance;
use crate::model::{Look, MaterialId, NodeId};
use crate::scene::{Listener, Scene, SelectionMut};
use crate::tests::support::{NaiveLink, NaiveScene, TestRng};
use crate::tests::with_small_blocks;

/// Keeps the naive scene quick.
const MAX_INSTANCES: usize = 600;

struct Harness {
    rng: TestRng,
    materials: Vec<Option<MaterialId>>,
    naive: NaiveScene,
}

#[test]
fn random_edits_undos_and_redos_agree_with_a_fully_expanded_tree() {
    let mut hits = 0;
    let mut largest = 0;
    for seed in 0..24 {
        let (mut harness, mut document) = Harness::new(seed);
        let mut done = Vec::<[NaiveScene; 2]>::new();
        let mut undone = Vec::new();
        let mut listener = Listener::new();
        let mut mirrored = HashSet::new();
        assert!(listener.read(document.scene()).needs_resync());
        for _ in 0..120 {
            match harness.rng.u32(..10) {
                0 => {
                    assert_eq!(document.undo().is_some(), !done.is_empty());
                    undone.extend(done.pop().inspect(|[before, _]| harness.naive = before.clone()));
                }
                1 => {
                    assert_eq!(document.redo().is_some(), !undone.is_empty());
                    done.extend(undone.pop().inspect(|[_, after]| harness.naive = after.clone()));
                }
                2 => {
                    let instances = harness.random_instances(document.scene());
                    harness.select(document.selection_mut(), instances);
                }
                _ => {
                    let before = harness.naive.clone();
                    let steps = document.undo_steps().len();
                    harness.transact(&mut document);
                    if document.undo_steps().len() > steps {
                        done.push([before, harness.naive.clone()]);
                        undone.clear();
                    }
                }
            }
            // Skipping some comparisons lets dirty caches pile up.
            if harness.rng.u32(..3) > 0 {
                hits += harness.naive.compare(document.scene(), &mut harness.rng);
                mirror_selection(&mut listener, document.scene(), &mut mirrored);
                largest = largest.max(document.scene().counts(harness.naive.root).unwrap().placed_parts);
            }
        }
        while document.undo().is_some() {}
        assert_eq!(document.scene().nodes().len(), 1, "seed {seed}");
    }
    assert!(hits > 2000 && largest > 300, "the scenes were too plain: {hits} hits, {largest} parts");
}

fn mirror_selection(listener: &mut Listener, scene: &Scene, mirrored: &mut HashSet<Instance>) {
    for change in listener.read(scene).iter() {
        if let Change::SelectionChanged { added, removed } = change {
            assert!(removed.iter().all(|item| mirrored.remove(item)));
            assert!(added.iter().all(|item| mirrored.insert(item.clone())));
        }
    }
    assert_eq!(*mirrored, scene.selection().iter().cloned().collect());
}

impl Harness {
    fn new(seed: u64) -> (Self, Document) {
        let mut scene = with_small_blocks(Scene::new());
        let mut add = || scene.edit(|edit| edit.add_material(Material::default())).ok();
        let materials = vec![None, None, add(), add(), add()];
        (Self { rng: TestRng::new(seed), materials, naive: NaiveScene::of(&scene) }, Document::new(scene))
    }

    fn transact(&mut self, document: &mut Document) {
        let before = self.naive.clone();
        let fails = self.rng.u32(..8) == 0;
        let outcome = document.transaction("Random", |edit| {
            for _ in 0..self.rng.u32(1..6) {
                self.edit(edit).unwrap();
                if self.rng.u32(..6) == 0 {
                    edit.bounds(edit.root()).unwrap();
                }
            }
            if fails { Err(SceneError::Overflow) } else { Ok(()) }
        });
        assert_eq!(outcome.is_err(), fails);
        self.naive.prune_selection();
        if fails {
            self.naive = before;
        }
    }

    fn edit(&mut self, edit: &mut Edit<'_>) -> Result<(), SceneError> {
        let node = *self.rng.choice(self.naive.nodes.keys()).unwrap();
        let link = self.rng.choice(0..self.naive.links.len());
        match (self.rng.u32(..40), link) {
            (0..2, _) => drop(self.naive.nodes.insert(edit.add_group("")?, None)),
            (2, _) => {
                let bodies = self.rng.bodies(&self.materials);
                self.naive.nodes.insert(edit.add_part("", bodies.clone())?, Some(bodies));
            }
            (3, _) if self.naive.nodes[&node].is_some() => {
                let bodies = self.rng.bodies(&self.materials);
                edit.set_bodies(node, bodies.clone())?;
                self.naive.nodes.insert(node, Some(bodies));
            }
            (4, _) if node != self.naive.root && self.rng.u32(..3) == 0 => {
                edit.remove_node(node)?;
                self.naive.remove_node(node);
            }
            (5..7, Some(link)) => edit.remove_link(self.naive.links.remove(link).id)?,
            (7..18, Some(link)) => {
                self.naive.links[link].transform = self.rng.transform();
                edit.set_transform(self.naive.links[link].id, self.naive.links[link].transform)?;
            }
            (18, Some(link)) => {
                let link = &mut self.naive.links[link];
                link.look.visible ^= true;
                edit.set_visible([link.id], link.look.visible)?;
            }
            (19..21, Some(link)) => {
                let link = &mut self.naive.links[link];
                link.look.material = *self.rng.choice(&self.materials).unwrap();
                edit.assign_material([link.id], link.look.material)?;
            }
            (21, _) => {
                let instances = self.random_instances(edit);
                self.select(edit.selection_mut(), instances);
            }
            _ => self.add_link(edit, node),
        }
        Ok(())
    }

    fn add_link(&mut self, edit: &mut Edit<'_>, child: NodeId) {
        let groups: Vec<_> = self.naive.nodes.iter().filter(|(_, bodies)| bodies.is_none()).collect();
        let parent = *self.rng.choice(groups).unwrap().0;
        let below = self.naive.expand(child);
        let too_large = |&top: &NodeId| {
            let all = self.naive.expand(top);
            all.len() + all.iter().filter(|instance| instance.node == parent).count() * below.len()
                > MAX_INSTANCES
        };
        if self.naive.nodes.keys().any(too_large) {
            return;
        }
        let transform = self.rng.transform();
        let outcome = edit.add_child(parent, child, transform);
        if child == self.naive.root {
            assert_eq!(outcome, Err(SceneError::RootIsFixed));
        } else if below.iter().any(|instance| instance.node == parent) {
            assert_eq!(outcome, Err(SceneError::Cycle { parent, child }));
        } else {
            let id = outcome.unwrap();
            self.naive.links.push(NaiveLink { id, parent, child, transform, look: Look::default() });
        }
    }

    fn select(&mut self, mut selection: SelectionMut<'_>, instances: Vec<Instance>) {
        let paths: Vec<_> = instances.iter().map(Instance::links).collect();
        match self.rng.u32(..4) {
            0 => {
                selection.remove(instances);
                return self.naive.selection.retain(|path| !paths.contains(path));
            }
            1 => {
                selection.set(instances).unwrap();
                self.naive.selection.clear();
            }
            _ => selection.add(instances).unwrap(),
        }
        for path in paths {
            if !self.naive.selection.contains(&path) {
                self.naive.selection.push(path);
            }
        }
    }

    fn random_instances(&mut self, scene: &Scene) -> Vec<Instance> {
        let all = self.naive.expand(self.naive.root);
        (0..self.rng.u32(..5))
            .map(|_| scene.instance(self.rng.choice(&all).unwrap().links.clone()).unwrap())
            .collect()
    }
}
