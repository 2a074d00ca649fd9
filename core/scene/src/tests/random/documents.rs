//! Random edits of every kind, with gestures, undo, saving, crashes and a replica at random points.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use pleach_geometry::glam::DAffine3;

use super::edits::{KINDS, random_edit};
use crate::document::{Document, Feed, Refinement, Save};
use crate::edit::Edit;
use crate::error::SceneError;
use crate::file;
use crate::history::HistoryLimit;
use crate::model::{LinkId, Subshape, Unit};
use crate::scene::Scene;
use crate::tests::document::assert_shares_only_what_is_used;
use crate::tests::support::{FILE, MemoryDisk, NaiveInstance, NaiveScene, TestRng};
use crate::tests::{bytes_of, cube_of, rounds, use_small_blocks};

/// The encoded bytes of a scene, and its selection.
#[derive(Clone, PartialEq)]
struct State(Vec<u8>, Vec<(Vec<LinkId>, Vec<Subshape>)>);

/// One step that the history must hold: the states before and after it, and the paths of some instances in both.
struct ExpectedStep {
    states: [State; 2],
    paths: Vec<[Vec<LinkId>; 2]>,
}

struct Harness {
    rng: TestRng,
    disk: MemoryDisk,
    document: Document,
    steps: Vec<ExpectedStep>,
    replica: (Document, Feed),
    save: Option<Save>,
    edit_counts: BTreeMap<&'static str, usize>,
}

#[test]
fn every_edit_keeps_its_promises_and_survives_undo_saving_crashes_and_replication() {
    let mut edit_counts = BTreeMap::<_, usize>::new();
    let mut hits = 0;
    for seed in 0..rounds(16) {
        println!("seed {seed}");
        let mut harness = Harness::new(seed);
        for _ in 0..150 {
            harness.random_action();
            // Reopening and recovering make a new scene.
            use_small_blocks(&mut harness.document.scene);
            if harness.rng.bool() {
                let scene = harness.document.scene();
                hits += NaiveScene::of(scene).compare(scene, &mut harness.rng);
                harness.check_replica();
            }
        }
        assert_shares_only_what_is_used(&harness.document);
        harness.reopen();
        harness.check_whole_history();
        for (kind, count) in &harness.edit_counts {
            *edit_counts.entry(*kind).or_default() += count;
        }
    }
    let kinds: BTreeSet<_> =
        KINDS.iter().map(|(kind, _)| *kind).chain(["crash", "gesture", "amend", "refine"]).collect();
    assert!(
        kinds.iter().all(|kind| edit_counts[kind] >= 20) && hits > 1000,
        "too tame: {edit_counts:?}, {hits} hits"
    );
}

impl State {
    fn of(scene: &Scene) -> Self {
        let selection = scene.selection().iter().chain(scene.selection().active());
        Self(
            scene.graph.contents().iter().flat_map(file::bytes_of).collect(),
            selection.map(|item| (item.links(), scene.selection().subshapes(item).collect())).collect(),
        )
    }
}

impl Harness {
    fn new(seed: u64) -> Self {
        let disk = MemoryDisk::default();
        let mut document = disk.keep(Document::new(Scene::new().with_unit(Unit::Centimeter)));
        document.save_as(FILE).unwrap();
        let replica = replicate(&mut document);
        Self {
            rng: TestRng::new(seed),
            disk,
            document,
            steps: Vec::new(),
            replica,
            save: None,
            edit_counts: BTreeMap::new(),
        }
    }

    fn random_action(&mut self) {
        let done = self.document.undo_steps().len();
        match self.rng.u32(..55) {
            0..4 if done > 0 => self.undo_or_redo(done - 1, 1),
            4..7 if done < self.steps.len() => self.undo_or_redo(done, 0),
            7 => self.document.jump_to(self.rng.usize(done.saturating_sub(4)..done + 9)),
            8 | 9 => match self.save.take() {
                Some(save) => save.finish().unwrap(),
                None => self.save = Some(self.document.begin_save().with_history(self.random_limit())),
            },
            10 => self.reopen(),
            25 => assert_shares_only_what_is_used(&self.document),
            11 | 12 => self.crash(),
            13 if self.rng.u32(..4) == 0 => self.trim(),
            14 => self.refine(),
            15..19 => self.step(Self::gesture),
            19..21 if done > 0 => self.amend(),
            21..25 => self.disk.run_background(),
            _ => self.step(|harness| {
                let rng = &mut harness.rng;
                let edit_counts = &mut harness.edit_counts;
                harness.document.transaction("Random", |edit| random_edits(edit, rng, edit_counts)).is_ok()
            }),
        }
        assert_eq!(self.document.undo_steps().len() + self.document.redo_steps().len(), self.steps.len());
    }

