//! A file system in memory that can fail at any operation, and forget whatever was not synced.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use crate::storage::{Output, Storage};
use crate::{Document, FileError, Opening, lock};

pub(super) const FILE: &str = "/car.pleach";
pub(super) const JOURNAL: &str = "/car.pleach.journal";

#[derive(Debug, Clone, Default)]
pub(super) struct Memory(Arc<Mutex<State>>);

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) enum Fault {
    #[default]
    None,
    /// The operation with this number fails.
    At(usize),
    /// So does every one after it, as if the process had died.
    From(usize),
    /// Only this many more bytes fit.
    Room(usize),
}

#[derive(Debug, Default)]
struct State {
    /// The bytes of each file, and how many of them are synced.
    files: Vec<(Vec<u8>, usize)>,
    names: BTreeMap<PathBuf, usize>,
    synced_names: BTreeMap<PathBuf, usize>,
    locks: BTreeSet<PathBuf>,
    operations: usize,
    fault: Fault,
}

#[derive(Debug)]
struct Writer(Memory, usize);

#[derive(Debug)]
struct Held(Memory, PathBuf);

impl Memory {
    pub(super) fn open_document(&self) -> Result<Opening, FileError> {
        Opening::on(&(Arc::new(self.clone()) as Arc<dyn Storage>), FILE.as_ref())
    }

    pub(super) fn keep(&self, mut document: Document) -> Document {
        document.use_storage(Arc::new(self.clone()));
        document
    }

    pub(super) fn set_fault(&self, fault: Fault) {
        lock(&self.0).fault = fault;
    }

    pub(super) fn operations(&self) -> usize {
        lock(&self.0).operations
    }

    pub(super) fn names(&self) -> Vec<PathBuf> {
        lock(&self.0).names.keys().cloned().collect()
    }

    pub(super) fn get(&self, path: impl AsRef<Path>) -> Option<Vec<u8>> {
        let state = lock(&self.0);
        state.names.get(path.as_ref()).map(|&file| state.files[file].0.clone())
    }

    pub(super) fn put(&self, path: impl AsRef<Path>, bytes: &[u8]) {
        let state = &mut *lock(&self.0);
        for names in [&mut state.names, &mut state.synced_names] {
            names.insert(path.as_ref().to_owned(), state.files.len());
        }
        state.files.push((bytes.to_vec(), bytes.len()));
    }

    /// What another process finds if this one is killed now.
    pub(super) fn after_kill(&self) -> Self {
        let after = Self::default();
        self.names().iter().for_each(|name| after.put(name, &self.get(name).unwrap()));
        after
    }

    /// All that a power cut now may leave: each name as it was synced or as it is, and of the bytes that are not
    /// synced none, half, or zeros in their place.
    pub(super) fn after_power_cuts(&self) -> Vec<Self> {
        let state = lock(&self.0);
        let mut outcomes = Vec::new();
        for (is_current, loss) in
            (0..4).flat_map(|names| (0..3).map(move |loss| ([names & 1, names & 2], loss)))
        {
            let after = outcomes.push_mut(Self::default());
            for (name, is_current) in [FILE, JOURNAL].into_iter().zip(is_current) {
                let names = if is_current != 0 { &state.names } else { &state.synced_names };
                let Some(&(ref bytes, synced)) = names.get(Path::new(name)).map(|&file| &state.files[file])
                else {
                    continue;
                };
                let mut kept =
                    bytes[..if loss == 1 { synced.midpoint(bytes.len()) } else { synced }].to_vec();
                kept.resize(if loss == 2 { bytes.len() } else { kept.len() }, 0);
                after.put(name, &kept);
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

impl Storage for Memory {
    fn resolve(&self, path: &Path) -> io::Result<PathBuf> {
        self.operate(|_| Ok(path.to_owned()))
    }

    fn lock(&self, path: &Path) -> io::Result<Box<dyn Debug + Send + Sync>> {
        self.operate(|state| {
            state.locks.insert(path.to_owned()).then_some(()).ok_or(io::ErrorKind::WouldBlock.into())
        })?;
        Ok(Box::new(Held(self.clone(), path.to_owned())))
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        self.operate(|_| Ok(()))?;
        Ok(Box::new(io::Cursor::new(self.get(path).ok_or(io::ErrorKind::NotFound)?)))
    }

    fn create(&self, path: &Path, _: &Path) -> io::Result<Box<dyn Output>> {
        self.operate(|state| {
            if state.names.contains_key(path) {
                return Err(io::ErrorKind::AlreadyExists.into());
            }
            state.names.insert(path.to_owned(), state.files.len());
            state.files.push(Default::default());
            Ok(Box::new(Writer(self.clone(), state.files.len() - 1)) as _)
        })
    }

    fn is_read_only(&self, _: &Path) -> bool {
        false
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        self.operate(|state| {
            let file = state.names.remove(from).ok_or(io::ErrorKind::NotFound)?;
            state.names.insert(to.to_owned(), file);
            Ok(())
        })
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        self.operate(|state| state.names.remove(path).map(drop).ok_or(io::ErrorKind::NotFound.into()))
    }

    fn create_folder(&self, _: &Path) -> io::Result<()> {
        self.operate(|_| Ok(()))
    }

    fn sync_folder(&self, _: &Path) -> io::Result<()> {
        self.operate(|state| {
            state.synced_names = state.names.clone();
            Ok(())
        })
    }
}

impl Write for Writer {
    /// Takes only part of a long write, so that a fault can fall in the middle.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.operate(|state| {
            let mut length = if bytes.len() > 100 { bytes.len() * 3 / 4 } else { bytes.len() };
            if let Fault::Room(room) = &mut state.fault {
                length =
                    Some(length.min(*room)).filter(|&length| length > 0).ok_or(io::ErrorKind::StorageFull)?;
                *room -= length;
            }
            state.files[self.1].0.extend_from_slice(&bytes[..length]);
            Ok(length)
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Output for Writer {
    fn sync(&mut self) -> io::Result<()> {
        self.0.operate(|state| {
            let (bytes, synced) = &mut state.files[self.1];
            *synced = bytes.len();
            Ok(())
        })
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        lock(&self.0.0).locks.remove(&self.1);
    }
}
