//! The files of one journal. All their names begin with the journal's *stem*, such as `3f…9a-7c…e1.pleach`. Bases and
//! partly written files are called *side files*.
//!
//! | Ending | Holds |
//! |---|---|
//! | `.journal` | The header and the records |
//! | `.CHECKSUM.base` | The base: the document that the records apply to |
//! | `.RANDOM.part` | A journal or a base that is still being written |
//! | `.lock` | Nothing. This file is locked while the document is open |

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pleach_geometry::Digest;
use uuid::Uuid;

use super::document_file::DocumentFile;
use super::file_lock::FileLock;
use super::staged::StagedFile;
use super::{Access, Storage, ignore_unsupported};
use crate::file::{FileError, JournalHeader};

const JOURNAL: &str = "journal";
const BASE: &str = "base";
const PART: &str = "part";
const KEPT: &str = "kept";

#[derive(Debug)]
pub(crate) struct JournalFiles {
    pub(super) storage: Arc<dyn Storage>,
    stem: PathBuf,
    lock: Arc<FileLock>,
}

impl JournalFiles {
    /// Chooses and locks a stem for a new journal. `document_path` is the document's file, or the model that an
    /// untitled document was imported from.
    pub(super) fn create(
        storage: &Arc<dyn Storage>,
        folder: &Path,
        document_path: Option<&Path>,
    ) -> Result<Arc<Self>, FileError> {
        storage.create_folder(folder).map_err(|error| unwritable(error.into(), folder))?;
        let name = format!(
            "{}-{}.pleach",
            path_hash(document_path.unwrap_or(Path::new(""))),
            Uuid::new_v4().simple()
        );
        Self::claim(storage, folder.join(name))
    }

    /// Locks the files of an existing journal. Fails if the journal's document is open.
    pub(super) fn claim(storage: &Arc<dyn Storage>, stem: PathBuf) -> Result<Arc<Self>, FileError> {
        Ok(Arc::new(Self { lock: FileLock::beside(storage, &stem)?, storage: Arc::clone(storage), stem }))
    }

    /// The journal files whose stem is the path that is being opened. They belong to an untitled document, or to Pleach
    /// 0.1, which kept a journal beside its document's file.
    pub(super) fn beside(file: &DocumentFile) -> Arc<Self> {
        let stem = file.path().to_owned();
        Arc::new(Self { storage: Arc::clone(&file.storage), stem, lock: Arc::clone(&file.lock) })
    }

    /// The stem of a journal file.
    pub(super) fn stem_of(path: &Path) -> Option<PathBuf> {
        (path.extension()? == JOURNAL).then(|| path.with_extension(""))
    }

    /// The stem of a side file, or `None` if `path` is not a side file.
    pub(super) fn stem_of_side_file(path: &Path) -> Option<PathBuf> {
        let numbered = path.with_extension("");
        let number = numbered.extension()?.as_encoded_bytes();
        let is_side_file = [BASE, PART].iter().any(|extension| path.extension() == Some(extension.as_ref()));
        (is_side_file && number.len() == 32 && number.iter().all(u8::is_ascii_hexdigit))
            .then(|| numbered.with_extension(""))
            .filter(|stem| stem.extension() == Some("pleach".as_ref()))
    }

    /// Whether a stem was created for the document or the model at this path. The test uses only the name, so it works
    /// even if the header is damaged.
    pub(super) fn is_stem_for(stem: &Path, document_path: &Path) -> bool {
        stem.file_name()
            .is_some_and(|name| name.as_encoded_bytes().starts_with(path_hash(document_path).as_bytes()))
    }

    pub(super) fn header_at(storage: &dyn Storage, stem: &Path) -> Result<JournalHeader, FileError> {
        JournalHeader::read(&mut storage.open(&stem.with_added_extension(JOURNAL))?)
    }

    pub(crate) fn stem(&self) -> &Path {
        &self.stem
    }

    pub(super) fn folder(&self) -> &Path {
        self.stem.parent().unwrap_or(&self.stem)
    }

    pub(crate) fn journal(&self) -> PathBuf {
        self.stem.with_added_extension(JOURNAL)
    }

    pub(super) fn base(&self, checksum: Digest) -> PathBuf {
        self.stem.with_added_extension(format!("{}.{BASE}", hex(checksum)))
    }

