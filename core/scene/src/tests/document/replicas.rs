//! Feeds, and the records that a replica accepts and refuses.

use crate::attribute::Blob;
use crate::document::Document;
use crate::edit::{Duplicate, Scope};
use crate::file::{FileErrorKind, JournalHeader};
use crate::scene::Listener;
use crate::tests::support::{FILE, MemoryDisk};
use crate::tests::{Car, at, bytes_of};

/// A car, its bytes at the start, and the records of three moves.
fn three_moves() -> (Car, Vec<u8>, Vec<Vec<u8>>) {
    let mut car = Car::new();
    let (start, mut feed) = car.document.feed();
    let links = car.bolt_links;
    for &link in &links[..3] {
        car.edit(|edit| edit.set_transform(link, at(1.0, 0.0, 0.0)));
    }
    let records = feed.read(&car.document);
    (car, start, records)
}

#[test]
fn the_journals_own_records_are_those_of_a_feed() {
    let disk = MemoryDisk::default();
    let mut car = Car::new();
    car.document = disk.keep(car.document);
    car.document.save_as(FILE).unwrap();
    let (_, mut feed) = car.document.feed();
    let bolts = car.bolts();
    car.edit(|edit| edit.delete(&bolts[..2], Scope::ThisInstance));
    car.document.undo();

    let journal = disk.get(disk.journal()).unwrap();
    let mut listener = Listener::new();
    let mut records = &journal[..];
    JournalHeader::read(&mut records).unwrap();
    let mut replica = Document::read(&disk.get(FILE).unwrap()[..]).unwrap();
    listener.read(replica.scene());
    replica.apply_records(records).unwrap();
    assert!(bytes_of(&replica) == bytes_of(&car.document) && records == feed.read(&car.document).concat());
    assert!(listener.read(replica.scene()).iter().count() > 10);
}

#[test]
fn a_record_that_is_skipped_repeated_foreign_or_damaged_is_refused_and_changes_nothing() {
    let (car, start, records) = three_moves();
    let (_, _, foreign) = three_moves();
    let mut replica = Document::read(&start[..]).unwrap();
    replica.apply_records(&records[0]).unwrap();
    let before = bytes_of(&replica);
    let mut damaged = records[1].clone();
    damaged[60] ^= 4;
    for (record, kind, cause) in [
        (&records[2][..], FileErrorKind::Misfit, "record 3 does not fit: the next for this copy is record 2"),
        (&records[0], FileErrorKind::Misfit, "record 1 does not fit"),
        (&foreign[1], FileErrorKind::Misfit, "another document"),
        (&damaged, FileErrorKind::Damaged, "checksum"),
        (&records[1][..99], FileErrorKind::Truncated, "truncated"),
        (&start, FileErrorKind::Foreign, "other than a record"),
    ] {
        let error = replica.apply_records(record).unwrap_err();
        assert!(
            error.kind() == kind && error.to_string().contains(cause) && bytes_of(&replica) == before,
            "{error}"
        );
    }
    replica.apply_records(&records[1..].concat()).unwrap();
    assert!(bytes_of(&replica) == bytes_of(&car.document));
}

#[test]
fn an_edited_replica_refuses_even_a_record_that_would_apply() {
    let (_, start, records) = three_moves();
    let mut replica = Document::read(&start[..]).unwrap();
    replica.transaction("Own", |edit| edit.rename_node(edit.root(), "Mine")).unwrap();
    assert!(replica.apply_records(&records[0]).unwrap_err().to_string().contains("has been edited"));
}

#[test]
fn a_feed_takes_the_selection_only_from_its_own_document() {
    let mut car = Car::new();
    let mut other = Car::new();
    let (_, mut feed) = car.document.feed();
    car.document.selection_mut().invert().unwrap();
    other.document.selection_mut().invert().unwrap();
    assert_eq!([&other, &car, &car].map(|each| feed.read(&each.document).len()), [0, 1, 0]);
}

#[test]
fn a_record_does_not_repeat_what_the_scene_already_has() {
    let mut car = Car::new();
    let bolts = car.bolts();
    let part = car.bolt;
    let (_, mut feed) = car.document.feed();
    car.edit(|edit| edit.set_attribute(part, "test:solid", Blob::new(vec![7; 50_000])));
    car.edit(|edit| edit.duplicate(&bolts[..1], Duplicate::Copy, Scope::AllUses));
    car.edit(|edit| edit.rename_node(part, "Screw"));
    let lengths: Vec<_> = feed.read(&car.document).iter().map(Vec::len).collect();
    assert!(lengths[0] > 50_000 && lengths[1] < 300 && lengths[2] < 150, "{lengths:?}");
}
