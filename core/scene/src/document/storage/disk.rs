use std::fs::{self, File, Metadata};
use std::io::{self, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, SystemTime};

use pleach_geometry::ByteSource;
use same_file::Handle;

use super::access::copy_access;
use super::{Access, BackgroundTask, Lock, OutputFile, Storage, file_source, ignore_unsupported};

/// The same limit as Linux has.
const MAX_SYMBOLIC_LINKS: usize = 40;
/// Locking is retried, because the previous holder may remove the lock file just as it is being locked.
const MAX_LOCK_ATTEMPTS: usize = 8;

/// The real file system, and real threads.
#[derive(Debug)]
pub(crate) struct Disk;

/// The operating system releases a lock when its process dies, so a lock file that a crash leaves behind blocks nobody.
#[derive(Debug)]
struct LockedFile {
    path: PathBuf,
    file: Handle,
}

#[derive(Debug)]
struct Worker {
    stop: SyncSender<()>,
    thread: Option<JoinHandle<()>>,
}

impl Storage for Disk {
    fn resolve(&self, path: &Path) -> io::Result<PathBuf> {
        if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, "it is not a regular file"));
        }
        // A symbolic link may point to a file that does not exist yet, which `canonicalize` alone would refuse.
        let mut path = std::path::absolute(path)?;
        for _ in 0..MAX_SYMBOLIC_LINKS {
            let (folder, name) = path.parent().zip(path.file_name()).ok_or(io::ErrorKind::InvalidFilename)?;
            match fs::read_link(&path) {
                Ok(target) => path = folder.join(target),
                Err(_) => {
                    let in_folder =
                        |error: io::Error| io::Error::new(error.kind(), format!("its folder: {error}"));
                    let in_real_folder = dunce::canonicalize(folder).map_err(in_folder)?.join(name);
                    // Where names ignore case, every spelling of a file must find the same journal.
                    return Ok(dunce::canonicalize(&in_real_folder).unwrap_or(in_real_folder));
                }
            }
        }
        Err(io::Error::other("its symbolic links lead in a circle"))
    }

    fn lock(&self, path: &Path) -> io::Result<Box<dyn Lock>> {
        for _ in 0..MAX_LOCK_ATTEMPTS {
            let file = Handle::from_file(retry_while_in_use(|| open_lock_file(path))?)?;
            match file.as_file().try_lock() {
                Ok(()) if metadata_at(path, &file).is_some() => {
                    return Ok(Box::new(LockedFile { path: path.to_owned(), file }));
                }
                Ok(()) => {}
                Err(fs::TryLockError::WouldBlock) => return Err(io::ErrorKind::WouldBlock.into()),
                Err(fs::TryLockError::Error(error)) => {
                    _ = fs::remove_file(path);
                    return Err(error);
                }
            }
        }
        Err(io::Error::other("the lock file keeps being replaced"))
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        Ok(Box::new(BufReader::new(File::open(path)?)))
    }

    fn open_source(&self, path: &Path, min_bytes: u64) -> io::Result<Option<Arc<dyn ByteSource>>> {
        // A pipe has no length, and must not be opened twice.
        let is_large = fs::metadata(path)?.len() > min_bytes;
        Ok(if is_large { Some(file_source::open(path)?) } else { None })
    }

    fn detach_sources(&self, path: &Path) -> io::Result<bool> {
        file_source::detach(path)
    }

    fn create(&self, path: &Path, access: Access<'_>) -> io::Result<Box<dyn OutputFile>> {
        let mut options = File::options();
        options.read(true).append(true).create_new(true);
        let like = match access {
            Access::Like(like) if !like.exists() => {
                return Ok(Box::new(Handle::from_file(options.open(path)?)?));
            }
            Access::Like(like) => Some(like),
            Access::Private => None,
        };
        // Nobody else may open the file before it has its final permissions.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let file = options.open(path)?;
        if let Some(like) = like {
            copy_access(like, &file, path)?;
        }
        Ok(Box::new(Handle::from_file(file)?))
    }

    fn is_read_only(&self, path: &Path) -> bool {
        let is_denied = |error: io::Error| error.kind() == io::ErrorKind::PermissionDenied;
        fs::metadata(path).is_ok_and(|metadata| metadata.permissions().readonly())
            || File::options().append(true).open(path).is_err_and(is_denied)
    }

    fn modified(&self, path: &Path) -> io::Result<SystemTime> {
        fs::metadata(path)?.modified()
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        retry_while_in_use(|| fs::rename(from, to))
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        fs::remove_file(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect()
    }

    fn create_folder(&self, folder: &Path) -> io::Result<()> {
        let missing = folder.ancestors().take_while(|each| !each.is_dir()).count();
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(folder)?;
        for parent in folder.ancestors().skip(1).take(missing) {
            ignore_unsupported(self.sync_folder(parent))?;
        }
        Ok(())
    }

    #[cfg(not(windows))]
    fn sync_folder(&self, folder: &Path) -> io::Result<()> {
        File::open(folder)?.sync_all()
    }

    /// NTFS can flush a folder. Other file systems refuse that with errors of many kinds.
    #[cfg(windows)]
    fn sync_folder(&self, folder: &Path) -> io::Result<()> {
        use std::os::windows::fs::OpenOptionsExt;
        const FILE_FLAG_BACKUP_SEMANTICS: u32 = 0x0200_0000;
        let opened = File::options().write(true).custom_flags(FILE_FLAG_BACKUP_SEMANTICS).open(folder);
        opened.and_then(|folder| folder.sync_all()).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => error,
            _ => io::Error::new(io::ErrorKind::Unsupported, error),
        })
    }

    fn spawn_periodic(
        &self,
        interval: Duration,
        task: Box<dyn Fn() + Send + Sync>,
    ) -> io::Result<BackgroundTask> {
        let (stop, stopped) = mpsc::sync_channel(1);
        let thread = thread::Builder::new().name("pleach-storage".into()).spawn(move || {
            task();
            while stopped.recv_timeout(interval) == Err(RecvTimeoutError::Timeout) {
                task();
            }
        })?;
        Ok(Box::new(Worker { stop, thread: Some(thread) }))
    }
}

