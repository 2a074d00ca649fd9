//! A disk that fails, a process that dies and a power cut, at every operation in turn.

use std::io::ErrorKind;
use std::time::Duration;

use crate::document::Document;
use crate::document::storage::SYNC_INTERVAL;
use crate::edit::Scope;
use crate::file::FileErrorKind;
use crate::history::HistoryLimit;
use crate::tests::support::{FILE, Fault, MemoryDisk};
use crate::tests::{Car, at, bytes_of, cube_of};

/// One run of a fixed series of edits and saves, and the expectations for the disk afterwards.
struct Run {
    disk: MemoryDisk,
    document: Option<Document>,
    /// The document's bytes after each edit, undo and redo.
    states: Vec<Vec<u8>>,
    /// The index of the last state that was reported as journalled.
    journalled: usize,
    /// The index of the last state that was reported as safe from a power cut.
    durable: usize,
    journal_broke: bool,
    /// The contents that the document's file may have.
    files: Vec<Vec<u8>>,
}

pub(super) fn disk_with_a_car() -> MemoryDisk {
    let disk = MemoryDisk::default();
    disk.put(FILE, &bytes_of(&Car::new().document));
    disk
}

pub(super) fn slide(document: &mut Document, x: f64) {
    let link = document.scene().children(document.scene().root()).unwrap().next().unwrap().0;
    document.transaction("Slide", |edit| edit.set_transform(link, at(x, 0.0, 0.0))).unwrap();
}

impl Run {
    fn new(start: &MemoryDisk, fault: Fault) -> Self {
        let disk = start.after_kill();
        let first = start.get(FILE).unwrap();
        disk.set_fault(fault);
        let document = disk.open_document().ok().map(|opening| opening.latest());
        let mut run = Self {
            disk,
            document,
            states: vec![first.clone()],
            journalled: 0,
            durable: 0,
            journal_broke: false,
            files: vec![first],
        };
        if run.document.is_some() {
            run.work();
        }
        run
    }

    fn work(&mut self) {
        self.step(|document| slide(document, 1.0));
        self.step(|document| {
            let bolt = document.scene().find("/Axle[1]/Wheel[2]/Bolt[3]").unwrap();
            document
                .transaction("Grow", |edit| edit.replace_mesh(&bolt, 0, cube_of(2.0), Scope::ThisInstance))
                .unwrap();
        });
        self.step(|document| assert!(document.undo().is_some()));
        if self.document().sync_journal().is_ok() {
            self.durable = self.states.len() - 1;
        }
        self.step(|document| assert!(document.redo().is_some()));
        self.wait();
        self.save(HistoryLimit::ALL, &[]);
        self.step(|document| slide(document, 2.0));
        self.save(HistoryLimit::ALL, &[3.0, 4.0]);
        self.step(|document| slide(document, 5.0));
        self.wait();
        self.save(HistoryLimit::NONE, &[]);
        self.step(|document| assert!(document.undo().is_some()));
    }

    /// Lets one interval of the background tasks pass.
    fn wait(&mut self) {
        self.disk.run_background();
        if self.document().journal_error().is_none() {
            self.durable = self.states.len() - 1;
        }
    }

    fn document(&mut self) -> &mut Document {
        self.document.as_mut().unwrap()
    }

    fn step(&mut self, step: impl FnOnce(&mut Document)) {
        step(self.document());
        let state = bytes_of(self.document());
        self.states.push(state);
        if self.document().journal_error().is_none() {
            self.journalled = self.states.len() - 1;
        }
    }

    fn save(&mut self, history: HistoryLimit, slides_meanwhile: &[f64]) {
        let index = self.states.len() - 1;
        let file = self.document().snapshot().with_history(history).to_bytes();
        let save = self.document().begin_save().with_history(history);
        for &x in slides_meanwhile {
            self.step(|document| slide(document, x));
        }
        if save.finish().is_ok() {
            self.durable = index;
            self.journalled = self.journalled.max(index);
            // A failed folder sync does not fail the save. The old file may then return, and the journal must cover
            // that.
            if self.disk.is_name_synced(FILE) {
                self.files.clear();
            }
            assert_eq!(self.document().is_modified(), !slides_meanwhile.is_empty());
        } else {
            assert!(self.document().is_modified());
        }
        self.files.push(file);
        self.journal_broke |= self.document().journal_error().is_some();
    }

