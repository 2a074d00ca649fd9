//! The write-ahead journal of an open document: its records, and the base that they apply to.
//!
//! A record is appended before its edit returns, so the record survives a crash of the process. A background task
//! writes the base, syncs both files, and restores them if they are deleted. No edit waits for that task.

use std::io::{self, Write};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::BackgroundTask;
use super::journal_files::JournalFiles;
use super::staged::{PublishedFile, StagedFile};
use crate::file::{ChainPosition, EncodedFile, FileError, JournalHeader};
use crate::sync::lock;

/// A step must be on disk within a second. This interval leaves three quarters of that second for the sync itself.
pub(crate) const SYNC_INTERVAL: Duration = Duration::from_millis(250);
/// A large base is synced in pieces of this size. The records are synced between pieces, so they never wait for the
/// whole base.
const BASE_SYNC_BYTES: usize = 8 << 20;

#[derive(Debug)]
pub(super) struct Journal {
    /// This field is dropped first, so that the task cannot touch the files after the journal is gone.
    _sync_task: BackgroundTask,
    shared: Arc<Shared>,
}

/// The checkpoint that a journal's records apply to.
#[derive(Debug)]
pub(super) enum Base {
    /// The base is not on disk yet, so recovery would use the document's file instead.
    Pending(Arc<EncodedFile>),
    Written(PublishedFile),
}

/// A new journal under a temporary name, which has not replaced the old journal yet.
pub(super) struct PreparedJournal {
    files: Arc<JournalFiles>,
    staged: StagedFile,
    base: Base,
    position: ChainPosition,
}

/// The part of a journal that the background task shares.
#[derive(Debug)]
struct Shared {
    files: Arc<JournalFiles>,
    /// Held for a whole sync. `state` is held only briefly, so that edits can append meanwhile.
    syncing: Mutex<()>,
    state: Mutex<State>,
}

#[derive(Debug)]
struct State {
    records: PublishedFile,
    base: Base,
    position: ChainPosition,
    has_unsynced_records: bool,
    /// Whether the folder needs a sync, because a file has been renamed into it.
    has_unsynced_names: bool,
    /// After a failure nothing more is appended, because a reader stops at an incomplete record.
    error: Option<FileError>,
}

impl Base {
    /// Writes and syncs a base at once, so that its journal does not depend on the document's file.
    pub(super) fn write(files: &JournalFiles, document: &EncodedFile) -> Result<Self, FileError> {
        let written =
            write_base(files, document, || Ok(())).and_then(|base| files.sync_folder().map(|()| base));
        written.map(Self::Written).map_err(|error| files.write_error(error))
    }
}

impl PreparedJournal {
    /// `bodies` are the records that came after the base.
    pub(super) fn new(
        files: &Arc<JournalFiles>,
        header: &JournalHeader,
        base: Base,
        bodies: &[Arc<[u8]>],
    ) -> Result<Self, FileError> {
        let mut position = header.start();
        let mut write = |output: &mut dyn Write| {
            output.write_all(&header.to_bytes())?;
            for body in bodies {
                output.write_all(&position.wrap(body))?;
            }
            Ok(())
        };
        let staged = files.stage().and_then(|mut staged| {
            match base {
                // This is the first edit, which must not wait for a sync.
                Base::Pending(_) => write(&mut staged)?,
                // These records may already be durable in the old journal, so sync them before replacing it.
                Base::Written(_) => staged.write_and_sync(write)?,
            }
            Ok(staged)
        });
        let staged = staged.map_err(|error| files.write_error(error))?;
        Ok(Self { files: Arc::clone(files), staged, base, position })
    }

    /// Renames the journal into place, and starts its background task. Any older journal that uses the same files must
    /// have been dropped.
    pub(super) fn publish(self) -> Result<Journal, FileError> {
        let Self { files, staged, base, position } = self;
        let records = staged.publish(&files.journal()).map_err(|error| files.write_error(error))?;
        let has_unsynced_records = matches!(base, Base::Pending(_));
        let state =
            State { records, base, position, has_unsynced_records, has_unsynced_names: true, error: None };
        let shared = Arc::new(Shared { files, syncing: Mutex::default(), state: Mutex::new(state) });
        let task = Arc::clone(&shared);
        let syncing = shared.files.storage.spawn_periodic(SYNC_INTERVAL, Box::new(move || _ = task.sync()));
        Ok(Journal { _sync_task: syncing.map_err(|error| shared.files.write_error(error))?, shared })
    }
}

