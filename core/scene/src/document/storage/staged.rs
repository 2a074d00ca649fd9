//! Atomic replace: write a file under a temporary name, sync it, and rename it over its destination.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Access, OutputFile, Storage, replace};

/// A file under a temporary name. Dropping it removes the file, unless the file has been published.
#[derive(Debug)]
pub(crate) struct StagedFile {
    storage: Arc<dyn Storage>,
    /// `None` once the file is published.
    temporary: Option<PathBuf>,
    pub(super) output: Arc<dyn OutputFile>,
    length: u64,
}

/// A file under its final name. It stays open, so that it can be restored if it is deleted.
#[derive(Debug)]
pub(crate) struct PublishedFile {
    pub(super) output: Arc<dyn OutputFile>,
    pub(super) path: PathBuf,
    pub(super) length: u64,
}

impl StagedFile {
    pub(super) fn create(
        storage: &Arc<dyn Storage>,
        temporary: PathBuf,
        access: Access<'_>,
    ) -> io::Result<Self> {
        let output = storage.create(&temporary, access).inspect_err(|error| {
            if error.kind() != io::ErrorKind::AlreadyExists {
                _ = storage.remove(&temporary);
            }
        })?;
        Ok(Self {
            storage: Arc::clone(storage),
            temporary: Some(temporary),
            output: output.into(),
            length: 0,
        })
    }

    /// Writes through a buffer, and syncs.
    pub(super) fn write_and_sync(
        &mut self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut buffered = BufWriter::with_capacity(1 << 16, &mut *self);
        write(&mut buffered)?;
        buffered.into_inner()?.output.sync()
    }

    /// Atomically renames the file over `destination`. This does not sync the folder.
    pub(crate) fn publish(mut self, destination: &Path) -> io::Result<PublishedFile> {
        if let Some(temporary) = &self.temporary {
            replace(&*self.storage, temporary, destination)?;
        }
        self.temporary = None;
        Ok(PublishedFile {
            output: Arc::clone(&self.output),
            path: destination.to_owned(),
            length: self.length,
        })
    }
}

impl Write for StagedFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.output.append(bytes)?;
        self.length += bytes.len() as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for StagedFile {
    fn drop(&mut self) {
        if let Some(temporary) = &self.temporary {
            _ = self.storage.remove(temporary);
        }
    }
}
