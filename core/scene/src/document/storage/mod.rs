//! A document's files on disk: the file lock, the write-ahead journal and the atomic replace of each file.

mod access;
#[cfg(unix)]
mod acl;
mod binding;
mod disk;
mod document_file;
mod file_lock;
mod file_source;
mod journal;
mod journal_files;
mod recovery;
mod staged;

use std::fmt::Debug;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use pleach_geometry::ByteSource;

pub use access::copy_access;
pub(crate) use binding::FileBinding;
pub(crate) use disk::Disk;
pub(crate) use document_file::DocumentFile;
#[cfg(test)]
pub(crate) use journal::SYNC_INTERVAL;
pub(crate) use journal_files::JournalFiles;
pub use recovery::Recovery;

/// The file system and background threads. Tests substitute a simulated disk, on which any operation can fail and
/// unsynced data can be lost.
pub(crate) trait Storage: Debug + Send + Sync {
    /// Resolves symbolic links, and returns the absolute path of a regular file. The file need not exist.
    fn resolve(&self, path: &Path) -> io::Result<PathBuf>;

    /// Takes an exclusive file lock until the result is dropped. Fails with `WouldBlock` if the lock is already held.
    fn lock(&self, path: &Path) -> io::Result<Box<dyn Lock>>;

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>>;

    /// Opens a file for reading in any order, unless it has at most `min_bytes`. The source keeps its bytes if the file
    /// is renamed over or deleted.
    fn open_source(&self, path: &Path, min_bytes: u64) -> io::Result<Option<Arc<dyn ByteSource>>>;

    /// Makes this process's sources of a file read a private copy, so that none holds the file open. Returns whether there
    /// were any.
    fn detach_sources(&self, path: &Path) -> io::Result<bool>;

    /// Creates a file. Fails if the file exists.
    fn create(&self, path: &Path, access: Access<'_>) -> io::Result<Box<dyn OutputFile>>;

    fn is_read_only(&self, path: &Path) -> bool;

    fn modified(&self, path: &Path) -> io::Result<SystemTime>;

    /// Replaces any file at `to`. Windows may refuse that with `PermissionDenied` while that file is open.
    fn rename(&self, from: &Path, to: &Path) -> io::Result<()>;

    fn remove(&self, path: &Path) -> io::Result<()>;

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>>;

    /// Creates a folder and any missing parents, accessible only to their owner.
    fn create_folder(&self, folder: &Path) -> io::Result<()>;

    /// Syncs a folder (fsync), so that its entries survive a power failure.
    fn sync_folder(&self, folder: &Path) -> io::Result<()>;

    /// Runs a task on a background thread, at once and then after each interval.
    fn spawn_periodic(
        &self,
        interval: Duration,
        task: Box<dyn Fn() + Send + Sync>,
    ) -> io::Result<BackgroundTask>;
}

/// The handle of a periodic task. Dropping the handle stops the task, and waits for a run that is in progress.
pub(crate) type BackgroundTask = Box<dyn Debug + Send + Sync>;

/// The permissions of a new file.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Access<'a> {
    /// Only the owner has access.
    Private,
    /// The permissions of the file at this path or, if that file does not exist, the default permissions in its folder.
    Like(&'a Path),
}

pub(crate) trait Lock: Debug + Send + Sync {
    /// Whether the lock's path still refers to the locked file.
    fn is_in_place(&self) -> bool;
}

/// An append-only file. One thread may sync the file while another appends.
pub(crate) trait OutputFile: Debug + Send + Sync {
    fn append(&self, bytes: &[u8]) -> io::Result<()>;

    /// Syncs the file (fsync), so that its bytes survive a power failure.
    fn sync(&self) -> io::Result<()>;

    /// The file's length, or `None` if `path` does not refer to this file.
    fn length_at(&self, path: &Path) -> Option<u64>;

    /// Reads the file from its start through the open handle, which works even after the file has been deleted.
    fn read_back(&self) -> io::Result<Box<dyn Read + '_>>;
}

/// Renames a file over another, which Pleach itself may still be reading on demand.
fn replace(storage: &dyn Storage, from: &Path, to: &Path) -> io::Result<()> {
    match storage.rename(from, to) {
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied && storage.detach_sources(to)? => {
            storage.rename(from, to)
        }
        other => other,
    }
}

/// Some file systems cannot sync folders, or cannot sync at all. Nothing can make them more durable, so their refusal
/// is not an error.
fn ignore_unsupported(synced: io::Result<()>) -> io::Result<()> {
    use io::ErrorKind::{InvalidInput, PermissionDenied, Unsupported};
    match synced {
        Err(error) if matches!(error.kind(), InvalidInput | PermissionDenied | Unsupported) => Ok(()),
        other => other,
    }
}
