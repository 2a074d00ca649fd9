//! A model to try things on.

mod coachwork;
mod loft;
mod wheel;

use std::f64::consts::FRAC_PI_2;
use std::sync::Arc;

use crate::glam::{DAffine3, DVec3};
use crate::{Body, Color, Edit, Material, Mesh, NodeId, Scene, SceneError, Unit, primitives};

/// From the middle of the car to each axle.
const HALF_WHEELBASE: f64 = 1300.0;
/// From the middle of an axle to each wheel.
const HALF_TRACK: f64 = 790.0;
const WHEEL_RADIUS: f64 = 350.0;

/// A car in millimetres, with z up and its nose toward +x.
///
/// Its two axles are one node, and so are its four wheels and their twenty bolts.
///
/// ```
/// let car = pleach::sample::car();
/// let bolt = car.find("/Front axle/Right wheel/Bolt[2]")?;
/// assert_eq!(car.instances_of(bolt.node())?.len(), 20);
/// # Ok::<(), pleach::SceneError>(())
/// ```
pub fn car() -> Scene {
    let mut scene = Scene::new().with_unit(Unit::Millimeter);
    scene.edit(assemble).expect("the car's dimensions are valid");
    scene
}

fn assemble(edit: &mut Edit<'_>) -> Result<(), SceneError> {
    let car = edit.root();
    edit.rename_node(car, "Car")?;
    let coachwork = coachwork::add(edit)?;
    edit.add_child(car, coachwork, DAffine3::IDENTITY)?;

    let axle = edit.add_group("Axle")?;
    let wheel = wheel::add(edit)?;
    let steel = Material::metal(Color::hex(0x55595f));
    let shaft = add_part(edit, "Shaft", primitives::cylinder(40.0, 2.0 * HALF_TRACK, 24)?, steel)?;
    edit.add_child(axle, shaft, DAffine3::from_rotation_x(FRAC_PI_2))?;
    for (name, side) in [("Left wheel", 1.0), ("Right wheel", -1.0)] {
        let outward = DAffine3::from_rotation_x(-side * FRAC_PI_2);
        place(edit, axle, wheel, name, at(0.0, side * HALF_TRACK, 0.0) * outward)?;
    }
    for (name, x) in [("Front axle", HALF_WHEELBASE), ("Rear axle", -HALF_WHEELBASE)] {
        place(edit, car, axle, name, at(x, 0.0, WHEEL_RADIUS))?;
    }
    Ok(())
}

fn add_part(
    edit: &mut Edit<'_>,
    name: &str,
    mesh: Arc<Mesh>,
    mut material: Material,
) -> Result<NodeId, SceneError> {
    material.name = name.to_owned();
    let material = edit.add_material(material)?;
    edit.add_part(name, [Body::new(mesh, material)])
}

fn place(
    edit: &mut Edit<'_>,
    group: NodeId,
    child: NodeId,
    name: &str,
    transform: DAffine3,
) -> Result<(), SceneError> {
    let link = edit.add_child(group, child, transform)?;
    edit.rename_link(link, name)
}

fn at(x: f64, y: f64, z: f64) -> DAffine3 {
    DAffine3::from_translation(DVec3::new(x, y, z))
}

fn finish(rgb: u32, roughness: f32) -> Material {
    let mut material = Material::new(Color::hex(rgb));
    material.roughness = roughness;
    material
}
