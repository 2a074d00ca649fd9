//! Files and records that are damaged, invalid or fuzzed.

use std::collections::BTreeMap;

use fastrand::Rng;
use pleach_geometry::glam::{DAffine3, DVec3};
use pleach_geometry::{ArrayKind, Camera, Material, Ray, compress};

use crate::batching::InstanceRanges;
use crate::document::Document;
use crate::edit::Scope;
use crate::file::{
    EncodedFile, Envelope, FileErrorKind, Section, Snapshot, VERSION, load, preamble, read_table,
};
use crate::graph::Change;
use crate::history::HistoryLimit;
use crate::instance::Target;
use crate::model::{Link, LinkId, SavedView};
use crate::tests::support::runs_from_above;
use crate::tests::{Car, bytes_of, rounds};

pub(super) const FIXTURE: &[u8] = include_bytes!("../../../fixtures/version-2.pleach");

/// The sections, uncompressed. The last holds the assets, which stay compressed.
pub(super) fn sections_of(mut bytes: &[u8]) -> Vec<Section> {
    let table = read_table(&mut bytes).unwrap();
    let sections = table.entries.iter().map(|entry| {
        let stored =
            Section { tag: entry.tag, flags: entry.flags, bytes: entry.read_unchecked(&mut bytes).unwrap() };
        Section { tag: entry.tag, flags: entry.flags & 1, bytes: stored.contents(VERSION).unwrap().into() }
    });
    sections.collect()
}

/// Assembles a file with valid checksums.
pub(super) fn file_of(sections: Vec<Section>) -> Vec<u8> {
    EncodedFile::of_sections(VERSION, sections).to_bytes()
}

#[track_caller]
fn assert_refused(bytes: &[u8], kind: FileErrorKind, cause: &str) {
    let error = Document::read(bytes).unwrap_err();
    assert!(error.kind() == kind && error.to_string().contains(cause), "{error}");
}

#[test]
fn every_truncation_and_every_flipped_bit_gives_the_right_error() {
    assert_refused(&[], FileErrorKind::Truncated, "empty");
    for length in 1..FIXTURE.len() {
        assert_refused(&FIXTURE[..length], FileErrorKind::Truncated, "truncated");
    }
    let assets = FIXTURE.len() - sections_of(FIXTURE).pop().unwrap().bytes.len();
    for (at, bit) in (0..FIXTURE.len())
        .flat_map(|at| (0..8).map(move |bit| (at, bit)))
        .filter(|(at, bit)| *at < 64 || at % 8 == *bit)
    {
        let mut bytes = FIXTURE.to_vec();
        bytes[at] ^= 1 << bit;
        // An asset is checked when it is needed, and a blob is needed at once.
        match load(&mut &bytes[..]) {
            Ok((_, file)) if at >= assets => assert!(file.check_assets().is_err()),
            _ => assert_refused(&bytes, FileErrorKind::Damaged, "damaged"),
        }
    }
    assert_refused(&[FIXTURE, b"\n"].concat(), FileErrorKind::Damaged, "goes on after");
}

#[test]
fn foreign_and_newer_files_are_told_apart_and_no_claimed_length_is_believed() {
    for foreign in [&b"PK"[..], b"glTF\x02\0\0\0 and so on, for a good while"] {
        assert_refused(foreign, FileErrorKind::Foreign, "not a Pleach document");
    }
    assert_eq!(Document::read(std::io::repeat(0)).unwrap_err().kind(), FileErrorKind::Foreign);
    assert_refused(&preamble(3, 0), FileErrorKind::TooNew, "format version 3");
    assert_refused(&preamble(1, u32::MAX), FileErrorKind::Truncated, "truncated");
    assert_refused(&file_of(Vec::new()), FileErrorKind::Invalid, "section HEAD: it is missing");

    let huge = [253, 0, 0, 0, 0, 0, 0, 0, 0x10];
    let false_lengths: [(&[u8; 4], &[&[u8]]); 5] = [
        (b"GRPH", &[&huge]),
        (b"GRPH", &[&[1, 0, 2], &huge]),
        (b"SLCT", &[&huge, &huge]),
        (b"HIST", &[&huge, &huge]),
        (b"INDX", &[&huge]),
    ];
    for (tag, bytes) in false_lengths {
        let mut sections = sections_of(FIXTURE);
        sections.iter_mut().find(|section| section.tag == *tag).unwrap().bytes = bytes.concat();
        assert_refused(&file_of(sections), FileErrorKind::Invalid, std::str::from_utf8(tag).unwrap());
    }

    // A section unpacks to no more than it declares, and declares no more than the limit.
    let zeros = compress([(ArrayKind::Bytes, vec![0; 1 << 20])]);
    for (declared, cause) in
        [(1000_u64, "stated length"), (1 << 32, "stated length"), (1 << 33, "limit of 4 GiB")]
    {
        let mut sections = sections_of(FIXTURE);
        sections[1] =
            Section { tag: *b"GRPH", flags: 3, bytes: [&declared.to_le_bytes(), &zeros[..]].concat() };
        assert_refused(&file_of(sections), FileErrorKind::Invalid, cause);
    }
}

