//! Import and export, on files that the tests write themselves.

mod damaged_files;
mod encodings;
mod export;
mod gltf;
mod obj;
mod options;
mod other_programs;
mod ply;
mod real_models;
mod robustness;
mod slicers;
mod step;
mod stl;
mod three_mf;

use std::path::Path;

use pleach::glam::DVec3;
use pleach::{ImportError, ImportErrorKind, ImportOptions, Imported, Material, Mesh, Scene};

/// The corners of a unit cube are numbered by their coordinates, with x as the lowest bit.
const CUBE: [[usize; 4]; 6] =
    [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];

fn corner(number: usize) -> DVec3 {
    DVec3::from([1, 2, 4].map(|bit| f64::from(number & bit != 0)))
}

fn cube_triangles() -> impl Iterator<Item = [usize; 3]> {
    CUBE.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]])
}

/// A line for each corner of a cube.
fn corner_lines(line: impl Fn(DVec3) -> String) -> String {
    (0..8).map(|number| line(corner(number)) + "\n").collect()
}

/// Writes files into a new folder, and imports the first.
fn import_files(files: &[(&str, &[u8])]) -> Result<Imported, ImportError> {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        std::fs::create_dir_all(folder.path().join(Path::new(name).parent().unwrap())).unwrap();
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    pleach::import(folder.path().join(files[0].0))
}

fn read(name: &str, bytes: impl AsRef<[u8]>) -> Result<Imported, ImportError> {
    pleach::import_bytes(name, bytes.as_ref(), &ImportOptions::default())
}

/// The scene of an import that gave one warning for each of these phrases.
#[track_caller]
fn warned(result: Result<Imported, ImportError>, phrases: &[&str]) -> Scene {
    let Imported { scene, warnings, .. } = result.unwrap_or_else(|error| panic!("{error}"));
    let fits = warnings.iter().zip(phrases).all(|(warning, phrase)| warning.contains(phrase));
    assert!(fits && warnings.len() == phrases.len(), "{warnings:?}");
    scene
}

#[track_caller]
fn clean(result: Result<Imported, ImportError>) -> Scene {
    warned(result, &[])
}

#[track_caller]
fn assert_refused(result: Result<Imported, ImportError>, kind: ImportErrorKind, cause: &str) {
    let error = result.expect_err(cause);
    let message = error.to_string();
    assert!(message.starts_with(error.path().to_str().unwrap()) && message.contains(cause), "{message}");
    assert_eq!(error.kind(), kind, "{message}");
}

/// Triangles, area and volume, the last two to six decimals.
fn measures(scene: &Scene) -> (u64, f64, f64) {
    let root = scene.root_instance();
    let [area, volume] =
        [scene.area(root), scene.volume(root)].map(|value| (value.unwrap() * 1e6).round() / 1e6);
    (scene.counts(scene.root()).unwrap().triangles, area, volume)
}

/// The path of each instance of a part.
fn paths(scene: &Scene) -> Vec<String> {
    let mut cursor = scene.walk(scene.root_instance()).unwrap();
    let mut all = Vec::new();
    while cursor.advance() {
        all.extend(cursor.node().is_part().then(|| cursor.path().to_owned()));
    }
    all
}

/// Each instance of a mesh, with its effective material.
fn bodies(scene: &Scene) -> Vec<(&Mesh, Material)> {
    let of_part = |path: &String| {
        let instance = scene.find(path).unwrap();
        let assigned = scene.look(&instance).unwrap().material;
        scene.node(instance.node()).unwrap().bodies().iter().map(move |body| {
            let material =
                assigned.or(body.material()).map(|id| Material::clone(scene.material(id).unwrap()));
            (&**body.mesh().unwrap(), material.unwrap_or_default())
        })
    };
    paths(scene).iter().flat_map(of_part).collect()
}

/// The material colour of each instance of a body, as `0xRRGGBBAA`.
fn colors(scene: &Scene) -> Vec<u32> {
    bodies(scene).iter().map(|(_, material)| u32::from_be_bytes(material.color.to_srgb8())).collect()
}

fn png(rgba: [[u8; 4]; 2]) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image::RgbaImage::from_raw(2, 1, rgba.concat())
        .unwrap()
        .write_to(&mut bytes, image::ImageFormat::Png)
        .unwrap();
    bytes.into_inner()
}
