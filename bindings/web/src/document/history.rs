//! Transactions, undo, and what the page is told of changes.

use pleach::interop::{Named, Result, SharedTransaction};
use pleach::{ChangeKind, Document, Listener, SceneError, Step, StepId};
use serde::Deserialize;

use crate::wire::{Json, Wire, json};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum HistoryCall {
    Begin(String),
    Commit(),
    RollBack(),
    Undo(),
    Redo(),
    Steps(),
    JumpTo(usize),
}

pub(crate) struct History {
    transaction: Option<SharedTransaction>,
    /// The last step of the document as it was opened or saved. Recovered work was never saved.
    saved: Option<Option<StepId>>,
    listener: Listener,
    told: Json,
}

fn last_step(document: &Document) -> Option<StepId> {
    document.undo_steps().next().map(Step::id)
}

impl History {
    pub(crate) fn new(document: &Document, is_saved: bool) -> Self {
        let mut listener = Listener::new();
        listener.read(document.scene());
        Self { transaction: None, saved: is_saved.then(|| last_step(document)), listener, told: Json::Null }
    }

    pub(crate) fn transaction(&self) -> Result<&SharedTransaction> {
        Ok(self.transaction.as_ref().ok_or(SceneError::GestureOver)?)
    }

    pub(crate) fn is_modified(&self, document: &Document) -> bool {
        self.saved != Some(last_step(document))
    }

    pub(crate) fn mark_saved(&mut self, document: &Document) {
        self.saved = Some(last_step(document));
    }

    pub(crate) fn run(&mut self, call: HistoryCall, Wire(document): Wire<'_>) -> Result<Json> {
        match call {
            HistoryCall::Begin(name) => self.transaction = Some(document.begin(&name)?),
            HistoryCall::Commit() => self.transaction.take().ok_or(SceneError::GestureOver)?.commit()?,
            HistoryCall::RollBack() => self.transaction.take().map_or(Ok(()), |own| own.roll_back())?,
            HistoryCall::Undo() => return document.write(|own| Ok(json!(own.undo().map(Step::name)))),
            HistoryCall::Redo() => return document.write(|own| Ok(json!(own.redo().map(Step::name)))),
            HistoryCall::Steps() => {
                return document.read(|own| {
                    let undo = Json::from_iter(own.undo_steps().map(Step::name));
                    Ok(json!({ "undo": undo, "redo": Json::from_iter(own.redo_steps().map(Step::name)) }))
                });
            }
            HistoryCall::JumpTo(steps) => document.write(|own| {
                own.jump_to(steps);
                Ok(())
            })?,
        }
        Ok(Json::Null)
    }

    /// The state that the package gives without a call, and the kinds of change, if there is anything new.
    ///
    /// The changes of a transaction or a drag are told when it ends.
    pub(crate) fn news(&mut self, document: &Document, wire: Wire<'_>) -> Result<Option<Json>> {
        if document.has_gesture() {
            return Ok(None);
        }
        let scene = document.scene();
        let state = json!({
            "root": wire.write_instance(scene.root_instance())?,
            "unit": scene.unit().map(Named::name),
            "up": scene.up_axis().name(),
            "isModified": self.is_modified(document),
            "nextUndo": document.undo_steps().next().map(Step::name),
            "nextRedo": document.redo_steps().next().map(Step::name),
            "selectionSize": scene.selection().len(),
            "active": scene.selection().active().map(|own| wire.write_instance(own)).transpose()?,
        });
        let changes = self.listener.read(scene);
        if changes.is_empty() && state == self.told {
            return Ok(None);
        }
        self.told = state;
        let kinds = ChangeKind::NAMES.iter().filter(|(_, kind)| changes.includes(*kind));
        Ok(Some(json!({ "state": self.told, "kinds": Json::from_iter(kinds.map(|(name, _)| *name)) })))
    }
}
