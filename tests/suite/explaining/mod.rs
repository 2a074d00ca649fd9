//! A view's own layer over the scene, explosions, saved views, labels, hatching, pictures and drawings.

mod descriptions;
mod drawings;
mod explosions;
mod hatching;
mod labels;
mod layer;
mod pictures;
mod saved_views;

use pleach::glam::DVec3;
use pleach::{Instance, Scene, View};

fn stand() -> Scene {
    pleach::import(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/models/stand.step")).unwrap().scene
}

fn shown_position(view: &View, scene: &Scene, instance: &Instance) -> DVec3 {
    view.lens().shown(scene).world_transform(&scene.follow(instance).unwrap()).unwrap().translation
}
