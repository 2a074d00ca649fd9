//! Random edits, failures, undos and redos, made to a document and to the naive scene alike.

use std::collections::HashSet;
use std::sync::Arc;

use fastrand::Rng;
use pleach_geometry::glam::{DAffine3, DMat3, DQuat, DVec3};
use pleach_geometry::{Aabb, Material, Mesh, Ray, primitives};

use super::blocks::assert_runs_show;
use super::naive::{NaiveLink, NaiveScene, PlacedBody, distance_to};
use crate::{
    Body, Change, Document, Edit, Instance, Listener, MaterialId, NodeId, Scene, SceneError, SelectionMut,
};

/// Keeps the naive scene quick.
const MOST_INSTANCES: usize = 600;

struct Trial {
    rng: Rng,
    meshes: Vec<Arc<Mesh>>,
    materials: Vec<Option<MaterialId>>,
    naive: NaiveScene,
}

#[test]
fn random_edits_undos_and_redos_agree_with_a_fully_expanded_tree() {
    let (mut hits, mut largest) = (0, 0);
    for seed in 0..24 {
        let (mut trial, mut document) = Trial::new(seed);
        let (mut done, mut undone) = (Vec::<[NaiveScene; 2]>::new(), Vec::new());
        let (mut listener, mut heard) = (Listener::new(), HashSet::new());
        assert!(listener.read(document.scene()).needs_resync());
        for _ in 0..120 {
            match trial.rng.u32(..10) {
                0 => {
                    assert_eq!(document.undo().is_some(), !done.is_empty());
                    undone.extend(done.pop().inspect(|[before, _]| trial.naive = before.clone()));
                }
                1 => {
                    assert_eq!(document.redo().is_some(), !undone.is_empty());
                    done.extend(undone.pop().inspect(|[_, after]| trial.naive = after.clone()));
                }
                2 => {
                    let instances = trial.some_instances(document.scene());
                    trial.select(document.selection_mut(), instances);
                }
                _ => {
                    let (before, steps) = (trial.naive.clone(), document.undo_steps().len());
                    trial.transact(&mut document);
                    if document.undo_steps().len() > steps {
                        done.push([before, trial.naive.clone()]);
                        undone.clear();
                    }
                }
            }
            // Leaving some states unseen lets outdated caches pile up.
            if trial.rng.u32(..3) > 0 {
                hits += trial.compare(document.scene());
                follow_selection(&mut listener, document.scene(), &mut heard);
                largest = largest.max(document.scene().counts(trial.naive.root).unwrap().placed_parts);
            }
        }
        while document.undo().is_some() {}
        assert_eq!(document.scene().nodes().len(), 1, "seed {seed}");
    }
    assert!(hits > 2000 && largest > 300, "the scenes were too plain: {hits} hits, {largest} parts");
}

fn follow_selection(listener: &mut Listener, scene: &Scene, heard: &mut HashSet<Instance>) {
    for change in listener.read(scene).iter() {
        if let Change::SelectionChanged { added, removed } = change {
            assert!(removed.iter().all(|item| heard.remove(item)));
            assert!(added.iter().all(|item| heard.insert(item.clone())));
        }
    }
    assert_eq!(*heard, scene.selection().iter().cloned().collect());
}

impl Trial {
    fn new(seed: u64) -> (Self, Document) {
        let mut scene = Scene::new();
        let mut add = || scene.edit(|edit| edit.add_material(Material::default())).ok();
        let materials = vec![None, None, add(), add(), add()];
        let meshes = [primitives::cuboid(DVec3::new(1.0, 0.3, 2.0)), primitives::cone(0.5, 2.0, 4)];
        let (meshes, naive) = (meshes.map(Result::unwrap).into(), NaiveScene::new(scene.root()));
        (Self { rng: Rng::with_seed(seed), meshes, materials, naive }, Document::new(scene))
    }

