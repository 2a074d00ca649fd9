//! The selection: its items and subshapes, the methods that change it, and its history.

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
use subshapes::SubshapeSet;
pub(crate) use tracker::SelectionTracker;

/// An ordered list of selected instances, without repeats. A selected assembly is one item, whatever lies below it. An
/// item that is a part can be narrowed to some of its [faces, edges and vertices](Self::subshapes).
///
/// Cloning a selection and testing membership take constant time.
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
    items: Arc<LinkedHashMap<Instance, SubshapeSet, FxBuildHasher>>,
    active: Option<Instance>,
}

/// The items of a [`Selection`], in order.
#[derive(Debug, Clone)]
pub struct SelectionIter<'a>(Keys<'a, Instance, SubshapeSet>);

/// An item's subshapes and position, which are enough to put the item back.
#[derive(Debug, Clone, Default)]
struct ItemState {
    subshapes: SubshapeSet,
    /// The item that follows this one, or `None` at the end.
    next: Option<Instance>,
}

impl Selection {
    /// The items must be alive. Unless `active` is one of them, the last item becomes active.
    pub(crate) fn new(instances: Vec<Instance>, active: Option<Instance>) -> Self {
        Self::with_subshapes(instances.into_iter().map(|instance| (instance, None)), active)
    }

    fn with_subshapes(all: impl Iterator<Item = (Instance, SubshapeSet)>, active: Option<Instance>) -> Self {
        let mut items = LinkedHashMap::with_capacity_and_hasher(all.size_hint().0, FxBuildHasher);
        for (instance, subshapes) in all {
            items.replace(instance, subshapes);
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

    /// Whether this exact instance is an item. An instance inside a selected assembly is not.
    pub fn contains(&self, instance: &Instance) -> bool {
        self.items.contains_key(instance)
    }

    /// The items, in the order in which they were selected.
    pub fn iter(&self) -> SelectionIter<'_> {
        SelectionIter(self.items.keys())
    }

    /// The item that was added most recently, even if it was already selected then. If that item has been removed, the
    /// last item in order is active.
    pub fn active(&self) -> Option<&Instance> {
        self.active.as_ref()
    }

    /// The change from `before` to this selection, if they differ.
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

    /// Returns false if the item is already selected.
    fn insert(&mut self, item: &Instance, ItemState { subshapes, next }: ItemState) -> bool {
        if self.contains(item) {
            return false;
        }
        let items = Arc::make_mut(&mut self.items);
        match next.map(|next| items.entry(next)) {
            Some(Entry::Occupied(next)) => next.cursor_mut().insert_before(item.clone(), subshapes),
            _ => items.insert(item.clone(), subshapes),
        };
        true
    }

    fn remove(&mut self, item: &Instance) -> Option<ItemState> {
        if !self.contains(item) {
            return None;
        }
        let items = Arc::make_mut(&mut self.items);
        let Entry::Occupied(entry) = items.entry(item.clone()) else { return None };
        let next = entry.cursor_mut().peek_next().map(|(next, _)| next.clone());
        Some(ItemState { subshapes: items.remove(item)?, next })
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
