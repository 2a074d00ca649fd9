use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant, SystemTime};

use pleach_geometry::{Digest, Stamp};

use super::document_file::DocumentFile;
use super::journal::{Base, Journal, PreparedJournal};
use super::journal_files::JournalFiles;
use super::recovery::Recovery;
use crate::file::{Encoded, FileError, FileErrorKind, JournalHeader, saving_record};
use crate::sync::lock;

/// Starting a journal anew writes the whole document, which is too much for each edit while a disk stays full.
const RESTART_INTERVAL: Duration = Duration::from_secs(30);

/// Where a document is kept, and how much of it is. The document and a save on another thread share it.
#[derive(Debug)]
pub(crate) struct FileBinding {
    pub(crate) recovery: Recovery,
    /// The model that an untitled document was made from.
    pub(crate) source: Option<PathBuf>,
    journalling: Journalling,
    /// They may hold a journal that has stopped, or one from before a crash.
    journal_files: Option<Arc<JournalFiles>>,
    /// Where the journal lies while the document is untitled.
    untitled_folder: Option<PathBuf>,
    next_restart: Option<Instant>,
    file: Option<BoundFile>,
    state: Stamp,
    /// The state that the file holds, if that is known.
    saved_state: Option<Stamp>,
    /// While a save is under way, the records that came after its snapshot.
    since_snapshot: Option<Vec<Arc<[u8]>>>,
    /// Whether that snapshot differs from the document in a way that `state` does not show.
    is_snapshot_outdated: bool,
    is_discarded: bool,
}

#[derive(Debug)]
struct BoundFile {
    file: Arc<DocumentFile>,
    /// That of the file which the document builds on. Something else may have replaced it since.
    checksum: Digest,
    modified: Option<SystemTime>,
}

#[derive(Debug)]
enum Journalling {
    Off,
    /// Nothing has happened since the file was opened or saved. This is what it holds.
    Ready(Arc<Encoded>),
    Running(Arc<Journal>),
    Failed(FileError),
}

