//! The contents of saved files, and saving and recovery on the real file system.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use pleach_geometry::{Material, Packed};

use super::malformed::{FIXTURE, file_of, sections_of};
use crate::attribute::Blob;
use crate::document::{Document, Recovery};
use crate::edit::Scope;
use crate::file::{FileErrorKind, Section, load};
use crate::history::HistoryLimit;
use crate::instance::Target;
use crate::model::{Body, DocumentId};
use crate::scene::Scene;
use crate::tests::{Car, add_cube, at, bytes_of, cube_of};

/// How often some bytes occur in a file, once all of it is unpacked.
pub(super) fn occurrences(file: &[u8], part: &[u8]) -> usize {
    let sections =
        sections_of(file).into_iter().filter(|section| section.tag != *b"DATA").map(|section| section.bytes);
    let (_, encoded) = load(&mut &file[..]).unwrap();
    let all = sections.chain(encoded.stored_assets().map(|asset| asset.unpack(None).unwrap()));
    all.map(|bytes| bytes.windows(part.len()).filter(|window| *window == part).count()).sum()
}

/// A car whose journal is in the test's own recovery folder.
fn car_with(recovery: &Recovery) -> Car {
    let mut car = Car::new();
    car.document.set_recovery(recovery.clone());
    car
}

fn names_in(folder: impl AsRef<Path>) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_deleted_node_returns_after_loading_with_its_id_its_place_and_its_selection() {
    let mut car = Car::new();
    let wheel = car.wheel;
    let next = car.bolts()[2].clone();
    let cap = car.edit(|edit| {
        let node = add_cube(edit, "Cap")?;
        let link = edit.add_child(wheel, node, at(0.0, 0.0, 3.0))?;
        let cap = edit.child(next.parent().unwrap(), link)?;
        edit.reorder([&cap], Some(&next), Scope::AllUses).map(|()| cap)
    });
    car.document.selection_mut().set([&cap]).unwrap();
    car.edit(|edit| edit.delete([&cap], Scope::AllUses));

    let mut loaded = Document::read(&bytes_of(&car.document)[..]).unwrap();
    assert!(loaded.scene().node(cap.node()).is_err() && loaded.id() == car.document.id());
    loaded.undo();
    assert_eq!(loaded.scene().node(cap.node()).unwrap().name(), "Cap");
    assert_eq!(loaded.scene().children(wheel).unwrap().position(|(id, _)| Some(id) == cap.link()), Some(2));
    assert_eq!(loaded.scene().selection().active().unwrap().links(), cap.links());
    loaded.undo();
    assert!(loaded.transaction("Add", |edit| edit.add_group("New")).unwrap().0 > cap.link().unwrap().0);
}

#[test]
fn history_in_the_file_is_bounded_and_without_it_nothing_deleted_remains() {
    let mut car = Car::new();
    let mesh = cube_of(1234.5);
    let secret = car.edit(|edit| {
        let part = edit.add_part("secret part", [Body::new(mesh.clone(), None)])?;
        let link = edit.add_child(edit.root(), part, at(0.0, 0.0, 0.0))?;
        edit.rename_link(link, "secret link")?;
        let instance = edit.instance([link])?;
        edit.set_attribute(&instance, "test:note", "secret note")?;
        edit.set_attribute(part, "test:solid", Blob::new("secret blob")).map(|()| instance)
    });
    let link = car.axle_links[0];
    for x in 2..50 {
        car.edit(|edit| edit.set_transform(link, at(x.into(), 0.0, 0.0)));
    }
    car.edit(|edit| edit.delete([&secret], Scope::AllUses));

    for (keep, traces) in [(50, true), (10, true), (0, false)] {
        let bytes = car.document.snapshot().with_history(HistoryLimit::ALL.with_steps(keep)).to_bytes();
        assert_eq!(occurrences(&bytes, b"secret") > 0, traces);
        assert_eq!(occurrences(&bytes, &mesh.chunks()[3]), traces.into());
        let mut loaded = Document::read(&bytes[..]).unwrap();
        assert_eq!(std::iter::from_fn(|| loaded.undo().map(drop)).count(), keep);
    }
    assert_eq!(car.document.undo_steps().len(), 50);
}

