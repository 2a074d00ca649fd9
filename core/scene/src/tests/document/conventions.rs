//! The unit and the up axis, which an edit may correct.

use crate::document::Document;
use crate::model::{Unit, UpAxis};
use crate::scene::Scene;
use crate::tests::support::{FILE, MemoryDisk};
use crate::tests::{Car, bytes_of};

/// A scene in millimetres with z up, then in inches, and then with y up. Never regenerate it.
const FIXTURE: &[u8] = include_bytes!("../../../fixtures/conventions-version-2.pleach");
const STATES: [(Option<Unit>, UpAxis); 3] =
    [(Some(Unit::Millimeter), UpAxis::Z), (Some(Unit::Inch), UpAxis::Z), (Some(Unit::Inch), UpAxis::Y)];

fn conventions(document: &Document) -> (Option<Unit>, UpAxis) {
    (document.scene().unit(), document.scene().up_axis())
}

fn in_millimetres() -> Document {
    Document::new(Scene::new().with_unit(Unit::Millimeter))
}

#[track_caller]
fn assert_has_all_states(mut document: Document) {
    assert_eq!((conventions(&document), document.undo_steps().len()), (STATES[2], 2));
    for step in [0, 1, 2] {
        document.jump_to(step);
        assert_eq!(conventions(&Document::read(&bytes_of(&document)[..]).unwrap()), STATES[step]);
    }
}

#[test]
fn corrections_are_undone_in_a_saved_a_recovered_and_a_replicated_document() {
    let disk = MemoryDisk::default();
    let mut document = disk.keep(in_millimetres());
    document.save_as(FILE).unwrap();
    let (start, mut feed) = document.feed();
    document.transaction("Unit", |edit| edit.set_unit(Unit::Inch)).unwrap();
    document.transaction("Up axis", |edit| edit.set_up_axis(UpAxis::Y)).unwrap();
    document.transaction("Nothing", |edit| edit.set_up_axis(UpAxis::Y)).unwrap();

    let mut replica = Document::read(&start[..]).unwrap();
    replica.apply_records(&feed.read(&document).concat()).unwrap();
    let recovered = disk.after_kill().open_document().unwrap().latest();
    [document, replica, recovered, Document::read(FIXTURE).unwrap()]
        .into_iter()
        .for_each(assert_has_all_states);
}

#[test]
fn a_correction_changes_no_coordinate() {
    let mut car = Car::new();
    let bounds = |car: &Car| car.scene().world_bounds(car.scene().root_instance());
    let before = bounds(&car);
    car.edit(|edit| edit.set_unit(Unit::Inch).and_then(|()| edit.set_up_axis(UpAxis::Y)));
    assert_eq!((bounds(&car), conventions(&car.document)), (before, STATES[2]));
}

#[test]
fn a_save_leaves_out_what_an_open_gesture_has_corrected() {
    let mut document = in_millimetres();
    let gesture = document.begin_gesture("Try").unwrap();
    for unit in [Unit::Inch, Unit::Meter] {
        document.update_gesture(&gesture, |edit| edit.set_unit(unit)).unwrap();
    }
    assert_eq!(conventions(&Document::read(&bytes_of(&document)[..]).unwrap()), STATES[0]);
    document.rename_gesture(&gesture, "Set the unit");
    document.end_gesture(gesture).unwrap();
    assert_eq!(document.undo_steps().next().unwrap().name(), "Set the unit");
}
