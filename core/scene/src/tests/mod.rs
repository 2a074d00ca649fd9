//! The crate's tests, and the small scenes that they share.

mod document;
mod edit;
mod graph;
mod random;
mod support;

use std::sync::Arc;

use pleach_geometry::glam::{DAffine3, DVec3};
use pleach_geometry::{Mesh, SubshapeKind, primitives};

use crate::document::Document;
use crate::edit::Edit;
use crate::error::SceneError;
use crate::graph::NodeCache;
use crate::instance::Instance;
use crate::model::{Body, LinkId, NodeId, Subshape};
use crate::scene::Scene;

const SMALL_BLOCK_SLOTS: u64 = 64;

/// How many seeds a random test tries. `PLEACH_ROUNDS` multiplies them, for a long run.
fn rounds(usual: u64) -> u64 {
    usual * std::env::var("PLEACH_ROUNDS").map_or(1, |factor| factor.parse().expect("a whole number"))
}

/// Gives the scene blocks of 64 slots, so that small graphs have chunks, nesting and vacancies too.
fn with_small_blocks(mut scene: Scene) -> Scene {
    use_small_blocks(&mut scene);
    scene
}

fn use_small_blocks(scene: &mut Scene) {
    if scene.graph.block_slots != SMALL_BLOCK_SLOTS {
        scene.graph.block_slots = SMALL_BLOCK_SLOTS;
        for entry in scene.graph.nodes.values_mut() {
            entry.cache = NodeCache::default();
        }
    }
}

fn bytes_of(document: &Document) -> Vec<u8> {
    document.snapshot().to_bytes()
}

fn at(x: f64, y: f64, z: f64) -> DAffine3 {
    DAffine3::from_translation(DVec3::new(x, y, z))
}

fn face(id: u64) -> Subshape {
    Subshape { body: 0, kind: SubshapeKind::Face, id }
}

fn unit_cube() -> Arc<Mesh> {
    cube_of(1.0)
}

fn cube_of(side: f64) -> Arc<Mesh> {
    primitives::cuboid(DVec3::splat(side)).unwrap()
}

fn add_cube(edit: &mut Edit<'_>, name: &str) -> Result<NodeId, SceneError> {
    edit.add_part(name, [Body::new(unit_cube(), None)])
}

/// Two axles of two wheels of five bolts, each a unit cube.
struct Car {
    document: Document,
    axle: NodeId,
    wheel: NodeId,
    bolt: NodeId,
    axle_links: [LinkId; 2],
    bolt_links: [LinkId; 5],
}

impl Car {
    fn new() -> Self {
        let mut scene = Scene::new();
        let car = scene.edit(|edit| {
            let axle = edit.add_group("Axle")?;
            let wheel = edit.add_group("Wheel")?;
            let bolt = add_cube(edit, "Bolt")?;
            let bolt_links =
                [0.0, 2.0, 4.0, 6.0, 8.0].map(|z| edit.add_child(wheel, bolt, at(0.0, 0.0, z)).unwrap());
            edit.add_child(axle, wheel, at(0.0, -10.0, 0.0))?;
            edit.add_child(axle, wheel, at(0.0, 10.0, 0.0))?;
            let axle_links =
                [-20.0, 20.0].map(|x| edit.add_child(edit.root(), axle, at(x, 0.0, 0.0)).unwrap());
            Ok(Self { document: Document::default(), axle, wheel, bolt, axle_links, bolt_links })
        });
        Self { document: Document::new(scene), ..car.unwrap() }
    }

    fn scene(&self) -> &Scene {
        self.document.scene()
    }

    #[track_caller]
    fn edit<T>(&mut self, edit: impl FnOnce(&mut Edit<'_>) -> Result<T, SceneError>) -> T {
        self.document.transaction("Edit", edit).unwrap()
    }

    fn bolts(&self) -> Vec<Instance> {
        self.scene().instances_of(self.bolt).unwrap()
    }
}

/// A cube under `levels` groups that each use the one below twice: as it is, and at `second(level)`.
fn doubling(levels: u32, second: impl Fn(u32) -> DAffine3) -> Scene {
    let mut scene = Scene::new();
    let built = scene.edit(|edit| {
        let mut below = add_cube(edit, "Cube")?;
        for level in 0..levels {
            let group = if level + 1 == levels { edit.root() } else { edit.add_group("Level")? };
            edit.add_child(group, below, DAffine3::IDENTITY)?;
            edit.add_child(group, below, second(level))?;
            below = group;
        }
        Ok(())
    });
    built.unwrap();
    scene
}

/// Makes [`doubling`] a cubic lattice with a cube at every even coordinate.
fn lattice(level: u32) -> DAffine3 {
    DAffine3::from_translation(DVec3::AXES[level as usize % 3] * f64::from(2 << (level / 3)))
}
