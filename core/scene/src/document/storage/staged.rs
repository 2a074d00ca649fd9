use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Access, Output, Storage};

/// A file under a temporary name, which is removed unless it is published.
#[derive(Debug)]
pub(crate) struct Staged {
    storage: Arc<dyn Storage>,
    /// `None` once it is published.
    temporary: Option<PathBuf>,
    pub(super) output: Arc<dyn Output>,
    length: u64,
}

/// A file that is still open, so that it can be put back if it is deleted.
#[derive(Debug)]
pub(crate) struct Published {
    pub(super) output: Arc<dyn Output>,
    pub(super) path: PathBuf,
    pub(super) length: u64,
}

impl Staged {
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
    pub(super) fn fill(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        let mut buffered = BufWriter::with_capacity(1 << 16, &mut *self);
        write(&mut buffered)?;
        buffered.into_inner()?.output.sync()
    }

    /// Puts it in place of its destination, in one step. The folder is not synced.
    pub(crate) fn publish(mut self, destination: &Path) -> io::Result<Published> {
        self.temporary.iter().try_for_each(|temporary| self.storage.rename(temporary, destination))?;
        self.temporary = None;
        Ok(Published { output: Arc::clone(&self.output), path: destination.to_owned(), length: self.length })
    }
}

impl Write for Staged {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.output.append(bytes)?;
        self.length += bytes.len() as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        if let Some(temporary) = &self.temporary {
            _ = self.storage.remove(temporary);
        }
    }
}