/// Windows refuses a file while a virus scanner has it open, or while its deletion is pending. Both pass within moments.
fn retry_while_in_use<T>(attempt: impl Fn() -> io::Result<T>) -> io::Result<T> {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    let mut pauses = (0..8).map(|step| Duration::from_millis(1 << step));
    loop {
        match attempt() {
            Err(error)
                if cfg!(windows)
                    && matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION)) =>
            {
                let advice = "another program has it open, or access to it is denied";
                thread::sleep(
                    pauses.next().ok_or_else(|| io::Error::new(io::ErrorKind::PermissionDenied, advice))?,
                );
            }
            other => return other,
        }
    }
}

/// Opens the lock file for writing, because Windows cannot lock a file that is open only for appending. Falls back on
/// read-only access, which is enough to lock another user's lock file.
fn open_lock_file(path: &Path) -> io::Result<File> {
    let writable = File::options().read(true).write(true).create(true).truncate(false).open(path);
    let file = writable.or_else(|error| File::open(path).or(Err(error)))?;
    // Other users must be able to open the lock file, whatever its creator's umask is. The file is empty, so this
    // reveals nothing.
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let metadata = file.metadata()?;
        let mode = metadata.permissions().mode();
        if mode & 0o044 != 0o044 && metadata.len() == 0 && !path.is_symlink() {
            _ = file.set_permissions(PermissionsExt::from_mode(mode | 0o044));
        }
    }
    Ok(file)
}

/// The metadata of an open file, if `path` still refers to that file.
fn metadata_at(path: &Path, file: &Handle) -> Option<Metadata> {
    let metadata = fs::metadata(path).ok()?;
    // This runs for every record. Comparing inodes takes one system call instead of four.
    #[cfg(unix)]
    let is_same = {
        use std::os::unix::fs::MetadataExt;
        (metadata.dev(), metadata.ino()) == (file.dev(), file.ino())
    };
    #[cfg(not(unix))]
    let is_same = Handle::from_path(path).ok()? == *file;
    is_same.then_some(metadata)
}

impl OutputFile for Handle {
    fn append(&self, bytes: &[u8]) -> io::Result<()> {
        self.as_file().write_all(bytes)
    }

    fn sync(&self) -> io::Result<()> {
        ignore_unsupported(self.as_file().sync_all())
    }

    fn length_at(&self, path: &Path) -> Option<u64> {
        metadata_at(path, self).map(|metadata| metadata.len())
    }

    fn read_back(&self) -> io::Result<Box<dyn Read + '_>> {
        self.as_file().rewind()?;
        Ok(Box::new(self.as_file()))
    }
}

impl Lock for LockedFile {
    fn is_in_place(&self) -> bool {
        metadata_at(&self.path, &self.file).is_some()
    }
}

impl Drop for LockedFile {
    fn drop(&mut self) {
        // If the path refers to another file, that lock file belongs to someone else.
        if self.is_in_place() {
            _ = fs::remove_file(&self.path);
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        _ = self.stop.send(());
        if let Some(thread) = self.thread.take() {
            _ = thread.join();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lock_file_is_open_for_more_than_appending_as_windows_demands() {
        let folder = tempfile::tempdir().unwrap();
        let mut file = open_lock_file(&folder.path().join("car.pleach.lock")).unwrap();
        file.write_all(b"first").and_then(|()| file.rewind()).unwrap();
        file.write_all(b"F").and_then(|()| file.rewind()).unwrap();
        assert_eq!(io::read_to_string(file).unwrap(), "First");
    }

    #[test]
    fn a_repeated_task_runs_on_another_thread_until_it_is_dropped() {
        let (sender, runs) = mpsc::channel();
        let task = Box::new(move || sender.send(thread::current().id()).unwrap());
        let background = Disk.spawn_periodic(Duration::from_millis(1), task).unwrap();
        assert_eq!(runs.iter().take(3).filter(|&id| id != thread::current().id()).count(), 3);
        drop(background);
        runs.try_iter().for_each(drop);
        assert_eq!(runs.try_recv(), Err(mpsc::TryRecvError::Disconnected));
    }
}
