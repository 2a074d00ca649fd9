use std::fmt::Debug;
use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::seat::{JOURNAL, LOCK};
use super::{Origin, Output, Storage};

/// As many as Linux follows.
const MOST_SYMBOLIC_LINKS: usize = 40;

/// The real file system.
#[derive(Debug)]
pub(crate) struct Disk;

/// The system releases the lock when its process dies, so a file that is left over locks nothing.
#[derive(Debug)]
struct Lock {
    path: PathBuf,
    _file: Handle,
}

impl Disk {
    pub(crate) fn abandoned_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
        let entries = match fs::read_dir(folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries?.collect::<io::Result<Vec<_>>>()?,
        };
        let journals = entries
            .iter()
            .map(|entry| entry.path())
            .filter(|path| path.extension() == Some(JOURNAL.as_ref()));
        let journals =
            journals.filter(|path| File::open(path).is_ok_and(|mut file| Origin::read(&mut file).is_ok()));
        let mut documents: Vec<_> = journals.map(|journal| journal.with_extension("")).collect();
        documents.retain(|document| Self.lock(&document.with_added_extension(LOCK)).is_ok());
        documents.sort();
        Ok(documents)
    }
}

impl Storage for Disk {
    fn resolve(&self, path: &Path) -> io::Result<PathBuf> {
        if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, "it is not a regular file"));
        }
        // A link may lead to a file that is yet to be made, which `canonicalize` alone would refuse.
        let mut path = std::path::absolute(path)?;
        for _ in 0..MOST_SYMBOLIC_LINKS {
            let (folder, name) = path.parent().zip(path.file_name()).ok_or(io::ErrorKind::InvalidFilename)?;
            match fs::read_link(&path) {
                Ok(target) => path = folder.join(target),
                Err(_) => {
                    let in_folder =
                        |error: io::Error| io::Error::new(error.kind(), format!("its folder: {error}"));
                    return Ok(folder.canonicalize().map_err(in_folder)?.join(name));
                }
            }
        }
        Err(io::Error::other("its symbolic links lead in a circle"))
    }

    fn lock(&self, path: &Path) -> io::Result<Box<dyn Debug + Send + Sync>> {
        loop {
            // Another user's lock file may be only readable, which is enough to lock it.
            let file = File::options().append(true).create(true).open(path);
            let file = Handle::from_file(file.or_else(|error| File::open(path).or(Err(error)))?)?;
            file.as_file().try_lock()?;
            // Its last holder may have removed it in between.
            match Handle::from_path(path) {
                Ok(present) if present == file => {
                    return Ok(Box::new(Lock { path: path.to_owned(), _file: file }));
                }
                Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
                _ => {}
            }
        }
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        Ok(Box::new(BufReader::new(File::open(path)?)))
    }

    fn create(&self, path: &Path, like: &Path) -> io::Result<Box<dyn Output>> {
        let Ok(like) = fs::metadata(like) else { return Ok(Box::new(File::create_new(path)?)) };
        let mut options = File::options();
        // Nobody else may open it before it has its permissions.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let file = options.write(true).create_new(true).open(path)?;
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only a member can give a file to a group, and only root to another owner.
            _ = fchown(&file, None, Some(like.gid())).and_then(|()| fchown(&file, Some(like.uid()), None));
        }
        file.set_permissions(like.permissions())?;
        Ok(Box::new(file))
    }

    fn is_read_only(&self, path: &Path) -> bool {
        let is_denied = |error: io::Error| error.kind() == io::ErrorKind::PermissionDenied;
        fs::metadata(path).is_ok_and(|metadata| metadata.permissions().readonly())
            || File::options().append(true).open(path).is_err_and(is_denied)
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        fs::rename(from, to)
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        fs::remove_file(path)
    }

    fn create_folder(&self, folder: &Path) -> io::Result<()> {
        fs::create_dir_all(folder)
    }

    fn sync_folder(&self, folder: &Path) -> io::Result<()> {
        if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
    }
}

impl Output for File {
    fn sync(&mut self) -> io::Result<()> {
        self.sync_all()
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.path);
    }
}
