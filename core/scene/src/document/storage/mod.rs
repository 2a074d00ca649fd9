//! A document's files: the lock, the journal, and how each is replaced without a moment in which work could be lost.

mod access;
#[cfg(unix)]
mod acl;
mod binding;
mod disk;
mod document_file;
mod file_lock;
mod journal;
mod journal_files;
mod recovery;
mod staged;

use std::fmt::Debug;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

pub use access::copy_access;
pub(crate) use binding::FileBinding;
pub(crate) use disk::Disk;
pub(crate) use document_file::DocumentFile;
#[cfg(test)]
pub(crate) use journal::SYNC_INTERVAL;
pub(crate) use journal_files::JournalFiles;
pub use recovery::Recovery;

/// All that is asked of the system, so that tests can make each operation fail or forget.
pub(crate) trait Storage: Debug + Send + Sync {
    /// The absolute path of the regular file that a path leads to, or would lead to if it existed.
    fn resolve(&self, path: &Path) -> io::Result<PathBuf>;

    /// Holds the file at this path until the result is dropped. Fails with `WouldBlock` if anything else does.
    fn lock(&self, path: &Path) -> io::Result<Box<dyn Lock>>;

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>>;

    /// Makes a file that is not there yet.
    fn create(&self, path: &Path, access: Access<'_>) -> io::Result<Box<dyn OutputFile>>;

    fn is_read_only(&self, path: &Path) -> bool;

    fn modified(&self, path: &Path) -> io::Result<SystemTime>;

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()>;

    fn remove(&self, path: &Path) -> io::Result<()>;

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>>;

    /// Makes whatever is missing of a folder, for its owner alone.
    fn create_folder(&self, folder: &Path) -> io::Result<()>;

    /// Makes the names in the folder outlast a power cut.
    fn sync_folder(&self, folder: &Path) -> io::Result<()>;

    /// Runs a task in the background, at once and then after each interval.
    fn spawn_periodic(
        &self,
        interval: Duration,
        task: Box<dyn Fn() + Send + Sync>,
    ) -> io::Result<BackgroundTask>;
}

/// Dropping it ends the task, and waits for a run that is under way.
pub(crate) type BackgroundTask = Box<dyn Debug + Send + Sync>;

/// Who may use a new file.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Access<'a> {
    /// Its owner alone.
    Private,
    /// Whoever may use this file or, if that does not exist, any new file in its folder.
    Like(&'a Path),
}

pub(crate) trait Lock: Debug + Send + Sync {
    /// Whether its path still leads to the file that is held.
    fn is_in_place(&self) -> bool;
}

/// A file that is being written from its start. One thread may sync it while another appends.
pub(crate) trait OutputFile: Debug + Send + Sync {
    fn append(&self, bytes: &[u8]) -> io::Result<()>;

    /// Makes its bytes outlast a power cut.
    fn sync(&self) -> io::Result<()>;

    /// Its length, if this path leads to it.
    fn length_at(&self, path: &Path) -> Option<u64>;

    /// Its bytes, also after its name has been deleted.
    fn read_back(&self) -> io::Result<Box<dyn Read + '_>>;
}

/// Some file systems cannot sync a folder, or anything. They are as durable as they get without it.
fn ignore_unsupported(synced: io::Result<()>) -> io::Result<()> {
    use io::ErrorKind::{InvalidInput, PermissionDenied, Unsupported};
    match synced {
        Err(error) if matches!(error.kind(), InvalidInput | PermissionDenied | Unsupported) => Ok(()),
        other => other,
    }
}
