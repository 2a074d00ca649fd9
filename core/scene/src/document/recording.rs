use std::sync::Arc;

use super::Document;
use crate::file::{Operation, encode_record};
use crate::graph::Change;
use crate::sync::lock;

impl Document {
    /// Brings the history, the journal and the feeds up to date with an operation that has just made these changes
    /// to the scene.
    pub(super) fn settle(&mut self, operation: &Operation, changes: &[Change]) {
        self.feeds.retain(|feed| feed.strong_count() > 0);
        let is_wanted = !self.feeds.is_empty() || lock(&self.binding).wants_records();
        let record = is_wanted.then(|| self.record_of(operation));
        let asset_delta = self.asset_counts.update(changes);

        let selection = self.scene.selection.clone();
        match operation {
            Operation::Commit { name, changes, selection_before } => {
                self.history.push(
                    name.clone(),
                    changes.clone(),
                    [selection_before.clone(), selection.clone()],
                    asset_delta,
                );
            }
            Operation::Amend { changes } => self.history.amend(changes, selection.clone(), asset_delta),
            Operation::Undo => self.history.step_back(),
            Operation::Redo => self.history.step_forward(),
            Operation::Trim { done, undone } => self.history.keep(*done, *undone),
            Operation::Refine(substitutions) => {
                self.history.rewrite(|change| substitutions.in_change(change))
            }
        }
        self.position = None;

        let mut binding = lock(&self.binding);
        binding.advance(self.history.state(), record.as_ref());
        if binding.is_restart_due() {
            _ = binding.restart(&self.snapshot().encode());
        }
        drop(binding);
        let selects = !matches!(operation, Operation::Trim { .. } | Operation::Refine(_));
        for (outbox, record) in self.feeds.iter().filter_map(|feed| feed.upgrade().zip(record.as_ref())) {
            lock(&outbox).push(record, selects.then_some(&selection));
        }
    }

    fn record_of(&self, operation: &Operation) -> Arc<[u8]> {
        let selections = [&self.history.selection(), &self.scene.selection];
        encode_record(operation, self.highest_id, selections, &self.asset_counts).into()
    }
}
