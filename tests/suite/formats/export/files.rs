use std::fs;

use pleach::{ExportErrorKind, Scene};

use super::{FORMATS, medley};
use crate::formats::{figures, warned};

#[test]
fn the_same_scene_gives_the_same_bytes_and_an_empty_one_a_valid_file() {
    let folder = tempfile::tempdir().unwrap();
    for path in FORMATS.map(|extension| folder.path().join("a").with_extension(extension.to_uppercase())) {
        let bytes = || {
            Vec::from_iter(
                pleach::export(&medley(), &path).unwrap().files.iter().map(|file| fs::read(file).unwrap()),
            )
        };
        assert!(bytes() == bytes(), "{path:?}");
        assert_eq!(
            pleach::export(&Scene::new(), &path).unwrap().warnings[0],
            "there is no geometry to write"
        );
        assert_eq!(figures(&warned(pleach::import(&path), &["places no geometry"])).0, 0);
    }
}

#[test]
fn a_failure_leaves_every_file_as_it_was() {
    let (folder, scene) = (tempfile::tempdir().unwrap(), medley());
    let at = |name: &str| folder.path().join(name);
    fs::create_dir(at("a.obj")).unwrap();
    ["a.mtl", "b.stl"].into_iter().for_each(|name| fs::write(at(name), "old").unwrap());
    let mut permissions = fs::metadata(at("b.stl")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(at("b.stl"), permissions).unwrap();
    for (name, kind, cause) in [
        ("a.obj", ExportErrorKind::Unwritable, "a.obj: it cannot be written: it is not a regular file"),
        ("b.stl", ExportErrorKind::Unwritable, "it is read-only"),
        ("lost/c.glb", ExportErrorKind::Unwritable, "No such file"),
        ("d.ply", ExportErrorKind::Unsupported, "can be written: gltf, glb, 3mf, stl, obj"),
    ] {
        let error = pleach::export(&scene, at(name)).unwrap_err();
        assert!(error.kind() == kind && error.to_string().contains(cause), "{error}");
    }
    assert_eq!(["a.mtl", "b.stl"].map(|name| fs::read_to_string(at(name)).unwrap()), ["old"; 2]);
    assert_eq!(folder.path().read_dir().unwrap().count(), 3);
}

#[cfg(unix)]
#[test]
fn a_replaced_file_keeps_its_permissions_and_the_links_to_it() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let [file, link] = ["file.stl", "link.stl"].map(|name| folder.path().join(name));
    fs::write(&file, "old").unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&file, &link).unwrap();
    let reader = fs::File::open(&file).unwrap();
    pleach::export(&medley(), &link).unwrap();
    assert_eq!(std::io::read_to_string(reader).unwrap(), "old");
    let metadata = fs::metadata(&file).unwrap();
    assert!(link.is_symlink() && metadata.len() > 84 && metadata.permissions().mode() & 0o777 == 0o640);
}