#[test]
fn the_same_document_gives_the_same_bytes_however_it_came_about() {
    let build = |detour: bool| {
        let mut document = Document::with_id(Scene::new(), DocumentId::derived_from(b"same"));
        let shared = (cube_of(1.0), Blob::new("a solid's own form"));
        let built = document.transaction("Build", |edit| {
            (0..30).try_for_each(|x| {
                let (mesh, blob) =
                    if detour { (cube_of(1.0), Blob::new(shared.1.to_vec())) } else { shared.clone() };
                let body = Body::new(mesh, edit.add_material(Material::default())?);
                let part = edit.add_part("Cube", [body])?;
                edit.set_attribute(part, "test:solid", blob)?;
                edit.add_child(edit.root(), part, at(x.into(), 0.0, 0.0)).map(drop)
            })
        });
        built.unwrap();
        if detour {
            assert!(document.undo().is_some() && document.redo().is_some());
            assert!(
                document
                    .transaction("Fail", |edit| edit.add_group("").and(edit.remove_node(edit.root())))
                    .is_err()
            );
        }
        bytes_of(&document)
    };
    let bytes = build(false);
    assert!(bytes == build(true));
    assert_eq!(
        [occurrences(&bytes, b"a solid's own form"), occurrences(&bytes, &cube_of(1.0).chunks()[3])],
        [1, 1]
    );
}

#[test]
fn what_the_application_does_not_know_survives_a_save_unless_it_is_required() {
    let mut sections = sections_of(FIXTURE);
    sections.insert(2, Section { tag: *b"XTRA", flags: 0, bytes: b"from the future".to_vec() });
    let mut document = Document::read(&file_of(sections.clone())[..]).unwrap();
    let attributes = |scene: &Scene| format!("{:?}", scene.all_attributes().collect::<Vec<_>>());
    let before = attributes(document.scene());
    document.transaction("Edit", |edit| edit.add_group("New")).unwrap();
    let bytes = document.snapshot().with_history(HistoryLimit::NONE).to_bytes();
    assert!(
        sections_of(&bytes)
            .iter()
            .any(|section| section.tag == *b"XTRA" && section.bytes == b"from the future")
    );
    assert!(before.contains("Blob") && before == attributes(Document::read(&bytes[..]).unwrap().scene()));

    sections[2].flags = 1;
    let error = Document::read(&file_of(sections)[..]).unwrap_err();
    assert!(error.kind() == FileErrorKind::TooNew && error.to_string().contains("section XTRA"), "{error}");
}

#[cfg(target_os = "linux")]
mod access {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    const ACL: &str = "system.posix_acl_access";

    /// An ACL in Linux's encoding that lets only the owner and user 4321 read and write.
    fn acl() -> Vec<u8> {
        let entries =
            [(1_u16, 6_u16, u32::MAX), (2, 6, 4321), (4, 0, u32::MAX), (16, 6, u32::MAX), (32, 0, u32::MAX)];
        let entry = |(tag, rights, id): (u16, u16, u32)| {
            [&tag.to_le_bytes()[..], &rights.to_le_bytes(), &id.to_le_bytes()].concat()
        };
        2_u32.to_le_bytes().into_iter().chain(entries.into_iter().flat_map(entry)).collect()
    }

    fn mode_of(path: impl AsRef<Path>) -> u32 {
        path.as_ref().metadata().unwrap().permissions().mode() & 0o777
    }

