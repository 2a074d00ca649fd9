//! Meshes that stay in their file until they are needed, and what happens to that file meanwhile.

use std::path::PathBuf;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::{fs, io};

use fastrand::Rng;
use pleach_geometry::glam::{DVec3, Vec3};
use pleach_geometry::{
    ArrayKind, AssetError, ByteSource, Digest, ExactHandle, Fetcher, Mesh, MeshBuilder, MeshHandle, Packed,
    Ray, StoredBytes, StoredMesh, Topology, Usage, Waiting, primitives,
};

use super::malformed::{FIXTURE, mutate};
use crate::document::{Document, Recovery};
use crate::error::SceneError;
use crate::model::{Body, NodeId};
use crate::scene::Scene;
use crate::tests::support::{FILE, MemoryDisk};
use crate::tests::{at, bytes_of, rounds};

const PARTS: usize = 20;

/// Bytes that count what is read of them, and can be changed from outside.
#[derive(Clone)]
struct Source(Arc<(Mutex<Vec<u8>>, AtomicU64)>);

impl Source {
    fn of(bytes: Vec<u8>) -> Self {
        Self(Arc::new((bytes.into(), 0.into())))
    }

    fn take_count(&self) -> usize {
        self.0.1.swap(0, Relaxed) as usize
    }
}

impl ByteSource for Source {
    fn size(&self) -> io::Result<u64> {
        self.0.0.lock().unwrap().size()
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        self.0.1.fetch_add(buffer.len() as u64, Relaxed);
        self.0.0.lock().unwrap().read_at(offset, buffer)
    }
}

/// Random triangles in the unit cube, which no compression can shrink by much.
fn rubble(seed: usize, triangles: usize) -> Arc<Mesh> {
    let mut rng = Rng::with_seed(seed as u64);
    let corners = (0..3 * triangles).map(|_| Vec3::new(rng.f32(), rng.f32(), rng.f32()));
    MeshBuilder::new(Topology::Triangles, corners.collect()).build().unwrap()
}

/// A row of parts along x, each with a mesh of its own.
fn row(triangles: usize) -> Document {
    let mut scene = Scene::new();
    let built = scene.edit(|edit| {
        (0..PARTS).try_for_each(|index| {
            let part = edit.add_part(format!("Part {index}"), [Body::new(rubble(index, triangles), None)])?;
            edit.add_child(edit.root(), part, at(2.0 * index as f64, 0.0, 0.0)).map(drop)
        })
    });
    built.map(|()| Document::new(scene)).unwrap()
}

fn part(document: &Document, index: usize) -> NodeId {
    document.scene().find(&format!("Part {index}")).unwrap().node()
}

fn mesh(document: &Document, index: usize) -> Result<Arc<Mesh>, SceneError> {
    document.scene().load_mesh(part(document, index), 0)
}

fn is_hit(document: &Document, index: usize) -> Result<bool, SceneError> {
    let ray = Ray::new(DVec3::new(2.0 * index as f64 + 0.5, 0.5, 9.0), DVec3::NEG_Z)?;
    Ok(document.scene().pick(&ray)?.is_some())
}

fn nudge(document: &mut Document) {
    let link = document.scene().find("Part 0").unwrap().link().unwrap();
    document.transaction("Move", |edit| edit.set_transform(link, at(0.0, 0.0, 1.0))).unwrap();
}

#[test]
fn opening_reads_no_mesh_a_pick_reads_one_and_a_save_unpacks_none() {
    let original = row(200);
    let bytes = bytes_of(&original);
    let source = Source::of(bytes.clone());
    let mut document = Document::open_source(source.clone()).unwrap();
    let [scene, expected] = [&document, &original].map(Document::scene);
    assert_eq!(scene.bounds(scene.root()), expected.bounds(expected.root()));
    assert_eq!(scene.counts(scene.root()), expected.counts(expected.root()));
    assert!(source.take_count() < bytes.len() / PARTS);

    nudge(&mut document);
    let saved = Document::read(&bytes_of(&document)[..]).unwrap();
    assert!(document.mesh_bytes() == 0 && source.take_count() < bytes.len());
    assert_eq!(mesh(&saved, 7), Ok(rubble(7, 200)));

    assert_eq!(is_hit(&document, 7), Ok(true));
    assert!((1..2 * bytes.len() / PARTS).contains(&source.take_count()));
}

