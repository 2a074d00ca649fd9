mod errors;
mod export;
mod geometry;
mod nist;
mod open_cascade;
mod pmi;
mod product_data;
mod structure;
mod styles;
mod syntax;
mod writer;

use pleach::glam::{DAffine3, DVec3};
use pleach::{Body, ImportError, Imported, Scene};

use super::read;
use writer::Step;

impl Step {
    fn import(&self) -> Result<Imported, ImportError> {
        read("a.step", self.text())
    }
}

pub(super) fn block_named(name: &str) -> String {
    let mut step = Step::new();
    step.block(name);
    step.text()
}

/// The id and the colour of each placed face that has a material of its own.
fn face_colors(scene: &Scene) -> Vec<(u64, u32)> {
    let parts = super::paths(scene).into_iter().map(|path| scene.find(&path).unwrap().node());
    let faces = parts.flat_map(|part| scene.node(part).unwrap().bodies()).flat_map(Body::face_materials);
    faces.map(|(face, id)| (face, u32::from_be_bytes(scene.material(id).unwrap().color.to_srgb8()))).collect()
}

fn along_x(distance: f64) -> DAffine3 {
    DAffine3::from_translation(DVec3::X * distance)
}

#[track_caller]
fn assert_spans(scene: &Scene, path: &str, [min, max]: [[f64; 3]; 2]) {
    let found = scene.tight_bounds(&scene.find(path).unwrap()).unwrap();
    assert!(
        found.min.abs_diff_eq(min.into(), 1e-5) && found.max.abs_diff_eq(max.into(), 1e-5),
        "{path}: {found:?}"
    );
}

/// An assembly named Frame, with a plate and two occurrences of a bracket, each with two pins.
fn assembly() -> Step {
    let mut step = Step::new();
    let [frame, bracket] = ["Frame", "Bracket"].map(|name| step.product(name, &[]));
    let plate = step.block("Plate");
    let pin = step.part("Pin", |step| step.cylinder(0.25, 2.0).into());
    step.place(&frame, &plate, "", DAffine3::IDENTITY);
    for (name, x) in [("Left", -10.0), ("Right", 10.0)] {
        step.place(&frame, &bracket, name, along_x(x));
        step.place(&bracket, &pin, "NAUO7", along_x(x / 10.0));
    }
    step.add_color(&pin.shape, 0x336699ff);
    step
}