    #[test]
    fn saving_keeps_the_acl_and_the_extended_attributes() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("car.pleach");
        let mut document = Document::default();
        document.save_as(&path).unwrap();
        xattr::set(&path, ACL, &acl()).and_then(|()| xattr::set(&path, "user.project", b"Estate")).unwrap();
        let access =
            || (mode_of(&path), xattr::get(&path, ACL).unwrap(), xattr::get(&path, "user.project").unwrap());
        document.save().unwrap();
        assert_eq!(access(), (0o660, Some(acl()), Some(b"Estate".to_vec())));
        drop(document);
        Document::default().snapshot().save(&path).unwrap();
        assert_eq!(access(), (0o660, Some(acl()), Some(b"Estate".to_vec())));
    }

    #[test]
    fn saving_gives_a_file_no_acl_from_its_folder_that_it_did_not_have() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("car.pleach");
        let mut document = Document::default();
        document.save_as(&path).unwrap();
        fs::set_permissions(&path, PermissionsExt::from_mode(0o640)).unwrap();
        xattr::set(&folder, "system.posix_acl_default", &acl()).unwrap();
        document.save().unwrap();
        assert_eq!((mode_of(&path), xattr::get(&path, ACL).unwrap()), (0o640, None));
    }

    #[test]
    fn only_the_owner_can_read_recovery_data() {
        let folder = tempfile::tempdir().unwrap();
        let recovery = folder.path().join("state/recovery");
        let mut cars = [(); 2].map(|()| car_with(&Recovery::in_folder(&recovery)));
        cars[0].document.start_journal(&recovery).unwrap();
        cars[1].document.save_as(folder.path().join("car.pleach")).unwrap();
        cars[1].edit(|edit| edit.add_group("New"));
        cars[1].document.sync_journal().unwrap();
        let data = names_in(&recovery).into_iter().filter(|name| !name.ends_with(".lock"));
        assert_eq!(Vec::from_iter(data.map(|name| mode_of(recovery.join(name)))), [0o600; 4]);
        assert_eq!([mode_of(&recovery), mode_of(folder.path().join("state"))], [0o700; 2]);
    }
}

#[cfg(unix)]
#[test]
fn saving_follows_a_symbolic_link_and_keeps_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let state = tempfile::tempdir().unwrap();
    let [link, real] = ["link.pleach", "real.pleach"].map(|name| folder.path().join(name));
    symlink("real.pleach", &link).unwrap();
    let mut car = car_with(&Recovery::in_folder(state.path()));
    car.document.save_as(&link).unwrap();
    fs::set_permissions(&real, PermissionsExt::from_mode(0o640)).unwrap();
    car.edit(|edit| edit.add_group("New"));
    car.document.save_as(&link).unwrap();
    assert!(link.is_symlink() && fs::read(&real).unwrap() == bytes_of(&car.document));
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(Document::open(&real).unwrap_err().kind(), FileErrorKind::Locked);

    fs::set_permissions(&real, PermissionsExt::from_mode(0o440)).unwrap();
    assert_eq!(car.document.save().unwrap_err().kind(), FileErrorKind::Io(ErrorKind::PermissionDenied));
    drop(car);
    assert_eq!(names_in(&folder), ["link.pleach", "real.pleach"]);
}

#[test]
fn a_path_that_cannot_be_used_is_named_and_nothing_is_left_behind() {
    let folder = tempfile::tempdir().unwrap();
    let mut document = Document::default();
    assert_eq!(document.save().unwrap_err().kind(), FileErrorKind::Untitled);
    for path in [folder.path().to_owned(), folder.path().join("missing/car.pleach")] {
        assert_eq!(document.save_as(&path).unwrap_err().path(), Some(&*path));
    }
    let error = Document::open(folder.path().join("car.pleach")).unwrap_err();
    assert!(
        error.kind() == FileErrorKind::Io(ErrorKind::NotFound) && error.to_string().contains("car.pleach: ")
    );
    assert!(names_in(&folder).is_empty() && document.path().is_none());
}

#[test]
fn editing_goes_on_while_another_thread_saves() {
    let folder = tempfile::tempdir().unwrap();
    let state = tempfile::tempdir().unwrap();
    let recovery = Recovery::in_folder(state.path());
    let mut car = car_with(&recovery);
    let path = folder.path().join("car.pleach");
    let link = car.axle_links[0];
    for round in 0..10 {
        let saved = bytes_of(&car.document);
        let save = car.document.begin_save().with_path(&path);
        assert_eq!(car.document.save().unwrap_err().kind(), FileErrorKind::Busy);
        let saving = std::thread::spawn(|| save.finish());
        let mut edits = 0;
        while edits == 0 || (!saving.is_finished() && edits < 200) {
            edits += 1;
            car.edit(|edit| edit.set_transform(link, at(round.into(), edits.into(), 0.0)));
        }
        saving.join().unwrap().unwrap();
        assert!(fs::read(&path).unwrap() == saved && car.document.is_modified());
    }
    let last = bytes_of(&car.document);
    drop(car);
    assert!(bytes_of(&recovery.open(&path).unwrap().latest()) == last);
    recovery.open(&path).unwrap().latest().discard();
    assert!(names_in(&folder) == ["car.pleach"] && names_in(&state).is_empty());
}

