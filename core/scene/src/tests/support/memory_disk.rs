//! A simulated file system that can fail at any operation, and can lose whatever was not synced. Its background tasks
//! run only when a test calls `run_background`.
//!
//! It has the strictest of Windows' rules, those of FAT and of many shares. No file can be renamed over an open file, and
//! an open file that is removed blocks its name until it is closed.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, SystemTime};

use pleach_geometry::ByteSource;

use crate::document::storage::{Access, BackgroundTask, Lock, OutputFile, Storage};
use crate::document::{Document, Opening, Recovery};
use crate::file::FileError;
use crate::sync::lock;

pub(crate) const FILE: &str = "/work/car.pleach";
pub(crate) const RECOVERY: &str = if cfg!(windows) { r"C:\recovery" } else { "/recovery" };

#[derive(Debug, Clone, Default)]
pub(crate) struct MemoryDisk(Arc<Mutex<State>>);

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) enum Fault {
    #[default]
    None,
    /// The operation with this number fails.
    At(usize),
    /// The operation with this number and all later operations fail, as if the process had died.
    From(usize),
    /// The disk is full after this many more bytes.
    FreeBytes(usize),
    NoLocks,
    NoFolderSyncs,
    /// No file can be created in the folder of [`FILE`].
    ReadOnlyFolder,
}

#[derive(Debug, Default)]
struct State {
    /// The bytes of each file, and how many of them are synced.
    files: Vec<(Vec<u8>, usize)>,
    names: BTreeMap<PathBuf, usize>,
    synced_names: BTreeMap<PathBuf, usize>,
    /// For each lock file, the number of the operation that took it.
    locks: BTreeMap<PathBuf, usize>,
    /// A file is open for as long as one of its handles lives.
    handles: Vec<Weak<usize>>,
    sources: Vec<Weak<Source>>,
    removed: BTreeMap<PathBuf, usize>,
    tasks: Vec<Weak<Task>>,
    operations: usize,
    syncs: usize,
    fault: Fault,
}

/// What a power cut does to the bytes of a file that were not synced.
#[derive(Clone, Copy)]
enum UnsyncedTail {
    Lost,
    HalfWritten,
    Zeroed,
}

struct Task(Box<dyn Fn() + Send + Sync>);

#[derive(Debug)]
struct Writer {
    disk: MemoryDisk,
    file: Handle,
}

/// An index into `State::files`.
type Handle = Arc<usize>;

struct Source {
    bytes: Vec<u8>,
    /// `None` once the source is detached.
    file: Mutex<Option<Handle>>,
}

#[derive(Debug)]
struct HeldLock {
    disk: MemoryDisk,
    path: PathBuf,
    /// The number of the operation that took the lock.
    number: usize,
}

impl MemoryDisk {
    pub(crate) fn recovery(&self) -> Recovery {
        Recovery { storage: Arc::new(self.clone()), folder: Some(RECOVERY.into()) }
    }

    pub(crate) fn open_document(&self) -> Result<Opening, FileError> {
        self.recovery().open(FILE)
    }

    /// Makes the document store its file and its journal on this disk.
    pub(crate) fn keep(&self, mut document: Document) -> Document {
        document.set_recovery(self.recovery());
        document
    }

    pub(crate) fn set_fault(&self, fault: Fault) {
        lock(&self.0).fault = fault;
    }

    pub(crate) fn operations(&self) -> usize {
        lock(&self.0).operations
    }

    pub(crate) fn syncs(&self) -> usize {
        lock(&self.0).syncs
    }

    pub(crate) fn is_name_synced(&self, path: impl AsRef<Path>) -> bool {
        let state = lock(&self.0);
        state.names.get(path.as_ref()) == state.synced_names.get(path.as_ref())
    }

    /// Runs each background task once.
    pub(crate) fn run_background(&self) {
        let tasks: Vec<_> = lock(&self.0).tasks.iter().filter_map(Weak::upgrade).collect();
        for task in &tasks {
            task.0();
        }
    }

    /// The paths of all files except lock files.
    pub(crate) fn names(&self) -> Vec<PathBuf> {
        lock(&self.0).names.keys().cloned().collect()
    }

    pub(crate) fn names_ending(&self, ending: &str) -> Vec<PathBuf> {
        self.names().into_iter().filter(|name| name.to_string_lossy().ends_with(ending)).collect()
    }

    #[track_caller]
    pub(crate) fn journal(&self) -> PathBuf {
        let [journal] = self.names_ending(".journal").try_into().expect("there is one journal");
        journal
    }

    pub(crate) fn get(&self, path: impl AsRef<Path>) -> Option<Vec<u8>> {
        let state = lock(&self.0);
        state.names.get(path.as_ref()).map(|&file| state.files[file].0.clone())
    }

    pub(crate) fn put(&self, path: impl AsRef<Path>, bytes: &[u8]) {
        let state = &mut *lock(&self.0);
        for names in [&mut state.names, &mut state.synced_names] {
            names.insert(path.as_ref().to_owned(), state.files.len());
        }
        state.files.push((bytes.to_vec(), bytes.len()));
    }