    /// Runs `make`, which returns false if it must have left the document unchanged.
    fn step(&mut self, make: impl FnOnce(&mut Self) -> bool) {
        let scene = self.document.scene();
        let done = self.document.undo_steps().len();
        let before = State::of(scene);
        let bytes = bytes_of(&self.document);
        let paths = NaiveScene::of(scene).expand(scene.root()).into_iter().step_by(3);
        let handles: Vec<_> = paths.map(|naive| scene.instance(naive.links).unwrap()).collect();
        if !make(self) {
            assert!(bytes_of(&self.document) == bytes, "what was taken back left a trace");
        }
        let scene = self.document.scene();
        if self.document.undo_steps().len() == done {
            return assert!(State::of(scene).0 == before.0);
        }
        let paths =
            handles.iter().filter_map(|old| Some([old.links(), scene.follow(old).ok()?.links()])).collect();
        self.steps.truncate(done);
        self.steps.push(ExpectedStep { states: [before, State::of(scene)], paths });
    }

    fn gesture(&mut self) -> bool {
        let before = bytes_of(&self.document);
        let gesture = self.document.begin_gesture("Gesture").unwrap();
        for _ in 0..self.rng.u32(..4) {
            _ = self
                .document
                .update_gesture(&gesture, |edit| random_edits(edit, &mut self.rng, &mut self.edit_counts));
        }
        assert!(bytes_of(&self.document) == before, "a save saw an open gesture");
        self.check_replica();
        self.count("gesture");
        match self.rng.u32(..5) {
            0 => self.document.cancel_gesture(gesture),
            1 => assert!(self.document.undo().is_none()),
            _ => return self.document.end_gesture(gesture).is_ok(),
        }
        false
    }

    fn amend(&mut self) {
        let done = self.document.undo_steps().len();
        let changes = |document: &Document| document.undo_steps().next().unwrap().changes.clone();
        let before = changes(&self.document);
        let amended = self.document.amend(|edit| random_edits(edit, &mut self.rng, &mut self.edit_counts));
        assert_eq!(amended == Err(SceneError::StepSuperseded), done < self.steps.len());
        if !Arc::ptr_eq(&changes(&self.document), &before) {
            let last = self.steps.last_mut().unwrap();
            last.states[1] = State::of(self.document.scene());
            last.paths = Vec::new();
            self.count("amend");
        }
    }

    /// Undoes or redoes the step with this index, starting on its side `from`.
    fn undo_or_redo(&mut self, index: usize, from: usize) {
        let ExpectedStep { states, paths } = &self.steps[index];
        let handles: Vec<_> =
            paths.iter().map(|paths| self.document.scene().instance(&paths[from]).unwrap()).collect();
        assert!(if from == 1 { self.document.undo() } else { self.document.redo() }.is_some());
        let scene = self.document.scene();
        assert!(State::of(scene) == states[1 - from], "step {index} does not lead back exactly");
        assert!(
            handles
                .iter()
                .zip(paths)
                .all(|(handle, paths)| scene.follow(handle).unwrap().links() == paths[1 - from])
        );
    }

    fn trim(&mut self) {
        let done = self.document.undo_steps().len();
        let steps = self.rng.usize(..30);
        self.document.set_history_limit(HistoryLimit::ALL.with_steps(steps));
        self.document.set_history_limit(HistoryLimit::ALL);
        self.steps.drain(..done.saturating_sub(steps));
        self.steps.truncate(steps);
    }

