use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use pleach_geometry::Digest;

use crate::file::{Loaded, Position, expect_end, load};
use crate::storage::{Disk, Home, Journal, Origin, Seat, Storage};
use crate::{Document, FileError, FileErrorKind, Selection, lock};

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
    is_journal_useless: bool,
}

#[derive(Debug)]
enum Found {
    File(Box<Document>),
    Unsaved { work: Box<Replay>, file: Result<Box<Document>, FileError> },
}

/// What a journal holds.
#[derive(Debug)]
struct Replay {
    document: Document,
    origin: Origin,
    has_records: bool,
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
    pub fn load(path: impl AsRef<Path>) -> Result<Self, FileError> {
        let file = File::open(&path).map_err(FileError::from);
        file.and_then(|file| Self::read(BufReader::new(file))).map_err(|error| error.in_file(path.as_ref()))
    }

    /// Opens a `.pleach` file to edit it, and looks for work that a crash left unsaved.
    ///
    /// The document stays locked until it is dropped, so a second attempt, from any process, is refused with
    /// [`FileErrorKind::Locked`]. The lock and the journal lie beside the file; where nothing can be written, use
    /// [`load`](Self::load).
    pub fn open(path: impl AsRef<Path>) -> Result<Opening, FileError> {
        Opening::on(&(Arc::new(Disk) as Arc<dyn Storage>), path.as_ref())
    }

    /// The documents in a folder that have a journal and that nobody has open, to [`open`](Self::open) and
    /// recover. The untitled among them have no file at their path.
    pub fn abandoned_in(folder: impl AsRef<Path>) -> Result<Vec<PathBuf>, FileError> {
        Disk::abandoned_in(folder.as_ref()).map_err(|error| FileError::from(error).in_file(folder.as_ref()))
    }

    fn read_part(input: &mut dyn Read) -> Result<Self, FileError> {
        let Loaded { id, scene, history, unknown_sections, checksum } = load(input)?;
        let position = Some(Position::after_file(checksum));
        Ok(Self { unknown_sections: unknown_sections.into(), position, ..Self::assemble(id, scene, history) })
    }

    pub(crate) fn use_storage(&mut self, storage: Arc<dyn Storage>) {
        self.home = Arc::new(Mutex::new(Home::new(storage, self.history.state())));
    }

    /// Tells documents apart by all but their selection.
    fn fingerprint(&self) -> Digest {
        let mut snapshot = self.snapshot();
        snapshot.selection = Selection::default();
        snapshot.encode().checksum()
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
        // What cannot be read just now may be all that there is of someone's work.
        if let Some(error) =
            journal_error.as_ref().filter(|error| matches!(error.kind(), FileErrorKind::Io(_)))
        {
            return Err(error.clone());
        }
        let is_journal_useless = replay.is_none() && journal_error.is_some();
        let found = match (file, replay) {
            (Ok(file), Some(work)) if !work.adds_to(&file) => Found::File(file),
            (file, Some(work)) => Found::Unsaved { work: Box::new(work), file },
            (file, None) => Found::File(file?),
        };
        Ok(Self { seat, found, checksum, journal_error, is_journal_useless })
    }

    /// The document as its journal has it, if that differs from the file or the file cannot be read.
    pub fn unsaved_work(&self) -> Option<&Document> {
        if let Found::Unsaved { work, .. } = &self.found { Some(&work.document) } else { None }
    }

    /// Why the file cannot be read, where only the [`unsaved_work`](Self::unsaved_work) can.
    pub fn file_error(&self) -> Option<&FileError> {
        if let Found::Unsaved { file, .. } = &self.found { file.as_ref().err() } else { None }
    }

    /// Whether the file is another than the one that the [`unsaved_work`](Self::unsaved_work) started from, so that
    /// each may hold something that the other lacks. Contents decide this, never dates.
    pub fn file_has_changed(&self) -> bool {
        matches!(&self.found, Found::Unsaved { work, file: Ok(_) } if work.origin.file != self.checksum)
    }

    /// What ended the journal early, as a step that was torn by the crash does. All before it was recovered. A
    /// journal of which nothing can be read is kept, with `.damaged` added to its name.
    pub fn journal_error(&self) -> Option<&FileError> {
        self.journal_error.as_ref()
    }

    /// The unsaved work if there is any, marked as modified, and otherwise the file. Only a save changes the file.
    pub fn latest(self) -> Document {
        match self.found {
            Found::File(file) => Self::adopt(*file, self.seat, self.checksum, self.is_journal_useless),
            Found::Unsaved { work, .. } => {
                let Replay { mut document, origin, .. } = *work;
                document.use_storage(self.seat.storage());
                lock(&document.home).forget_saved_state();
                document.move_in(self.seat, Origin { is_unsaved: true, ..origin });
                document
            }
        }
    }

    /// The file. Any unsaved work is given up, unless the file cannot be read.
    pub fn last_saved(self) -> Result<Document, FileError> {
        let file = match self.found {
            Found::File(file) => file,
            Found::Unsaved { file, .. } => file?,
        };
        Ok(Self::adopt(*file, self.seat, self.checksum, self.is_journal_useless))
    }

    /// Gives up any unsaved work, and opens nothing. It is how to decline an untitled document.
    pub fn discard(self) {
        self.seat.remove_journal();
    }

    fn adopt(
        mut file: Document,
        seat: Arc<Seat>,
        checksum: Option<Digest>,
        is_journal_useless: bool,
    ) -> Document {
        if is_journal_useless {
            seat.set_journal_aside();
        }
        seat.remove_journal();
        file.use_storage(seat.storage());
        file.move_in(seat, Origin { file: checksum, is_unsaved: false });
        file
    }
}

impl Document {
    /// A journal that cannot be written is no reason to keep a document closed.
    fn move_in(&mut self, seat: Arc<Seat>, origin: Origin) {
        let journal = Journal::prepare(&seat, origin, &self.snapshot_for_records().encode());
        let journal =
            journal.and_then(|journal| journal.publish(&[])).map_err(|error| seat.journal_error(error));
        lock(&self.home).settle_in(seat, origin.file.is_some(), journal);
    }
}

impl Replay {
    /// All that can be read of the journal, and what stopped the reading.
    fn of(seat: &Seat) -> (Option<Self>, Option<FileError>) {
        let mut input = match seat.storage().open(&seat.journal_path()) {
            Ok(input) => input,
            Err(error) => return (None, (error.kind() != io::ErrorKind::NotFound).then(|| error.into())),
        };
        let start =
            Origin::read(&mut input).and_then(|origin| Ok((origin, Document::read_part(&mut input)?)));
        let mut replay = match start {
            Ok((origin, document)) => Self { document, origin, has_records: false },
            Err(error) => return (None, Some(error)),
        };
        loop {
            match replay.document.apply_next(&mut input) {
                Ok(true) => replay.has_records = true,
                end => return (Some(replay), end.err()),
            }
        }
    }

    fn adds_to(&self, file: &Document) -> bool {
        (self.has_records || self.origin.is_unsaved) && self.document.fingerprint() != file.fingerprint()
    }
}