    /// Empties a file in place.
    pub(crate) fn truncate(&self, path: impl AsRef<Path>) {
        let state = &mut *lock(&self.0);
        state.files[state.names[path.as_ref()]] = Default::default();
    }

    /// Deletes a file, a lock or a whole folder, as another program would.
    pub(crate) fn delete(&self, path: impl AsRef<Path>) {
        let state = &mut *lock(&self.0);
        for names in [&mut state.names, &mut state.synced_names, &mut state.locks] {
            names.retain(|name, _| !name.starts_with(&path));
        }
    }

    /// The disk as another process would find it if this process were killed now.
    pub(crate) fn after_kill(&self) -> Self {
        let after = Self::default();
        for name in &self.names() {
            after.put(name, &self.get(name).unwrap());
        }
        after
    }

    /// Every state that a power cut could leave now. Each name is either in its current or its synced state, and the
    /// unsynced bytes of files are lost, half written or zeroed.
    pub(crate) fn after_power_cuts(&self) -> Vec<Self> {
        let state = lock(&self.0);
        let is_read = |name: &&PathBuf| {
            !name.extension().is_some_and(|extension| extension == "part" || extension == "saving")
        };
        let names = BTreeSet::from_iter(state.names.keys().chain(state.synced_names.keys()).filter(is_read));
        let unsynced = Vec::from_iter(
            names.iter().filter(|&&name| state.names.get(name) != state.synced_names.get(name)),
        );
        let mut outcomes = Vec::new();
        // Each bit of `current_mask` chooses between the current and the synced state of one unsynced name.
        for current_mask in 0..1 << unsynced.len() {
            for tail in [UnsyncedTail::Lost, UnsyncedTail::HalfWritten, UnsyncedTail::Zeroed] {
                let after = outcomes.push_mut(Self::default());
                for name in &names {
                    let bit = unsynced.iter().position(|each| *each == name);
                    let is_current = bit.is_some_and(|bit| current_mask >> bit & 1 == 1);
                    let names = if is_current { &state.names } else { &state.synced_names };
                    if let Some((bytes, synced)) = names.get(*name).map(|&file| &state.files[file]) {
                        after.put(name, &tail.surviving_bytes(bytes, *synced));
                    }
                }
            }
        }
        outcomes
    }

    fn operate<T>(&self, operation: impl FnOnce(&mut State) -> io::Result<T>) -> io::Result<T> {
        let mut state = lock(&self.0);
        state.operations += 1;
        match state.fault {
            Fault::At(number) if state.operations == number => Err(io::Error::other("the disk failed")),
            Fault::From(number) if state.operations >= number => Err(io::Error::other("the disk failed")),
            _ => operation(&mut state),
        }
    }
}

impl UnsyncedTail {
    fn surviving_bytes(self, bytes: &[u8], synced: usize) -> Vec<u8> {
        match self {
            Self::Lost => bytes[..synced].to_vec(),
            Self::HalfWritten => bytes[..synced.midpoint(bytes.len())].to_vec(),
            Self::Zeroed => [&bytes[..synced], &vec![0; bytes.len() - synced]].concat(),
        }
    }
}

impl State {
    fn open_handle(&mut self, file: usize) -> Handle {
        let handle = Arc::new(file);
        self.handles.retain(|other| other.strong_count() > 0);
        self.handles.push(Arc::downgrade(&handle));
        handle
    }

    fn check_closed(&self, path: &Path) -> io::Result<()> {
        let mut open = self.handles.iter().filter_map(Weak::upgrade);
        let is_open =
            open.any(|file| [&self.names, &self.removed].iter().any(|names| names.get(path) == Some(&file)));
        if is_open { Err(io::ErrorKind::PermissionDenied.into()) } else { Ok(()) }
    }

    fn check_writable(&self, path: &Path) -> io::Result<()> {
        let is_refused = self.fault == Fault::ReadOnlyFolder && path.parent() == Path::new(FILE).parent();
        if is_refused { Err(io::ErrorKind::ReadOnlyFilesystem.into()) } else { Ok(()) }
    }
}

impl Storage for MemoryDisk {
    fn resolve(&self, path: &Path) -> io::Result<PathBuf> {
        self.operate(|_| Ok(path.to_owned()))
    }

    fn lock(&self, path: &Path) -> io::Result<Box<dyn Lock>> {
        let number = self.operate(|state| {
            state.check_writable(path)?;
            match state.fault {
                Fault::NoLocks => Err(io::ErrorKind::Unsupported.into()),
                _ if state.locks.contains_key(path) => Err(io::ErrorKind::WouldBlock.into()),
                _ => Ok(*state.locks.entry(path.to_owned()).or_insert(state.operations)),
            }
        })?;
        Ok(Box::new(HeldLock { disk: self.clone(), path: path.to_owned(), number }))
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        self.operate(|_| Ok(()))?;
        Ok(Box::new(io::Cursor::new(self.get(path).ok_or(io::ErrorKind::NotFound)?)))
    }

