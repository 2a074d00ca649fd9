//! Measures, clashes, parts lists and mates.

mod brute_force;
mod clashes;
mod mates;
mod measures;
mod parts_lists;

use std::path::Path;
use std::sync::Arc;

use pleach::glam::{DAffine3, DQuat, DVec3};
use pleach::nurbs::{Brep, Surface, Tolerance};
use pleach::{Body, ClashCheck, ClashOptions, ClashReport, Mesh, Scene, Unit};

/// One part for each mesh, in millimetres.
pub(crate) fn assembly(parts: impl IntoIterator<Item = (Arc<Mesh>, DAffine3)>) -> Scene {
    let mut scene = Scene::new().with_unit(Unit::Millimeter);
    let built = scene.edit(|edit| {
        parts.into_iter().try_for_each(|(mesh, placement)| {
            let part = edit.add_part("Part", [Body::new(mesh, None)])?;
            edit.add_child(edit.root(), part, placement).map(drop)
        })
    });
    built.map(|()| scene).unwrap()
}

fn check(scene: &Scene, clearance: f64) -> ClashReport {
    let options = ClashOptions::default().with_clearance(clearance);
    ClashCheck::among(scene, [scene.root_instance()], &options).unwrap().run().unwrap()
}

/// An exact ball round the origin, whose one face is 0.
fn ball(radius: f64) -> Arc<Mesh> {
    let mut brep = Brep::new();
    brep.add_face(0, &Surface::sphere(DAffine3::IDENTITY, radius).unwrap(), [[]; 0]).unwrap();
    brep.tessellate(Tolerance::default()).unwrap().mesh().unwrap().clone()
}

/// Within a cube of this size round the origin. Every second one mirrors.
fn random_placement(rng: &mut fastrand::Rng, size: f64) -> DAffine3 {
    let [axis, position] = [(); 2].map(|()| DVec3::from([(); 3].map(|()| rng.f64() - 0.5)));
    let mirror = DVec3::new(if rng.bool() { -1.0 } else { 1.0 }, 1.0, 1.0);
    DAffine3::from_scale_rotation_translation(mirror, DQuat::from_scaled_axis(axis * 9.0), position * size)
}

pub(crate) fn real_model(name: &str) -> Scene {
    pleach::import(Path::new(&std::env::var_os("PLEACH_MODELS").unwrap()).join("step").join(name))
        .unwrap()
        .scene
}
