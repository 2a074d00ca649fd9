use std::path::{Path, PathBuf};

use pleach::glam::{DAffine3, DVec3};
use pleach::{Aabb, Format};

use super::export::{FORMATS, conversion, triangles};

/// Every model in the folder and below that can be imported.
pub(super) fn all(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let below = |path: PathBuf| if path.is_dir() { all(&path) } else { vec![path] };
    entries.flat_map(below).filter(|path| Format::of(path).is_some_and(Format::can_import)).collect()
}

/// The models in the folders that `PLEACH_MODELS` and `PLEACH_SOLIDS` name.
pub(super) fn listed() -> Vec<PathBuf> {
    let folders = ["PLEACH_MODELS", "PLEACH_SOLIDS"].into_iter().filter_map(std::env::var_os);
    folders.flat_map(|folder| all(Path::new(&folder))).collect()
}

#[test]
fn the_stand_comes_back_from_every_format() {
    assert_come_back(all(&super::other_programs::folder()));
}

#[test]
#[ignore = "it needs the folder of real models that PLEACH_MODELS names"]
fn real_models_come_back_from_every_format() {
    assert_come_back(listed());
}

fn assert_come_back(models: Vec<PathBuf>) {
    let folder = tempfile::tempdir().unwrap();
    assert!(!models.is_empty());
    let measures = |triangles: Vec<[DVec3; 3]>| {
        let area: f64 = triangles.iter().map(|&[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum();
        (triangles.len(), area, Aabb::around(triangles.into_iter().flatten()))
    };
    for model in models {
        let scene = pleach::import(&model).unwrap().scene;
        let placed = triangles(&scene, DAffine3::IDENTITY);
        let collapsed = placed.iter().filter(|[a, b, c]| a == b || b == c || c == a).count();
        let (all, area, aabb) = measures(placed);
        for extension in FORMATS {
            // 3MF forbids triangles with two corners in one place.
            let count = if extension == "3mf" { all - collapsed } else { all };
            let path = folder.path().join("model").with_extension(extension);
            let warnings = pleach::export(&scene, &path).unwrap().warnings;
            let other = pleach::import(&path).unwrap().scene;
            let back = conversion(&other, &scene);
            let is_near = |a: Aabb, b: Aabb| {
                a == b || (a.min - b.min).length().max((a.max - b.max).length()) <= a.size().length() * 1e-6
            };
            let found = measures(triangles(&other, back));
            assert!(
                found.0 == count && (found.1 - area).abs() <= area * 1e-5 && is_near(aabb, found.2),
                "{model:?} in {extension}: {found:?}"
            );
            if !warnings.iter().any(|warning| warning.contains("points")) {
                let [whole, other] =
                    [&scene, &other].map(|scene| scene.tight_bounds(scene.root_instance()).unwrap());
                assert!(is_near(whole, other.transformed(&back)), "{model:?} in {extension}");
            }
        }
    }
}
