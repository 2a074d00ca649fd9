//! Binds a document to its file and its journal, and tracks whether it has unsaved changes.

mod save;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use pleach_geometry::{Digest, Stamp};
use web_time::Instant;

use super::document_file::DocumentFile;
use super::journal::{Base, Journal, PreparedJournal};
use super::journal_files::JournalFiles;
use super::recovery::Recovery;
use crate::file::{EncodedFile, FileError, FileErrorKind, JournalHeader};

/// Restarting a journal writes the whole document, which is too slow to try at each edit while a disk stays full.
const RESTART_INTERVAL: Duration = Duration::from_secs(30);

/// A document's file, its journal and its saved state. The document shares the binding with a save on another thread.
#[derive(Debug)]
pub(crate) struct FileBinding {
    pub(crate) recovery: Recovery,
    /// The path of the model that an untitled document was imported from.
    pub(crate) source: Option<PathBuf>,
    journal: JournalState,
    /// The journal's files. They may also belong to a journal that has stopped, or to a journal from before a crash.
    journal_files: Option<Arc<JournalFiles>>,
    /// The folder of the journal while the document is untitled.
    untitled_folder: Option<PathBuf>,
    next_restart: Option<Instant>,
    file: Option<BoundFile>,
    state: Stamp,
    /// The state that the file holds, if that is known.
    saved_state: Option<Stamp>,
    /// While a save is in progress, the records that came after the save's snapshot.
    records_since_snapshot: Option<Vec<Arc<[u8]>>>,
    /// Whether that snapshot differs from the document in a way that `state` does not show.
    is_snapshot_outdated: bool,
    is_discarded: bool,
}

#[derive(Debug)]
struct BoundFile {
    file: Arc<DocumentFile>,
    /// The file's checksum when the document opened or saved it. Another program may have replaced the file since.
    checksum: Digest,
    modified: Option<SystemTime>,
}

#[derive(Debug)]
enum JournalState {
    Off,
    /// Nothing has happened since the file was opened or saved. The first edit starts a journal on this base.
    Ready(Arc<EncodedFile>),
    Running(Arc<Journal>),
    Failed(FileError),
}

impl FileBinding {
    pub(crate) fn new(recovery: Recovery, state: Stamp) -> Self {
        Self {
            recovery,
            source: None,
            journal: JournalState::Off,
            journal_files: None,
            untitled_folder: None,
            next_restart: None,
            file: None,
            state,
            saved_state: Some(state),
            records_since_snapshot: None,
            is_snapshot_outdated: false,
            is_discarded: false,
        }
    }

    /// The document's file, and the checksum that it should have.
    pub(crate) fn file(&self) -> Option<(Arc<DocumentFile>, Digest)> {
        self.file.as_ref().map(|bound| (Arc::clone(&bound.file), bound.checksum))
    }

    pub(crate) fn is_modified(&self) -> bool {
        self.saved_state != Some(self.state)
    }

    pub(crate) fn is_saving(&self) -> bool {
        self.records_since_snapshot.is_some()
    }

    /// Marks the document as modified in every state of its history, until a save that begins later.
    pub(crate) fn forget_saved_state(&mut self) {
        self.saved_state = None;
        self.is_snapshot_outdated = self.is_saving();
    }

    pub(crate) fn discard(&mut self) {
        self.is_discarded = true;
    }

    /// Makes `file`, which has this checksum, the document's file.
    pub(crate) fn attach(&mut self, file: Arc<DocumentFile>, checksum: Digest) {
        file.keep_locked();
        self.file = Some(BoundFile { modified: file.modified(), file, checksum });
        self.source = None;
    }

    /// Removes the current journal, and lets the next edit start a journal on `base`.
    pub(crate) fn defer_journal(&mut self, base: Arc<EncodedFile>) {
        self.journal = JournalState::Ready(base);
        self.remove_journal_files();
    }

    /// Takes over the files of a journal from before a crash, so that the next journal replaces that journal.
    pub(crate) fn adopt_journal_files(&mut self, files: Arc<JournalFiles>) {
        self.untitled_folder = Some(files.folder().to_owned());
        self.journal_files = Some(files);
    }

    pub(crate) fn set_untitled_folder(&mut self, folder: &Path) {
        self.untitled_folder = Recovery::in_folder(folder).folder;
    }

    pub(crate) fn has_journal(&self) -> bool {
        !matches!(self.journal, JournalState::Off)
    }

    pub(crate) fn journal_error(&self) -> Option<FileError> {
        match &self.journal {
            JournalState::Running(journal) => journal.error(),
            JournalState::Failed(error) => Some(error.clone()),
            JournalState::Off | JournalState::Ready(_) => None,
        }
    }

    pub(crate) fn wants_records(&self) -> bool {
        self.is_saving() || (self.has_journal() && self.journal_error().is_none())
    }

    /// Notes the document's new state, and appends the operation's record to the journal.
    pub(crate) fn on_operation(&mut self, state: Stamp, record: Option<&Arc<[u8]>>) {
        self.state = state;
        let Some(record) = record else { return };
        if let Some(records) = &mut self.records_since_snapshot {
            records.push(Arc::clone(record));
        }
        match &self.journal {
            JournalState::Running(journal) => journal.append(record),
            JournalState::Ready(base) => {
                let header = self.header(base, false);
                let base = Base::Pending(Arc::clone(base));
                let started = self.files_for_journal().and_then(|files| {
                    self.replace_journal(
                        &files,
                        PreparedJournal::new(&files, &header, base, &[Arc::clone(record)])?,
                    )
                });
                if let Err(error) = started {
                    self.journal = JournalState::Failed(error);
                }
            }
            JournalState::Off | JournalState::Failed(_) => {}
        }
    }

