//! Recovery after a crash, when files have been deleted, replaced or damaged, or the file system lacks features.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::crashes::{disk_with_a_car, slide};
use super::fixture::VERSION_1;
use crate::document::Document;
use crate::document::storage::Storage;
use crate::file::{FileError, FileErrorKind, JournalHeader, preamble};
use crate::history::Step;
use crate::instance::Target;
use crate::tests::support::{FILE, Fault, MemoryDisk, RECOVERY};
use crate::tests::{Car, bytes_of};

/// A journal that Pleach 0.1 wrote for the fixture of version 1. Never regenerate it.
const OLD_JOURNAL: &[u8] = include_bytes!("../../../fixtures/version-1.pleach.journal");
const BESIDE: &str = "/work/car.pleach.journal";
const LOCK: &str = "/work/car.pleach.lock";

/// A document with one unsaved step, whose base has been written.
fn edited() -> (MemoryDisk, Document) {
    let disk = disk_with_a_car();
    let mut document = disk.open_document().unwrap().latest();
    slide(&mut document, 1.0);
    disk.run_background();
    (disk, document)
}

#[track_caller]
fn assert_recovers(disk: &MemoryDisk, document: &Document) {
    let opening = disk.after_kill().open_document().unwrap();
    assert!(
        opening.journal_error().is_none() && bytes_of(opening.unsaved_work().unwrap()) == bytes_of(document)
    );
}

fn kind_of(result: Result<impl Sized, FileError>) -> Option<FileErrorKind> {
    result.err().map(|error| error.kind())
}

#[test]
fn opening_writes_nothing_and_editing_writes_nothing_beside_the_file() {
    let disk = disk_with_a_car();
    let mut document = disk.open_document().unwrap().latest();
    disk.run_background();
    assert!(disk.names() == [Path::new(FILE)] && document.sync_journal().is_ok());
    slide(&mut document, 1.0);
    // Until the base is written, recovery uses the document's file.
    assert_recovers(&disk, &document);
    disk.run_background();
    assert_eq!(disk.names().iter().filter(|name| !name.starts_with(RECOVERY)).count(), 1);
    assert!(disk.get(&disk.names_ending(".base")[0]) == disk.get(FILE));
    document.save().unwrap();
    assert_eq!(disk.names(), [Path::new(FILE)]);
}

#[test]
fn deleting_the_journal_its_base_its_lock_or_their_folder_ends_no_protection() {
    for (deleted, waits) in (0..4).flat_map(|deleted| [(deleted, true), (deleted, false)]) {
        let (disk, mut document) = edited();
        let paths =
            [disk.journal(), disk.names_ending(".base").remove(0), disk.journal().with_extension("lock")];
        disk.delete(paths.get(deleted).map_or(Path::new(RECOVERY), PathBuf::as_path));
        if waits {
            disk.run_background();
            assert!(disk.recovery().abandoned().unwrap().is_empty());
            disk.delete(FILE);
            for disk in &disk.after_power_cuts() {
                assert_recovers(disk, &document);
            }
        }
        for x in 2..52 {
            slide(&mut document, x.into());
        }
        assert_recovers(&disk, &document);
        assert_eq!(document.sync_journal(), Ok(()));
    }
}

#[test]
fn a_journal_that_is_emptied_in_place_is_noticed_and_started_anew() {
    let (disk, mut document) = edited();
    disk.truncate(disk.journal());
    disk.run_background();
    assert!(document.journal_error().unwrap().to_string().contains("something else has written to it"));
    slide(&mut document, 2.0);
    assert_recovers(&disk, &document);
}

#[test]
fn a_deleted_lock_is_made_again_and_one_that_was_taken_meanwhile_stops_a_save() {
    let (disk, mut document) = edited();
    disk.delete(LOCK);
    disk.run_background();
    assert_eq!(kind_of(disk.open_document()), Some(FileErrorKind::Locked));

    // This mimics a second machine in a synchronised folder, which cannot see the first machine's journal.
    disk.delete(LOCK);
    let second = disk.open_document().unwrap();
    assert!(second.unsaved_work().is_none());
    let second = second.latest();
    disk.run_background();
    assert_eq!(document.lock_error().map(|error| error.kind()), Some(FileErrorKind::Locked));
    assert_eq!(kind_of(document.save()), Some(FileErrorKind::Locked));
    drop(second);
    for x in 2..52 {
        slide(&mut document, x.into());
    }
    assert_recovers(&disk, &document);
    assert!(document.save().is_ok() && document.lock_error().is_none());
}