#[test]
fn meshes_are_dropped_under_the_budget_and_come_back_the_same() {
    let source = Source::of(bytes_of(&row(200)));
    let mut document = Document::open_source(source.clone()).unwrap();
    let first = mesh(&document, 0).map(|mesh| (mesh.stamp(), Arc::downgrade(&mesh))).unwrap();
    let budget = 4 * document.mesh_bytes();
    document.set_mesh_budget(budget);
    for index in (1..PARTS).chain(1..PARTS) {
        assert_eq!(is_hit(&document, index), Ok(true));
        assert!(document.mesh_bytes() <= budget);
    }
    assert_eq!(first.1.strong_count(), 0);
    assert!(mesh(&document, 0).is_ok_and(|again| again.stamp() == first.0 && again == rubble(0, 200)));
}

#[test]
fn a_damaged_mesh_names_its_part_leaves_the_rest_usable_and_keeps_its_bytes() {
    let sound = bytes_of(&row(200));
    let stored = rubble(7, 200).compressed().read().unwrap();
    let start = sound.windows(stored.len()).position(|window| window == stored).unwrap();
    let mut bytes = sound.clone();
    bytes[start + 100] ^= 1;
    let document = Document::read(&bytes[..]).unwrap();
    assert!(document.read_errors().is_empty() && is_hit(&document, 8) == Ok(true));

    let scene = document.scene();
    let error = mesh(&document, 7).unwrap_err();
    assert!(error.to_string().contains("Part 7") && error.to_string().contains("damaged"), "{error}");
    assert_eq!(is_hit(&document, 7), Err(error.clone()));
    assert_eq!(scene.area(scene.root_instance()), Err(error.clone()));
    assert_eq!(document.read_errors(), [error]);
    assert!(bytes_of(&document) == bytes);
}

/// A saved row that is too large to be read whole, opened again.
fn opened_row() -> (tempfile::TempDir, PathBuf, Recovery, Document) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("row.pleach");
    let recovery = Recovery::in_folder(folder.path().join("recovery"));
    fs::write(&path, large_row()).unwrap();
    let opened = recovery.open(&path).unwrap().last_saved().unwrap();
    (folder, path, recovery, opened)
}

fn large_row() -> Vec<u8> {
    let mut rng = Rng::with_seed(0);
    let mut document = row(50);
    let cloud = MeshBuilder::new(
        Topology::Points,
        (0..500_000).map(|_| Vec3::new(rng.f32(), rng.f32(), rng.f32())).collect(),
    );
    document.transaction("Scan", |edit| edit.add_part("Scan", [Body::new(cloud.build()?, None)])).unwrap();
    bytes_of(&document)
}

#[test]
fn a_file_is_saved_over_while_its_document_and_a_snapshot_read_it_on_demand() {
    let (_folder, _, on_disk, document) = opened_row();
    let like_windows = MemoryDisk::default();
    like_windows.put(FILE, &large_row());
    let simulated = (like_windows.recovery(), like_windows.open_document().unwrap().latest());
    for (recovery, mut document) in [(on_disk, document), simulated] {
        let (path, snapshot) = (document.path().unwrap(), document.snapshot());
        for _ in 0..2 {
            nudge(&mut document);
            document.save().unwrap();
            document.undo();
        }
        let copy = Document::read(&snapshot.to_bytes()[..]).unwrap();
        assert!([&document, &copy].iter().all(|each| mesh(each, 7) == Ok(rubble(7, 50))));
        assert_eq!(document.journal_error(), None);
        document.discard();
        assert_eq!(
            recovery.open(path).unwrap().latest().undo_steps().next().map(|step| step.name()),
            Some("Move")
        );
    }
}

#[test]
fn renaming_over_the_file_or_deleting_it_loses_nothing() {
    // Windows may not let another program rename over an open file.
    for is_deleted in [cfg!(windows), true] {
        let (folder, path, _, mut document) = opened_row();
        let other = folder.path().join("other.pleach");
        fs::write(&other, FIXTURE).unwrap();
        if is_deleted { fs::remove_file(&path) } else { fs::rename(&other, &path) }.unwrap();
        nudge(&mut document);
        document.save_as(folder.path().join("copy.pleach")).unwrap();
        let copy = Document::open_copy(folder.path().join("copy.pleach")).unwrap();
        for each in [&document, &copy] {
            assert!((0..PARTS).all(|index| mesh(each, index) == Ok(rubble(index, 50))));
        }
    }
}

