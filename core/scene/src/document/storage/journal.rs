//! A journal that is being written: its records, and the copy of the document that they build on.
//!
//! A record is appended before its edit returns, so it outlasts the process. A background task writes the base, syncs
//! both, and puts back whatever has been deleted. No edit waits for that task.

use std::io::{self, Write};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::BackgroundTask;
use super::journal_files::JournalFiles;
use super::staged::{PublishedFile, StagedFile};
use crate::file::{ChainPosition, EncodedFile, FileError, JournalHeader};
use crate::sync::lock;

/// This leaves three quarters of the promised second for the sync itself.
pub(crate) const SYNC_INTERVAL: Duration = Duration::from_millis(250);
/// A large base is synced in pieces, and the records between them, so that they never wait for all of it.
const BASE_SYNC_BYTES: usize = 8 << 20;

#[derive(Debug)]
pub(super) struct Journal {
    /// It is dropped first, so that nothing touches the files afterwards.
    _sync_task: BackgroundTask,
    shared: Arc<Shared>,
}

#[derive(Debug)]
pub(super) enum Base {
    /// Until it is written, the document's own file stands in for it.
    Pending(Arc<EncodedFile>),
    Written(PublishedFile),
}

/// A journal that has not replaced the old one yet.
pub(super) struct PreparedJournal {
    files: Arc<JournalFiles>,
    staged: StagedFile,
    base: Base,
    position: ChainPosition,
}

#[derive(Debug)]
struct Shared {
    files: Arc<JournalFiles>,
    /// Held for a whole sync, which `state` never is.
    syncing: Mutex<()>,
    state: Mutex<State>,
}

#[derive(Debug)]
struct State {
    records: PublishedFile,
    base: Base,
    position: ChainPosition,
    has_unsynced_records: bool,
    has_unsynced_names: bool,
    /// After one failure nothing more is appended, since nothing could be read beyond a torn record.
    error: Option<FileError>,
}

impl Base {
    /// Writes it now, so that a journal on it needs no other file.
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
                // This is the first edit, which must not wait for the disk.
                Base::Pending(_) => write(&mut staged)?,
                // The journal that it replaces may have had all this safe already.
                Base::Written(_) => staged.write_and_sync(write)?,
            }
            Ok(staged)
        });
        let staged = staged.map_err(|error| files.write_error(error))?;
        Ok(Self { files: Arc::clone(files), staged, base, position })
    }

    /// Any older journal of the same files must have been dropped.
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

    /// Waits until the base and all records so far outlast a power cut.
    pub(super) fn sync(&self) -> Result<(), FileError> {
        self.shared.sync()
    }

    pub(super) fn error(&self) -> Option<FileError> {
        lock(&self.shared.state).error.clone()
    }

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
            // The folder was deleted just then, and is made again.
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

    /// Copies the files whose names are gone from their open handles.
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
            for piece in chunk.chunks(BASE_SYNC_BYTES) {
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