    fn transact(&mut self, document: &mut Document) {
        let (before, fails) = (self.naive.clone(), self.rng.u32(..8) == 0);
        let outcome = document.try_transaction("Random", |edit| {
            for _ in 0..self.rng.u32(1..6) {
                self.edit(edit).unwrap();
                if self.rng.u32(..6) == 0 {
                    edit.bounds(edit.root()).unwrap();
                }
            }
            if fails { Err(()) } else { Ok(()) }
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
                let bodies = self.bodies();
                self.naive.nodes.insert(edit.add_part("", bodies.clone())?, Some(bodies));
            }
            (3, _) if self.naive.nodes[&node].is_some() => {
                let bodies = self.bodies();
                edit.set_bodies(node, bodies.clone())?;
                self.naive.nodes.insert(node, Some(bodies));
            }
            (4, _) if node != self.naive.root && self.rng.u32(..3) == 0 => {
                edit.remove_node(node)?;
                self.naive.nodes.remove(&node);
                self.naive.links.retain(|link| link.parent != node && link.child != node);
            }
            (5..7, Some(link)) => edit.remove_link(self.naive.links.remove(link).id)?,
            (7..18, Some(link)) => {
                self.naive.links[link].transform = self.transform();
                edit.set_transform(self.naive.links[link].id, self.naive.links[link].transform)?;
            }
            (18, Some(link)) => {
                let link = &mut self.naive.links[link];
                link.visible ^= true;
                edit.set_visible(link.id, link.visible)?;
            }
            (19..21, Some(link)) => {
                let link = &mut self.naive.links[link];
                link.material = *self.rng.choice(&self.materials).unwrap();
                edit.assign_material(link.id, link.material)?;
            }
            (21, _) => {
                let instances = self.some_instances(edit);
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
                > MOST_INSTANCES
        };
        if self.naive.nodes.keys().any(too_large) {
            return;
        }
        let transform = self.transform();
        let outcome = edit.add_child(parent, child, transform);
        if child == self.naive.root {
            assert_eq!(outcome, Err(SceneError::RootIsFixed));
        } else if below.iter().any(|instance| instance.node == parent) {
            assert_eq!(outcome, Err(SceneError::Cycle { parent, child }));
        } else {
            let id = outcome.unwrap();
            self.naive.links.push(NaiveLink { id, parent, child, transform, visible: true, material: None });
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

    fn some_instances(&mut self, scene: &Scene) -> Vec<Instance> {
        let all = self.naive.expand(self.naive.root);
        (0..self.rng.u32(..5))
            .map(|_| scene.instance(self.rng.choice(&all).unwrap().links.clone()).unwrap())
            .collect()
    }

    fn bodies(&mut self) -> Vec<Body> {
        let count = self.rng.choice([0, 1, 1, 1, 2, 3]).unwrap();
        let mut body = || {
            Body::new(
                self.rng.choice(&self.meshes).unwrap().clone(),
                *self.rng.choice(&self.materials).unwrap(),
            )
        };
        (0..count).map(|_| body()).collect()
    }

    fn vector(&mut self) -> DVec3 {
        DVec3::from([(); 3].map(|()| self.rng.f64() * 2.0 - 1.0))
    }

    /// Rigid, mirrored, or stretched and sheared.
    fn transform(&mut self) -> DAffine3 {
        let rotation = DMat3::from_quat(DQuat::from_scaled_axis(self.vector() * 3.0));
        let matrix = match self.rng.u32(..4) {
            0 => -rotation,
            1 => rotation + DMat3::from_cols(self.vector(), self.vector(), self.vector()) * 0.3,
            _ => rotation,
        };
        DAffine3::from_mat3_translation(matrix, self.vector() * 6.0)
    }

    /// Returns how many rays hit.
    fn compare(&mut self, scene: &Scene) -> usize {
        self.compare_instances(scene);
        let selection: Vec<_> = scene.selection().iter().map(Instance::links).collect();
        assert_eq!(selection, self.naive.selection);
        assert_eq!(scene.selection().active().is_some(), !selection.is_empty());

        let node = *self.rng.choice(self.naive.nodes.keys()).unwrap();
        self.compare_cache(scene, node);
        let mut bodies = self.compare_cache(scene, self.naive.root);
        let area = |[a, b, c]: &[DVec3; 3]| (b - a).cross(c - a).length() / 2.0;
        let area: f64 = bodies.iter().flat_map(PlacedBody::triangles).map(area).sum();
        assert!((scene.area(scene.root_instance()).unwrap() - area).abs() <= area * 1e-9);

        bodies.retain(|body| body.instance.visible);
        let aabb = Aabb::around(bodies.iter().flat_map(|body| body.corners.iter().copied()));
        let tight = scene.tight_bounds(scene.root_instance()).unwrap();
        assert!(
            tight == aabb || (tight.min.abs_diff_eq(aabb.min, 1e-9) && tight.max.abs_diff_eq(aabb.max, 1e-9))
        );
        assert_runs_show(scene, &bodies, &self.naive.selection);
        (0..4).filter(|_| self.compare_pick(scene, &bodies)).count()
    }

    fn compare_instances(&self, scene: &Scene) {
        let mut cursor = scene.walk(scene.root_instance()).unwrap();
        for expected in self.naive.expand(self.naive.root) {
            assert!(cursor.advance());
            let instance = cursor.instance();
            assert_eq!((instance.links(), instance.node()), (expected.links, expected.node));
            assert_eq!(cursor.world_transform(), expected.world);
            assert_eq!(scene.world_transform(&instance), Ok(expected.world));
            assert_eq!(scene.is_visible(&instance), Ok(expected.visible));
            let children =
                scene.child_instances(&instance).unwrap().map(|child| (child.link(), child.node()));
            assert!(children.eq(self.naive.children(expected.node).map(|link| (Some(link.id), link.child))));
        }
        assert!(!cursor.advance());
    }

    fn compare_cache(&self, scene: &Scene, node: NodeId) -> Vec<PlacedBody> {
        let (instances, bodies) = (self.naive.expand(node), self.naive.bodies(node));
        let parts = instances.iter().filter(|instance| self.naive.nodes[&instance.node].is_some()).count();
        let triangles: usize = bodies.iter().map(|body| body.triangles().len()).sum();
        let counts = scene.counts(node).unwrap();
        assert_eq!(
            [counts.instances, counts.placed_parts, counts.triangles],
            [instances.len(), parts, triangles].map(|n| n as u64)
        );

        let bounds = scene.bounds(node).unwrap();
        let padded = Aabb { min: bounds.aabb().min - 1e-9, max: bounds.aabb().max + 1e-9 };
        let mut visible =
            bodies.iter().filter(|body| body.instance.visible).flat_map(|body| &body.corners).peekable();
        assert_eq!(bounds.is_empty(), visible.peek().is_none());
        for &corner in visible {
            assert!(padded.contains(&Aabb::around([corner])));
            assert!(corner.distance(bounds.sphere().center) <= bounds.sphere().radius + 1e-9);
        }
        bodies
    }

    fn compare_pick(&mut self, scene: &Scene, bodies: &[PlacedBody]) -> bool {
        let aim = self.rng.choice(bodies).map_or(DVec3::ZERO, |body| body.instance.world.translation);
        let origin = self.vector() * 20.0;
        let ray = Ray::new(origin, aim + self.vector() * 0.5 - origin).unwrap();
        let triangles = bodies.iter().flat_map(|body| body.triangles().iter().map(move |each| (body, each)));
        let nearest = triangles
            .filter_map(|(body, &corners)| Some((distance_to(corners, &ray)?, body)))
            .min_by(|a, b| a.0.total_cmp(&b.0));
        let hit = scene.pick(&ray).unwrap();
        assert_eq!(hit.is_some(), nearest.is_some());
        let (Some(hit), Some((distance, body))) = (hit, nearest) else { return false };
        assert!((hit.distance - distance).abs() < 1e-9 && hit.point.abs_diff_eq(ray.at(distance), 1e-9));
        assert_eq!(hit.instance.links(), body.instance.links);

        let mesh = &scene.node(hit.instance.node()).unwrap().bodies()[hit.body].mesh;
        let corners: Vec<_> =
            mesh.corners().map(|corner| body.instance.world.transform_point3(corner)).collect();
        let [a, b, c] = corners.as_chunks().0[hit.triangle as usize];
        assert!((distance_to([a, b, c], &ray).unwrap() - distance).abs() < 1e-9);
        let outward = (b - a).cross(c - a).normalize() * body.instance.world.matrix3.determinant().signum();
        assert!(hit.normal.abs_diff_eq(if hit.back_face { -outward } else { outward }, 1e-6));
        assert!(hit.normal.dot(ray.direction()) < 0.0);
        true
    }
}