    /// Whether the journal has stopped, and it is time to [`restart`](Self::restart) it.
    pub(crate) fn is_restart_due(&mut self) -> bool {
        let is_due = !self.is_saving()
            && self.journal_error().is_some()
            && self.next_restart.is_none_or(|next| Instant::now() >= next);
        if is_due {
            self.next_restart = Some(Instant::now() + RESTART_INTERVAL);
        }
        is_due
    }

    /// Starts a journal with the current document as its base, and syncs both to disk.
    pub(crate) fn restart(&mut self, document: &EncodedFile) -> Result<(), FileError> {
        let header = self.header(document, self.file.is_some() || self.is_modified());
        let started = self.files_for_journal().and_then(|files| {
            let base = Base::write(&files, document)?;
            self.rebase(&files, &header, base, &[])
        });
        started.inspect_err(|error| self.journal = JournalState::Failed(error.clone()))
    }

    pub(crate) fn sync_journal(&self) -> Result<(), FileError> {
        match &self.journal {
            JournalState::Off => Err(FileError::new(FileErrorKind::Untitled, "the document has no journal")),
            JournalState::Ready(_) => Ok(()),
            JournalState::Running(journal) => journal.sync(),
            JournalState::Failed(error) => Err(error.clone()),
        }
    }

    fn running(&self) -> Option<Arc<Journal>> {
        if let JournalState::Running(journal) = &self.journal { Some(Arc::clone(journal)) } else { None }
    }

    fn document_or_source_path(&self) -> Option<&Path> {
        self.file.as_ref().map(|bound| bound.file.path()).or(self.source.as_deref())
    }

    fn header(&self, base: &EncodedFile, is_unsaved: bool) -> JournalHeader {
        JournalHeader {
            file: self.file.as_ref().map(|bound| bound.checksum),
            is_unsaved,
            base: Some(base.checksum()),
            path: self.document_or_source_path().map(Path::to_owned),
            modified: self.file.as_ref().and_then(|bound| bound.modified),
        }
    }

    /// The files for a new journal. The current files are reused if recovery would find them, so that a single rename
    /// replaces the journal.
    fn files_for_journal(&self) -> Result<Arc<JournalFiles>, FileError> {
        let untitled_folder = self.untitled_folder.clone().filter(|_| self.file.is_none());
        let folder = untitled_folder.map_or_else(|| self.recovery.folder(), Ok)?;
        let is_reusable = |files: &&Arc<JournalFiles>| {
            files.folder() == folder
                && self
                    .file
                    .as_ref()
                    .is_none_or(|bound| JournalFiles::is_stem_for(files.stem(), bound.file.path()))
                && files.renew().is_ok()
        };
        match self.journal_files.as_ref().filter(is_reusable) {
            Some(files) => Ok(Arc::clone(files)),
            None => JournalFiles::create(&self.recovery.storage, &folder, self.document_or_source_path()),
        }
    }

    /// Replaces the journal by a new journal whose base is already written. The old journal stays on disk until the new
    /// journal is synced.
    fn rebase(
        &mut self,
        files: &Arc<JournalFiles>,
        header: &JournalHeader,
        base: Base,
        records: &[Arc<[u8]>],
    ) -> Result<(), FileError> {
        let old_files = self.journal_files.clone().filter(|old| !Arc::ptr_eq(old, files));
        let prepared = PreparedJournal::new(files, header, base, records);
        let started = prepared.and_then(|prepared| self.replace_journal(files, prepared));
        if let Err(error) = started.and_then(|()| self.sync_journal()) {
            if let Some(old) = old_files {
                // The next attempt, or a save, must still find the old files to remove them.
                if self.journal_files.replace(old).is_some_and(|new| Arc::ptr_eq(&new, files)) {
                    self.journal = JournalState::Failed(error.clone());
                }
                files.remove();
            }
            return Err(error);
        }
        files.remove_side_files_except(header.base);
        if let Some(old) = old_files {
            old.remove();
        }
        Ok(())
    }

    fn replace_journal(&mut self, files: &Arc<JournalFiles>, new: PreparedJournal) -> Result<(), FileError> {
        // Stop the old journal first. Its background task would take the new file for tampering, and restore the old
        // file.
        self.journal = JournalState::Off;
        self.journal_files = Some(Arc::clone(files));
        self.journal = match new.publish() {
            Ok(journal) => JournalState::Running(Arc::new(journal)),
            Err(error) => JournalState::Failed(error),
        };
        self.journal_error().map_or(Ok(()), Err)
    }

    /// If the journal cannot be removed, its files stay in the binding and the next journal replaces them. Otherwise
    /// the leftover journal could later be offered as unsaved work.
    fn remove_journal_files(&mut self) {
        self.journal_files.take_if(|files| files.remove());
    }
}

impl Drop for FileBinding {
    fn drop(&mut self) {
        if self.is_discarded || !self.is_modified() {
            self.journal = JournalState::Off;
            self.remove_journal_files();
        } else {
            _ = self.sync_journal();
        }
    }
}