impl FileBinding {
    pub(crate) fn new(recovery: Recovery, state: Stamp) -> Self {
        Self {
            recovery,
            source: None,
            journalling: Journalling::Off,
            journal_files: None,
            untitled_folder: None,
            next_restart: None,
            file: None,
            state,
            saved_state: Some(state),
            since_snapshot: None,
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

    pub(crate) fn forget_saved_state(&mut self) {
        (self.saved_state, self.is_snapshot_outdated) = (None, self.is_saving());
    }

    pub(crate) fn discard(&mut self) {
        self.is_discarded = true;
    }

    pub(crate) fn attach(&mut self, file: Arc<DocumentFile>, checksum: Digest) {
        file.keep_locked();
        self.file = Some(BoundFile { modified: file.modified(), file, checksum });
        self.source = None;
    }

    /// The first edit starts a journal on this.
    pub(crate) fn await_edit(&mut self, base: Arc<Encoded>) {
        self.journalling = Journalling::Ready(base);
        self.remove_journal_files();
    }

    /// The next journal takes the place of this one, from before a crash.
    pub(crate) fn inherit(&mut self, files: Arc<JournalFiles>) {
        self.untitled_folder = Some(files.folder().to_owned());
        self.journal_files = Some(files);
    }

    pub(crate) fn journal_in(&mut self, folder: &Path) {
        self.untitled_folder = Recovery::in_folder(folder).folder;
    }

    pub(crate) fn has_journal(&self) -> bool {
        !matches!(self.journalling, Journalling::Off)
    }

    pub(crate) fn journal_error(&self) -> Option<FileError> {
        match &self.journalling {
            Journalling::Running(journal) => journal.error(),
            Journalling::Failed(error) => Some(error.clone()),
            Journalling::Off | Journalling::Ready(_) => None,
        }
    }

    pub(crate) fn wants_records(&self) -> bool {
        self.is_saving() || (self.has_journal() && self.journal_error().is_none())
    }

    pub(crate) fn advance(&mut self, state: Stamp, record: Option<&Arc<[u8]>>) {
        self.state = state;
        let Some(record) = record else { return };
        if let Some(records) = &mut self.since_snapshot {
            records.push(Arc::clone(record));
        }
        match &self.journalling {
            Journalling::Running(journal) => journal.append(record),
            Journalling::Ready(base) => {
                let header = self.header(base, false);
                let base = Base::Pending(Arc::clone(base));
                let started = self.files_for_journal().and_then(|files| {
                    self.replace_journal(
                        &files,
                        PreparedJournal::new(&files, &header, base, &[Arc::clone(record)])?,
                    )
                });
                if let Err(error) = started {
                    self.journalling = Journalling::Failed(error);
                }
            }
            Journalling::Off | Journalling::Failed(_) => {}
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

    /// Starts a journal on the whole document as it is now, and waits for the disk.
    pub(crate) fn restart(&mut self, document: &Encoded) -> Result<(), FileError> {
        let header = self.header(document, self.file.is_some() || self.is_modified());
        let started = self.files_for_journal().and_then(|files| {
            let base = Base::write(&files, document)?;
            self.rebase(&files, &header, base, &[])
        });
        started.inspect_err(|error| self.journalling = Journalling::Failed(error.clone()))
    }

    pub(crate) fn sync_journal(&self) -> Result<(), FileError> {
        match &self.journalling {
            Journalling::Off => Err(FileError::new(FileErrorKind::Untitled, "the document has no journal")),
            Journalling::Ready(_) => Ok(()),
            Journalling::Running(journal) => journal.sync(),
            Journalling::Failed(error) => Err(error.clone()),
        }
    }

    fn running(&self) -> Option<Arc<Journal>> {
        if let Journalling::Running(journal) = &self.journalling { Some(Arc::clone(journal)) } else { None }
    }

    fn subject(&self) -> Option<&Path> {
        self.file.as_ref().map(|bound| bound.file.path()).or(self.source.as_deref())
    }

    fn header(&self, base: &Encoded, is_unsaved: bool) -> JournalHeader {
        JournalHeader {
            file: self.file.as_ref().map(|bound| bound.checksum),
            is_unsaved,
            base: Some(base.checksum()),
            path: self.subject().map(Path::to_owned),
            modified: self.file.as_ref().and_then(|bound| bound.modified),
        }
    }

    /// The present ones if they lie where they will be looked for, so that one rename replaces the journal.
    fn files_for_journal(&self) -> Result<Arc<JournalFiles>, FileError> {
        let untitled_folder = self.untitled_folder.clone().filter(|_| self.file.is_none());
        let folder = untitled_folder.map_or_else(|| self.recovery.folder(), Ok)?;
        let fits = |files: &&Arc<JournalFiles>| {
            files.folder() == folder
                && self
                    .file
                    .as_ref()
                    .is_none_or(|bound| JournalFiles::is_stem_for(files.stem(), bound.file.path()))
                && files.renew().is_ok()
        };
        match self.journal_files.as_ref().filter(fits) {
            Some(files) => Ok(Arc::clone(files)),
            None => JournalFiles::create(&self.recovery.storage, &folder, self.subject()),
        }
    }

    /// Puts a journal on a written base in place of the old one, which stays until the new one outlasts a power cut.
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
                    self.journalling = Journalling::Failed(error.clone());
                }
                files.remove();
            }
            return Err(error);
        }
        files.remove_bases_but(header.base);
        old_files.inspect(|old| _ = old.remove());
        Ok(())
    }

    fn replace_journal(&mut self, files: &Arc<JournalFiles>, new: PreparedJournal) -> Result<(), FileError> {
        // The old one's task would take the new file for a stranger's, and put its own back.
        self.journalling = Journalling::Off;
        self.journal_files = Some(Arc::clone(files));
        self.journalling = match new.publish() {
            Ok(journal) => Journalling::Running(Arc::new(journal)),
            Err(error) => Journalling::Failed(error),
        };
        self.journal_error().map_or(Ok(()), Err)
    }

    /// One that cannot be removed is replaced by the next, so that it does not come to look like unsaved work.
    fn remove_journal_files(&mut self) {
        self.journal_files.take_if(|files| files.remove());
    }
}

