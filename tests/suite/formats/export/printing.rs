//! What slicers need of STL and 3MF.

use std::collections::HashSet;

use pleach::glam::DVec3;
use pleach::{ExportOptions, Scene, Unit, UpAxis};

use super::{round_trip, round_trip_with};
use crate::formats::{clean, measures, obj, read, stl};

/// The type of each mesh object, and whether each of its edges is used once in each direction.
fn objects(scene: &Scene) -> Vec<(String, bool)> {
    let folder = tempfile::tempdir().unwrap();
    let path = &pleach::export(scene, folder.path().join("a.3mf")).unwrap().files[0];
    let mut package = zip::ZipArchive::new(std::fs::File::open(path).unwrap()).unwrap();
    let model = std::io::read_to_string(package.by_name("3D/3dmodel.model").unwrap()).unwrap();
    let value = |text: &str, key: &str| {
        text.split_once(&format!(" {key}=\"")).unwrap().1.split('"').next().unwrap().to_owned()
    };
    let describe = |object: &str| {
        let triangles =
            object.split("<triangle").skip(2).map(|tag| ["v1", "v2", "v3"].map(|key| value(tag, key)));
        let sides = Vec::from_iter(
            triangles.flat_map(|own| [0, 1, 2].map(|at| (own[at].clone(), own[(at + 1) % 3].clone()))),
        );
        let distinct = HashSet::<_>::from_iter(sides.iter().cloned());
        let is_paired = sides.iter().all(|(from, to)| distinct.contains(&(to.clone(), from.clone())));
        (value(object, "type"), !sides.is_empty() && is_paired && distinct.len() == sides.len())
    };
    model.split("<object").skip(1).filter(|object| object.contains("<mesh")).map(describe).collect()
}

/// One part, of a cube at each of these places and of any further facets.
fn cubes(places: &[[f64; 3]], facets: &str) -> Scene {
    let facets_at = |&place: &[f64; 3]| {
        stl::text("", |at| at + DVec3::from(place)).replace("endsolid \n", "").replace("solid \n", "")
    };
    clean(read(
        "a.stl",
        format!("solid\n{}{facets}endsolid\n", String::from_iter(places.iter().map(facets_at))),
    ))
}

#[test]
fn solids_that_touch_are_manifold_in_3mf() {
    let scene = cubes(&[[0., 0., 0.], [1., 1., 0.], [1., 1., 1.], [2., 2., 2.]], "");
    assert_eq!(objects(&scene), [("model".to_owned(), true)]);
    assert_eq!(measures(&round_trip(&scene, "3mf")), (48, 24.0, 4.0));
}

#[test]
fn an_open_shell_is_a_surface_in_3mf_and_the_solid_beside_it_a_model() {
    let flap =
        "facet normal 0 0 0\nouter loop\nvertex 5 0 0\nvertex 6 0 0\nvertex 5 1 0\nendloop\nendfacet\n";
    let scene = cubes(&[[0.0; 3]], flap).with_unit(Unit::Millimeter);
    assert_eq!(objects(&scene), [("model".to_owned(), true), ("surface".to_owned(), false)]);
    assert!(round_trip_with(&scene, "3mf", &ExportOptions::default()).1[0].contains("not closed"));
}

#[test]
fn stl_and_3mf_are_in_millimetres_with_z_up_unless_the_caller_says_otherwise() {
    let tower = clean(read("a.obj", obj::cube(|at| at * DVec3::new(1.0, 3.0, 2.0))));
    let tower = tower.with_unit(Unit::Inch).with_up_axis(UpAxis::Y);
    let asked = ExportOptions::default().with_unit(Unit::Inch);
    for (extension, options, size) in [
        ("stl", ExportOptions::default(), [25.4, 50.8, 76.2]),
        ("3mf", ExportOptions::default(), [25.4, 50.8, 76.2]),
        ("3mf", asked.clone(), [1.0, 2.0, 3.0]),
        ("stl", asked.with_up_axis(UpAxis::Y), [1.0, 3.0, 2.0]),
        ("ply", ExportOptions::default().with_text(true), [1.0, 3.0, 2.0]),
    ] {
        let (scene, warnings) = round_trip_with(&tower, extension, &options);
        let found = scene.tight_bounds(scene.root_instance()).unwrap().size();
        assert!(
            found.abs_diff_eq(size.into(), 1e-4) && warnings.is_empty(),
            "{extension}: {found} {warnings:?}"
        );
    }
}
