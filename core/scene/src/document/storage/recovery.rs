use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use etcetera::BaseStrategy;
use pleach_geometry::Digest;

use super::Storage;
use super::disk::Disk;
use super::document_file::DocumentFile;
use super::journal_files::JournalFiles;
use crate::file::{FileError, FileErrorKind, JournalHeader};

/// File systems round modification times by up to this much.
const MTIME_RESOLUTION: Duration = Duration::from_secs(2);
/// Listing the abandoned journals locks each journal for a moment, so opening a document retries a refused lock.
const MAX_LOCK_RETRIES: usize = 40;
const LOCK_RETRY_INTERVAL: Duration = Duration::from_millis(5);

/// Crash recovery: the folder that holds the write-ahead journals of a user's documents.
///
/// The default is `pleach/recovery` in the user's state folder, `$XDG_STATE_HOME`, which is usually `~/.local/state`.
/// On Windows, the state folder is `%LOCALAPPDATA%`.
/// To use another folder, open every document with [`Recovery::open`], and give the same `Recovery` to each new
/// document with [`Document::set_recovery`](crate::Document::set_recovery).
///
/// ```
/// use pleach::{Document, Recovery};
///
/// # let folder = tempfile::tempdir()?;
/// # let state = folder.path().join("state");
/// # let path = folder.path().join("car.pleach");
/// let recovery = Recovery::in_folder(state);
/// let mut document = Document::new(pleach::sample::car());
/// document.set_recovery(recovery.clone());
/// document.save_as(&path)?;
/// document.transaction("Rename", |edit| edit.rename_node(edit.root(), "Estate"))?;
/// drop(document); // As a crash would.
///
/// for path in recovery.abandoned()? {
///     assert_eq!(recovery.open(path)?.latest().undo_steps().len(), 1);
/// }
/// # assert_eq!(recovery.abandoned()?.len(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Recovery {
    pub(crate) storage: Arc<dyn Storage>,
    /// `None` selects the default folder.
    pub(crate) folder: Option<PathBuf>,
}

impl Default for Recovery {
    fn default() -> Self {
        Self { storage: Arc::new(Disk), folder: None }
    }
}

impl Recovery {
    /// Keeps journals in `folder`, which is created when it is first needed. The folder should be on a local disk, and
    /// should not be shared or synchronised with other machines.
    pub fn in_folder(folder: impl Into<PathBuf>) -> Self {
        let folder = folder.into();
        Self { folder: Some(std::path::absolute(&folder).unwrap_or(folder)), ..Self::default() }
    }

    /// The path of the recovery folder. For the default folder, this fails if the user has no home directory.
    pub fn folder(&self) -> Result<PathBuf, FileError> {
        if let Some(folder) = &self.folder {
            return Ok(folder.clone());
        }
        let folders = etcetera::choose_base_strategy().map_err(|error| {
            FileError::new(FileErrorKind::Io(io::ErrorKind::NotFound), error)
                .context("there is no recovery folder")
        })?;
        // Windows has no state folder. There, etcetera's cache folder is the local application data, which does not
        // roam.
        Ok(folders.state_dir().unwrap_or_else(|| folders.cache_dir()).join("pleach").join("recovery"))
    }

    /// Lists the documents that have a journal in this folder and are not open, as after a crash. Pass each path to
    /// [`open`](Self::open) to recover the document. For an untitled document, no file exists at the path.
    pub fn abandoned(&self) -> Result<Vec<PathBuf>, FileError> {
        self.remove_orphaned_bases();
        self.abandoned_where(|_| true)
    }

    /// Lists the [`abandoned`](Self::abandoned) untitled documents that were imported from the model at `source`, as
    /// given to [`Document::set_source`](crate::Document::set_source).
    pub fn abandoned_from(&self, source: impl AsRef<Path>) -> Result<Vec<PathBuf>, FileError> {
        let source = self.resolve_source(source.as_ref());
        let mut documents = self.abandoned_where(|stem| JournalFiles::is_stem_for(stem, &source))?;
        // A document whose own file is `source` has a stem with the same prefix.
        documents.retain(|document| *document != source);
        Ok(documents)
    }

