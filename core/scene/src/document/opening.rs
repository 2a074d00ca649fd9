use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pleach_geometry::Digest;

use super::Document;
use super::replay::{RecoveredWork, Replay};
use super::storage::{DocumentFile, Recovery};
use crate::file::{ChainPosition, EncodedFile, FileError, FileErrorKind, LoadedFile, expect_end, load};
use crate::sync::lock;

/// A document that has been locked and read, before the choice between its file and any work that was never saved
/// to it. Dropping this changes nothing on the disk.
#[derive(Debug)]
#[must_use = "choose `latest` or `last_saved`"]
pub struct Opening {
    recovery: Recovery,
    file: Arc<DocumentFile>,
    saved: Result<Box<SavedFile>, FileError>,
    /// The journal whose work is on offer. If the file cannot be read, there is one.
    offered: Option<Box<Replay>>,
    /// The journals that add nothing to the file.
    obsolete: Vec<Replay>,
    journal_error: Option<FileError>,
}

/// What the file holds.
#[derive(Debug)]
struct SavedFile {
    document: Document,
    checksum: Digest,
    /// A journal builds on this, whatever has become of the file by the first edit.
    encoded: EncodedFile,
}

/// # Opening
impl Document {
    /// Reads the bytes of a `.pleach` file, and checks all of them, the history included.
    pub fn read(mut input: impl Read) -> Result<Self, FileError> {
        let document = Self::read_prefix(&mut input)?;
        expect_end(&mut input)?;
        Ok(document)
    }

    /// Reads a `.pleach` file as an untitled document. It takes no lock, writes nothing and ignores any journal.
    pub fn open_copy(path: impl AsRef<Path>) -> Result<Self, FileError> {
        let file = File::open(&path).map_err(FileError::from);
        file.and_then(|file| Self::read(BufReader::new(file))).map_err(|error| error.in_file(path.as_ref()))
    }

    /// Opens a `.pleach` file to edit it, and looks in the user's [`Recovery`] folder for work that was never saved.
    ///
    /// It writes only a lock beside the file. That stays until the document is dropped, so a second attempt, from any
    /// process, is refused with [`FileErrorKind::Locked`]. Where no lock can be made, the document opens without one,
    /// and [`lock_error`](Self::lock_error) says why.
    pub fn open(path: impl AsRef<Path>) -> Result<Opening, FileError> {
        Recovery::default().open(path)
    }

    /// The [abandoned](Recovery::abandoned) documents whose journal or whose file lies in a folder.
    pub fn abandoned_in(folder: impl AsRef<Path>) -> Result<Vec<PathBuf>, FileError> {
        let mut documents = Recovery::in_folder(folder.as_ref()).abandoned()?;
        if let Ok(folder) = folder.as_ref().canonicalize() {
            let elsewhere = Recovery::default().abandoned().unwrap_or_default();
            documents.extend(elsewhere.into_iter().filter(|path| path.parent() == Some(&folder)));
        }
        documents.sort();
        documents.dedup();
        Ok(documents)
    }

    pub(super) fn read_prefix(input: &mut dyn Read) -> Result<Self, FileError> {
        load(input).map(|(loaded, _)| Self::from_loaded(loaded))
    }

    fn from_loaded(LoadedFile { id, scene, history, unknown_sections, checksum }: LoadedFile) -> Self {
        let position = Some(ChainPosition::after_file(checksum));
        Self { unknown_sections: unknown_sections.into(), position, ..Self::assemble(id, scene, history) }
    }
}

impl SavedFile {
    fn read(input: &mut dyn Read) -> Result<Box<Self>, FileError> {
        let (loaded, contents) = load(input)?;
        expect_end(input)?;
        let checksum = loaded.checksum;
        Ok(Box::new(Self {
            document: Document::from_loaded(loaded),
            checksum,
            encoded: contents.into_encoded(),
        }))
    }
}

impl Recovery {
    /// Like [`Document::open`], with the journal in this folder.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Opening, FileError> {
        let path = path.as_ref();
        let file = DocumentFile::acquire_to_open(&self.storage, path)?;
        let saved = self.storage.open(file.path()).map_err(FileError::from);
        let saved =
            saved.and_then(|mut input| SavedFile::read(&mut input)).map_err(|error| error.in_file(path));
        let readable = saved.as_deref().ok();
        let checksum = readable.map(|saved| saved.checksum);

        let (journals, folder_error) = self.journals_of(&file, checksum);
        let replays = journals.into_iter().filter_map(|files| {
            let is_beside = files.stem() == file.path();
            Replay::of(files, is_beside, readable.map(|saved| &saved.encoded))
        });
        let replays: Vec<_> = replays.collect();
        // What cannot be read just now, or not by this version, may be newer than all else.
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
        // The others stay, and are offered in their turn.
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
    /// The document as its journal has it, if that differs from the file or the file cannot be read.
    pub fn unsaved_work(&self) -> Option<&Document> {
        self.work().map(|work| &work.document)
    }

    /// The model that the [`unsaved_work`](Self::unsaved_work) of an untitled document was made from.
    pub fn source(&self) -> Option<&Path> {
        self.work()?.source.as_deref()
    }

    /// Whether the [`unsaved_work`](Self::unsaved_work) is that of a document which never had a file.
    pub fn is_untitled(&self) -> bool {
        self.work().is_some_and(|work| work.expected_file(None).is_none())
    }

    /// Why the file cannot be read, where only the [`unsaved_work`](Self::unsaved_work) can. An untitled document
    /// has no file, and so no such error.
    pub fn file_error(&self) -> Option<&FileError> {
        self.saved.as_ref().err().filter(|_| !self.is_untitled())
    }

    /// Whether something else has replaced the file that the [`unsaved_work`](Self::unsaved_work) builds on, so
    /// that each may hold what the other lacks. Contents decide this, never dates. The recovered document's
    /// [`save`](Document::save) is then refused with [`FileErrorKind::Changed`].
    pub fn file_has_changed(&self) -> bool {
        let checksum = self.checksum();
        checksum.is_some() && self.work().is_some_and(|work| work.expected_file(checksum) != checksum)
    }

    /// What ended the journal early, as a step that was torn by the crash does. All before it was recovered. If sound
    /// steps lie beyond it, the error names the file in which they are kept.
    pub fn journal_error(&self) -> Option<&FileError> {
        self.journal_error.as_ref()
    }

    /// The unsaved work if there is any, marked as modified, and otherwise the file. Only a save changes the file.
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
        // A journal that cannot be written is no reason to keep a document closed.
        _ = binding.restart(&document.snapshot().encode());
        drop(binding);
        document
    }

    /// The file. Any unsaved work is given up, unless the file cannot be read.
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

    /// Gives up the unsaved work that is on offer, and opens nothing. It is how to decline an untitled document.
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
