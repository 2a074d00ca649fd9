//! Records on their way out of one document and into another. Recovery replays a journal in the same way.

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

/// The records of all that happens to a document, for a copy of it in another thread, process or machine. They
/// are the journal's own, and pile up until they are [read](Self::read) or the feed is dropped.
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

#[derive(Debug)]
pub(super) struct Outbox {
    bodies: Vec<Arc<[u8]>>,
    /// What the copy will have selected once it has applied them.
    selection: Selection,
}

/// What a record has turned out to be.
pub(super) enum AppliedRecord {
    Operation,
    /// A note that the file with this checksum holds nothing that the records up to here lack.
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
    /// Takes the records that are new since the last call, and adds one if the document's selection has changed.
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
    /// Starts a feed. Returns the bytes from which to [`read`](Self::read) the copy too.
    pub fn feed(&mut self) -> (Vec<u8>, Feed) {
        let snapshot = self.snapshot();
        let file = snapshot.encode();
        let outbox = Arc::new(Mutex::new(Outbox { bodies: Vec::new(), selection: snapshot.selection }));
        self.feeds.push(Arc::downgrade(&outbox));
        (file.to_bytes(), Feed { outbox, position: ChainPosition::after_file(file.checksum()) })
    }

    /// Applies one whole record of a [`Feed`], or several in a row, to this copy. It cancels any gesture.
    ///
    /// A record is refused, and changes nothing, unless it is the next for the bytes that the copy was read from.
    /// After an edit, undo or redo of the copy's own, none is. Those before a refused one stay applied.
    pub fn apply_records(&mut self, mut records: &[u8]) -> Result<(), FileError> {
        while self.apply_next(&mut records)?.is_some() {}
        Ok(())
    }

    /// Returns `None` at the end.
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
