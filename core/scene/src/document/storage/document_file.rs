use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, SystemTime};

use pleach_geometry::Digest;
use uuid::Uuid;

use super::file_lock::FileLock;
use super::staged::StagedFile;
use super::{Access, BackgroundTask, Storage};
use crate::file::{EncodedFile, FileError, FileErrorKind, read_table};

const STAGED_EXTENSION: &str = "saving";
/// How often an open document checks that its lock file is still there.
const LOCK_CHECK_INTERVAL: Duration = Duration::from_secs(1);

/// The path of a `.pleach` file, and the file lock that keeps other writers out.
#[derive(Debug)]
pub(crate) struct DocumentFile {
    /// The task shares the lock. This field is dropped first, so that dropping the `DocumentFile` releases the lock.
    renewal_task: OnceLock<io::Result<BackgroundTask>>,
    pub(super) storage: Arc<dyn Storage>,
    pub(super) lock: Arc<FileLock>,
    path: PathBuf,
}

impl DocumentFile {
    /// Resolves the path and takes the file lock.
    pub(crate) fn acquire(storage: &Arc<dyn Storage>, path: &Path) -> Result<Arc<Self>, FileError> {
        Self::acquire_resolved(storage, storage.resolve(path)).map_err(|error| error.in_file(path))
    }

    /// Like [`acquire`](Self::acquire), but accepts a missing folder, because the journal may still hold the document's
    /// work.
    pub(crate) fn acquire_to_open(storage: &Arc<dyn Storage>, path: &Path) -> Result<Arc<Self>, FileError> {
        let resolved = storage.resolve(path).or_else(|error| match error.kind() {
            io::ErrorKind::NotFound => std::path::absolute(path),
            _ => Err(error),
        });
        Self::acquire_resolved(storage, resolved).map_err(|error| error.in_file(path))
    }

    fn acquire_resolved(
        storage: &Arc<dyn Storage>,
        path: io::Result<PathBuf>,
    ) -> Result<Arc<Self>, FileError> {
        let path = path?;
        let lock = FileLock::beside(storage, &path)?;
        if lock.error().is_none() {
            // A crash during a save may have left a temporary file.
            _ = storage.remove(&path.with_added_extension(STAGED_EXTENSION));
        }
        Ok(Arc::new(Self { renewal_task: OnceLock::new(), storage: Arc::clone(storage), lock, path }))
    }

    /// Starts a task that recreates the lock file if it is deleted. If the lock could not be taken at all, no task
    /// starts, and only a save tries again.
    pub(super) fn keep_locked(&self) {
        if self.lock.error().is_none() {
            let lock = Arc::clone(&self.lock);
            self.renewal_task.get_or_init(|| {
                self.storage.spawn_periodic(LOCK_CHECK_INTERVAL, Box::new(move || _ = lock.renew()))
            });
        }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn is_at(&self, path: &Path) -> bool {
        self.storage.resolve(path).is_ok_and(|path| path == self.path)
    }

    pub(crate) fn lock_error(&self) -> Option<FileError> {
        self.lock.error().map(|error| error.in_file(&self.path))
    }

    pub(super) fn modified(&self) -> Option<SystemTime> {
        self.storage.modified(&self.path).ok()
    }

    /// Writes and syncs the next version of the file, under a temporary name.
    pub(crate) fn stage(&self, file: &EncodedFile) -> Result<StagedFile, FileError> {
        self.lock.renew().map_err(|error| error.in_file(&self.path))?;
        let stage = || {
            if self.storage.is_read_only(&self.path) {
                return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
            }
            let temporary = match self.lock.error() {
                None => self.path.with_added_extension(STAGED_EXTENSION),
                // Without a lock, someone else may be saving too.
                Some(_) => self
                    .path
                    .with_added_extension(format!("{:08x}.{STAGED_EXTENSION}", Uuid::new_v4().as_fields().0)),
            };
            let mut staged = StagedFile::create(&self.storage, temporary, Access::Like(&self.path))?;
            staged.write_and_sync(|output| file.write(output)).map(|()| staged)
        };
        stage().map_err(|error| self.save_error(error))
    }

    /// Fails if the file has been replaced by a file with another checksum or format. A missing, truncated or damaged
    /// file may be overwritten.
    pub(crate) fn check_unchanged(&self, checksum: Digest) -> Result<(), FileError> {
        let found =
            self.storage.open(&self.path).map_err(FileError::from).and_then(|mut file| read_table(&mut file));
        let has_changed = match found {
            Ok(table) => table.checksum() != checksum,
            Err(error) => match error.kind() {
                FileErrorKind::Io(io::ErrorKind::NotFound)
                | FileErrorKind::Truncated
                | FileErrorKind::Damaged => false,
                FileErrorKind::Io(_) => return Err(error.context("it cannot be saved").in_file(&self.path)),
                _ => true,
            },
        };
        if has_changed {
            let cause = "something else has replaced it since it was opened or saved";
            return Err(FileError::new(FileErrorKind::Changed, cause).in_file(&self.path));
        }
        Ok(())
    }

    /// Atomically replaces the file by its staged version.
    pub(crate) fn publish(&self, staged: StagedFile) -> Result<(), FileError> {
        staged.publish(&self.path).map(drop).map_err(|error| self.save_error(error))
    }

    /// Returns whether the last rename is certain to survive a power failure. The save has succeeded either way.
    pub(crate) fn sync_folder(&self) -> bool {
        self.path.parent().is_some_and(|folder| self.storage.sync_folder(folder).is_ok())
    }

    fn save_error(&self, error: io::Error) -> FileError {
        FileError::from(error).context("it cannot be saved").in_file(&self.path)
    }
}
