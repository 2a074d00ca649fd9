use std::collections::hash_map::Entry;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::step::change_bytes;
use crate::graph::Change;
use crate::instance::{Holder, LinkPath};

/// Adds to a list of changes, and keeps only the first value before and the last value after for each thing.
///
/// Values are merged only while nothing is added or removed. Until then no change depends on another, so their
/// order does not matter.
#[derive(Debug, Clone, Default)]
pub(crate) struct ChangeMerger {
    mergeable: FxHashMap<Subject, usize>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
enum Subject {
    Object(Holder),
    Override(LinkPath),
    Attribute(Holder, Arc<str>),
}

impl ChangeMerger {
    /// One that goes on with this list.
    pub(super) fn resume(changes: &[Change]) -> Self {
        let mergeable_tail =
            changes.iter().enumerate().rev().map_while(|(index, change)| Some((subject_of(change)?, index)));
        Self { mergeable: mergeable_tail.collect::<Vec<_>>().into_iter().rev().collect() }
    }

    /// Returns by how many bytes the list has grown.
    pub(crate) fn extend(&mut self, changes: &mut Vec<Change>, more: &[Change]) -> isize {
        let mut growth = 0;
        for change in more {
            growth += self.push(changes, change.clone());
        }
        growth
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
            // A new map, since clearing one costs as much as it once held.
            None => self.mergeable = FxHashMap::default(),
        }
        change_bytes(changes.push_mut(change)) as isize
    }
}

/// Whether the change replaces one value by another, so that two in a row can become one.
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
