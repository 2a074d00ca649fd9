//! Holds STEP export against Open CASCADE: valid solids, the same tree and the same volumes.

use std::collections::HashSet;
use std::path::Path;
use std::process::Command;

use pleach::glam::DVec3;
use pleach::{Color, Duplicate, Format, Instance, Material, Role, Scene, Scope, Unit, UpAxis};
use serde::Deserialize;

use super::export::rearranged;
use crate::formats::export::conversion;
use crate::formats::{other_programs, real_models};

/// One placed part, as `tests/open_cascade.py` prints it.
#[derive(Debug, Deserialize)]
struct Part {
    path: Vec<String>,
    product: u32,
    /// The volume and the centroid, by each of two methods.
    integrals: [(f64, [f64; 3]); 2],
    invalid: u32,
    color: [u8; 3],
}

fn read(files: &[&Path]) -> Vec<Vec<Part>> {
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/open_cascade.py");
    let output = Command::new("python3").arg(script).args(files).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::Deserializer::from_slice(&output.stdout).into_iter().map(Result::unwrap).collect()
}

/// The parts that an export writes, in the order of the tree.
fn written_parts(scene: &Scene) -> Vec<Instance> {
    let mut cursor = scene.walk(scene.root_instance()).unwrap();
    let mut parts = Vec::new();
    while cursor.advance() {
        let is_model = cursor.link_id().is_none_or(|link| scene.link(link).unwrap().role() == Role::Model);
        if !is_model || !scene.look(&cursor.instance()).unwrap().visible {
            cursor.skip_children();
        } else if cursor.node().is_part() {
            parts.push(cursor.instance());
        }
    }
    parts
}

/// Checks the names, the places and the volumes. Where Open CASCADE gives another volume for the `source` too, as for
/// a solid with wide gaps, the export's volume may be as far off.
#[track_caller]
fn assert_same(name: &str, scene: &Scene, found: &[Part], source: &[Part]) {
    let to_file = conversion(scene, &Scene::new().with_unit(Unit::Millimeter).with_up_axis(UpAxis::Z));
    let parts = written_parts(scene);
    assert_eq!(parts.len(), found.len(), "{name}");
    for (part, found) in parts.iter().zip(found) {
        let mut names = Vec::from_iter(part.ancestors().map(|each| scene.node(each.node()).unwrap().name()));
        let mut found_names = Vec::from_iter(found.path.iter().rev().map(String::as_str));
        // A product with both solids and components is a group and a part in Pleach, and the root may have no name.
        for names in [&mut names, &mut found_names] {
            names.retain(|own| !own.is_empty() && *own != "exported");
            names.dedup();
        }
        assert_eq!(names, found_names, "{name}");

        let own = scene.volume_properties(part).unwrap().transformed(&to_file);
        let is_near = |a: f64, b: f64| (a - b).abs() <= b.abs() * 1e-3;
        let agrees = |&(volume, centroid): &(f64, [f64; 3])| {
            is_near(volume, own.mass())
                && own.centroid().is_none_or(|own| own.distance(DVec3::from(centroid)) < volume.cbrt() * 1e-2)
        };
        let distance = |part: &&Part| DVec3::from(part.integrals[0].1).distance(found.integrals[0].1.into());
        let error = |part: &Part| (part.integrals[0].0 - own.mass()).abs();
        let before = source.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
        let is_as_before = before.is_some_and(|before| error(found) <= error(before) * 1.01);
        assert!(found.integrals.iter().any(agrees) || is_as_before, "{name}: {found:?} is not {own:?}");
    }
}

#[test]
#[ignore = "it needs Python and the cadquery-ocp package, which ./dev validate installs"]
fn open_cascade_reads_a_rearranged_assembly_with_its_sharing_and_colours() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("exported.step");
    let mut scene = rearranged();
    // Open CASCADE shows the colour of a component, but not that of an occurrence deeper down.
    let coloured = scene.edit(|edit| {
        let green = edit.add_material(Material::new(Color::hex(0x00ff00)))?;
        let spare = edit.duplicate([&edit.find("/Base")?], Duplicate::NewUse, Scope::AllUses)?;
        edit.assign_material(&spare, green)
    });
    coloured.unwrap();
    pleach::export(&scene, &path).unwrap();
    let found = read(&[&path]).remove(0);
    assert_same("rearranged", &scene, &found, &[]);
    assert!(found.iter().all(|part| part.invalid == 0), "{found:?}");
    assert_eq!(HashSet::<_>::from_iter(found.iter().map(|part| part.product)).len(), 10);
    let [grey, red, green, blue] = [[128; 3], [255, 0, 0], [0, 255, 0], [0, 0, 255]];
    let colors = [grey, green, red, blue];
    assert!(found.iter().map(|part| part.color).take(4).eq(colors), "{found:?}");
}

#[test]
#[ignore = "it needs Python and the cadquery-ocp package, which ./dev validate installs"]
fn open_cascade_reads_the_same_solids_in_an_export_as_in_its_source() {
    let models = real_models::listed().into_iter().chain(real_models::all(&other_programs::folder()));
    let models = models.filter(|path| Format::of(path) == Some(Format::Step));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("exported.step");
    for model in models {
        let name = model.display().to_string();
        let scene = pleach::import(&model).unwrap().scene;
        pleach::export(&scene, &path).unwrap();
        let [source, found] = &read(&[&model, &path])[..] else { panic!("{name}") };
        assert_same(&name, &scene, found, source);
        let invalid = |parts: &[Part]| parts.iter().map(|part| part.invalid).sum::<u32>();
        assert!(invalid(found) <= invalid(source), "{name}: {} solids are not valid", invalid(found));
    }
}
