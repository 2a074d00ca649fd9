mod editing;
mod history;
mod subshapes;
mod tracker;

use std::sync::Arc;

use hashlink::LinkedHashMap;
use hashlink::linked_hash_map::{Entry, Keys};
use rustc_hash::FxBuildHasher;

use crate::graph::Change;
use crate::instance::Instance;

pub use editing::SelectionMut;
pub(crate) use history::SelectionHistory;
use subshapes::Narrowing;
pub(crate) use tracker::SelectionTracker;

/// An ordered list of instances, without repeats. Selecting an assembly is one item, whatever lies below it. A part
/// can be narrowed to some of its [faces, edges and vertices](Self::subshapes).
///
/// Cloning it and testing membership take constant time.
///
/// ```
/// let mut car = pleach::sample::car();
/// let bolt = car.find("/Front axle/Right wheel/Bolt[2]")?;
/// car.selection_mut().set([&bolt])?;
/// assert_eq!(car.selection().active(), Some(&bolt));
/// car.selection_mut().select_all_uses()?;
/// assert_eq!(car.selection().len(), 20);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct Selection {
    items: Arc<LinkedHashMap<Instance, Narrowing, FxBuildHasher>>,
    active: Option<Instance>,
}

/// The items of a [`Selection`], in order.
#[derive(Debug, Clone)]
pub struct SelectionIter<'a>(Keys<'a, Instance, Narrowing>);

/// All that is needed to put an item back.
#[derive(Debug, Clone, Default)]
struct Spot {
    narrowing: Narrowing,
    /// The item in front of which it goes. If that is none, it goes last.
    next: Option<Instance>,
}

impl Selection {
    /// The items must be alive. Unless `active` is one of them, the last is.
    pub(crate) fn new(instances: Vec<Instance>, active: Option<Instance>) -> Self {
        Self::narrowed(instances.into_iter().map(|instance| (instance, None)), active)
    }

    fn narrowed(all: impl Iterator<Item = (Instance, Narrowing)>, active: Option<Instance>) -> Self {
        let mut items = LinkedHashMap::with_capacity_and_hasher(all.size_hint().0, FxBuildHasher);
        for (instance, narrowing) in all {
            items.replace(instance, narrowing);
        }
        let mut selection = Self { items: Arc::new(items), active: None };
        selection.activate(active);
        selection
    }

    /// How many items there are.
    pub fn len(&self) -> usize {
        self.items.len()
    }

    /// Whether nothing is selected.
    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    /// Whether this very instance is an item. One inside a selected assembly is not.
    pub fn contains(&self, instance: &Instance) -> bool {
        self.items.contains_key(instance)
    }

    /// The items, in the order in which they were selected.
    pub fn iter(&self) -> SelectionIter<'_> {
        SelectionIter(self.items.keys())
    }

    /// The item that was added last, even if it was already selected then. If that has been removed, the last
    /// in order.
    pub fn active(&self) -> Option<&Instance> {
        self.active.as_ref()
    }

    /// The record of the step from `before` to this selection, if they differ.
    pub(crate) fn change_since(&self, before: &Self) -> Option<Change> {
        let only_in =
            |one: &Self, other: &Self| one.iter().filter(|item| !other.contains(item)).cloned().collect();
        (self != before).then(|| Change::SelectionChanged {
            added: only_in(self, before),
            removed: only_in(before, self),
        })
    }

    fn activate(&mut self, item: Option<Instance>) {
        self.active = item.filter(|item| self.contains(item)).or_else(|| self.iter().next_back().cloned());
    }

    /// Returns false for an old item.
    fn insert(&mut self, item: &Instance, Spot { narrowing, next }: Spot) -> bool {
        if self.contains(item) {
            return false;
        }
        let items = Arc::make_mut(&mut self.items);
        match next.map(|next| items.entry(next)) {
            Some(Entry::Occupied(next)) => next.cursor_mut().insert_before(item.clone(), narrowing),
            _ => items.insert(item.clone(), narrowing),
        };
        true
    }

    fn remove(&mut self, item: &Instance) -> Option<Spot> {
        if !self.contains(item) {
            return None;
        }
        let items = Arc::make_mut(&mut self.items);
        let Entry::Occupied(entry) = items.entry(item.clone()) else { return None };
        let next = entry.cursor_mut().peek_next().map(|(next, _)| next.clone());
        Some(Spot { narrowing: items.remove(item)?, next })
    }
}

impl PartialEq for Selection {
    fn eq(&self, other: &Self) -> bool {
        self.active == other.active
            && (Arc::ptr_eq(&self.items, &other.items)
                || (self.len() == other.len() && self.items.iter().eq(other.items.iter())))
    }
}

impl<'a> IntoIterator for &'a Selection {
    type Item = &'a Instance;
    type IntoIter = SelectionIter<'a>;

    fn into_iter(self) -> SelectionIter<'a> {
        self.iter()
    }
}

impl<'a> Iterator for SelectionIter<'a> {
    type Item = &'a Instance;

    fn next(&mut self) -> Option<&'a Instance> {
        self.0.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl DoubleEndedIterator for SelectionIter<'_> {
    fn next_back(&mut self) -> Option<Self::Item> {
        self.0.next_back()
    }
}

impl ExactSizeIterator for SelectionIter<'_> {}
