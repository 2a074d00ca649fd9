//! Replacing the document's file, in an order that lets a crash at any point lose no work.

use std::sync::{Arc, Mutex, MutexGuard};

use pleach_geometry::{Digest, Stamp};

use super::{FileBinding, JournalState};
use crate::document::storage::document_file::DocumentFile;
use crate::document::storage::journal::Base;
use crate::file::{EncodedFile, FileError, saving_record};
use crate::sync::lock;

impl FileBinding {
    /// Returns false if another save is under way.
    pub(crate) fn begin_save(&mut self) -> bool {
        let is_free = !self.is_saving();
        self.records_since_snapshot.get_or_insert_default();
        is_free
    }

    pub(crate) fn end_save(&mut self) {
        self.records_since_snapshot = None;
        self.is_snapshot_outdated = false;
    }

    /// Writes a snapshot of the document in this state to a file, and moves the journal on to it. `bounded` is what
    /// the file gets if that has less history than `whole`. With `expected`, the old file must have that checksum.
    ///
    /// The binding is not held while a document is written, so that editing goes on.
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
            // A journal that outlasts a crash must be no older than the file, and must know that file. If this fails,
            // the journal is removed once the file is safe.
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
        // The file cannot stand in for the base, or there are steps that it lacks.
        let header = locked.header(&full, !is_durable);
        let files = locked.files_for_journal();
        drop(locked);
        let base = files.and_then(|files| Ok((Base::write(&files, &full)?, files)));

        let mut locked = lock(binding);
        // A power cut may yet bring back the old file.
        let old_file = replaced.filter(|_| !is_durable).map(|checksum| Arc::from(saving_record(checksum)));
        let records: Vec<_> =
            old_file.into_iter().chain(locked.records_since_snapshot.iter().flatten().cloned()).collect();
        if let Err(error) = base.and_then(|(base, files)| locked.rebase(&files, &header, base, &records)) {
            // The old journal needs no file, so it is as good as before if it is found under this one's name.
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

    /// Locks the binding at a moment when the journal can do without the file that is about to be replaced.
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
