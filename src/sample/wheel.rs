use std::f64::consts::TAU;

use super::{WHEEL_RADIUS, add_part, at, finish};
use crate::glam::{DAffine3, DVec2, DVec3};
use crate::{Color, Edit, Material, NodeId, SceneError, primitives};

/// Radius and height, where z points out of the car.
type Profile = [[f64; 2]];

const TYRE: &Profile = &[
    [250.0, -108.0],
    [290.0, -118.0],
    [325.0, -112.0],
    [344.0, -94.0],
    [WHEEL_RADIUS, -60.0],
    [WHEEL_RADIUS, 60.0],
    [344.0, 94.0],
    [325.0, 112.0],
    [290.0, 118.0],
    [250.0, 108.0],
    [250.0, -108.0],
];
const RIM: &Profile =
    &[[232.0, -112.0], [256.0, -112.0], [256.0, 116.0], [242.0, 116.0], [232.0, 96.0], [232.0, -112.0]];
const HUB: &Profile =
    &[[0.0, 0.0], [118.0, 0.0], [118.0, 92.0], [108.0, 102.0], [36.0, 102.0], [30.0, 114.0], [0.0, 114.0]];

pub(super) fn add(edit: &mut Edit<'_>) -> Result<NodeId, SceneError> {
    let wheel = edit.add_group("Wheel")?;
    let alloy = || Material::metal(Color::hex(0xd9dce0));
    let turned = |profile: &Profile| {
        primitives::revolve(&profile.iter().copied().map(DVec2::from).collect::<Vec<_>>(), 64)
    };
    for (name, mesh, material) in [
        ("Tyre", turned(TYRE)?, finish(0x2a2c30, 0.8)),
        ("Rim", turned(RIM)?, alloy()),
        ("Hub", turned(HUB)?, alloy()),
        ("Brake disc", primitives::cylinder(205.0, 28.0, 48)?, Material::metal(Color::hex(0x5c6066))),
    ] {
        let part = add_part(edit, name, mesh, material)?;
        edit.add_child(wheel, part, DAffine3::IDENTITY)?;
    }

    let spoke = add_part(edit, "Spoke", primitives::cuboid(DVec3::new(130.0, 54.0, 34.0))?, alloy())?;
    let bolt =
        add_part(edit, "Bolt", primitives::cylinder(23.0, 30.0, 6)?, Material::metal(Color::hex(0x6b7078)))?;
    for (part, placement) in [(spoke, at(172.0, 0.0, 76.0)), (bolt, at(-74.0, 0.0, 114.0))] {
        for fifth in 0..5 {
            edit.add_child(wheel, part, DAffine3::from_rotation_z(f64::from(fifth) * TAU / 5.0) * placement)?;
        }
    }
    Ok(wheel)
}