impl Journal {
    pub(super) fn append(&self, body: &[u8]) {
        let Shared { files, state, .. } = &*self.shared;
        let state = &mut *lock(state);
        if state.error.is_none() {
            state.error = state.append(files, body).err().map(|error| files.write_error(error));
        }
    }

    /// Syncs the base and all records so far, so that they survive a power failure.
    pub(super) fn sync(&self) -> Result<(), FileError> {
        self.shared.sync()
    }

    pub(super) fn error(&self) -> Option<FileError> {
        lock(&self.shared.state).error.clone()
    }

    /// Whether recovery would need the document's file, because the base is not written yet.
    pub(super) fn depends_on_document_file(&self) -> bool {
        let state = lock(&self.shared.state);
        state.error.is_none() && matches!(state.base, Base::Pending(_))
    }
}

impl Shared {
    fn sync(&self) -> Result<(), FileError> {
        let _syncing = lock(&self.syncing);
        if let Some(error) = &lock(&self.state).error {
            return Err(error.clone());
        }
        let synced = match self.sync_once() {
            // The folder was deleted during the attempt. A second attempt creates it again.
            Err(error) if error.is_not_found() => self.sync_once(),
            other => other,
        };
        synced.map_err(|error| lock(&self.state).error.insert(self.files.write_error(error)).clone())
    }

    fn sync_once(&self) -> Result<(), FileError> {
        self.files.renew_lock()?;
        let pending = {
            let mut state = lock(&self.state);
            state.restore_deleted_files(&self.files)?;
            if let Base::Pending(document) = &state.base { Some(Arc::clone(document)) } else { None }
        };
        if let Some(document) = pending {
            let written = write_base(&self.files, &document, || self.sync_records())?;
            let mut state = lock(&self.state);
            state.base = Base::Written(written);
            state.has_unsynced_names = true;
        }
        Ok(self.sync_records()?)
    }

    fn sync_records(&self) -> io::Result<()> {
        let mut state = lock(&self.state);
        let records =
            std::mem::take(&mut state.has_unsynced_records).then(|| Arc::clone(&state.records.output));
        let has_unsynced_names = std::mem::take(&mut state.has_unsynced_names);
        drop(state);
        if let Some(records) = records {
            records.sync()?;
        }
        if has_unsynced_names { self.files.sync_folder() } else { Ok(()) }
    }
}

impl State {
    fn append(&mut self, files: &JournalFiles, body: &[u8]) -> Result<(), FileError> {
        if !is_in_place(&self.records)? {
            self.restore_deleted_files(files)?;
        }
        let record = self.position.wrap(body);
        self.records.output.append(&record)?;
        self.records.length += record.len() as u64;
        self.has_unsynced_records = true;
        Ok(())
    }

    /// Recreates the base and the journal file from their open handles, if they have been deleted.
    fn restore_deleted_files(&mut self, files: &JournalFiles) -> Result<(), FileError> {
        let base = if let Base::Written(base) = &mut self.base { Some(base) } else { None };
        for file in base.into_iter().chain([&mut self.records]) {
            if is_in_place(file)? {
                continue;
            }
            files.renew()?;
            let mut staged = files.stage()?;
            staged.write_and_sync(|output| match io::copy(&mut file.output.read_back()?, output)? {
                length if length == file.length => Ok(()),
                _ => Err(tampered()),
            })?;
            *file = staged.publish(&file.path)?;
            self.has_unsynced_names = true;
        }
        Ok(())
    }
}

/// Whether the file still exists under its path. Fails if something else has changed the file's length.
fn is_in_place(file: &PublishedFile) -> io::Result<bool> {
    match file.output.length_at(&file.path) {
        Some(length) if length != file.length => Err(tampered()),
        found => Ok(found.is_some()),
    }
}

fn tampered() -> io::Error {
    io::Error::other("something else has written to it")
}

fn write_base(
    files: &JournalFiles,
    document: &EncodedFile,
    between_pieces: impl Fn() -> io::Result<()>,
) -> io::Result<PublishedFile> {
    let mut staged = files.stage()?;
    let output = Arc::clone(&staged.output);
    let mut unsynced = 0;
    staged.write_and_sync(|buffer| {
        for chunk in document.chunks() {
            for piece in chunk?.chunks(BASE_SYNC_BYTES) {
                buffer.write_all(piece)?;
                unsynced += piece.len();
                if unsynced >= BASE_SYNC_BYTES {
                    unsynced = 0;
                    output.sync().and_then(|()| between_pieces())?;
                }
            }
        }
        Ok(())
    })?;
    staged.publish(&files.base(document.checksum()))
}
