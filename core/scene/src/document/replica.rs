//! Replication: a feed yields a document's records, and a replica applies them. Recovery applies a journal's records
//! with the same code.

use std::io::Read;
use std::sync::{Arc, Mutex};

use pleach_geometry::Digest;

use super::{Document, run_atomically};
use crate::error::SceneError;
use crate::file::{
    ChainPosition, DecodedOperation, Envelope, FileError, FileErrorKind, IdValidator, Operation,
    decode_record, select_record,
};
use crate::scene::Selection;
use crate::sync::lock;

/// A replication feed: the stream of a document's records, for a replica in another thread, process or machine.
///
/// The records are the same as those in the journal. They accumulate in memory until they are [read](Self::read) or the
/// feed is dropped.
///
/// ```
/// use pleach::Document;
///
/// let mut document = Document::new(pleach::sample::car());
/// let (first, mut feed) = document.feed();
/// let mut replica = Document::read(&first[..])?;
/// document.transaction("Rename", |edit| edit.rename_node(edit.root(), "Estate"))?;
/// for record in feed.read(&document) {
///     replica.apply_records(&record)?;
/// }
/// assert_eq!(replica.undo_steps().len(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Feed {
    outbox: Arc<Mutex<Outbox>>,
    position: ChainPosition,
}

/// The record bodies that a feed has not yielded yet.
#[derive(Debug)]
pub(super) struct Outbox {
    bodies: Vec<Arc<[u8]>>,
    /// The selection that the replica will have after applying `bodies`.
    selection: Selection,
}

/// The kind of a record that has been applied.
pub(super) enum AppliedRecord {
    Operation,
    /// A note that a file with this checksum was about to be saved, and that the earlier records cover all its
    /// contents.
    Saving(Digest),
}

impl Outbox {
    pub(super) fn push(&mut self, body: &Arc<[u8]>, selection: Option<&Selection>) {
        self.bodies.push(Arc::clone(body));
        if let Some(selection) = selection {
            self.selection.clone_from(selection);
        }
    }
}

impl Feed {
    /// Returns the records since the last call, and a further record if the document's selection has changed.
    pub fn read(&mut self, document: &Document) -> Vec<Vec<u8>> {
        let mut outbox = lock(&self.outbox);
        let is_source = document.feeds.iter().any(|feed| feed.as_ptr() == Arc::as_ptr(&self.outbox));
        let selection = document.committed_selection();
        if is_source && outbox.selection != *selection {
            outbox.push(&select_record(selection).into(), Some(selection));
        }
        outbox.bodies.drain(..).map(|body| self.position.wrap(&body)).collect()
    }
}

/// # Replicas
impl Document {
    /// Starts a feed. Also returns the bytes from which [`read`](Self::read) creates the replica.
    pub fn feed(&mut self) -> (Vec<u8>, Feed) {
        let snapshot = self.snapshot();
        let file = snapshot.encode_base();
        let outbox = Arc::new(Mutex::new(Outbox { bodies: Vec::new(), selection: snapshot.selection }));
        self.feeds.push(Arc::downgrade(&outbox));
        (file.to_bytes(), Feed { outbox, position: ChainPosition::after_file(file.checksum()) })
    }

    /// Applies one or more complete records of a [`Feed`] to this replica. Applying a record cancels any gesture.
    ///
    /// A record is refused, and changes nothing, unless it is the next record after the bytes and the records that the
    /// replica was built from. The records before a refused record stay applied. After a direct edit, undo or redo, the
    /// replica refuses all records.
    pub fn apply_records(&mut self, mut records: &[u8]) -> Result<(), FileError> {
        while self.apply_next(&mut records)?.is_some() {}
        Ok(())
    }

    /// Reads and applies one record. Returns `None` at the end of the input.
    pub(super) fn apply_next(&mut self, input: &mut dyn Read) -> Result<Option<AppliedRecord>, FileError> {
        let Some(envelope) = Envelope::read(input)? else { return Ok(None) };
        let number = envelope.after.sequence;
        if self.position != Some(envelope.before) {
            let cause = match self.position {
                None => "the copy has been edited, or was not read from bytes".to_owned(),
                Some(at) if at.sequence == envelope.before.sequence => {
                    "it was made on another document".to_owned()
                }
                Some(at) => format!("the next for this copy is record {}", at.sequence + 1),
            };
            return Err(FileError::new(
                FileErrorKind::Misfit,
                format!("record {number} does not fit: {cause}"),
            ));
        }
        self.interrupt_gesture();
        let decoded = decode_record(&envelope.body, &self.asset_counts);
        let applied = decoded
            .and_then(|decoded| self.apply_operation(decoded))
            .map_err(|error| error.context(format_args!("record {number}")))?;
        self.position = Some(envelope.after);
        Ok(Some(applied))
    }

    fn apply_operation(&mut self, decoded: DecodedOperation<'_>) -> Result<AppliedRecord, FileError> {
        let missing = |what| FileError::invalid(format!("there is no step to {what}"));
        match decoded {
            DecodedOperation::Step { name, highest_id, changes, selections: [before, after] } => {
                IdValidator::new(self.highest_id, highest_id)?
                    .register(changes.iter().filter_map(|change| change.new_id()))?;
                let selection_before = before.resolve(&self.scene)?.unwrap_or(self.history.last_selection());
                let ((), changes) = run_atomically(&mut self.scene, |edit| {
                    edit.transaction.scene.selection.clone_from(&selection_before);
                    for change in changes {
                        edit.transaction.apply(change)?;
                    }
                    edit.transaction.keep_selected_subshapes();
                    if let Some(selection) = after.resolve(edit)? {
                        edit.transaction.scene.selection = selection;
                    }
                    Ok::<_, SceneError>(())
                })?;
                self.highest_id = highest_id;
                self.scene.ids.highest = self.scene.ids.highest.max(highest_id);
                let operation = match name {
                    Some(name) => {
                        Operation::Commit { name: name.into(), changes: changes.clone(), selection_before }
                    }
                    None => Operation::Amend { changes: changes.clone() },
                };
                self.record_operation(&operation, &changes);
            }
            DecodedOperation::Undo => _ = self.undo().ok_or_else(|| missing("undo"))?,
            DecodedOperation::Redo => _ = self.redo().ok_or_else(|| missing("redo"))?,
            DecodedOperation::Trim { done, undone } => {
                self.record_operation(&Operation::Trim { done, undone }, &[])
            }
            DecodedOperation::Refine(replacements) => self.replace_meshes(replacements)?,
            DecodedOperation::Select(selection) => {
                let selection = selection.resolve(&self.scene)?.unwrap_or_default();
                self.scene.selection_mut().replace(selection);
            }
            DecodedOperation::Saving(checksum) => return Ok(AppliedRecord::Saving(checksum)),
        }
        Ok(AppliedRecord::Operation)
    }
}
