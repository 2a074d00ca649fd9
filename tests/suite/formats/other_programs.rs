//! One assembly as other programs write it: Open CASCADE in STEP and glTF, and lib3mf in 3MF.
//!
//! A base of 40 × 20 × 5 mm has a hole of radius 3. A post is used twice on it, upright and lying. It is a pin of
//! radius 2 and length 12, under a knob that narrows from radius 4 to 2 over 6.

use std::f64::consts::PI;
use std::path::{Path, PathBuf};

use pleach::glam::DVec3;
use pleach::{Aabb, Scene, Unit, UpAxis};

use super::export::conversion;
use super::{clean, colors, measures, paths};

pub(super) fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/models")
}

#[test]
fn each_importer_gives_its_solids_sharing_colours_and_size() {
    let exact = 4000.0 + PI * (-45.0 + 2.0 * (48.0 + 56.0));
    // The other two hold a coarse mesh, whose volume was summed with NumPy.
    for (name, volume, within) in
        [("stand.step", exact, 5.0), ("stand.glb", 4490.63, 0.01), ("stand.3mf", 4490.63, 0.01)]
    {
        let scene = clean(pleach::import(folder().join(name)));
        let to_mm = conversion(&scene, &Scene::new().with_unit(Unit::Millimeter).with_up_axis(UpAxis::Z));
        let found = scene.volume(scene.root_instance()).unwrap() * to_mm.matrix3.determinant();
        assert!((found - volume).abs() < within, "{name}: {found}");
        assert!(name == "stand.step" || measures(&scene).0 == 352, "{name}");

        let Aabb { min, max } = scene.tight_bounds(scene.root_instance()).unwrap().transformed(&to_mm);
        let [low, high] = [DVec3::new(0.0, -18.0, -1.5), DVec3::new(40.0, 20.0, 23.0)];
        assert!(min.abs_diff_eq(low, 0.1) && max.abs_diff_eq(high, 0.1), "{name}: {min} to {max}");

        let nodes = Vec::from_iter(paths(&scene).iter().map(|path| scene.find(path).unwrap().node()));
        let names = Vec::from_iter(nodes.iter().map(|&node| scene.node(node).unwrap().name()));
        assert_eq!(names, ["Base", "Pin", "Knob", "Pin", "Knob"], "{name}");
        // Open CASCADE gives each node of a glTF file its own mesh.
        assert!(name == "stand.glb" || nodes[1..3] == nodes[3..], "{name}");
        assert_eq!(colors(&scene), [0x808080ff, 0xff0000ff, 0x0000ffff, 0xff0000ff, 0x0000ffff], "{name}");
    }
}
