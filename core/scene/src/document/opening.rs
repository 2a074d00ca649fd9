//! Reading and opening documents, and the choice between a file and unsaved work from a crash.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pleach_geometry::{ByteSource, Digest};

use super::Document;
use super::replay::{RecoveredWork, Replay};
use super::storage::{Disk, DocumentFile, Recovery, Storage};
use crate::file::{
    ChainPosition, EncodedFile, FileError, FileErrorKind, LoadedFile, expect_end, load, load_on_demand,
};
use crate::sync::lock;

/// A file of up to this many bytes is read whole, so that nothing that happens to it later can affect the document.
const MAX_WHOLE_FILE_BYTES: u64 = 4 << 20;

/// A document that has been locked and read, and offers the choice between its file and any unsaved work from a crash.
///
/// Dropping an `Opening` releases the file lock, and changes nothing else on disk.
#[derive(Debug)]
#[must_use = "choose `latest` or `last_saved`"]
pub struct Opening {
    recovery: Recovery,
    file: Arc<DocumentFile>,
    saved: Result<Box<SavedFile>, FileError>,
    /// The journal whose work is offered. It is always present if the file cannot be read.
    offered: Option<Box<Replay>>,
    /// The journals that add nothing to the file.
    obsolete: Vec<Replay>,
    journal_error: Option<FileError>,
}

/// The contents of the document's file.
#[derive(Debug)]
struct SavedFile {
    document: Document,
    checksum: Digest,
    /// The base for the next journal. It does not go by the file's path, which may name another file by the first edit.
    encoded: EncodedFile,
}

/// # Opening
impl Document {
    /// Reads a document from the bytes of a `.pleach` file, and validates its structure and its history. Each mesh stays
    /// compressed in memory, and is validated when it is first needed.
    pub fn read(input: impl Read) -> Result<Self, FileError> {
        Self::read_with_file(input).map(|(document, _)| document)
    }

    /// Opens an untitled document from a source of bytes, such as a URL. This reads only the structure, the history
    /// and the textures. Each mesh is read when it is first needed, so the source must stay as it is.
    pub fn open_source(source: impl ByteSource) -> Result<Self, FileError> {
        load_on_demand(Arc::new(source)).map(|(loaded, _)| Self::from_loaded(loaded))
    }

    /// Opens a `.pleach` file as an untitled document. This takes no file lock, writes nothing and ignores any journal.
    pub fn open_copy(path: impl AsRef<Path>) -> Result<Self, FileError> {
        let path = path.as_ref();
        SavedFile::read(&Disk, path).map(|saved| saved.document).map_err(|error| error.in_file(path))
    }

    /// Opens a `.pleach` file for editing, and looks for unsaved work in the user's [`Recovery`] folder.
    ///
    /// The only file that this writes is a lock file beside the document's file. Until the document is dropped, a
    /// second `open` from any process fails with [`FileErrorKind::Locked`]. If the file lock cannot be created, the
    /// document opens unlocked, and [`lock_error`](Self::lock_error) gives the reason.
    pub fn open(path: impl AsRef<Path>) -> Result<Opening, FileError> {
        Recovery::default().open(path)
    }

    /// Lists the [abandoned](Recovery::abandoned) documents that have their journal or their file in `folder`.
    pub fn abandoned_in(folder: impl AsRef<Path>) -> Result<Vec<PathBuf>, FileError> {
        let mut documents = Recovery::in_folder(folder.as_ref()).abandoned()?;
        if let Ok(folder) = dunce::canonicalize(folder.as_ref()) {
            let elsewhere = Recovery::default().abandoned().unwrap_or_default();
            documents.extend(elsewhere.into_iter().filter(|path| path.parent() == Some(&folder)));
        }
        documents.sort();
        documents.dedup();
        Ok(documents)
    }

    /// Reads a document that other data may follow.
    pub(super) fn read_prefix(input: &mut dyn Read) -> Result<Self, FileError> {
        load(input).map(|(loaded, _)| Self::from_loaded(loaded))
    }

    pub(super) fn read_with_file(mut input: impl Read) -> Result<(Self, EncodedFile), FileError> {
        let (loaded, file) = load(&mut input)?;
        expect_end(&mut input)?;
        Ok((Self::from_loaded(loaded), file))
    }

    fn from_loaded(LoadedFile { id, scene, history, unknown_sections, checksum, cache }: LoadedFile) -> Self {
        Self {
            unknown_sections: unknown_sections.into(),
            position: Some(ChainPosition::after_file(checksum)),
            asset_cache: cache,
            ..Self::assemble(id, scene, history)
        }
    }
}

impl SavedFile {
    fn read(storage: &dyn Storage, path: &Path) -> Result<Box<Self>, FileError> {
        let (document, encoded) = match storage.open_source(path, MAX_WHOLE_FILE_BYTES)? {
            Some(source) => {
                load_on_demand(source).map(|(loaded, file)| (Document::from_loaded(loaded), file))?
            }
            None => Document::read_with_file(storage.open(path)?)?,
        };
        Ok(Box::new(Self { document, checksum: encoded.checksum(), encoded }))
    }
}

impl Recovery {
    /// Like [`Document::open`], with the journals in this recovery folder.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Opening, FileError> {
        let path = path.as_ref();
        let file = DocumentFile::acquire_to_open(&self.storage, path)?;
        let saved = SavedFile::read(&*self.storage, file.path()).map_err(|error| error.in_file(path));
        let readable = saved.as_deref().ok();
        let checksum = readable.map(|saved| saved.checksum);