    /// Asserts that the file is intact, and that reopening gives the state with the index `oldest` or a later state.
    #[track_caller]
    fn assert_recovers(&self, disk: &MemoryDisk, oldest: usize, fault: Fault) {
        assert!(self.files.contains(&disk.get(FILE).unwrap()), "{fault:?}: the file is neither old nor new");
        let opening = disk.open_document().unwrap();
        assert!(
            !opening.file_has_changed() || self.journal_broke,
            "{fault:?}: a save was taken for a stranger's"
        );
        let found = bytes_of(&opening.latest());
        let stripped = |bytes: &Vec<u8>| {
            Document::read(&bytes[..]).unwrap().snapshot().with_history(HistoryLimit::NONE).to_bytes()
        };
        assert!(
            self.states[oldest..].iter().any(|state| *state == found || stripped(state) == found),
            "{fault:?}: work was lost"
        );
    }
}

#[test]
fn whichever_operation_fails_or_is_the_last_reopening_loses_nothing_that_was_reported_safe() {
    let start = disk_with_a_car();
    let operations = Run::new(&start, Fault::None).disk.operations();
    assert!(operations > 80);
    for fault in (1..=operations + 1).flat_map(|number| [Fault::At(number), Fault::From(number)]) {
        let run = Run::new(&start, fault);
        run.assert_recovers(&run.disk.after_kill(), run.journalled, fault);
        for disk in &run.disk.after_power_cuts() {
            run.assert_recovers(disk, run.durable, fault);
        }
    }
}

#[test]
fn a_power_cut_takes_only_the_steps_since_the_background_last_ran_and_no_edit_waits_for_a_sync() {
    assert!(SYNC_INTERVAL <= Duration::from_millis(250));
    let disk = disk_with_a_car();
    let mut titled = disk.open_document().unwrap().latest();
    for round in 0..3 {
        let syncs = disk.syncs();
        for x in 0..20 {
            slide(&mut titled, f64::from(20 * round + x));
        }
        assert_eq!(disk.syncs(), syncs);
        let recovered =
            |disk: &MemoryDisk| bytes_of(&disk.open_document().unwrap().latest()) == bytes_of(&titled);
        assert!(!disk.after_power_cuts().iter().all(recovered), "the power cut is too gentle");
        disk.run_background();
        assert!(disk.after_power_cuts().iter().all(recovered));
    }
    let syncs = disk.syncs();
    disk.run_background();
    assert_eq!(disk.syncs(), syncs, "an idle document keeps the disk busy");
}

#[test]
fn a_crash_during_recovery_loses_nothing_either() {
    let crashed = Run::new(&disk_with_a_car(), Fault::None);
    for number in 1..45 {
        let disk = crashed.disk.after_kill();
        disk.set_fault(Fault::From(number));
        let _recovering = disk.open_document().map(|opening| opening.latest());
        for after in disk.after_power_cuts() {
            assert!(bytes_of(&after.open_document().unwrap().latest()) == *crashed.states.last().unwrap());
        }
    }
}

#[test]
fn a_disk_that_fills_at_any_offset_gives_an_error_and_leaves_the_old_file_and_the_modified_flag() {
    let disk = disk_with_a_car();
    let old = disk.get(FILE).unwrap();
    let mut document = disk.open_document().unwrap().latest();
    slide(&mut document, 1.0);
    disk.run_background();
    let new = bytes_of(&document);
    for room in 0..new.len() {
        disk.set_fault(Fault::FreeBytes(room));
        assert_eq!(document.save().unwrap_err().kind(), FileErrorKind::Io(ErrorKind::StorageFull));
        assert!(disk.get(FILE).unwrap() == old && document.is_modified() && disk.names().len() == 3);
        assert!(document.snapshot().write(&mut vec![0; room][..]).is_err());
    }
    // With no room for a new journal, the old one serves on.
    disk.set_fault(Fault::None);
    let save = document.begin_save();
    slide(&mut document, 2.0);
    disk.set_fault(Fault::FreeBytes(new.len() + 100));
    save.finish().unwrap();
    assert!(disk.get(FILE).unwrap() == new && document.journal_error().is_none());
    assert!(bytes_of(&disk.after_kill().open_document().unwrap().latest()) == bytes_of(&document));
}

#[test]
fn a_journal_that_cannot_be_written_says_so_and_starts_anew_with_the_next_save_or_sync() {
    for restart in [Document::save, Document::sync_journal] {
        let disk = disk_with_a_car();
        let mut document = disk.open_document().unwrap().latest();
        disk.set_fault(Fault::FreeBytes(10));
        for x in [1.0, 2.0] {
            slide(&mut document, x);
        }
        for error in [document.journal_error().unwrap(), document.sync_journal().unwrap_err()] {
            assert!(
                error.to_string().ends_with(".journal: the journal cannot be written: no storage space"),
                "{error}"
            );
        }
        disk.set_fault(Fault::None);
        restart(&mut document).unwrap();
        slide(&mut document, 3.0);
        assert!(bytes_of(&disk.after_kill().open_document().unwrap().latest()) == bytes_of(&document));
    }
}
