use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::history::{HistoryEntry, SelectionHistory};
use super::{ItemState, Selection};
use crate::error::SceneError;
use crate::graph::Change;
use crate::instance::{Instance, Instances};
use crate::scene::Scene;
use crate::scene::budget::Budget;

/// Changes a scene's [`Selection`].
///
/// Each call notifies listeners once, however many instances it is given. A method that adds instances refuses deleted
/// and foreign ones, and then changes nothing. A method that finds instances by itself refuses to find about a million
/// more than the scene has links.
#[derive(Debug)]
pub struct SelectionMut<'a> {
    pub(crate) scene: &'a mut Scene,
}

impl SelectionMut<'_> {
    /// Selects these instances and nothing else.
    pub fn set(&mut self, instances: impl Instances) -> Result<(), SceneError> {
        let instances = self.scene.follow_all(instances)?;
        let active = instances.last().cloned();
        self.replace(Selection::new(instances, active));
        Ok(())
    }

    /// Adds these instances at the end. Instances that are already selected keep their positions, and are selected
    /// whole instead of by their subshapes.
    pub fn add(&mut self, instances: impl Instances) -> Result<(), SceneError> {
        let instances = self.scene.follow_all(instances)?;
        let selection = &self.scene.selection;
        if instances.iter().any(|item| selection.subshapes(item).next().is_some()) {
            let old = selection.items.iter();
            let active = instances.last().cloned();
            let old = old.map(|(item, subshapes)| (item.clone(), subshapes.clone()));
            self.replace(Selection::with_subshapes(
                old.chain(instances.into_iter().map(|item| (item, None))),
                active,
            ));
        } else {
            self.add_and_remove(instances, Vec::new());
        }
        Ok(())
    }

    /// Deselects those of these instances that are selected.
    pub fn remove(&mut self, instances: impl Instances) {
        let removed = instances.into_iter().filter_map(|instance| self.scene.follow(&instance.into()).ok());
        self.add_and_remove(Vec::new(), removed.collect());
    }

    /// Deselects those of these instances that are selected, and adds the others.
    pub fn toggle(&mut self, instances: impl Instances) -> Result<(), SceneError> {
        let instances = self.scene.follow_all(instances)?.into_iter();
        let (removed, added) = instances.partition(|instance| self.scene.selection.contains(instance));
        self.add_and_remove(added, removed);
        Ok(())
    }

    /// Deselects everything.
    pub fn clear(&mut self) {
        self.replace(Selection::default());
    }

    /// Selects every instance that is neither inside a selected item nor an ancestor of one, in as few items as
    /// possible. For one bolt of a car, that is the wheel's other bolts, the other wheel and the other axle.
    pub fn invert(&mut self) -> Result<(), SceneError> {
        let scene = &*self.scene;
        let mut budget = Budget::of_instances(&self.scene.graph, "a selection");
        let ancestors: FxHashSet<_> =
            scene.selection.iter().flat_map(|item| item.ancestors().skip(1)).collect();
        let mut others = Vec::new();
        let mut pending = vec![scene.root_instance.clone()];
        while let Some(instance) = pending.pop() {
            if scene.selection.contains(&instance) {
                continue;
            }
            if ancestors.contains(&instance) || instance.parent().is_none() {
                let first = pending.len();
                pending.extend(scene.child_instances(&instance)?);
                budget.spend(pending.len() - first, 1)?;
                pending[first..].reverse();
            } else {
                others.push(instance);
            }
        }
        self.set(others)
    }

    /// Selects every instance of the items' nodes, within the limit of [`Scene::instances_of`].
    pub fn select_all_uses(&mut self) -> Result<(), SceneError> {
        let selection = &self.scene.selection;
        let uses = self.scene.instances_among(selection.iter().map(Instance::node))?;
        let active = selection.active.clone();
        self.replace(Selection::new(uses, active));
        Ok(())
    }

    /// Replaces each item by its parent. A child of the root stays.
    pub fn select_parents(&mut self) {
        let up = |item: &Instance| {
            item.parent().filter(|parent| parent.parent().is_some()).unwrap_or(item).clone()
        };
        let selection = &self.scene.selection;
        self.replace(Selection::new(selection.iter().map(up).collect(), selection.active().map(up)));
    }

    /// Replaces each item by its children. An item without children stays.
    pub fn select_children(&mut self) -> Result<(), SceneError> {
        let mut children = Vec::new();
        let mut budget = Budget::of_instances(&self.scene.graph, "a selection");
        for item in &self.scene.selection {
            let before = children.len();
            children.extend(self.scene.child_instances(item)?);
            budget.spend(children.len() - before, 1)?;
            if children.len() == before {
                children.push(item.clone());
            }
        }
        self.set(children)
    }

    /// Restores the selection from before the last change, without the instances that have been deleted since. The last
    /// 32 changes are remembered, and are not saved. Returns false if there is no earlier selection.
    pub fn go_back(&mut self) -> bool {
        let Some((length, selection)) = self.scene.selection_history.previous(self.scene) else {
            return false;
        };
        self.swap(selection);
        if !self.is_in_edit() {
            self.scene.selection_history.truncate(length);
        }
        true
    }

    pub(crate) fn replace(&mut self, selection: Selection) {
        let before = self.swap(selection);
        if !self.is_in_edit() {
            SelectionHistory::record_replacement(self.scene, &before);
        }
    }

    fn swap(&mut self, selection: Selection) -> Selection {
        let before = std::mem::replace(&mut self.scene.selection, selection);
        if !self.is_in_edit() {
            self.scene.notify_listeners(&Arc::default(), &before);
        }
        before
    }

    fn add_and_remove(&mut self, mut added: Vec<Instance>, removed: Vec<Instance>) {
        let selection = &mut self.scene.selection;
        let active = selection.active.clone();
        let new_active = added.last().cloned().or(active.clone());
        let removed: Vec<_> = removed
            .into_iter()
            .filter_map(|item| selection.remove(&item).map(|state| (item, state)))
            .collect();
        added.retain(|item| selection.insert(item, ItemState::default()));
        selection.activate(new_active);
        if (added.is_empty() && removed.is_empty() && selection.active == active) || self.is_in_edit() {
            return;
        }
        self.scene.selection_revision += 1;
        if self.scene.listeners.is_listening() {
            let removed = removed.iter().map(|(item, _)| item.clone()).collect();
            self.scene
                .listeners
                .notify(&Arc::new(vec![Change::SelectionChanged { added: added.clone(), removed }]));
        }
        self.scene.selection_history.push(HistoryEntry::Difference { added, removed, active });
    }

    /// Inside an edit, the net change is sent to listeners and added to the history when the edit ends.
    fn is_in_edit(&self) -> bool {
        self.scene.listeners.edit_is_open
    }
}
