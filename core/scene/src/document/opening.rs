use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use pleach_geometry::Digest;

use super::replay::Replay;
use crate::file::{Loaded, Position, expect_end, load};
use crate::storage::{Disk, Home, Journal, Origin, Seat, Storage};
use crate::{Document, FileError, FileErrorKind, lock};

/// A document that has been locked and read, before the choice between its file and any work that was never saved
/// to it. Dropping this changes nothing on the disk.
#[derive(Debug)]
#[must_use = "choose `latest` or `last_saved`"]
pub struct Opening {
    seat: Arc<Seat>,
    found: Found,
    /// That of the file, if it could be read.
    checksum: Option<Digest>,
    journal_error: Option<FileError>,
    /// Whether the journal holds something that is not on offer, and so must not be replaced without a copy.
    keeps_journal: bool,
}

#[derive(Debug)]
enum Found {
    File(Box<Document>),
    Unsaved { work: Box<Replay>, file: Result<Box<Document>, FileError> },
}

/// # Opening
impl Document {
    /// Reads the bytes of a `.pleach` file, and checks all of them, the history included.
    pub fn read(mut input: impl Read) -> Result<Self, FileError> {
        let document = Self::read_part(&mut input)?;
        expect_end(&mut input)?;
        Ok(document)
    }

    /// Reads a `.pleach` file as an untitled document. It takes no lock, writes nothing and ignores any journal.
    pub fn open_copy(path: impl AsRef<Path>) -> Result<Self, FileError> {
        let file = File::open(&path).map_err(FileError::from);
        file.and_then(|file| Self::read(BufReader::new(file))).map_err(|error| error.in_file(path.as_ref()))
    }

    /// Opens a `.pleach` file to edit it, and looks for work that a crash left unsaved.
    ///
    /// The document stays locked until it is dropped, so a second attempt, from any process, is refused with
    /// [`FileErrorKind::Locked`]. The lock and the journal lie beside the file; where nothing can be written, use
    /// [`open_copy`](Self::open_copy).
    pub fn open(path: impl AsRef<Path>) -> Result<Opening, FileError> {
        Opening::on(&(Arc::new(Disk) as Arc<dyn Storage>), path.as_ref())
    }

    /// The documents in a folder that have a journal and that nobody has open, to [`open`](Self::open) and
    /// recover. The untitled among them have no file at their path.
    pub fn abandoned_in(folder: impl AsRef<Path>) -> Result<Vec<PathBuf>, FileError> {
        Disk::abandoned_in(folder.as_ref()).map_err(|error| FileError::from(error).in_file(folder.as_ref()))
    }

    pub(super) fn read_part(input: &mut dyn Read) -> Result<Self, FileError> {
        let Loaded { id, scene, history, unknown_sections, checksum } = load(input)?;
        let position = Some(Position::after_file(checksum));
        Ok(Self { unknown_sections: unknown_sections.into(), position, ..Self::assemble(id, scene, history) })
    }

    pub(crate) fn use_storage(&mut self, storage: Arc<dyn Storage>) {
        self.home = Arc::new(Mutex::new(Home::new(storage, self.history.state())));
    }

    /// A journal that cannot be written is no reason to keep a document closed.
    fn move_in(&mut self, seat: Arc<Seat>, origin: Origin, checksum: Option<Digest>) {
        self.use_storage(seat.storage());
        let journal = Journal::start(&seat, origin, &self.snapshot().encode());
        let mut home = lock(&self.home);
        home.settle_in(seat, origin.file.is_some(), checksum, journal);
        if origin.is_unsaved {
            home.forget_saved_state();
        }
    }
}