    fn open_source(&self, path: &Path, min_bytes: u64) -> io::Result<Option<Arc<dyn ByteSource>>> {
        let Some(bytes) = self.get(path).filter(|bytes| bytes.len() as u64 > min_bytes) else {
            return Ok(None);
        };
        self.operate(|state| {
            let source =
                Arc::new(Source { bytes, file: Mutex::new(Some(state.open_handle(state.names[path]))) });
            state.sources.push(Arc::downgrade(&source));
            Ok(Some(source as _))
        })
    }

    fn detach_sources(&self, path: &Path) -> io::Result<bool> {
        self.operate(|state| {
            let detach =
                |source: Arc<Source>| lock(&source.file).take_if(|file| state.names.get(path) == Some(file));
            Ok(state.sources.iter().filter_map(Weak::upgrade).filter_map(detach).count() > 0)
        })
    }

    fn create(&self, path: &Path, _: Access<'_>) -> io::Result<Box<dyn OutputFile>> {
        self.operate(|state| {
            state.check_writable(path)?;
            if state.names.contains_key(path) {
                return Err(io::ErrorKind::AlreadyExists.into());
            }
            state.check_closed(path)?;
            state.names.insert(path.to_owned(), state.files.len());
            state.files.push(Default::default());
            Ok(Box::new(Writer { disk: self.clone(), file: state.open_handle(state.files.len() - 1) }) as _)
        })
    }

    fn is_read_only(&self, _: &Path) -> bool {
        false
    }

    fn modified(&self, _: &Path) -> io::Result<SystemTime> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        self.operate(|state| {
            state.check_closed(to)?;
            let file = state.names.remove(from).ok_or(io::ErrorKind::NotFound)?;
            state.names.insert(to.to_owned(), file);
            Ok(())
        })
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        self.operate(|state| {
            state.removed.insert(path.to_owned(), state.names.remove(path).ok_or(io::ErrorKind::NotFound)?);
            Ok(())
        })
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        self.operate(|state| {
            Ok(state.names.keys().filter(|name| name.parent() == Some(folder)).cloned().collect())
        })
    }

    fn create_folder(&self, _: &Path) -> io::Result<()> {
        self.operate(|_| Ok(()))
    }

    fn sync_folder(&self, folder: &Path) -> io::Result<()> {
        self.operate(|state| {
            if state.fault == Fault::NoFolderSyncs {
                return Err(io::ErrorKind::InvalidInput.into());
            }
            state.syncs += 1;
            state.synced_names.retain(|name, _| name.parent() != Some(folder));
            let inside = state.names.iter().filter(|(name, _)| name.parent() == Some(folder));
            state.synced_names.extend(inside.map(|(name, &file)| (name.clone(), file)));
            Ok(())
        })
    }

    fn spawn_periodic(&self, _: Duration, task: Box<dyn Fn() + Send + Sync>) -> io::Result<BackgroundTask> {
        let task = Arc::new(Task(task));
        lock(&self.0).tasks.push(Arc::downgrade(&task));
        Ok(Box::new(task))
    }
}

impl OutputFile for Writer {
    /// Splits a long write into several operations, so that a fault can interrupt it.
    fn append(&self, mut bytes: &[u8]) -> io::Result<()> {
        while !bytes.is_empty() {
            self.disk.operate(|state| {
                let mut length = if bytes.len() > 100 { bytes.len() * 3 / 4 } else { bytes.len() };
                if let Fault::FreeBytes(free) = &mut state.fault {
                    length = length.min(*free);
                    if length == 0 {
                        return Err(io::ErrorKind::StorageFull.into());
                    }
                    *free -= length;
                }
                state.files[*self.file].0.extend_from_slice(bytes.split_off(..length).unwrap());
                Ok(())
            })?;
        }
        Ok(())
    }

    fn sync(&self) -> io::Result<()> {
        self.disk.operate(|state| {
            state.syncs += 1;
            let (bytes, synced) = &mut state.files[*self.file];
            *synced = bytes.len();
            Ok(())
        })
    }

    fn length_at(&self, path: &Path) -> Option<u64> {
        let state = lock(&self.disk.0);
        (state.names.get(path) == Some(&self.file)).then(|| state.files[*self.file].0.len() as u64)
    }

    fn read_back(&self) -> io::Result<Box<dyn Read + '_>> {
        self.disk.operate(|state| Ok(Box::new(io::Cursor::new(state.files[*self.file].0.clone())) as _))
    }
}

impl ByteSource for Source {
    fn size(&self) -> io::Result<u64> {
        self.bytes.size()
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        self.bytes.read_at(offset, buffer)
    }
}

impl Lock for HeldLock {
    fn is_in_place(&self) -> bool {
        lock(&self.disk.0).locks.get(&self.path) == Some(&self.number)
    }
}

impl Drop for HeldLock {
    fn drop(&mut self) {
        if self.is_in_place() {
            lock(&self.disk.0).locks.remove(&self.path);
        }
    }
}

impl fmt::Debug for Task {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Task")
    }
}