    pub(crate) fn resolve_source(&self, source: &Path) -> PathBuf {
        self.storage.resolve(source).unwrap_or_else(|_| source.to_owned())
    }

    fn abandoned_where(&self, is_wanted: impl Fn(&Path) -> bool) -> Result<Vec<PathBuf>, FileError> {
        let mut documents = Vec::new();
        for stem in self.stems()?.into_iter().filter(|stem| is_wanted(stem)) {
            let header = JournalFiles::header_at(&*self.storage, &stem);
            let is_named_as_ours = stem.extension() == Some("pleach".as_ref());
            if (header.is_ok() || is_named_as_ours)
                && JournalFiles::claim(&self.storage, stem.clone()).is_ok()
            {
                let file = header.ok().and_then(|header| header.file.and(header.path));
                documents.push(file.filter(|file| JournalFiles::is_stem_for(&stem, file)).unwrap_or(stem));
            }
        }
        documents.sort();
        documents.dedup();
        Ok(documents)
    }

    /// Finds and locks the journals that may hold work for a file with this checksum. Also returns an error if the
    /// folder cannot be listed or a journal cannot be locked.
    pub(crate) fn journals_of(
        &self,
        file: &DocumentFile,
        checksum: Option<Digest>,
    ) -> (Vec<Arc<JournalFiles>>, Option<FileError>) {
        let mut journals = vec![JournalFiles::beside(file)];
        let stems = match self.stems() {
            Ok(stems) => stems,
            Err(error) => return (journals, Some(error)),
        };
        // A move keeps the modification time, which distinguishes the moved file from a copy with the same contents.
        let has_moved_here = |header: JournalHeader| {
            header.file.is_some_and(|recorded| Some(recorded) == checksum)
                && header.modified.zip(file.modified()).is_some_and(|(then, now)| {
                    then.max(now).duration_since(then.min(now)).is_ok_and(|apart| apart <= MTIME_RESOLUTION)
                })
                && header.path.is_some_and(|path| self.storage.modified(&path).is_err())
        };
        let belongs_to_file = |stem: &PathBuf| {
            JournalFiles::is_stem_for(stem, file.path())
                || JournalFiles::header_at(&*self.storage, stem).is_ok_and(has_moved_here)
        };
        let mut failure = None;
        for stem in stems.into_iter().filter(belongs_to_file) {
            match self.claim_with_retries(stem) {
                Ok(files) => journals.push(files),
                Err(error) => failure = Some(error.context("a journal of it cannot be read")),
            }
        }
        (journals, failure)
    }

    fn claim_with_retries(&self, stem: PathBuf) -> Result<Arc<JournalFiles>, FileError> {
        for _ in 0..MAX_LOCK_RETRIES {
            match JournalFiles::claim(&self.storage, stem.clone()) {
                Err(error) if error.kind() == FileErrorKind::Locked => {
                    std::thread::sleep(LOCK_RETRY_INTERVAL)
                }
                claimed => return claimed,
            }
        }
        JournalFiles::claim(&self.storage, stem)
    }

    fn stems(&self) -> Result<Vec<PathBuf>, FileError> {
        let mut stems: Vec<_> = self.list()?.iter().filter_map(|path| JournalFiles::stem_of(path)).collect();
        stems.sort();
        Ok(stems)
    }

    /// Removes the bases that a crash has left without a journal.
    fn remove_orphaned_bases(&self) {
        let paths = self.list().unwrap_or_default();
        let stems = paths.iter().filter_map(|path| JournalFiles::stem_of_side_file(path));
        for files in stems.flat_map(|stem| JournalFiles::claim(&self.storage, stem)) {
            if self.storage.open(&files.journal()).is_err_and(|error| error.kind() == io::ErrorKind::NotFound)
            {
                files.remove_side_files_except(None);
            }
        }
    }

    fn list(&self) -> Result<Vec<PathBuf>, FileError> {
        // Nothing can have been written to a folder that does not exist.
        let Ok(folder) = self.folder() else { return Ok(Vec::new()) };
        match self.storage.list(&folder) {
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
                Ok(Vec::new())
            }
            listed => listed.map_err(|error| FileError::from(error).in_file(&folder)),
        }
    }
}
