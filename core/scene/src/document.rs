use std::sync::Arc;

use crate::transaction::Transaction;
use crate::{Change, Edit, Scene, SceneError, Selection, SelectionMut};

/// A scene and its history.
#[derive(Debug, Default)]
pub struct Document {
    scene: Scene,
    /// Oldest first, so the next to undo is last.
    done: Vec<Step>,
    /// Newest first, so the next to redo is last.
    undone: Vec<Step>,
}

/// One transaction in a document's history.
#[derive(Debug, Clone)]
pub struct Step {
    name: String,
    changes: Arc<[Change]>,
    selection_before: Selection,
    selection_after: Selection,
}

impl Document {
    /// A document whose history starts at this scene.
    pub fn new(scene: Scene) -> Self {
        Self { scene, done: Vec::new(), undone: Vec::new() }
    }

    /// The scene as it is now.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// Changes what is selected. That is not a step, but each step restores the selection that went with it.
    pub fn selection_mut(&mut self) -> SelectionMut<'_> {
        self.scene.selection_mut()
    }

    /// Runs `edit` as one step that can be undone.
    ///
    /// If it returns an error or panics, nothing has happened: not to the scene, the selection, the history
    /// or any listener. If it leaves the graph alone, there is no step and redo stays possible.
    pub fn transaction<T>(
        &mut self,
        name: impl Into<String>,
        edit: impl FnOnce(&mut Edit<'_>) -> Result<T, SceneError>,
    ) -> Result<T, SceneError> {
        self.try_transaction(name, edit)
    }

    /// A [`transaction`](Self::transaction) that can fail with an error of the application's own.
    pub fn try_transaction<T, E>(
        &mut self,
        name: impl Into<String>,
        edit: impl FnOnce(&mut Edit<'_>) -> Result<T, E>,
    ) -> Result<T, E> {
        let (name, selection_before) = (name.into(), self.scene.selection.clone());
        let mut open = Edit { transaction: Transaction::atomic(&mut self.scene) };
        let value = edit(&mut open)?;
        let changes = open.transaction.commit();
        if !changes.is_empty() {
            self.done.push(Step { name, changes, selection_before, selection_after: open.selection.clone() });
            self.undone.clear();
        }
        Ok(value)
    }

    /// Takes back the last step, exactly. Returns that step, or `None` if there is none.
    pub fn undo(&mut self) -> Option<&Step> {
        let step = self.done.pop()?;
        self.travel(&step.changes.iter().rev().map(Change::inverse).collect(), &step.selection_before);
        Some(self.undone.push_mut(step))
    }

    /// Does the last undone step again. Returns that step, or `None` if there is none.
    pub fn redo(&mut self) -> Option<&Step> {
        let step = self.undone.pop()?;
        self.travel(&step.changes, &step.selection_after);
        Some(self.done.push_mut(step))
    }

    /// The steps that can be undone, starting with the next.
    pub fn undo_steps(&self) -> impl ExactSizeIterator<Item = &Step> + DoubleEndedIterator {
        self.done.iter().rev()
    }

    /// The steps that can be redone, starting with the next.
    pub fn redo_steps(&self) -> impl ExactSizeIterator<Item = &Step> + DoubleEndedIterator {
        self.undone.iter().rev()
    }

    /// Forgets all steps, which frees whatever only they kept.
    pub fn clear_history(&mut self) {
        self.done.clear();
        self.undone.clear();
    }

    fn travel(&mut self, changes: &Arc<[Change]>, selection: &Selection) {
        self.scene.retrace(changes);
        let selection_before = std::mem::replace(&mut self.scene.selection, selection.clone());
        self.scene.announce(changes, &selection_before);
    }
}

impl Step {
    /// The name that its transaction was given.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What it did to the graph, in order.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }
}