#[test]
fn a_cycle_or_a_history_that_does_not_fit_is_refused() {
    let mut car = Car::new();
    let bolts = car.bolts();
    let wheel = car.wheel;
    let axle = car.axle;
    car.edit(|edit| edit.delete(&bolts[..1], Scope::AllUses));
    let with = |change: Change| {
        let snapshot = car.document.snapshot();
        Snapshot { contents: [&snapshot.contents[..], &[change]].concat().into(), ..snapshot }.to_bytes()
    };
    let link = |id, parent, child| Change::LinkAdded {
        id,
        link: Link::new(parent, child, DAffine3::IDENTITY),
        next: None,
    };
    let free = car.bolt_links[0];
    let unissued = LinkId(1000.try_into().unwrap());
    assert_refused(&with(link(free, wheel, axle)), FileErrorKind::Invalid, "cycle");
    assert_refused(
        &with(link(free, axle, wheel)),
        FileErrorKind::Invalid,
        "section HIST: a change does not fit",
    );
    let id = car.bolt_links[1];
    let mut before = Box::new(car.scene().link(id).unwrap().clone());
    before.transform.translation.x = -0.0;
    let signed = Change::LinkChanged { id, after: before.clone(), before };
    assert_refused(&with(signed), FileErrorKind::Invalid, "not the present one");
    assert_refused(&with(link(unissued, axle, wheel)), FileErrorKind::Invalid, "id 1000");
}

#[test]
fn a_file_that_removes_an_object_in_use_or_reuses_an_id_is_refused() {
    let mut car = Car::new();
    let bolts = car.bolts();
    let [first, second, ..] = car.bolt_links;
    let (paint, view, spare) = car.edit(|edit| {
        let paint = edit.add_material(Material::default())?;
        let spare = edit.add_group("Spare")?;
        let view = edit.add_saved_view(SavedView::new("View", Camera::default()))?;
        edit.set_visible([&bolts[0]], false)?;
        let targets: [Target; 4] = [second.into(), paint.into(), view.into(), spare.into()];
        targets.into_iter().try_for_each(|target| edit.set_attribute(target, "test:note", 1))?;
        Ok((paint, view, spare))
    });
    let scene = car.scene();
    let snapshot = car.document.snapshot().with_history(HistoryLimit::NONE);
    let unlink = |id| Change::LinkRemoved {
        id,
        link: scene.link(id).unwrap().clone(),
        next: scene.graph.next_sibling(id).unwrap(),
    };
    let remove = |id| Change::NodeRemoved { id, node: scene.node(id).unwrap().clone() };
    for removal in [
        unlink(first),
        unlink(second),
        remove(car.bolt),
        remove(spare),
        Change::MaterialRemoved { id: paint, material: scene.material(paint).unwrap().clone() },
        Change::SavedViewChanged {
            id: view,
            before: scene.saved_view(view).cloned().ok().map(Box::new),
            after: None,
        },
    ] {
        let contents = [&snapshot.contents[..], &[removal]].concat().into();
        assert_refused(
            &Snapshot { contents, ..snapshot.clone() }.to_bytes(),
            FileErrorKind::Invalid,
            "in use",
        );
    }

    let mut snapshot = snapshot;
    let removal = unlink(car.bolt_links[4]);
    snapshot.history.push(
        "Again".into(),
        vec![removal.clone(), removal.inverse()].into(),
        Default::default(),
        Default::default(),
    );
    assert_refused(&snapshot.to_bytes(), FileErrorKind::Invalid, "used twice");
}