#[test]
fn without_locks_or_folder_syncs_it_opens_saves_recovers_and_notices_a_replaced_file() {
    for fault in [Fault::NoLocks, Fault::NoFolderSyncs] {
        let disk = disk_with_a_car();
        disk.set_fault(fault);
        let mut document = disk.open_document().unwrap().latest();
        assert_eq!(document.lock_error().is_some(), fault == Fault::NoLocks);
        slide(&mut document, 1.0);
        document.save().unwrap();
        assert!(!document.is_modified() && disk.get(FILE) == Some(bytes_of(&document)));
        assert!(disk.after_kill().open_document().unwrap().unsaved_work().is_none());
        slide(&mut document, 2.0);
        assert_eq!(document.sync_journal(), Ok(()));
        assert_recovers(&disk, &document);
        for theirs in [bytes_of(&Document::default()), b"a letter, and no document at all".to_vec()] {
            disk.put(FILE, &theirs);
            assert!(
                kind_of(document.save()) == Some(FileErrorKind::Changed) && disk.get(FILE) == Some(theirs)
            );
        }
        document.save_as(FILE).and_then(|()| document.save()).unwrap();
        drop(document);
        assert_eq!(disk.names(), [Path::new(FILE)]);
    }
}

#[test]
fn a_document_in_a_read_only_folder_opens_and_its_work_is_safe() {
    let disk = disk_with_a_car();
    disk.set_fault(Fault::ReadOnlyFolder);
    let mut document = disk.open_document().unwrap().latest();
    slide(&mut document, 1.0);
    assert_eq!(kind_of(document.save()), Some(FileErrorKind::Io(ErrorKind::ReadOnlyFilesystem)));
    assert_recovers(&disk, &document);
    document.save_as("/elsewhere/car.pleach").unwrap();
    assert!(disk.names_ending(".journal").is_empty());
}

#[test]
fn work_is_offered_beside_another_document_and_saving_it_does_not_replace_that_unasked() {
    let mut elsewhere = Car::new().document;
    for is_replaced_before_the_edit in [false, true] {
        let disk = disk_with_a_car();
        let mut document = disk.open_document().unwrap().latest();
        if is_replaced_before_the_edit {
            disk.put(FILE, b"gone");
        }
        slide(&mut document, 1.0);
        disk.run_background();
        for other in [bytes_of(&elsewhere), bytes_of(&Document::default())] {
            let crashed = disk.after_kill();
            crashed.put(FILE, &other);
            // Also after a second crash.
            for _ in 0..2 {
                let opening = crashed.open_document().unwrap();
                assert!(opening.file_has_changed());
                let mut recovered = opening.latest();
                assert!(bytes_of(&recovered) == bytes_of(&document));
                assert!(
                    kind_of(recovered.save()) == Some(FileErrorKind::Changed)
                        && crashed.get(FILE).unwrap() == other
                );
            }
            assert!(bytes_of(&crashed.open_document().unwrap().last_saved().unwrap()) == other);
            assert_eq!(crashed.names(), [Path::new(FILE)]);
        }
        elsewhere = Document::read(&bytes_of(&document)[..]).unwrap();
    }
}

#[test]
fn saving_another_document_to_its_place_leaves_the_work_of_a_crash_on_offer() {
    let (disk, document) = edited();
    let crashed = disk.after_kill();
    crashed.keep(Document::default()).save_as(FILE).unwrap();
    assert_eq!(crashed.recovery().abandoned().unwrap(), [Path::new(FILE)]);
    assert_recovers(&crashed, &document);
}

#[test]
fn a_damaged_or_missing_base_costs_no_step_while_the_file_is_intact() {
    let (disk, mut document) = edited();
    for x in 2..203 {
        slide(&mut document, x.into());
    }
    let [path] = &disk.names_ending(".base")[..] else { panic!("there is not one base") };
    let base = disk.get(path).unwrap();
    for at in (0..base.len()).step_by(97) {
        let mut bad = base.clone();
        let crashed = disk.after_kill();
        bad[at] ^= 1 << (at % 8);
        crashed.put(path, &bad);
        assert_recovers(&crashed, &document);
    }
    let crashed = disk.after_kill();
    crashed.delete(path);
    assert_recovers(&crashed, &document);

    // If the file is replaced too, the error reports the steps and a copy keeps them.
    crashed.put(FILE, &bytes_of(&Document::default()));
    let opening = crashed.open_document().unwrap();
    let error = opening.journal_error().unwrap().to_string();
    drop(opening.latest());
    let [kept] = &crashed.names_ending(".journal.kept")[..] else { panic!("the journal is not kept") };
    assert!(
        error.contains(&*kept.to_string_lossy()) && crashed.get(kept) == disk.get(disk.journal()),
        "{error}"
    );
}

