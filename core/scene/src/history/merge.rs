//! Merges repeated changes to the same value, so that a gesture or an amended step stays small.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::step::change_bytes;
use crate::graph::Change;
use crate::instance::{Holder, LinkPath};

/// Appends to a list of changes, and keeps only the first `before` and the last `after` of each value.
///
/// Changes merge only within a run in which nothing is added or removed. In such a run no change depends on another, so
/// their order does not matter.
#[derive(Debug, Clone, Default)]
pub(crate) struct ChangeMerger {
    /// For each value that the current run changes, the index of its change in the list.
    mergeable: FxHashMap<Subject, usize>,
}

/// The value that a change replaces.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
enum Subject {
    Object(Holder),
    Override(LinkPath),
    Attribute(Holder, Arc<str>),
}

impl ChangeMerger {
    /// Creates a merger that continues an existing list.
    pub(super) fn resume(changes: &[Change]) -> Self {
        let mergeable_tail =
            changes.iter().enumerate().rev().map_while(|(index, change)| Some((subject_of(change)?, index)));
        Self { mergeable: mergeable_tail.collect::<Vec<_>>().into_iter().rev().collect() }
    }

    /// Merges `more` into `changes`, and returns the number of bytes by which the list has grown.
    pub(crate) fn extend(
        &mut self,
        changes: &mut Vec<Change>,
        more: impl ExactSizeIterator<Item = Change>,
    ) -> isize {
        if changes.is_empty() {
            changes.reserve(more.len());
        }
        more.map(|change| self.push(changes, change)).sum()
    }

    fn push(&mut self, changes: &mut Vec<Change>, change: Change) -> isize {
        match subject_of(&change).map(|subject| self.mergeable.entry(subject)) {
            Some(Entry::Occupied(earlier)) => {
                let earlier = &mut changes[*earlier.get()];
                let old_bytes = change_bytes(earlier);
                merge(earlier, change);
                return change_bytes(earlier) as isize - old_bytes as isize;
            }
            Some(Entry::Vacant(new)) => _ = new.insert(changes.len()),
            // The run ends here. A new map is cheaper than `clear`, whose cost depends on the old map's capacity.
            None => self.mergeable = FxHashMap::default(),
        }
        change_bytes(changes.push_mut(change)) as isize
    }
}

/// Whether the change replaces a value, so that a later change to the same value can merge into it.
pub(crate) fn is_mergeable(change: &Change) -> bool {
    subject_of(change).is_some()
}

fn subject_of(change: &Change) -> Option<Subject> {
    Some(match change {
        Change::NodeChanged { id, .. } => Subject::Object(Holder::Node(*id)),
        Change::LinkChanged { id, .. } => Subject::Object(Holder::Link(*id)),
        Change::MaterialChanged { id, .. } => Subject::Object(Holder::Material(*id)),
        Change::SavedViewChanged { id, before: Some(_), after: Some(_) } => {
            Subject::Object(Holder::SavedView(*id))
        }
        Change::OverrideChanged { path, .. } => Subject::Override(path.clone()),
        Change::AttributeChanged { holder, key, .. } => Subject::Attribute(holder.clone(), Arc::clone(key)),
        _ => return None,
    })
}

fn merge(earlier: &mut Change, later: Change) {
    match (earlier, later) {
        (Change::NodeChanged { after, .. }, Change::NodeChanged { after: last, .. }) => *after = last,
        (Change::LinkChanged { after, .. }, Change::LinkChanged { after: last, .. }) => *after = last,
        (Change::MaterialChanged { after, .. }, Change::MaterialChanged { after: last, .. }) => *after = last,
        (Change::SavedViewChanged { after, .. }, Change::SavedViewChanged { after: last, .. }) => {
            *after = last
        }
        (Change::OverrideChanged { after, .. }, Change::OverrideChanged { after: last, .. }) => *after = last,
        (Change::AttributeChanged { after, .. }, Change::AttributeChanged { after: last, .. }) => {
            *after = last
        }
        _ => unreachable!("changes to one subject are of one kind"),
    }
}