pub(super) fn mutate(bytes: &mut Vec<u8>, rng: &mut Rng) {
    for _ in 0..rng.choice([1, 1, 1, 2, 5]).unwrap() {
        let Some(at) = rng.choice(0..bytes.len()) else { return };
        let end = bytes.len().min(at + rng.usize(1..160));
        match rng.u32(..12) {
            0 => drop(bytes.drain(at..end)),
            1 => drop(bytes.splice(at..at, bytes[at..end].to_vec())),
            2 => drop(
                bytes.splice(at..=at, [253].into_iter().chain((rng.u64(..) >> rng.u32(..64)).to_le_bytes())),
            ),
            3 => {
                let number = rng.choice([f64::NAN, f64::MAX, -1e200, 1e-320, 0.0]).unwrap();
                for (old, new) in bytes[at..].iter_mut().zip(number.to_le_bytes()) {
                    *old = new;
                }
            }
            4..7 => bytes[at] ^= 1 << rng.u32(..8),
            // Most ids, counts and variants are small.
            _ => bytes[at] = rng.u8(..40),
        }
    }
}

/// Checks that an accepted document works: undo and redo of every step, queries, an edit and saving.
fn exercise(mut document: Document) {
    let bytes = bytes_of(&document);
    assert!(bytes_of(&Document::read(&bytes[..]).unwrap()) == bytes);
    document.jump_to(usize::MAX);
    loop {
        let scene = document.scene();
        _ = runs_from_above(scene, None, 50.0);
        _ = runs_from_above(
            scene,
            Some(&InstanceRanges::new(scene.selection().iter().cloned().collect())),
            50.0,
        );
        _ = (
            scene.pick(&Ray::new(DVec3::Z * 50.0, DVec3::NEG_Z).unwrap()),
            scene.tight_bounds(scene.root_instance()),
        );
        assert!(scene.selection().iter().all(|item| scene.is_alive(item)));
        if document.undo().is_none() {
            break;
        }
    }
    document.jump_to(usize::MAX);
    let edited = document.transaction("Edit", |edit| {
        let root = edit.root_instance();
        let groups = edit
            .child_instances(&root)?
            .filter(|child| edit.node(child.node()).is_ok_and(|node| node.is_group()));
        edit.ungroup(groups.collect::<Vec<_>>(), Scope::ThisInstance)?;
        edit.purge()
    });
    assert!(edited.is_err() || Document::read(&bytes_of(&document)[..]).is_ok());
}

#[test]
fn fuzzed_contents_under_a_valid_checksum_are_refused_or_work() {
    let sections = sections_of(FIXTURE);
    let mut outcomes = BTreeMap::<_, u64>::new();
    for seed in 0..rounds(4000) {
        let mut sections = sections.clone();
        let mut rng = Rng::with_seed(seed);
        let index = if rng.u32(..4) > 0 {
            rng.choice([1, 3, 3, 4]).unwrap()
        } else {
            rng.usize(..sections.len() - 1)
        };
        mutate(&mut sections[index].bytes, &mut rng);
        let outcome = Document::read(&file_of(sections)[..]).map(exercise);
        // The index holds the checksums of the assets.
        let is_expected =
            |kind| kind == FileErrorKind::Invalid || (kind == FileErrorKind::Damaged && index == 4);
        assert!(outcome.as_ref().err().is_none_or(|error| is_expected(error.kind())));
        *outcomes.entry(outcome.is_ok()).or_default() += 1;
    }
    assert!(outcomes[&true] > 100 && outcomes[&false] > 100, "{outcomes:?}");
}

#[test]
fn fuzzed_records_under_a_valid_checksum_are_refused_without_a_trace_or_work() {
    let mut source = Document::default();
    let (start, mut feed) = source.feed();
    super::fixture::build(&mut source, VERSION);
    let records = feed.read(&source);
    let mut outcomes = BTreeMap::<_, u64>::new();
    for seed in 0..rounds(1000) {
        let mut copy = Document::read(&start[..]).unwrap();
        let mut rng = Rng::with_seed(seed);
        let index = rng.usize(..records.len());
        copy.apply_records(&records[..index].concat()).unwrap();
        let Envelope { mut before, mut body, .. } =
            Envelope::read(&mut &records[index][..]).unwrap().unwrap();
        mutate(&mut body, &mut rng);
        let bytes = bytes_of(&copy);
        let is_accepted = copy.apply_records(&before.wrap(&body)).is_ok();
        if is_accepted {
            exercise(copy)
        } else {
            assert!(bytes_of(&copy) == bytes)
        }
        *outcomes.entry(is_accepted).or_default() += 1;
    }
    assert!(outcomes[&true] > 100 && outcomes[&false] > 100, "{outcomes:?}");
}
