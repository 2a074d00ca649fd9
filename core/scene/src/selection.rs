use std::sync::Arc;

use hashlink::LinkedHashSet;
use rustc_hash::FxBuildHasher;

use crate::{Change, Instance, Scene, SceneError};

/// An ordered list of instances, without repeats. Selecting an assembly is one item, whatever lies below it.
///
/// Cloning it and testing membership take constant time.
#[derive(Debug, Clone, Default)]
pub struct Selection {
    items: Arc<Items>,
    active: Option<Instance>,
}

type Items = LinkedHashSet<Instance, FxBuildHasher>;

impl Selection {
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
        self.items.contains(instance)
    }

    /// The items, in the order in which they were selected.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Instance> + DoubleEndedIterator {
        self.items.iter()
    }

    /// The item that was added last, even if it was already selected then. If that has been removed, the last
    /// in order.
    pub fn active(&self) -> Option<&Instance> {
        self.active.as_ref()
    }

    /// Returns those that were items.
    pub(crate) fn remove(&mut self, mut instances: Vec<Instance>) -> Vec<Instance> {
        instances
            .retain(|instance| self.contains(instance) && Arc::make_mut(&mut self.items).remove(instance));
        if !self.active.as_ref().is_some_and(|active| self.contains(active)) {
            self.active = self.items.back().cloned();
        }
        instances
    }

    /// The record of the step from `before` to this selection, if they differ.
    pub(crate) fn change_since(&self, before: &Self) -> Option<Change> {
        let only_in = |one: &Self, other: &Self| one.items.difference(&other.items).cloned().collect();
        (self != before).then(|| Change::SelectionChanged {
            added: only_in(self, before),
            removed: only_in(before, self),
        })
    }
}

impl PartialEq for Selection {
    fn eq(&self, other: &Self) -> bool {
        self.active == other.active
            && (Arc::ptr_eq(&self.items, &other.items) || self.iter().eq(other.iter()))
    }
}

/// Changes a scene's [`Selection`].
///
/// Each call tells listeners once, however many instances it is given. It refuses dead and foreign instances,
/// and then changes nothing.
#[derive(Debug)]
pub struct SelectionMut<'a> {
    pub(crate) scene: &'a mut Scene,
}

impl SelectionMut<'_> {
    /// Selects these instances and nothing else.
    pub fn set(&mut self, instances: impl IntoIterator<Item = Instance>) -> Result<(), SceneError> {
        let instances = self.checked(instances)?;
        let mut items = Items::with_capacity_and_hasher(instances.len(), FxBuildHasher);
        let active = instances.last().cloned();
        for instance in instances {
            items.replace(instance);
        }
        self.replace(Selection { items: Arc::new(items), active });
        Ok(())
    }

    /// Adds these instances at the end. Those already selected keep their places.
    pub fn add(&mut self, instances: impl IntoIterator<Item = Instance>) -> Result<(), SceneError> {
        let mut added = self.checked(instances)?;
        let Some(last) = added.last().cloned() else { return Ok(()) };
        let selection = &mut self.scene.selection;
        added.retain(|new| {
            !selection.contains(new) && Arc::make_mut(&mut selection.items).insert(new.clone())
        });
        if selection.active.replace(last) != selection.active || !added.is_empty() {
            self.announce(Change::SelectionChanged { added, removed: Vec::new() });
        }
        Ok(())
    }

    /// Deselects those of these instances that are selected.
    pub fn remove(&mut self, instances: impl IntoIterator<Item = Instance>) {
        let removed = self.scene.selection.remove(instances.into_iter().collect());
        if !removed.is_empty() {
            self.announce(Change::SelectionChanged { added: Vec::new(), removed });
        }
    }

    /// Deselects everything.
    pub fn clear(&mut self) {
        self.replace(Selection::default());
    }

    fn replace(&mut self, selection: Selection) {
        let before = std::mem::replace(&mut self.scene.selection, selection);
        if self.scene.audience.is_listening()
            && let Some(change) = self.scene.selection.change_since(&before)
        {
            self.announce(change);
        }
    }

    fn checked(&self, instances: impl IntoIterator<Item = Instance>) -> Result<Vec<Instance>, SceneError> {
        let instances: Vec<_> = instances.into_iter().collect();
        instances.iter().try_for_each(|instance| self.scene.check_alive(instance))?;
        Ok(instances)
    }

    fn announce(&mut self, change: Change) {
        // An edit tells the net change when it ends.
        if !self.scene.audience.edit_is_open {
            self.scene.audience.tell(&Arc::from([change]));
        }
    }
}
