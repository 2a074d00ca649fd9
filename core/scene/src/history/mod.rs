//! The undo history. It only stores steps, and the document applies them to its scene.

mod describe;
mod limit;
mod merge;
mod step;

use std::collections::VecDeque;
use std::sync::Arc;

use pleach_geometry::Stamp;

use crate::graph::{AssetDelta, Change, ChangeBatch};
use crate::model::MaterialId;
use crate::scene::Selection;

pub use limit::HistoryLimit;
pub(crate) use merge::{ChangeMerger, is_mergeable};
pub use step::{Step, StepId};

#[derive(Debug, Clone)]
pub(crate) struct History {
    /// The undo steps and then the redo steps, oldest first.
    steps: VecDeque<Step>,
    /// The number of undo steps.
    done: usize,
    /// Whether the last operation was an undo.
    has_just_undone: bool,
    /// Identifies the state before the first step.
    initial_state: Stamp,
    bytes: usize,
    /// The merger of the last amended step, with the state in which that step ends. It spares a further amendment a
    /// pass over all the step's changes.
    amend_merger: Option<(Stamp, ChangeMerger)>,
}

impl History {
    pub(crate) fn new() -> Self {
        Self {
            steps: VecDeque::new(),
            done: 0,
            has_just_undone: false,
            initial_state: Stamp::fresh(),
            bytes: 0,
            amend_merger: None,
        }
    }

    pub(crate) fn done(&self) -> impl ExactSizeIterator<Item = &Step> + DoubleEndedIterator {
        self.steps.range(..self.done)
    }

    pub(crate) fn undone(&self) -> impl ExactSizeIterator<Item = &Step> + DoubleEndedIterator {
        self.steps.range(self.done..)
    }

    /// The step that was last committed, undone or redone.
    pub(crate) fn latest(&self) -> Option<&Step> {
        self.undone().next().filter(|_| self.has_just_undone).or(self.done().next_back())
    }

    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }

    /// Identifies the current state. Undo and redo return to the same stamps.
    pub(crate) fn state(&self) -> Stamp {
        self.done().next_back().map_or(self.initial_state, |step| step.state)
    }

    /// The selection at the end of the last undo step.
    pub(crate) fn last_selection(&self) -> Selection {
        self.done().next_back().map(|step| step.selection_after.clone()).unwrap_or_default()
    }

    /// Drops all redo steps, and appends a step. `selections` holds the selection before the step and after it.
    pub(crate) fn push(
        &mut self,
        name: Arc<str>,
        changes: ChangeBatch,
        selections: [Selection; 2],
        asset_delta: AssetDelta,
    ) {
        self.trim(self.done, 0);
        let step = Step::new(name, changes, selections, asset_delta, &self.last_selection());
        self.bytes += step.bytes();
        self.steps.push_back(step);
        self.done += 1;
        self.has_just_undone = false;
    }

    /// Drops all redo steps, and merges changes into the last undo step. Without such a step, the changes become part
    /// of the initial state.
    pub(crate) fn amend(&mut self, changes: &[Change], selection: Selection, asset_delta: AssetDelta) {
        self.trim(self.done, 0);
        let state = Stamp::fresh();
        let Some(last) = self.done.checked_sub(1) else {
            self.initial_state = state;
            return;
        };
        let cached = self.amend_merger.take().filter(|(state, _)| *state == self.state());
        let mut merger =
            cached.map_or_else(|| ChangeMerger::resume(&self.steps[last].changes), |(_, merger)| merger);
        self.update_step(last, |step| {
            let growth = merger.extend(Arc::make_mut(&mut step.changes), changes.iter().cloned());
            step.own_bytes = step.own_bytes.saturating_add_signed(growth);
            step.asset_delta.append(asset_delta);
            step.changes_selection |= selection != step.selection_after;
            step.selection_after = selection;
            step.state = state;
        });
        self.amend_merger = Some((state, merger));
    }

    pub(crate) fn step_back(&mut self) {
        self.done -= 1;
        self.has_just_undone = true;
        self.update_step(self.done, |step| step.is_done = false);
    }

    pub(crate) fn step_forward(&mut self) {
        self.update_step(self.done, |step| step.is_done = true);
        self.done += 1;
        self.has_just_undone = false;
    }

    /// Keeps only the `done` undo steps and the `undone` redo steps that are nearest to the current state.
    pub(crate) fn trim(&mut self, done: usize, undone: usize) {
        let end = self.steps.len().min(self.done.saturating_add(undone));
        self.bytes -= self.steps.drain(end..).map(|step| step.bytes()).sum::<usize>();
        for step in self.steps.drain(..self.done.saturating_sub(done)) {
            self.initial_state = step.state;
            self.bytes -= step.bytes();
        }
        self.done = self.done.min(done);
    }

    /// The numbers of undo steps and of redo steps that fit in the limit, or `None` if all steps fit.
    pub(crate) fn steps_to_keep(&self, limit: HistoryLimit) -> Option<(usize, usize)> {
        let mut done = self.done;
        let mut undone = self.steps.len() - self.done;
        let mut bytes = self.bytes;
        while !limit.allows(done + undone, bytes) {
            if undone > 0 {
                undone -= 1;
                bytes -= self.steps[self.done + undone].bytes();
            } else {
                bytes -= self.steps[self.done - done].bytes();
                done -= 1;
            }
        }
        (done + undone < self.steps.len()).then_some((done, undone))
    }

    /// The materials that lost a user in any undo step, sorted by id. They may still have other users.
    pub(crate) fn released_materials(&self) -> Vec<MaterialId> {
        let mut released = Vec::new();
        for change in self.done().flat_map(Step::changes) {
            match change {
                Change::NodeRemoved { node, .. } => released.extend(node.materials()),
                Change::NodeChanged { before, .. } => released.extend(before.materials()),
                Change::LinkRemoved { link, .. } => released.extend(link.look.material),
                Change::LinkChanged { before, .. } => released.extend(before.look.material),
                Change::OverrideChanged { before, .. } => released.extend(before.material),
                _ => {}
            }
        }
        released.sort_unstable();
        released.dedup();
        released
    }

    /// In every step, replaces each change for which `rewrite` returns a replacement.
    pub(crate) fn rewrite(&mut self, rewrite: impl Fn(&Change) -> Option<Change>) {
        for step in &mut self.steps {
            for index in 0..step.changes.len() {
                if let Some(change) = rewrite(&step.changes[index]) {
                    Arc::make_mut(&mut step.changes)[index] = change;
                }
            }
        }
    }

    /// Modifies a step, and keeps the total of bytes correct.
    fn update_step(&mut self, index: usize, update: impl FnOnce(&mut Step)) {
        let step = &mut self.steps[index];
        self.bytes -= step.bytes();
        update(step);
        self.bytes += step.bytes();
    }
}
