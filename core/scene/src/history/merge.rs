use std::collections::hash_map::Entry;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::step::weight_of;
use crate::graph::Change;
use crate::instance::{Holder, LinkPath};

/// Adds to a list of changes, and keeps only the first value before and the last value after for each thing.
///
/// Values are merged only while nothing is added or removed. Until then no change depends on another, so their
/// order does not matter.
#[derive(Debug, Clone, Default)]
pub(crate) struct Squash {
    mergeable: FxHashMap<Subject, usize>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
enum Subject {
    Itself(Holder),
    Override(LinkPath),
    Attribute(Holder, Arc<str>),
}

impl Squash {
    /// One that goes on with this list.
    pub(super) fn after(changes: &[Change]) -> Self {
        let run =
            changes.iter().enumerate().rev().map_while(|(index, change)| Some((subject_of(change)?, index)));
        Self { mergeable: run.collect::<Vec<_>>().into_iter().rev().collect() }
    }

    /// Returns by how many bytes the list has grown.
    pub(crate) fn extend(&mut self, changes: &mut Vec<Change>, more: &[Change]) -> isize {
        more.iter().map(|change| self.push(changes, change.clone())).sum()
    }

    fn push(&mut self, changes: &mut Vec<Change>, change: Change) -> isize {
        match subject_of(&change).map(|subject| self.mergeable.entry(subject)) {
            Some(Entry::Occupied(earlier)) => {
                let earlier = &mut changes[*earlier.get()];
                let weight = weight_of(earlier);
                merge(earlier, change);
                return weight_of(earlier) as isize - weight as isize;
            }
            Some(Entry::Vacant(new)) => _ = new.insert(changes.len()),
            // A new map, since clearing one costs as much as it once held.
            None => self.mergeable = FxHashMap::default(),
        }
        weight_of(changes.push_mut(change)) as isize
    }
}

/// Whether the change replaces one value by another, so that two in a row can become one.
pub(crate) fn is_squashable(change: &Change) -> bool {
    subject_of(change).is_some()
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