        let (journals, folder_error) = self.journals_of(&file, checksum);
        let replays = journals.into_iter().filter_map(|files| {
            let is_beside = files.stem() == file.path();
            Replay::of(files, is_beside, readable.map(|saved| &saved.encoded))
        });
        let replays: Vec<_> = replays.collect();
        // A file or journal that is unreadable for the moment, or needs a newer Pleach, may hold the newest work.
        let may_hide_newer_work = |error: &&FileError| match error.kind() {
            FileErrorKind::Io(_) => !error.is_not_found(),
            kind => kind == FileErrorKind::TooNew,
        };
        let journal_errors = replays.iter().filter_map(|replay| replay.error.as_ref());
        if let Some(error) = saved.as_ref().err().into_iter().chain(journal_errors).find(may_hide_newer_work)
        {
            return Err(error.clone());
        }

        let is_new = |work: &RecoveredWork| readable.is_none_or(|saved| work.adds_to(&saved.document));
        let (unsaved, obsolete): (Vec<_>, Vec<_>) =
            replays.into_iter().partition(|replay| replay.work.as_ref().is_some_and(is_new));
        // Other journals with unsaved work stay on disk, and later calls offer them in turn.
        let builds_on_file =
            |replay: &Replay| replay.work.iter().any(|work| work.expected_file(checksum) == checksum);
        let offered = unsaved.into_iter().max_by_key(builds_on_file).map(Box::new);
        let journal_error =
            offered.as_deref().into_iter().chain(&obsolete).find_map(|replay| replay.error.clone());
        if let (Err(error), None) = (&saved, &offered) {
            return Err(match journal_error.filter(|_| error.is_not_found()) {
                Some(journal_error) => {
                    remove_journals(obsolete);
                    journal_error
                }
                None => error.clone(),
            });
        }
        let journal_error = journal_error.or(folder_error);
        Ok(Opening { recovery: self.clone(), file, saved, offered, obsolete, journal_error })
    }
}

impl Opening {
    /// The document as recovered from its journal, if that differs from the file or the file cannot be read.
    pub fn unsaved_work(&self) -> Option<&Document> {
        self.work().map(|work| &work.document)
    }

    /// The path of the model that the [`unsaved_work`](Self::unsaved_work) of an untitled document was imported from.
    pub fn source(&self) -> Option<&Path> {
        self.work()?.source.as_deref()
    }

    /// Whether the [`unsaved_work`](Self::unsaved_work) belongs to a document that never had a file.
    pub fn is_untitled(&self) -> bool {
        self.work().is_some_and(|work| work.expected_file(None).is_none())
    }

    /// The reason why the file cannot be read, if only the [`unsaved_work`](Self::unsaved_work) is available. Returns
    /// `None` for an untitled document, which has no file.
    pub fn file_error(&self) -> Option<&FileError> {
        self.saved.as_ref().err().filter(|_| !self.is_untitled())
    }

    /// Whether the file has been replaced since the [`unsaved_work`](Self::unsaved_work) began, so that each may hold
    /// changes that the other lacks.
    ///
    /// The test compares contents, not modification times. If the file has changed, [`save`](Document::save) on the
    /// recovered document fails with [`FileErrorKind::Changed`].
    pub fn file_has_changed(&self) -> bool {
        let checksum = self.checksum();
        checksum.is_some() && self.work().is_some_and(|work| work.expected_file(checksum) != checksum)
    }

    /// The error that stopped the journal's replay, such as a record that the crash left incomplete.
    ///
    /// All steps before the error were recovered. If valid records follow the damage, the error names the file that
    /// keeps them.
    pub fn journal_error(&self) -> Option<&FileError> {
        self.journal_error.as_ref()
    }

    /// Returns the unsaved work, marked as modified, or else the document from the file. The file changes only at the
    /// next save.
    pub fn latest(mut self) -> Document {
        let checksum = self.checksum();
        let Some((work, replay)) =
            self.offered.take().and_then(|mut replay| Some((replay.work.take()?, replay)))
        else {
            return self
                .last_saved()
                .expect("without unsaved work, a file that cannot be read is not opened");
        };
        remove_journals(self.obsolete);
        let expected = work.expected_file(checksum);
        let RecoveredWork { mut document, source, .. } = work;
        document.set_recovery(self.recovery);
        let mut binding = lock(&document.binding);
        binding.forget_saved_state();
        binding.source = source;
        if let Some(checksum) = expected {
            binding.attach(self.file, checksum);
        }
        if replay.back_up_unread_records() {
            binding.adopt_journal_files(replay.files);
        }
        // The document opens even if its journal cannot be written. `Document::journal_error` reports the failure.
        _ = binding.restart(&document.snapshot().encode_base());
        drop(binding);
        document
    }

    /// Returns the document from the file, and discards the offered unsaved work. If the file cannot be read, this
    /// fails and the unsaved work stays.
    pub fn last_saved(self) -> Result<Document, FileError> {
        let SavedFile { mut document, checksum, encoded } = *self.saved?;
        remove_journals(self.offered.map(|replay| *replay));
        remove_journals(self.obsolete);
        document.set_recovery(self.recovery);
        let mut binding = lock(&document.binding);
        binding.attach(self.file, checksum);
        binding.defer_journal(Arc::new(encoded));
        drop(binding);
        Ok(document)
    }

    /// Discards the offered unsaved work, and opens nothing. Use this to decline the recovery of an untitled document.
    pub fn discard(self) {
        remove_journals(self.offered.map(|replay| *replay));
        remove_journals(self.obsolete);
    }

    fn work(&self) -> Option<&RecoveredWork> {
        self.offered.as_ref()?.work.as_ref()
    }

    fn checksum(&self) -> Option<Digest> {
        self.saved.as_ref().ok().map(|saved| saved.checksum)
    }
}

fn remove_journals(replays: impl IntoIterator<Item = Replay>) {
    for replay in replays {
        replay.remove();
    }
}
