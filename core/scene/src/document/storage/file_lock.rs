use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::{Lock, Storage};
use crate::file::{FileError, FileErrorKind};
use crate::sync::lock;

/// The lock of a document or a journal. It is on a file of its own, since those get replaced.
///
/// Where the folder is read-only or the file system has no locks, it holds nothing and says why.
#[derive(Debug)]
pub(crate) struct FileLock {
    storage: Arc<dyn Storage>,
    path: PathBuf,
    held: Mutex<Result<Box<dyn Lock>, FileError>>,
}

impl FileLock {
    pub(super) const EXTENSION: &str = "lock";

    /// Fails only if something else holds it.
    pub(super) fn beside(storage: &Arc<dyn Storage>, owner: &Path) -> Result<Arc<Self>, FileError> {
        let path = owner.with_added_extension(Self::EXTENSION);
        let held = Mutex::new(try_lock(&**storage, &path));
        let file_lock = Self { storage: Arc::clone(storage), path, held };
        file_lock.refuse_if_held_elsewhere().map(|()| Arc::new(file_lock))
    }

    /// Why it holds nothing, as of the last look.
    pub(super) fn error(&self) -> Option<FileError> {
        lock(&self.held).as_ref().err().cloned()
    }

    /// Takes it again if its file has been deleted or replaced. Fails only if something else holds it now.
    pub(super) fn renew(&self) -> Result<(), FileError> {
        let mut held = lock(&self.held);
        if !held.as_ref().is_ok_and(|held| held.is_in_place()) {
            // A lock that only seems to be gone, as on a share that is out of reach, would keep out its own renewal.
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