#[test]
fn a_torn_or_damaged_journal_loses_only_the_steps_from_there_on_and_never_touches_the_file() {
    let (disk, mut document) = edited();
    let file = disk.get(FILE).unwrap();
    let path = disk.journal();
    let header = JournalHeader::read(&mut &disk.get(&path).unwrap()[..]).unwrap().to_bytes().len();
    let mut ends = vec![(header, file.clone()), (disk.get(&path).unwrap().len(), bytes_of(&document))];
    for x in [2.0, 3.0] {
        slide(&mut document, x);
        ends.push((disk.get(&path).unwrap().len(), bytes_of(&document)));
    }
    let journal = disk.get(&path).unwrap();
    for (at, is_torn) in (0..journal.len()).flat_map(|at| [(at, true), (at, false)]) {
        let mut bad = journal.clone();
        let crashed = disk.after_kill();
        if is_torn {
            bad.truncate(at)
        } else {
            bad[at] ^= 1 << (at % 8)
        }
        crashed.put(&path, &bad);
        // The first record names the base, so a damaged header loses no record.
        let is_header = !is_torn && at < header;
        let whole = if is_header { ends.last() } else { ends.iter().rfind(|(end, _)| *end <= at) };
        let opening = crashed.open_document().unwrap();
        let is_intact = is_header || (is_torn && whole.is_some_and(|(end, _)| *end == at));
        assert_eq!(opening.journal_error().is_none(), is_intact, "at {at}");
        assert!(bytes_of(&opening.latest()) == *whole.map_or(&file, |(_, state)| state), "at {at}");
        assert!(crashed.get(FILE).unwrap() == file);
        let has_later_steps = !is_torn && (header..ends[2].0).contains(&at);
        assert_eq!(crashed.get(path.with_added_extension("kept")), has_later_steps.then_some(bad), "at {at}");
    }
}

#[test]
fn beside_a_truncated_file_the_valid_journal_is_offered() {
    let (disk, document) = edited();
    let crashed = disk.after_kill();
    let file = disk.get(FILE).unwrap();
    crashed.put(FILE, &file[..file.len() / 2]);
    assert_eq!(kind_of(crashed.open_document().unwrap().last_saved()), Some(FileErrorKind::Truncated));

    let opening = crashed.open_document().unwrap();
    assert_eq!(opening.file_error().map(|error| error.kind()), Some(FileErrorKind::Truncated));
    assert!(bytes_of(opening.unsaved_work().unwrap()) == bytes_of(&document));
    opening.latest().save().unwrap();
    assert!(crashed.get(FILE).unwrap() == bytes_of(&document));
}

#[test]
fn unsaved_work_is_offered_until_it_is_declined_and_never_beside_a_file_that_is_too_new() {
    let (disk, document) = edited();
    assert_eq!(kind_of(disk.open_document()), Some(FileErrorKind::Locked));
    drop(document);
    let too_new = disk.after_kill();
    too_new.put(FILE, &preamble(3, 0));
    assert_eq!(kind_of(too_new.open_document()), Some(FileErrorKind::TooNew));

    assert!(
        disk.open_document()
            .is_ok_and(|opening| opening.unsaved_work().is_some() && !opening.file_has_changed())
    );
    drop(disk.open_document().unwrap().latest());
    assert!(disk.open_document().unwrap().unsaved_work().is_some());
    disk.open_document().unwrap().discard();
    assert_eq!(disk.names(), [Path::new(FILE)]);
}

