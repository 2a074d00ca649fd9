//! Records each operation in the undo history, the journal and the feeds.

use std::sync::Arc;

use super::Document;
use crate::file::{Operation, encode_record};
use crate::graph::Change;
use crate::sync::lock;

impl Document {
    /// Updates the history, the journal and the feeds for an operation that has just applied `changes` to the scene.
    pub(super) fn record_operation(&mut self, operation: &Operation, changes: &[Change]) {
        self.feeds.retain(|feed| feed.strong_count() > 0);
        let needs_record = !self.feeds.is_empty() || lock(&self.binding).wants_records();
        let record = needs_record.then(|| self.encode_operation(operation));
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
            Operation::Trim { done, undone } => self.history.trim(*done, *undone),
            Operation::Refine(replacements) => {
                self.history.rewrite(|change| replacements.apply_to_change(change))
            }
        }
        self.position = None;

        let mut binding = lock(&self.binding);
        binding.on_operation(self.history.state(), record.as_ref());
        if binding.is_restart_due() {
            _ = binding.restart(&self.snapshot().encode_base());
        }
        drop(binding);
        let changes_selection = !matches!(operation, Operation::Trim { .. } | Operation::Refine(_));
        for (outbox, record) in self.feeds.iter().filter_map(|feed| feed.upgrade().zip(record.as_ref())) {
            lock(&outbox).push(record, changes_selection.then_some(&selection));
        }
    }

    fn encode_operation(&self, operation: &Operation) -> Arc<[u8]> {
        let last_selection = self.history.last_selection();
        encode_record(operation, self.highest_id, &last_selection, &self.scene.selection, &self.asset_counts)
            .into()
    }
}