#[test]
fn an_untitled_document_is_found_in_its_folder_until_it_is_saved() {
    let recovery = tempfile::tempdir().unwrap();
    let work = tempfile::tempdir().unwrap();
    let mut car = Car::new();
    car.document.start_journal(&recovery).unwrap();
    car.edit(|edit| edit.set_attribute(Target::Document, "test:note", "unsaved"));
    assert!(Document::abandoned_in(&recovery).unwrap().is_empty());
    let bytes = bytes_of(&car.document);
    drop(car);

    let [path] = &Document::abandoned_in(&recovery).unwrap()[..] else {
        panic!("not exactly one is offered")
    };
    let mut recovered = Document::open(path).unwrap().latest();
    assert!(bytes_of(&recovered) == bytes && recovered.path().is_none() && recovered.is_modified());
    recovered.save_as(work.path().join("car.pleach")).unwrap();
    assert!(names_in(&recovery).is_empty());
    assert_eq!(names_in(&work), ["car.pleach", "car.pleach.lock"]);
}

/// Windows does not let a folder go while files in it are open.
#[cfg(unix)]
#[test]
fn deleting_the_lock_and_the_recovery_folder_from_a_real_disk_ends_no_protection() {
    let folder = tempfile::tempdir().unwrap();
    let state = tempfile::tempdir().unwrap();
    let path = folder.path().join("car.pleach");
    let recovery = Recovery::in_folder(state.path());
    let mut car = car_with(&recovery);
    car.document.save_as(&path).unwrap();
    for round in 0..3 {
        car.edit(|edit| edit.add_group(round.to_string()));
        car.document.sync_journal().unwrap();
        fs::rename(&state, folder.path().join(format!("trash {round}"))).unwrap();
        fs::remove_dir_all(folder.path().join(format!("trash {round}"))).unwrap();
    }
    fs::remove_file(path.with_added_extension("lock")).and_then(|()| fs::remove_file(&path)).unwrap();
    car.edit(|edit| edit.add_group("Last"));
    let last = bytes_of(&car.document);
    drop(car);
    assert!(bytes_of(&recovery.open(&path).unwrap().latest()) == last);
}

#[test]
fn work_follows_a_file_that_is_moved_after_a_crash_and_not_a_copy_of_it() {
    let folder = tempfile::tempdir().unwrap();
    let state = tempfile::tempdir().unwrap();
    let [old, new, copy] = ["old", "new", "copy.pleach"].map(|name| folder.path().join(name));
    let recovery = Recovery::in_folder(state.path());
    let mut car = car_with(&recovery);
    fs::create_dir(&old).unwrap();
    car.document.save_as(old.join("car.pleach")).unwrap();
    car.edit(|edit| edit.add_group("New"));
    drop(car);
    fs::copy(old.join("car.pleach"), &copy).and_then(|_| fs::rename(&old, &new)).unwrap();
    fs::File::options().write(true).open(&copy).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();

    assert!(recovery.open(&copy).unwrap().unsaved_work().is_none());
    // The work is also offered under the old path, although that folder is gone.
    let [listed] = &recovery.abandoned().unwrap()[..] else { panic!("not exactly one is offered") };
    assert!(
        recovery
            .open(listed)
            .is_ok_and(|opening| opening.unsaved_work().is_some() && opening.file_error().is_some())
    );
    let mut recovered = recovery.open(new.join("car.pleach")).unwrap().latest();
    assert_eq!(recovered.undo_steps().len(), 1);
    recovered.save().unwrap();
    assert!(names_in(&state).is_empty());
}
