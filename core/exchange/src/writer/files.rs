use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use pleach_scene::copy_access;
use tempfile::NamedTempFile;

use super::Failure;

pub(crate) type Output<'a> = BufWriter<&'a mut File>;

/// The files of an export. None replaces anything until all are written.
pub(crate) struct Files {
    pub(crate) main: PathBuf,
    written: Vec<(PathBuf, Replacement)>,
}

/// A hidden file, which is removed unless it is renamed to its destination.
struct Replacement {
    file: NamedTempFile,
    destination: PathBuf,
}

impl Files {
    pub(crate) fn new(main: &Path) -> Self {
        Self { main: main.to_owned(), written: Vec::new() }
    }

    /// Writes the main file, or one with this name beside it.
    pub(crate) fn write(
        &mut self,
        beside: Option<&str>,
        write: impl FnOnce(&mut Output<'_>) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let path = beside.map_or(self.main.clone(), |name| self.main.with_file_name(name));
        let named = |error: io::Error| match beside {
            Some(name) => io::Error::new(error.kind(), format!("the file {name:?}: {error}")),
            None => error,
        };
        let mut replacement = open(&path).map_err(named)?;
        let mut out = BufWriter::with_capacity(1 << 16, replacement.file.as_file_mut());
        write(&mut out)?;
        out.flush().map_err(named)?;
        drop(out);
        self.written.push((path, replacement));
        Ok(())
    }

    /// The main file goes last, so that it never refers to one that is not there yet.
    pub(crate) fn commit(mut self) -> Result<Vec<PathBuf>, Failure> {
        self.written.sort_by_key(|(path, _)| *path != self.main);
        let paths = self.written.iter().map(|(path, _)| path.clone()).collect();
        self.written.iter().try_for_each(|(_, written)| written.file.as_file().sync_all())?;
        for (_, Replacement { file, destination }) in self.written.into_iter().rev() {
            file.persist(&destination).map_err(io::Error::from)?;
            // The export has worked, also where folders cannot be synced.
            _ = destination.parent().map(|folder| File::open(folder)?.sync_all());
        }
        Ok(paths)
    }
}

/// Renaming would replace a symbolic link, a device or a protected file, none of which the user means.
fn open(path: &Path) -> io::Result<Replacement> {
    let (destination, exists) = match fs::metadata(path) {
        Ok(metadata) if !metadata.is_file() => return Err(io::Error::other("it is not a regular file")),
        Ok(metadata) if metadata.permissions().readonly() => return Err(io::Error::other("it is read-only")),
        Ok(_) => (path.canonicalize()?, true),
        Err(_) => (std::path::absolute(path)?, false),
    };
    let mut options = File::options();
    options.read(true).write(true).create_new(true);
    // Nobody else may open it before it has the old file's permissions.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, if exists { 0o600 } else { 0o666 });
    let folder = destination.parent().unwrap_or(&destination);
    let file = tempfile::Builder::new().prefix(".pleach-").make_in(folder, |path| options.open(path))?;
    if exists {
        copy_access(&destination, file.as_file())?;
    }
    Ok(Replacement { file, destination })
}