impl Opening {
    pub(crate) fn on(storage: &Arc<dyn Storage>, path: &Path) -> Result<Self, FileError> {
        let seat = Seat::take(storage, path)?;
        let file = storage.open(seat.path()).map_err(FileError::from).and_then(Document::read);
        let file = file.map(Box::new).map_err(|error| error.in_file(path));
        let checksum =
            file.as_ref().ok().and_then(|document| document.position).map(|position| position.digest);

        let (replay, journal_error) = Replay::of(&seat);
        let journal_error = journal_error.map(|error| error.in_file(&seat.journal_path()));
        // What cannot be read just now, or not by this version, may be newer than all else.
        let may_be_sound = |error: &&FileError| match error.kind() {
            FileErrorKind::Io(kind) => kind != io::ErrorKind::NotFound,
            kind => kind == FileErrorKind::TooNew,
        };
        if let Some(error) = file.as_ref().err().into_iter().chain(&journal_error).find(may_be_sound) {
            return Err(error.clone());
        }
        let mut keeps_journal = journal_error.is_some();
        let found = match (file, replay) {
            (Ok(file), Some(work)) if !work.adds_to(&file) => Found::File(file),
            (Ok(file), Some(work)) if work.document.id != file.id => {
                keeps_journal = true;
                Found::File(file)
            }
            (file, Some(work)) => Found::Unsaved { work: Box::new(work), file },
            (Ok(file), None) => Found::File(file),
            (Err(error), None) => {
                let is_missing = error.kind() == FileErrorKind::Io(io::ErrorKind::NotFound);
                return Err(journal_error
                    .filter(|_| is_missing)
                    .inspect(|_| seat.set_journal_aside())
                    .unwrap_or(error));
            }
        };
        Ok(Self { seat, found, checksum, journal_error, keeps_journal })
    }

    /// The document as its journal has it, if that differs from the file or the file cannot be read.
    pub fn unsaved_work(&self) -> Option<&Document> {
        if let Found::Unsaved { work, .. } = &self.found { Some(&work.document) } else { None }
    }

    /// Why the file cannot be read, where only the [`unsaved_work`](Self::unsaved_work) can. An untitled document
    /// has no file, and so no such error.
    pub fn file_error(&self) -> Option<&FileError> {
        let Found::Unsaved { work, file } = &self.found else { return None };
        work.base_given(None).and(file.as_ref().err())
    }

    /// Whether something else has replaced the file that the [`unsaved_work`](Self::unsaved_work) builds on, so
    /// that each may hold what the other lacks. Contents decide this, never dates.
    pub fn file_has_changed(&self) -> bool {
        matches!(&self.found, Found::Unsaved { work, file: Ok(_) } if work.base_given(self.checksum) != self.checksum)
    }

    /// What ended the journal early, as a step that was torn by the crash does. All before it was recovered, and
    /// the journal is kept as it was, with `.kept` added to its name.
    pub fn journal_error(&self) -> Option<&FileError> {
        self.journal_error.as_ref()
    }

    /// The unsaved work if there is any, marked as modified, and otherwise the file. Only a save changes the file.
    pub fn latest(self) -> Document {
        match self.found {
            Found::File(file) => adopt(*file, self.seat, self.checksum, self.keeps_journal),
            Found::Unsaved { mut work, .. } => {
                if self.keeps_journal {
                    self.seat.keep_copy_of_journal();
                }
                let origin = Origin { file: work.base_given(self.checksum), is_unsaved: true };
                work.document.move_in(self.seat, origin, self.checksum);
                work.document
            }
        }
    }

    /// The file. Any unsaved work is given up, unless the file cannot be read.
    pub fn last_saved(self) -> Result<Document, FileError> {
        let file = match self.found {
            Found::File(file) => file,
            Found::Unsaved { file, .. } => file?,
        };
        Ok(adopt(*file, self.seat, self.checksum, self.keeps_journal))
    }

    /// Gives up any unsaved work, and opens nothing. It is how to decline an untitled document. A journal that holds
    /// something that was not on offer is kept, with `.kept` added to its name.
    pub fn discard(self) {
        clear_journal(&self.seat, self.keeps_journal);
    }
}

fn clear_journal(seat: &Seat, keeps_journal: bool) {
    if keeps_journal {
        seat.set_journal_aside();
    }
    seat.remove_journal();
}

fn adopt(mut file: Document, seat: Arc<Seat>, checksum: Option<Digest>, keeps_journal: bool) -> Document {
    clear_journal(&seat, keeps_journal);
    file.move_in(seat, Origin { file: checksum, is_unsaved: false }, checksum);
    file
}
