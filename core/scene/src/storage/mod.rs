//! A document's files: the lock, the journal, and how each is replaced without a moment in which work could be lost.

mod disk;
mod home;
mod journal;
mod seat;

use std::fmt::Debug;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

pub(crate) use disk::Disk;
pub(crate) use home::Home;
pub(crate) use journal::{Journal, Origin};
pub(crate) use seat::Seat;

/// All that is asked of a file system, so that tests can make each operation fail or forget.
pub(crate) trait Storage: Debug + Send + Sync {
    /// The absolute path of the regular file that a path leads to, or would lead to if it existed.
    fn resolve(&self, path: &Path) -> io::Result<PathBuf>;

    /// Holds the file at this path until the result is dropped. Fails with `WouldBlock` if anything else does.
    fn lock(&self, path: &Path) -> io::Result<Box<dyn Debug + Send + Sync>>;

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>>;

    /// Makes a file that is not there yet, with the permissions of `like` if that exists.
    fn create(&self, path: &Path, like: &Path) -> io::Result<Box<dyn Output>>;

    fn is_read_only(&self, path: &Path) -> bool;

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()>;

    fn remove(&self, path: &Path) -> io::Result<()>;

    fn create_folder(&self, folder: &Path) -> io::Result<()>;

    /// Makes the names in the folder outlast a power cut.
    fn sync_folder(&self, folder: &Path) -> io::Result<()>;
}

/// A file that is being written from its start.
pub(crate) trait Output: Write + Debug + Send {
    /// Makes its bytes outlast a power cut.
    fn sync(&mut self) -> io::Result<()>;
}
