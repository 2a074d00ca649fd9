//! A disk that fails, a process that dies and a power cut, at every operation in turn.

use std::io::ErrorKind;

use super::memory::{FILE, Fault, JOURNAL, Memory};
use super::{Car, at, bytes_of, cube_of};
use crate::file::preamble;
use crate::{Document, FileErrorKind, HistoryLimit, Scope};

const KEPT: &str = "/car.pleach.journal.kept";

/// One run of the same work, and what may be expected of the disk after it.
struct Run {
    disk: Memory,
    document: Option<Document>,
    /// The document after each operation on it.
    states: Vec<Vec<u8>>,
    /// The last of those that was reported as journalled, and as safe from a power cut.
    journalled: usize,
    durable: usize,
    journal_broke: bool,
    /// What the file may hold.
    files: Vec<Vec<u8>>,
}

fn disk_with_a_car() -> Memory {
    let disk = Memory::default();
    disk.put(FILE, &bytes_of(&Car::new().document));
    disk
}

fn slide(document: &mut Document, x: f64) {
    let link = document.scene().children(document.scene().root()).unwrap().next().unwrap().0;
    document.transaction("Slide", |edit| edit.set_transform(link, at(x, 0.0, 0.0))).unwrap();
}

impl Run {
    fn new(start: &Memory, fault: Fault) -> Self {
        let (disk, first) = (start.after_kill(), start.get(FILE).unwrap());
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
        self.save(HistoryLimit::ALL, &[]);
        self.step(|document| slide(document, 2.0));
        self.save(HistoryLimit::ALL, &[3.0, 4.0]);
        self.step(|document| slide(document, 5.0));
        self.save(HistoryLimit::NONE, &[]);
        self.step(|document| assert!(document.undo().is_some()));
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
        let (index, file) =
            (self.states.len() - 1, self.document().snapshot().with_history(history).to_bytes());
        let save = self.document().begin_save().with_history(history);
        slides_meanwhile.iter().for_each(|&x| self.step(|document| slide(document, x)));
        if save.finish().is_ok() {
            (self.durable, self.journalled) = (index, self.journalled.max(index));
            self.files.clear();
            assert_eq!(self.document().is_modified(), !slides_meanwhile.is_empty());
        } else {
            assert!(self.document().is_modified());
        }
        self.files.push(file);
        self.journal_broke |= self.document().journal_error().is_some();
    }

    /// The file is whole, and reopening gives a state no older than the one with this index.
    #[track_caller]
    fn assert_recovers(&self, disk: &Memory, oldest: usize, fault: Fault) {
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
        run.disk.after_power_cuts().iter().for_each(|disk| run.assert_recovers(disk, run.durable, fault));
    }
}

