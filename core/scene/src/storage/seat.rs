use std::fmt::Debug;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pleach_geometry::Digest;

use super::{Output, Storage};
use crate::file::{Encoded, read_table};
use crate::{FileError, FileErrorKind};

pub(super) const LOCK: &str = "lock";
pub(super) const JOURNAL: &str = "journal";
const STAGED: &str = "saving";

/// The right to write one document and its side files. The lock is on a file of its own, since saving replaces the
/// document's.
#[derive(Debug)]
pub(crate) struct Seat {
    storage: Arc<dyn Storage>,
    path: PathBuf,
    _lock: Box<dyn Debug + Send + Sync>,
}

/// A file that is written and synced under a temporary name, and is removed unless it is published.
#[derive(Debug)]
pub(crate) struct Staged {
    pub(super) output: Box<dyn Output>,
    temporary: Temporary,
    destination: PathBuf,
}

#[derive(Debug)]
struct Temporary(Arc<Seat>);

impl Seat {
    pub(crate) fn take(storage: &Arc<dyn Storage>, path: &Path) -> Result<Arc<Self>, FileError> {
        let resolved = storage.resolve(path).map_err(|error| FileError::from(error).in_file(path))?;
        let lock = storage.lock(&resolved.with_added_extension(LOCK)).map_err(|error| match error.kind() {
            io::ErrorKind::WouldBlock => {
                FileError::new(FileErrorKind::Locked, "it is open already, in this program or another")
            }
            _ => FileError::from(error).within("no lock file can be made beside it"),
        });
        let seat = Arc::new(Self {
            storage: Arc::clone(storage),
            path: resolved,
            _lock: lock.map_err(|error| error.in_file(path))?,
        });
        // A crash may have left one.
        drop(Temporary(Arc::clone(&seat)));
        Ok(seat)
    }

    pub(crate) fn storage(&self) -> Arc<dyn Storage> {
        Arc::clone(&self.storage)
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn journal_path(&self) -> PathBuf {
        self.path.with_added_extension(JOURNAL)
    }

    pub(crate) fn stage_document(self: &Arc<Self>, file: &Encoded) -> io::Result<Staged> {
        if self.storage.is_read_only(&self.path) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
        }
        self.stage(self.path.clone(), &[], file)
    }

    pub(super) fn stage(
        self: &Arc<Self>,
        destination: PathBuf,
        prefix: &[u8],
        file: &Encoded,
    ) -> io::Result<Staged> {
        let temporary = Temporary(Arc::clone(self));
        let mut output = self.storage.create(&temporary.path(), &self.path)?;
        let mut buffered = BufWriter::with_capacity(1 << 16, &mut output);
        buffered.write_all(prefix)?;
        file.write(&mut buffered)?;
        buffered.into_inner()?.sync()?;
        Ok(Staged { output, temporary, destination })
    }

    pub(crate) fn sync_folder(&self) -> io::Result<()> {
        self.path.parent().map_or(Ok(()), |folder| self.storage.sync_folder(folder))
    }

    /// If it fails, the worst is that work is offered which the user no longer wants.
    pub(crate) fn remove_journal(&self) {
        _ = self.storage.remove(&self.journal_path()).and_then(|()| self.sync_folder());
    }

    /// Renames any journal, so that it is neither offered nor lost.
    pub(crate) fn set_journal_aside(&self) {
        _ = self.storage.rename(&self.journal_path(), &self.place_for_old_journal());
    }

    /// The same for one that must stay in place until another replaces it.
    pub(crate) fn keep_copy_of_journal(&self) {
        let copy = |mut journal| {
            let mut output = self.storage.create(&self.place_for_old_journal(), &self.journal_path())?;
            io::copy(&mut journal, &mut output).and_then(|_| output.sync())
        };
        _ = self.storage.open(&self.journal_path()).and_then(copy);
    }

    /// The checksum of the document's file, if it starts as a sound one does.
    pub(super) fn file_checksum(&self) -> Result<Digest, FileError> {
        Ok(read_table(&mut self.storage.open(&self.path)?)?.1)
    }

    fn place_for_old_journal(&self) -> PathBuf {
        let mut path = self.journal_path().with_added_extension("kept");
        for number in 2.. {
            if self.storage.open(&path).is_err() {
                break;
            }
            path.set_extension(format!("kept{number}"));
        }
        path
    }

    pub(crate) fn save_error(&self, error: io::Error) -> FileError {
        FileError::from(error).within("it cannot be saved").in_file(&self.path)
    }

    pub(crate) fn journal_error(&self, error: io::Error) -> FileError {
        FileError::from(error).within("the journal cannot be written").in_file(&self.journal_path())
    }
}

impl Staged {
    /// Puts it in place of its destination, in one step. The folder is not synced.
    pub(crate) fn publish(self) -> io::Result<Box<dyn Output>> {
        self.temporary.0.storage.rename(&self.temporary.path(), &self.destination)?;
        Ok(self.output)
    }
}

impl Temporary {
    fn path(&self) -> PathBuf {
        self.0.path.with_added_extension(STAGED)
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        _ = self.0.storage.remove(&self.path());
    }
}