/// # Saving
impl FileBinding {
    pub(crate) fn is_saving(&self) -> bool {
        self.since_snapshot.is_some()
    }

    /// Returns false if another save is under way.
    pub(crate) fn begin_save(&mut self) -> bool {
        let is_free = !self.is_saving();
        self.since_snapshot.get_or_insert_default();
        is_free
    }

    pub(crate) fn end_save(&mut self) {
        self.since_snapshot = None;
        self.is_snapshot_outdated = false;
    }

    /// Writes a snapshot of the document in this state to a file, and moves the journal on to it. `bounded` is what
    /// the file gets if that has less history than `whole`. With `expected`, the old file must have that checksum.
    ///
    /// The binding is not held while a document is written, so that editing goes on.
    pub(crate) fn save(
        binding: &Mutex<Self>,
        (file, expected): (Arc<DocumentFile>, Option<Digest>),
        state: Stamp,
        whole: Arc<Encoded>,
        bounded: Option<Encoded>,
    ) -> Result<(), FileError> {
        let saved = bounded.as_ref().unwrap_or(&whole);
        let staged = file.stage(saved)?;
        expected.map_or(Ok(()), |checksum| file.expect(checksum))?;

        let mut bound = Self::lock_independent_of_file(binding);
        let replaced = bound.file().filter(|(own, _)| Arc::ptr_eq(own, &file)).map(|(_, checksum)| checksum);
        if let Some(journal) = bound.running().filter(|_| replaced.is_some()) {
            // A journal that outlasts a crash must be no older than the file, and must know that file. If this fails,
            // the journal is removed once the file is safe.
            journal.append(&saving_record(saved.checksum()));
            _ = journal.sync();
        }
        file.publish(staged)?;
        bound.attach(Arc::clone(&file), saved.checksum());
        bound.saved_state = (!bound.is_snapshot_outdated).then_some(state);
        if matches!(bound.journalling, Journalling::Ready(_)) {
            bound.journalling = Journalling::Ready(Arc::clone(&whole));
        }
        drop(bound);

        let is_durable = file.sync_folder();
        let mut bound = lock(binding);
        if is_durable && bounded.is_none() && bound.since_snapshot.as_ref().is_some_and(Vec::is_empty) {
            bound.await_edit(whole);
            return Ok(());
        }
        // The file cannot stand in for the base, or there are steps that it lacks.
        let header = bound.header(&whole, !is_durable);
        let files = bound.files_for_journal();
        drop(bound);
        let base = files.and_then(|files| Ok((Base::write(&files, &whole)?, files)));

        let mut bound = lock(binding);
        // A power cut may yet bring back the old file.
        let old_file = replaced.filter(|_| !is_durable).map(|checksum| Arc::from(saving_record(checksum)));
        let records: Vec<_> =
            old_file.into_iter().chain(bound.since_snapshot.iter().flatten().cloned()).collect();
        if let Err(error) = base.and_then(|(base, files)| bound.rebase(&files, &header, base, &records)) {
            // The old journal needs no file, so it is as good as before if it is found under this one's name.
            let has_stopped = bound.running().is_none_or(|journal| journal.error().is_some());
            if has_stopped || replaced.is_none() {
                bound.journalling = Journalling::Failed(error);
                if is_durable && (has_stopped || records.is_empty()) {
                    bound.remove_journal_files();
                }
            }
        }
        Ok(())
    }

    /// Locks the binding at a moment when the journal can do without the file that is about to be replaced.
    fn lock_independent_of_file(binding: &Mutex<Self>) -> MutexGuard<'_, Self> {
        loop {
            let bound = lock(binding);
            let Some(journal) = bound.running().filter(|journal| journal.needs_its_file()) else {
                return bound;
            };
            drop(bound);
            _ = journal.sync();
        }
    }
}

impl Drop for FileBinding {
    fn drop(&mut self) {
        if self.is_discarded || !self.is_modified() {
            self.journalling = Journalling::Off;
            self.remove_journal_files();
        } else {
            _ = self.sync_journal();
        }
    }
}