    pub(crate) fn read_journal(&self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.storage.open(&self.journal())?.read_to_end(&mut bytes).map(|_| bytes)
    }

    pub(crate) fn open_base(&self, checksum: Digest) -> io::Result<Box<dyn Read>> {
        self.storage.open(&self.base(checksum))
    }

    /// The checksum of any base file that exists, for a journal that is too damaged to name its base.
    pub(crate) fn any_base(&self) -> Option<Digest> {
        let number =
            |path: PathBuf| u128::from_str_radix(path.with_extension("").extension()?.to_str()?, 16).ok();
        self.bases().find_map(number).map(|number| Digest(number.to_be_bytes()))
    }

    /// Recreates the folder and the lock file, if they have been deleted.
    pub(super) fn renew(&self) -> Result<(), FileError> {
        self.storage.create_folder(self.folder())?;
        self.lock.renew()
    }

    /// Like [`renew`](Self::renew), but does nothing if no lock is held, as on a file system without locks.
    pub(super) fn renew_lock(&self) -> Result<(), FileError> {
        if self.lock.error().is_some() { Ok(()) } else { self.renew() }
    }

    pub(super) fn stage(&self) -> io::Result<StagedFile> {
        let temporary = self.stem.with_added_extension(format!("{}.{PART}", Uuid::new_v4().simple()));
        StagedFile::create(&self.storage, temporary, Access::Private)
    }

    pub(super) fn sync_folder(&self) -> io::Result<()> {
        ignore_unsupported(self.storage.sync_folder(self.folder()))
    }

    /// Removes the side files that earlier journals with this stem have left. Keeps the base with the checksum
    /// `current`.
    pub(super) fn remove_side_files_except(&self, current: Option<Digest>) {
        let current = current.map(|checksum| self.base(checksum));
        for path in self.side_files().filter(|path| Some(path) != current.as_ref()) {
            _ = self.storage.remove(&path);
        }
    }

    /// Removes the journal and its side files, and returns whether the journal is gone. At worst, a journal that
    /// remains offers work that the user no longer wants.
    pub(crate) fn remove(&self) -> bool {
        let removed = self.storage.remove(&self.journal()).and_then(|()| self.sync_folder());
        let is_gone = !removed.is_err_and(|error| error.kind() != io::ErrorKind::NotFound);
        if is_gone {
            self.remove_side_files_except(None);
        }
        is_gone
    }

    /// Where [`keep_copy`](Self::keep_copy) puts the journal.
    pub(crate) fn kept_path(&self) -> PathBuf {
        let mut path = self.journal().with_added_extension(KEPT);
        for number in 2.. {
            if self.storage.open(&path).is_err() {
                break;
            }
            path.set_extension(format!("{KEPT}{number}"));
        }
        path
    }

    /// Copies a damaged journal and its base to names that Pleach neither reads nor removes.
    pub(crate) fn keep_copy(&self) -> io::Result<()> {
        let bases = self.bases().map(|path| (path.with_added_extension(KEPT), path));
        for (to, from) in [(self.kept_path(), self.journal())].into_iter().chain(bases) {
            let mut staged = self.stage()?;
            staged.write_and_sync(|output| io::copy(&mut self.storage.open(&from)?, output).map(drop))?;
            staged.publish(&to)?;
        }
        self.sync_folder()
    }

    pub(super) fn write_error(&self, error: impl Into<FileError>) -> FileError {
        unwritable(error.into(), &self.journal())
    }

    fn bases(&self) -> impl Iterator<Item = PathBuf> {
        self.side_files().filter(|path| path.extension() == Some(BASE.as_ref()))
    }

    fn side_files(&self) -> impl Iterator<Item = PathBuf> {
        let all = self.storage.list(self.folder()).unwrap_or_default().into_iter();
        all.filter(|path| Self::stem_of_side_file(path).as_ref() == Some(&self.stem))
    }
}

fn unwritable(error: FileError, path: &Path) -> FileError {
    error.context("the journal cannot be written").in_file(path)
}

/// Identifies a path in a file name, without revealing the path.
fn path_hash(path: &Path) -> String {
    hex(Digest::of(path.as_os_str().as_encoded_bytes()))
}

fn hex(digest: Digest) -> String {
    format!("{:032x}", u128::from_be_bytes(digest.0))
}
