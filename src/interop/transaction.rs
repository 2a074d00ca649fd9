use std::sync::Arc;

use parking_lot::Mutex;
use pleach_scene::{Edit, Scene, SceneError};

use super::document::{SharedDocument, Token};
use super::error::Result;

/// A transaction that outlives a closure. Its edits show at once, and become one undo step when it is committed.
///
/// A document has one at a time. Dropping it rolls it back.
#[derive(Debug)]
#[must_use = "a transaction is rolled back unless it is committed"]
pub struct SharedTransaction {
    document: SharedDocument,
    token: Arc<Token>,
}

impl SharedDocument {
    /// Opens a transaction, whose undo step will have this name.
    pub fn begin(&self, name: &str) -> Result<SharedTransaction> {
        self.change(|document| {
            let token = Arc::new(Mutex::new(Some(document.begin_gesture(name)?)));
            self.set_transaction(&token);
            Ok(SharedTransaction { document: self.clone(), token })
        })
    }
}

impl SharedTransaction {
    /// The document that is edited.
    pub fn document(&self) -> &SharedDocument {
        &self.document
    }

    /// Whether the transaction can still be committed.
    pub fn is_open(&self) -> bool {
        let is_open = self
            .document
            .read(|document| Ok(self.token.lock().as_ref().is_some_and(|own| document.is_open(own))));
        is_open.unwrap_or(false)
    }

    /// Whether [`commit`](Self::commit) or [`roll_back`](Self::roll_back) has been called, or a tool's failure has rolled it back.
    pub fn was_ended(&self) -> bool {
        self.token.try_lock().is_some_and(|token| token.is_none())
    }

    /// Makes an edit. If that fails, it changes nothing, and the transaction stays open.
    pub fn edit<T>(&self, edit: impl FnOnce(&mut Edit<'_>) -> Result<T>) -> Result<T> {
        self.document.change(|document| {
            document.try_update_gesture(self.token.lock().as_ref().ok_or(SceneError::GestureOver)?, edit)
        })
    }

    /// Makes an edit that reads the scene of a document, as inserting does. If that is the edited document, it reads a copy.
    pub fn edit_from<T>(
        &self,
        source: &SharedDocument,
        edit: impl FnOnce(&mut Edit<'_>, &Scene) -> Result<T>,
    ) -> Result<T> {
        let _holds = self.document.hold_with(source);
        if *source != self.document {
            return source.read(|source| self.edit(|own| edit(own, source.scene())));
        }
        self.edit(|own| {
            let copy = own.copy(own.child_instances(&own.root_instance())?)?;
            edit(own, &copy)
        })
    }

    /// Makes the edits one undo step. A transaction that has changed nothing adds none.
    pub fn commit(&self) -> Result<()> {
        self.document.change(|document| {
            Ok(document.end_gesture(self.token.lock().take().ok_or(SceneError::GestureOver)?)?)
        })
    }

    /// Undoes the edits, and adds no step. It does nothing if the transaction has ended or its document is closed.
    pub fn roll_back(&self) -> Result<()> {
        let _hold = self.document.hold();
        if self.document.is_closed() || self.token.lock().is_none() {
            return Ok(());
        }
        self.document.change(|document| {
            self.token.lock().take().into_iter().for_each(|gesture| document.cancel_gesture(gesture));
            Ok(())
        })
    }
}
