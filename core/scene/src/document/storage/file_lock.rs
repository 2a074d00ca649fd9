use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::{Lock, Storage};
use crate::file::{FileError, FileErrorKind};
use crate::sync::lock;

/// The file lock of a document or a journal. It locks a separate lock file, because the protected files are replaced by
/// renaming.
///
/// In a read-only folder, or on a file system without locks, no lock is held, and [`error`](Self::error) gives the
/// reason.
#[derive(Debug)]
pub(crate) struct FileLock {
    storage: Arc<dyn Storage>,
    path: PathBuf,
    held: Mutex<Result<Box<dyn Lock>, FileError>>,
}

impl FileLock {
    pub(super) const EXTENSION: &str = "lock";

    /// Takes the lock for the file `owner`. Fails only if the lock is held elsewhere.
    pub(super) fn beside(storage: &Arc<dyn Storage>, owner: &Path) -> Result<Arc<Self>, FileError> {
        let path = owner.with_added_extension(Self::EXTENSION);
        let held = Mutex::new(try_lock(&**storage, &path));
        let file_lock = Self { storage: Arc::clone(storage), path, held };
        file_lock.refuse_if_held_elsewhere().map(|()| Arc::new(file_lock))
    }

    /// The reason why no lock is held, as of the last attempt to take it.
    pub(super) fn error(&self) -> Option<FileError> {
        lock(&self.held).as_ref().err().cloned()
    }

    /// Takes the lock again if the lock file has been deleted or replaced. Fails only if the lock is held elsewhere.
    pub(super) fn renew(&self) -> Result<(), FileError> {
        let mut held = lock(&self.held);
        if !held.as_ref().is_ok_and(|held| held.is_in_place()) {
            // Release the old lock first. If it only seems to be gone, as on an unreachable network share, it would
            // block its own renewal.
            *held = Err(open_elsewhere());
            *held = try_lock(&*self.storage, &self.path);
        }
        drop(held);
        self.refuse_if_held_elsewhere()
    }

    fn refuse_if_held_elsewhere(&self) -> Result<(), FileError> {
        match self.error() {
            Some(error) if error.kind() == FileErrorKind::Locked => Err(error),
            _ => Ok(()),
        }
    }
}

fn try_lock(storage: &dyn Storage, path: &Path) -> Result<Box<dyn Lock>, FileError> {
    storage.lock(path).map_err(|error| match error.kind() {
        io::ErrorKind::WouldBlock => open_elsewhere(),
        _ => FileError::from(error).context("it cannot be locked"),
    })
}

fn open_elsewhere() -> FileError {
    FileError::new(FileErrorKind::Locked, "it is open already, in this program or another")
}
