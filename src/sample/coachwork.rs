use super::loft::{Section, loft};
use super::{HALF_WHEELBASE, WHEEL_RADIUS, add_part, at, finish, place};
use crate::glam::{DAffine3, DVec3};
use crate::{Body, Edit, NodeId, SceneError, primitives};

const HALF_LENGTH: f64 = 2100.0;
const ARCH_RADIUS: f64 = WHEEL_RADIUS + 45.0;
const PAINT: u32 = 0x2f6fc0;
const TRIM: u32 = 0x1d2024;

pub(super) fn add(edit: &mut Edit<'_>) -> Result<NodeId, SceneError> {
    let coachwork = edit.add_group("Coachwork")?;
    let paint = edit.add_material(finish(PAINT, 0.35))?;
    let roof = |x| Section { floor: cabin(x).top - 75.0, ..skin(x) };
    let panels =
        [loft(-HALF_LENGTH..=HALF_LENGTH, hull)?, loft(-1050.0..=230.0, roof)?, loft(-480.0..=-390.0, skin)?];
    let shell = edit.add_part("Shell", panels.map(|panel| Body::new(panel, paint)))?;
    let glass = add_part(edit, "Glass", loft(-1800.0..=1050.0, cabin)?, finish(0x1b2733, 0.2))?;
    let chassis =
        add_part(edit, "Chassis", primitives::cuboid(DVec3::new(3500.0, 1300.0, 540.0))?, finish(TRIM, 0.9))?;
    edit.add_child(coachwork, shell, DAffine3::IDENTITY)?;
    edit.add_child(coachwork, glass, DAffine3::IDENTITY)?;
    edit.add_child(coachwork, chassis, at(0.0, 0.0, 480.0))?;

    let ball = primitives::sphere(1.0, 32)?;
    let stretched = |x, y, z| DAffine3::from_scale(DVec3::new(x, y, z));
    let grille = add_part(edit, "Grille", ball.clone(), finish(TRIM, 0.7))?;
    edit.add_child(coachwork, grille, at(HALF_LENGTH - 5.0, 0.0, 565.0) * stretched(25.0, 390.0, 85.0))?;
    for (name, color, left) in [
        (
            "Headlamp",
            0xfff8e0,
            at(1985.0, 555.0, 690.0) * DAffine3::from_rotation_z(0.5) * stretched(125.0, 190.0, 82.0),
        ),
        (
            "Tail lamp",
            0xc81e1e,
            at(-2035.0, 500.0, 730.0) * DAffine3::from_rotation_z(-0.4) * stretched(80.0, 190.0, 50.0),
        ),
        ("Mirror", PAINT, at(560.0, 820.0, 955.0) * stretched(55.0, 115.0, 58.0)),
    ] {
        let part = add_part(edit, name, ball.clone(), finish(color, 0.3))?;
        for (side, transform) in [("Left", left), ("Right", stretched(1.0, -1.0, 1.0) * left)] {
            place(edit, coachwork, part, &format!("{side} {}", name.to_lowercase()), transform)?;
        }
    }
    Ok(coachwork)
}

fn hull(x: f64) -> Section {
    let along = x / HALF_LENGTH;
    let rounding = (1.0 - along.abs().powi(10)).max(0.0).sqrt();
    let from_axle = x.abs() - HALF_WHEELBASE;
    let in_arch = from_axle.abs() < ARCH_RADIUS;
    let sill = 250.0 + 190.0 * (1.0 - rounding);
    Section {
        half_width: 480.0 + 430.0 * rounding,
        waist: 570.0,
        top: 740.0 - 45.0 * along + (215.0 - 25.0 * along * along) * rounding,
        floor: if in_arch { WHEEL_RADIUS + (ARCH_RADIUS.powi(2) - from_axle.powi(2)).sqrt() } else { sill },
        squareness: 4.5,
    }
}

fn cabin(x: f64) -> Section {
    let along = (x + 375.0) / 1425.0;
    let arc = 1.0 - along.abs().powf(2.6);
    Section {
        half_width: 640.0 + 150.0 * arc,
        waist: 800.0,
        top: 890.0 + 500.0 * arc,
        floor: 800.0,
        squareness: 3.6,
    }
}

/// Painted metal over the cabin's glass.
fn skin(x: f64) -> Section {
    let glass = cabin(x);
    Section { half_width: glass.half_width + 8.0, top: glass.top + 8.0, ..glass }
}
