//! Replaces files atomically, or keeps them in memory.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use pleach_scene::copy_access;
use tempfile::NamedTempFile;

use super::WriteError;

pub(crate) type Output<'a> = BufWriter<&'a mut dyn Sink>;

pub(crate) trait Sink: Write + io::Seek {}

impl<T: Write + io::Seek> Sink for T {}

/// The files of an export. No existing file is replaced until all new files are written.
pub(crate) struct OutputFiles {
    pub(crate) main: PathBuf,
    written: Vec<(PathBuf, Replacement)>,
    /// `None` if the files go to the disk.
    pub(crate) in_memory: Option<Vec<(PathBuf, Vec<u8>)>>,
}

/// A hidden temporary file, which is removed unless it is renamed to its destination.
struct Replacement {
    file: NamedTempFile,
    destination: PathBuf,
}

impl OutputFiles {
    pub(crate) fn new(main: &Path) -> Self {
        Self { main: main.to_owned(), written: Vec::new(), in_memory: None }
    }

    pub(crate) fn in_memory(main: &Path) -> Self {
        Self { in_memory: Some(Vec::new()), ..Self::new(main) }
    }

    /// Writes the main file, or a side file of this name in the same folder.
    pub(crate) fn write(
        &mut self,
        side_file: Option<&str>,
        write: impl FnOnce(&mut Output<'_>) -> Result<(), WriteError>,
    ) -> Result<(), WriteError> {
        let path = side_file.map_or(self.main.clone(), |name| self.main.with_file_name(name));
        let with_name = |error: io::Error| match side_file {
            Some(name) => io::Error::new(error.kind(), format!("the file {name:?}: {error}")),
            None => error,
        };
        let fill = |sink: &mut dyn Sink| {
            let mut out = BufWriter::with_capacity(1 << 16, sink as &mut dyn Sink);
            write(&mut out)?;
            Ok::<_, WriteError>(out.flush().map_err(with_name)?)
        };
        if let Some(files) = &mut self.in_memory {
            let mut bytes = io::Cursor::new(Vec::new());
            fill(&mut bytes)?;
            files.insert(if side_file.is_some() { files.len() } else { 0 }, (path, bytes.into_inner()));
            return Ok(());
        }
        let mut replacement = create_replacement(&path).map_err(with_name)?;
        fill(replacement.file.as_file_mut())?;
        self.written.push((path, replacement));
        Ok(())
    }

    /// Renames the files into place. The main file goes last, so that it never refers to a side file that is not there
    /// yet.
    pub(crate) fn commit(mut self) -> Result<Vec<PathBuf>, WriteError> {
        self.written.sort_by_key(|(path, _)| *path != self.main);
        let paths = self.written.iter().map(|(path, _)| path.clone()).collect();
        for (_, written) in &self.written {
            written.file.as_file().sync_all()?;
        }
        for (_, Replacement { file, destination }) in self.written.into_iter().rev() {
            file.persist(&destination).map_err(io::Error::from)?;
            // Syncing the folder is best effort, since not every file system supports it.
            _ = destination.parent().map(|folder| File::open(folder)?.sync_all());
        }
        Ok(paths)
    }
}

/// Creates the temporary file. A plain rename would replace a symbolic link, a device or a read-only file, so a link is
/// followed and the others are refused.
fn create_replacement(path: &Path) -> io::Result<Replacement> {
    let (destination, exists) = match fs::metadata(path) {
        Ok(metadata) if !metadata.is_file() => return Err(io::Error::other("it is not a regular file")),
        Ok(metadata) if metadata.permissions().readonly() => return Err(io::Error::other("it is read-only")),
        Ok(_) => (path.canonicalize()?, true),
        Err(_) => (std::path::absolute(path)?, false),
    };
    let mut options = File::options();
    options.read(true).write(true).create_new(true);
    // Keep the new file private until it has the old file's permissions.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, if exists { 0o600 } else { 0o666 });
    let folder = destination.parent().unwrap_or(&destination);
    let file = tempfile::Builder::new().prefix(".pleach-").make_in(folder, |path| options.open(path))?;
    if exists {
        copy_access(&destination, file.as_file(), file.path())?;
    }
    Ok(Replacement { file, destination })
}