    /// Refines a mesh and restores it, so that the expected states still hold.
    fn refine(&mut self) {
        let parts = self
            .document
            .scene()
            .nodes()
            .filter_map(|(id, node)| Some((id, node.bodies().first()?.mesh()?.clone())));
        let Some((part, coarse)) = parts.min_by_key(|(id, _)| *id) else { return };
        let fine = cube_of(77.0);
        let was_modified = self.document.is_modified();
        self.document.refine([Refinement::new(part, coarse.clone(), fine.clone())]).unwrap();
        assert_eq!(self.document.scene().node(part).unwrap().bodies()[0].mesh(), Some(&fine));
        self.check_replica();
        self.document.refine([Refinement::new(part, fine, coarse)]).unwrap();
        assert_eq!(self.document.is_modified(), was_modified);
        self.count("refine");
    }

    fn reopen(&mut self) {
        self.save = None;
        self.document.save().unwrap();
        let before = bytes_of(&std::mem::take(&mut self.document));
        assert!(
            self.disk.names() == [FILE].map(std::path::PathBuf::from)
                && self.disk.get(FILE).unwrap() == before
        );
        self.continue_with(self.disk.open_document().unwrap().latest());
        assert!(bytes_of(&self.document) == before && !self.document.is_modified());
    }

    fn crash(&mut self) {
        // Selecting is not journalled, and a file may have been saved with less history than there was.
        self.step(|harness| {
            let mark =
                |edit: &mut Edit<'_>| edit.rename_node(edit.root(), format!("Root {}", harness.rng.u64(..)));
            harness.document.transaction("Last", mark).is_ok()
        });
        let before = bytes_of(&self.document);
        self.disk = self.disk.after_kill();
        self.save = None;
        let opening = self.disk.open_document().unwrap();
        assert!(
            opening.unsaved_work().is_some()
                && opening.journal_error().is_none()
                && !opening.file_has_changed()
        );
        self.continue_with(opening.latest());
        assert!(bytes_of(&self.document) == before && self.document.is_modified());
        self.count("crash");
    }

    fn continue_with(&mut self, document: Document) {
        self.document = document;
        self.replica = replicate(&mut self.document);
    }

    fn check_replica(&mut self) {
        let (copy, feed) = &mut self.replica;
        for record in feed.read(&self.document).iter() {
            copy.apply_records(record).unwrap();
        }
        assert!(bytes_of(copy) == bytes_of(&self.document), "the replica differs");
    }

    fn check_whole_history(&mut self) {
        self.document.jump_to(usize::MAX);
        for index in (0..self.steps.len()).rev() {
            self.undo_or_redo(index, 1);
        }
        assert!(self.document.undo().is_none());
        for index in 0..self.steps.len() {
            self.undo_or_redo(index, 0);
        }
        assert!(self.document.redo().is_none());
        self.check_replica();
    }

    fn random_limit(&mut self) -> HistoryLimit {
        self.rng.choice([HistoryLimit::ALL, HistoryLimit::NONE, HistoryLimit::ALL.with_steps(3)]).unwrap()
    }

    fn count(&mut self, kind: &'static str) {
        *self.edit_counts.entry(kind).or_default() += 1;
    }
}

fn replicate(document: &mut Document) -> (Document, Feed) {
    let (bytes, feed) = document.feed();
    (Document::read(&bytes[..]).unwrap(), feed)
}

/// Makes a few random edits, and sometimes fails after them.
fn random_edits(
    edit: &mut Edit<'_>,
    rng: &mut TestRng,
    edit_counts: &mut BTreeMap<&'static str, usize>,
) -> Result<(), SceneError> {
    for _ in 0..rng.u32(1..4) {
        if let Some(kind) = random_edit(edit, rng) {
            *edit_counts.entry(kind).or_default() += 1;
        }
        // Copies of copies drift so far away that f64 rounding exceeds the tolerance of the comparisons.
        let is_far = |each: &NaiveInstance| !each.world.abs_diff_eq(DAffine3::ZERO, 1e4);
        if NaiveScene::of(edit).expand(edit.root()).iter().any(is_far) {
            return Err(SceneError::Overflow);
        }
    }
    if rng.u32(..10) == 0 { Err(SceneError::Overflow) } else { Ok(()) }
}