#[test]
fn the_work_of_two_crashes_on_one_file_is_offered_in_turn() {
    let disk = disk_with_a_car();
    disk.set_fault(Fault::ReadOnlyFolder);
    let mut documents = [(); 2].map(|()| disk.open_document().unwrap().latest());
    slide(&mut documents[0], 1.0);
    slide(&mut documents[1], 2.0);
    let crashed = disk.after_kill();
    let mut offered = [(); 2].map(|()| {
        let opening = crashed.open_document().unwrap();
        let work = bytes_of(opening.unsaved_work().unwrap());
        opening.discard();
        work
    });
    let mut expected = documents.each_ref().map(bytes_of);
    offered.sort();
    expected.sort();
    assert!(offered == expected && crashed.names() == [Path::new(FILE)]);
}

#[test]
fn work_on_a_model_comes_back_under_the_models_name() {
    let disk = MemoryDisk::default();
    let mut document = disk.keep(Car::new().document);
    document.set_source("/work/car.step");
    document.start_journal(RECOVERY).unwrap();
    slide(&mut document, 1.0);
    let crashed = disk.after_kill();
    assert!(crashed.recovery().abandoned_from("/work/other.step").unwrap().is_empty());
    for _ in 0..2 {
        let [path] = &crashed.recovery().abandoned_from("/work/car.step").unwrap()[..] else {
            panic!("not one")
        };
        let opening = crashed.recovery().open(path).unwrap();
        assert!(opening.is_untitled() && opening.source() == Some("/work/car.step".as_ref()));
        let recovered = opening.latest();
        assert_eq!((recovered.path(), recovered.source()), (None, Some("/work/car.step".into())));
        assert!(bytes_of(&recovered) == bytes_of(&document));
    }
}

#[test]
fn a_base_that_a_crash_has_left_without_its_journal_is_removed() {
    let crashed = edited().0.after_kill();
    crashed.delete(crashed.journal());
    let unrelated = format!("{RECOVERY}/film.mp4.{}.part", "0".repeat(32));
    crashed.put(&unrelated, b"");
    assert!(crashed.recovery().abandoned().unwrap().is_empty());
    assert_eq!(crashed.names(), [unrelated.as_ref(), Path::new(FILE)]);
}

#[test]
fn recovered_work_outlasts_a_damaged_header_and_is_kept_if_its_base_is_damaged() {
    let (first, document) = edited();
    let disk = first.after_kill();
    let _recovered = disk.open_document().unwrap().latest();
    for (ending, is_offered) in [(".journal", true), (".base", false)] {
        let crashed = disk.after_kill();
        let path = &disk.names_ending(ending)[0];
        let mut bytes = crashed.get(path).unwrap();
        bytes[60] ^= 1;
        crashed.put(path, &bytes);
        let found = bytes_of(&crashed.open_document().unwrap().latest());
        assert_eq!(
            (found == bytes_of(&document), crashed.names_ending(".base.kept").is_empty()),
            (is_offered, is_offered)
        );
    }
}

#[test]
fn a_journal_that_is_locked_elsewhere_is_reported() {
    let crashed = edited().0.after_kill();
    let _held = Storage::lock(&crashed, &crashed.journal().with_extension("lock")).unwrap();
    assert_eq!(
        crashed.open_document().unwrap().journal_error().map(FileError::kind),
        Some(FileErrorKind::Locked)
    );
}

#[test]
fn a_journal_of_version_0_1_recovers_also_with_a_damaged_copy_and_moves_to_the_recovery_folder() {
    for damage in [None, Some(20), Some(90), Some(5000)] {
        let disk = MemoryDisk::default();
        let mut journal = OLD_JOURNAL.to_vec();
        if let Some(at) = damage {
            journal[at] ^= 4;
        }
        disk.put(FILE, VERSION_1);
        disk.put(BESIDE, &journal);
        let mut recovered = disk.open_document().unwrap().latest();
        let scene = recovered.scene();
        assert_eq!(scene.node(scene.root()).unwrap().name(), "Recovered");
        assert!(scene.attribute(Target::Document, "demo:late").unwrap().is_some());
        assert!(
            recovered.undo_steps().map(Step::name).take(2).eq(["Last", "One"])
                && recovered.undo_steps().len() == 9
        );
        assert!(disk.get(BESIDE).is_none() && disk.journal().starts_with(RECOVERY));
        assert_recovers(&disk, &recovered);
        recovered.save().unwrap();
    }
}

#[test]
fn a_document_is_not_listed_as_made_from_its_own_file() {
    let recovery = edited().0.after_kill().recovery();
    assert_eq!(recovery.abandoned().unwrap(), [Path::new(FILE)]);
    assert!(recovery.abandoned_from(FILE).unwrap().is_empty());
}
