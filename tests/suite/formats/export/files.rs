use std::fs;

use pleach::{ExportErrorKind, ExportOptions, Scene, Unit};

use super::{FORMATS, mixed_scene};
use crate::formats::{bodies, clean, measures, read, stl, warned};

#[test]
fn the_same_scene_gives_the_same_bytes_and_an_empty_one_a_valid_file() {
    let folder = tempfile::tempdir().unwrap();
    for path in FORMATS.map(|extension| folder.path().join("a").with_extension(extension.to_uppercase())) {
        let bytes = || {
            Vec::from_iter(
                pleach::export(&mixed_scene(), &path)
                    .unwrap()
                    .files
                    .iter()
                    .map(|file| fs::read(file).unwrap()),
            )
        };
        assert!(bytes() == bytes(), "{path:?}");
        assert_eq!(
            pleach::export(&Scene::new(), &path).unwrap().warnings[0],
            "there is no geometry to write"
        );
        assert_eq!(measures(&warned(pleach::import(&path), &["places no geometry"])).0, 0);
    }
}

#[test]
fn a_failure_leaves_every_file_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let scene = mixed_scene();
    let at = |name: &str| folder.path().join(name);
    fs::create_dir(at("a.obj")).unwrap();
    ["a.mtl", "b.stl"].into_iter().for_each(|name| fs::write(at(name), "old").unwrap());
    let mut permissions = fs::metadata(at("b.stl")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(at("b.stl"), permissions).unwrap();
    for (name, kind, cause) in [
        ("a.obj", ExportErrorKind::Unwritable, "a.obj: it cannot be written: it is not a regular file"),
        ("b.stl", ExportErrorKind::Unwritable, "it is read-only"),
        ("lost/c.glb", ExportErrorKind::Unwritable, "(os error "),
        (
            "d.iges",
            ExportErrorKind::Unsupported,
            "can be written: step, stp, stpz, gltf, glb, 3mf, stl, obj, ply",
        ),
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
    xattr::set(&file, "user.project", b"Gearbox").unwrap();
    let reader = fs::File::open(&file).unwrap();
    pleach::export(&mixed_scene(), &link).unwrap();
    assert_eq!(std::io::read_to_string(reader).unwrap(), "old");
    let metadata = fs::metadata(&file).unwrap();
    assert!(link.is_symlink() && metadata.len() > 84 && metadata.permissions().mode() & 0o777 == 0o640);
    assert_eq!(xattr::get(&file, "user.project").unwrap().unwrap(), b"Gearbox");
}

#[test]
fn an_obj_replaces_only_the_side_files_that_the_old_one_refers_to() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    let strangers = ["o.mtl", "o-1.png"];
    strangers.into_iter().for_each(|name| fs::write(at(name), "someone else's").unwrap());
    for _ in 0..2 {
        let mut files = pleach::export(&mixed_scene(), at("o.obj")).unwrap().files;
        files.sort();
        assert_eq!(files, ["o-2.mtl", "o-2.png", "o.obj"].map(at));
    }
    assert_eq!(strangers.map(|name| fs::read_to_string(at(name)).unwrap()), ["someone else's"; 2]);
    fs::write(at("o.obj"), "mtllib o.mtl\n").unwrap();
    pleach::export(&mixed_scene(), at("o.obj")).unwrap();
    assert_eq!(fs::read_to_string(at("o.mtl")).unwrap(), "someone else's");
    assert!(bodies(&clean(pleach::import(at("o.obj")))).iter().any(|(_, look)| look.texture.is_some()));
}

#[test]
fn a_strict_export_refuses_to_lose_anything() {
    let folder = tempfile::tempdir().unwrap();
    let strict = ExportOptions::default().with_strict(true);
    let path = folder.path().join("a.stl");
    let error = pleach::export_with(&mixed_scene(), &path, &strict).unwrap_err();
    assert_eq!((error.kind(), folder.path().read_dir().unwrap().count()), (ExportErrorKind::Lossy, 0));
    let cube = clean(read("a.stl", stl::binary(b"", |_| 0))).with_unit(Unit::Millimeter);
    pleach::export_with(&cube, &path, &strict).unwrap();
    assert!(pleach::import(path).unwrap().is_complete);
}

#[test]
fn a_file_with_a_header_a_name_or_further_parts_is_not_completely_read() {
    let folder = tempfile::tempdir().unwrap();
    let path = &pleach::export(&pleach::sample::car(), folder.path().join("a.3mf")).unwrap().files[0];
    assert!(pleach::import(path).unwrap().is_complete);
    let mut package = zip::ZipWriter::new_append(std::io::Cursor::new(fs::read(path).unwrap())).unwrap();
    package.start_file("Manual.pdf", zip::write::SimpleFileOptions::default()).unwrap();
    for (name, bytes) in [
        ("a.3mf", package.finish().unwrap().into_inner()),
        ("a.stl", stl::binary(b"Copyright Example Works", |_| 0)),
        ("a.stl", stl::text("Bracket rev C", |at| at).into()),
    ] {
        assert!(!read(name, bytes).unwrap().is_complete);
    }
}
