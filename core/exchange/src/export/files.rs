use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use super::Failure;

pub(crate) type Output<'a> = BufWriter<&'a mut File>;

/// The files of an export. None replaces anything until all are written.
pub(crate) struct Files {
    pub(crate) main: PathBuf,
    written: Vec<(PathBuf, AtomicWriteFile)>,
}

impl Files {
    pub(super) fn new(main: &Path) -> Self {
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
        let mut file = open(&path).map_err(named)?;
        let mut out = BufWriter::with_capacity(1 << 16, file.as_file_mut());
        write(&mut out)?;
        out.flush().map_err(named)?;
        drop(out);
        self.written.push((path, file));
        Ok(())
    }

    /// The main file goes last, so that it never refers to one that is not there yet.
    pub(super) fn commit(mut self) -> Result<Vec<PathBuf>, Failure> {
        self.written.sort_by_key(|(path, _)| *path != self.main);
        let paths = self.written.iter().map(|(path, _)| path.clone()).collect();
        self.written.iter().try_for_each(|(_, file)| file.as_file().sync_all())?;
        self.written.into_iter().rev().try_for_each(|(_, file)| file.commit())?;
        Ok(paths)
    }
}

/// Renaming would replace a symbolic link, a device or a protected file, none of which the user means.
fn open(path: &Path) -> io::Result<AtomicWriteFile> {
    match fs::metadata(path) {
        Ok(metadata) if !metadata.is_file() => Err(io::Error::other("it is not a regular file")),
        Ok(metadata) if metadata.permissions().readonly() => Err(io::Error::other("it is read-only")),
        Ok(_) => AtomicWriteFile::open(path.canonicalize()?),
        Err(_) => AtomicWriteFile::open(path),
    }
}
