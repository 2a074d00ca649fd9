//! Replacing the document's file, in an order that lets a crash at any point lose no work.

use std::sync::{Arc, Mutex, MutexGuard};

use pleach_geometry::{Digest, Stamp};

use super::{FileBinding, JournalState};
use crate::document::storage::document_file::DocumentFile;
use crate::document::storage::journal::Base;
use crate::file::{EncodedFile, FileError, saving_record};
use crate::sync::lock;

impl FileBinding {
    /// Returns false if another save is in progress.
    pub(crate) fn begin_save(&mut self) -> bool {
        let is_free = !self.is_saving();
        self.records_since_snapshot.get_or_insert_default();
        is_free
    }

    pub(crate) fn end_save(&mut self) {
        self.records_since_snapshot = None;
        self.is_snapshot_outdated = false;
    }

    /// Saves a snapshot of the document in `state` to `file`, and rebases the journal on that snapshot.
    ///
    /// `full` is the whole snapshot. If the file is to have less history, `trimmed` is written instead. If `expected`
    /// is given, the old file must have that checksum.
    ///
    /// The binding's mutex is not held while a document is being written, so editing can continue.
    pub(crate) fn save(
        binding: &Mutex<Self>,
        file: Arc<DocumentFile>,
        expected: Option<Digest>,
        state: Stamp,
        full: Arc<EncodedFile>,
        trimmed: Option<EncodedFile>,
    ) -> Result<(), FileError> {
        let saved = trimmed.as_ref().unwrap_or(&full);
        let staged = file.stage(saved)?;
        if let Some(checksum) = expected {
            file.check_unchanged(checksum)?;
        }

        let mut locked = Self::lock_once_base_is_written(binding);
        let replaced =
            locked.file().filter(|(current, _)| Arc::ptr_eq(current, &file)).map(|(_, checksum)| checksum);
        if let Some(journal) = locked.running().filter(|_| replaced.is_some()) {
            // A journal that survives a crash must be no older than the file, and must know the file's checksum. If the
            // sync fails, the journal is removed once the file is durable.
            journal.append(&saving_record(saved.checksum()));
            _ = journal.sync();
        }
        file.publish(staged)?;
        locked.attach(Arc::clone(&file), saved.checksum());
        locked.saved_state = (!locked.is_snapshot_outdated).then_some(state);
        if matches!(locked.journal, JournalState::Ready(_)) {
            locked.journal = JournalState::Ready(Arc::clone(&full));
        }
        drop(locked);

        let is_durable = file.sync_folder();
        let mut locked = lock(binding);
        if is_durable
            && trimmed.is_none()
            && locked.records_since_snapshot.as_ref().is_some_and(Vec::is_empty)
        {
            locked.defer_journal(full);
            return Ok(());
        }
        // The file cannot serve as the base, or lacks the latest steps, so the journal needs a base of its own.
        let header = locked.header(&full, !is_durable);
        let files = locked.files_for_journal();
        drop(locked);
        let base = files.and_then(|files| Ok((Base::write(&files, &full)?, files)));

        let mut locked = lock(binding);
        // If the rename is not durable, a power failure may bring back the old file, so the journal must know that file
        // too.
        let old_file = replaced.filter(|_| !is_durable).map(|checksum| Arc::from(saving_record(checksum)));
        let records: Vec<_> =
            old_file.into_iter().chain(locked.records_since_snapshot.iter().flatten().cloned()).collect();
        if let Err(error) = base.and_then(|(base, files)| locked.rebase(&files, &header, base, &records)) {
            // The old journal has its own base. It stays usable if it is still running and recovery finds it under this
            // file's path.
            let has_stopped = locked.running().is_none_or(|journal| journal.error().is_some());
            if has_stopped || replaced.is_none() {
                locked.journal = JournalState::Failed(error);
                if is_durable && (has_stopped || records.is_empty()) {
                    locked.remove_journal_files();
                }
            }
        }
        Ok(())
    }

    /// Locks the binding once the journal no longer relies on the document's file, which is about to be replaced.
    fn lock_once_base_is_written(binding: &Mutex<Self>) -> MutexGuard<'_, Self> {
        loop {
            let locked = lock(binding);
            let Some(journal) = locked.running().filter(|journal| journal.depends_on_document_file()) else {
                return locked;
            };
            drop(locked);
            _ = journal.sync();
        }
    }
}