#[test]
fn a_file_that_is_overwritten_in_place_gives_errors_and_never_other_geometry() {
    let (_folder, path, _, document) = opened_row();
    assert_eq!(mesh(&document, 3), Ok(rubble(3, 50)));
    let mut shifted = fs::read(&path).unwrap();
    shifted.rotate_left(1000);
    for other in [&shifted[..], FIXTURE] {
        fs::write(&path, other).unwrap();
        assert_eq!(mesh(&document, 3), Ok(rubble(3, 50)));
        let is_damaged = |index| {
            matches!(
                mesh(&document, index),
                Err(SceneError::UnreadableMesh { cause: AssetError::Damaged, .. })
            )
        };
        assert!((0..PARTS).filter(|&index| index != 3).all(is_damaged));
    }
    let saved = Document::read(&bytes_of(&document)[..]).unwrap();
    assert!(mesh(&saved, 3) == Ok(rubble(3, 50)) && mesh(&saved, 4).is_err());
}

#[test]
fn opening_copies_nothing_and_the_first_edit_can_still_be_recovered_without_the_file() {
    let (folder, path, recovery, mut document) = opened_row();
    let bytes_in_recovery = || -> u64 {
        let entries = fs::read_dir(folder.path().join("recovery")).into_iter().flatten();
        entries.map(|entry| entry.unwrap().metadata().unwrap().len()).sum()
    };
    assert!(bytes_in_recovery() < 1000);
    nudge(&mut document);
    document.sync_journal().unwrap();
    drop(document);
    fs::write(&path, FIXTURE).unwrap();
    let recovered = recovery.open(&path).unwrap().latest();
    assert_eq!(recovered.undo_steps().next().map(|step| step.name()), Some("Move"));
    assert_eq!(mesh(&recovered, 5), Ok(rubble(5, 50)));
}

#[test]
fn fuzzed_assets_under_mended_checksums_and_digests_are_refused_or_work() {
    let fixture = Document::read(FIXTURE).unwrap();
    let bodies = fixture.scene().nodes().flat_map(|(_, node)| node.bodies());
    let mut handles = Vec::from_iter(bodies.map(|body| body.mesh.clone()));
    handles.sort_by_key(MeshHandle::digest);
    handles.push(primitives::sphere(1.0, 24).unwrap().into());
    let mut outcomes = [0; 2];
    for seed in 0..rounds(3000) {
        let mut rng = Rng::with_seed(seed);
        let handle = rng.choice(&handles).unwrap();
        let victim = rng.u32(..3);
        let mut stored = |own: &StoredBytes, index: u32| {
            let mut bytes = own.unpack(None).unwrap();
            if index == victim {
                mutate(&mut bytes, &mut rng);
            }
            (Digest::of(&bytes), StoredBytes::compress([(ArrayKind::Bytes, bytes)]))
        };
        let (digest, bytes) = stored(handle.stored_bytes(), 0);
        let levels = handle.stored_levels(true).map(|levels| stored(&levels, 1).1);
        let exact = handle.exact().map(|exact| stored(exact.stored_bytes(), 2));
        let exact = exact.map(|(digest, bytes)| ExactHandle::stored(digest, bytes, Arc::default()));
        let fuzzed = MeshHandle::stored(
            StoredMesh { digest, summary: handle.summary(), bytes, levels, exact },
            Arc::default(),
        );
        let level = Fetcher::new(Waiting::Always).level(&fuzzed, 0.2, Usage::Few);
        for mesh in level.iter().chain(fuzzed.load().ok().as_deref()) {
            assert!(mesh.corners().all(DVec3::is_finite));
            _ = (mesh.subshapes().face_ids(), mesh.prepare_detail());
        }
        assert!(fuzzed.failure().is_none_or(|failure| matches!(failure, AssetError::Invalid(_))));
        outcomes[usize::from(fuzzed.load().is_ok())] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 100), "{outcomes:?}");
}
