use std::collections::hash_map::Entry;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::file::bytes_of;
use crate::{Change, Holder, LinkPath};

/// A list of changes that keeps only the first value before and the last value after for each thing.
///
/// Values are merged only while nothing is added or removed. Until then no change depends on another, so their
/// order does not matter.
#[derive(Debug, Default)]
pub(crate) struct Squash {
    changes: Vec<Change>,
    mergeable: FxHashMap<Subject, usize>,
}

#[derive(Debug, PartialEq, Eq, Hash)]
enum Subject {
    Itself(Holder),
    Override(LinkPath),
    Attribute(Holder, Arc<str>),
}

impl Squash {
    pub(crate) fn changes(&self) -> &[Change] {
        &self.changes
    }

    pub(crate) fn extend<'a>(&mut self, changes: impl IntoIterator<Item = &'a Change>) {
        for change in changes {
            match subject_of(change).map(|subject| self.mergeable.entry(subject)) {
                Some(Entry::Occupied(earlier)) => {
                    merge(&mut self.changes[*earlier.get()], change.clone());
                    continue;
                }
                Some(Entry::Vacant(new)) => _ = new.insert(self.changes.len()),
                // A new map, since clearing one costs as much as it once held.
                None => self.mergeable = FxHashMap::default(),
            }
            self.changes.push(change.clone());
        }
    }

    /// The changes, without those that ended where they began.
    pub(crate) fn finish(self) -> Arc<[Change]> {
        self.changes.into_iter().filter(|change| subject_of(change).is_none() || !is_void(change)).collect()
    }
}

/// To the bit, since a copy that never hears of the change must end up the same.
fn is_void(change: &Change) -> bool {
    let inverse = change.inverse();
    *change == inverse && bytes_of(change) == bytes_of(&inverse)
}

fn subject_of(change: &Change) -> Option<Subject> {
    Some(match change {
        Change::NodeChanged { id, .. } => Subject::Itself(Holder::Node(*id)),
        Change::LinkChanged { id, .. } => Subject::Itself(Holder::Link(*id)),
        Change::MaterialChanged { id, .. } => Subject::Itself(Holder::Material(*id)),
        Change::SavedViewChanged { id, before: Some(_), after: Some(_) } => {
            Subject::Itself(Holder::SavedView(*id))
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