#[test]
fn a_crash_during_recovery_loses_nothing_either() {
    let crashed = Run::new(&disk_with_a_car(), Fault::None);
    for number in 1..30 {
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
    let (old, mut document) = (disk.get(FILE).unwrap(), disk.open_document().unwrap().latest());
    slide(&mut document, 1.0);
    let new = bytes_of(&document);
    for room in 0..new.len() {
        disk.set_fault(Fault::Room(room));
        assert_eq!(document.save().unwrap_err().kind(), FileErrorKind::Io(ErrorKind::StorageFull));
        assert!(disk.get(FILE).unwrap() == old && document.is_modified() && disk.names().len() == 2);
        assert!(document.snapshot().write(&mut vec![0; room][..]).is_err());
    }
    // With no room for a new journal, the old one serves on.
    disk.set_fault(Fault::Room(new.len() + 100));
    document.save().unwrap();
    assert!(disk.get(FILE).unwrap() == new && !document.is_modified() && document.journal_error().is_none());
}

#[test]
fn a_journal_that_cannot_be_written_says_so_and_starts_anew_with_the_next_save() {
    let disk = disk_with_a_car();
    let mut document = disk.open_document().unwrap().latest();
    disk.set_fault(Fault::Room(10));
    slide(&mut document, 1.0);
    disk.set_fault(Fault::None);
    slide(&mut document, 2.0);
    let error = document.sync_journal().unwrap_err();
    assert!(error.to_string().starts_with("/car.pleach.journal: the journal cannot be written"), "{error}");
    document.save().unwrap();
    slide(&mut document, 3.0);
    assert!(bytes_of(&disk.after_kill().open_document().unwrap().latest()) == bytes_of(&document));
}

#[test]
fn a_torn_or_damaged_journal_loses_only_the_steps_from_there_on_and_never_touches_the_file() {
    let disk = disk_with_a_car();
    let (file, mut document) = (disk.get(FILE).unwrap(), disk.open_document().unwrap().latest());
    let mut ends = vec![(disk.get(JOURNAL).unwrap().len(), file.clone())];
    for x in [1.0, 2.0, 3.0] {
        slide(&mut document, x);
        ends.push((disk.get(JOURNAL).unwrap().len(), bytes_of(&document)));
    }
    let journal = disk.get(JOURNAL).unwrap();
    for (at, is_torn) in (0..journal.len()).flat_map(|at| [(at, true), (at, false)]) {
        let (mut bad, crashed) = (journal.clone(), disk.after_kill());
        if is_torn {
            bad.truncate(at)
        } else {
            bad[at] ^= 1 << (at % 8)
        }
        crashed.put(JOURNAL, &bad);
        let (opening, whole) = (crashed.open_document().unwrap(), ends.iter().rfind(|(end, _)| *end <= at));
        let is_sound = is_torn && whole.is_some_and(|(end, _)| *end == at);
        assert_eq!(opening.journal_error().is_none(), is_sound);
        assert!(bytes_of(&opening.latest()) == *whole.map_or(&file, |(_, state)| state), "at {at}");
        assert!(crashed.get(FILE).unwrap() == file);
        assert_eq!(crashed.get(KEPT), (!is_sound).then_some(bad));
    }
}

#[test]
fn beside_a_truncated_file_the_valid_journal_is_offered() {
    let disk = disk_with_a_car();
    let mut document = disk.open_document().unwrap().latest();
    slide(&mut document, 1.0);
    let (crashed, file) = (disk.after_kill(), disk.get(FILE).unwrap());
    crashed.put(FILE, &file[..file.len() / 2]);
    assert_eq!(crashed.open_document().unwrap().last_saved().unwrap_err().kind(), FileErrorKind::Truncated);

    let opening = crashed.open_document().unwrap();
    assert_eq!(opening.file_error().map(|error| error.kind()), Some(FileErrorKind::Truncated));
    assert!(bytes_of(opening.unsaved_work().unwrap()) == bytes_of(&document));
    opening.latest().save().unwrap();
    assert!(crashed.get(FILE).unwrap() == bytes_of(&document));
}

#[test]
fn unsaved_work_is_offered_until_it_is_declined_and_a_replaced_file_is_pointed_out() {
    let disk = disk_with_a_car();
    let document = disk.open_document().unwrap().latest();
    assert!(disk.after_kill().open_document().unwrap().unsaved_work().is_none());
    assert_eq!(disk.open_document().unwrap_err().kind(), FileErrorKind::Locked);
    slide(&mut { document }, 1.0);
    assert!(
        disk.open_document()
            .is_ok_and(|opening| opening.unsaved_work().is_some() && !opening.file_has_changed())
    );
    drop(disk.open_document().unwrap().latest());

    let mut elsewhere = Document::read(&disk.get(FILE).unwrap()[..]).unwrap();
    slide(&mut elsewhere, 2.0);
    let other = bytes_of(&elsewhere);
    disk.put(FILE, &other);
    let opening = disk.open_document().unwrap();
    assert!(opening.unsaved_work().is_some() && opening.file_has_changed());
    assert!(bytes_of(&opening.last_saved().unwrap()) == other && disk.get(JOURNAL).is_none());
}

#[test]
fn a_journal_never_replaces_a_file_that_is_too_new_or_of_another_document() {
    let disk = disk_with_a_car();
    slide(&mut disk.open_document().unwrap().latest(), 1.0);
    let (journal, other) = (disk.get(JOURNAL), bytes_of(&Document::default()));
    disk.put(FILE, &preamble(2, 0));
    assert_eq!(disk.open_document().unwrap_err().kind(), FileErrorKind::TooNew);
    disk.put(FILE, &other);
    let declined = disk.after_kill();
    declined.open_document().unwrap().discard();
    assert!(declined.get(KEPT) == journal);
    assert!(bytes_of(&disk.open_document().unwrap().latest()) == other && disk.get(KEPT) == journal);
}

#[test]
fn saving_destroys_neither_a_file_that_was_replaced_meanwhile_nor_the_journal_of_a_crash() {
    let disk = disk_with_a_car();
    let mut document = disk.open_document().unwrap().latest();
    slide(&mut document, 1.0);
    let (crashed, theirs) = (disk.after_kill(), bytes_of(&Document::default()));
    disk.put(FILE, &theirs);
    assert!(
        document.save().is_err_and(|error| error.kind() == FileErrorKind::Changed)
            && disk.get(FILE).unwrap() == theirs
    );
    document.save_as(FILE).and_then(|()| document.save()).unwrap();

    let journal = crashed.get(JOURNAL);
    crashed.put(KEPT, b"an older one");
    crashed.keep(Document::default()).save_as(FILE).unwrap();
    assert_eq!(crashed.get("/car.pleach.journal.kept2"), journal);
}
