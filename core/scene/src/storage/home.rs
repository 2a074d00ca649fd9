use std::io;
use std::path::Path;
use std::sync::Arc;

use pleach_geometry::{Digest, Stamp};

use super::journal::PreparedJournal;
use super::{Journal, Seat, Storage};
use crate::file::saving_record;
use crate::{FileError, FileErrorKind};

/// Where a document is kept, and how much of it is. The document and a save on another thread share it.
#[derive(Debug)]
pub(crate) struct Home {
    storage: Arc<dyn Storage>,
    place: Option<Place>,
    state: Stamp,
    /// The state that the file holds, if that is known.
    saved_state: Option<Stamp>,
    /// While a save is under way, the records that came after its snapshot.
    since_snapshot: Option<Vec<Arc<[u8]>>>,
    is_discarded: bool,
}

#[derive(Debug)]
struct Place {
    seat: Arc<Seat>,
    is_titled: bool,
    /// That of the file as the document last saw it, if that is known.
    checksum: Option<Digest>,
    /// After one failure nothing more is appended, since nothing could be read beyond a torn record.
    journal: Result<Journal, FileError>,
}

impl Home {
    pub(crate) fn new(storage: Arc<dyn Storage>, state: Stamp) -> Self {
        Self {
            storage,
            place: None,
            state,
            saved_state: Some(state),
            since_snapshot: None,
            is_discarded: false,
        }
    }

    pub(crate) fn storage(&self) -> Arc<dyn Storage> {
        Arc::clone(&self.storage)
    }

    pub(crate) fn seat(&self) -> Option<&Arc<Seat>> {
        self.place.as_ref().map(|place| &place.seat)
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        self.place.as_ref().filter(|place| place.is_titled).map(|place| place.seat.path())
    }

    pub(crate) fn is_modified(&self) -> bool {
        self.saved_state != Some(self.state)
    }

    pub(crate) fn forget_saved_state(&mut self) {
        self.saved_state = None;
    }

    pub(crate) fn discard(&mut self) {
        self.is_discarded = true;
    }

    pub(crate) fn settle_in(
        &mut self,
        seat: Arc<Seat>,
        is_titled: bool,
        checksum: Option<Digest>,
        journal: Result<Journal, FileError>,
    ) {
        self.place = Some(Place { seat, is_titled, checksum, journal });
    }

    pub(crate) fn wants_records(&self) -> bool {
        self.is_saving() || self.place.as_ref().is_some_and(|place| place.journal.is_ok())
    }

    pub(crate) fn advance(&mut self, state: Stamp, record: Option<&Arc<[u8]>>) {
        self.state = state;
        let Some(record) = record else { return };
        self.since_snapshot.iter_mut().for_each(|records| records.push(Arc::clone(record)));
        self.place.iter_mut().for_each(|place| place.with_journal(|journal, _| journal.append(record)));
    }

    pub(crate) fn journal_error(&self) -> Option<&FileError> {
        self.place.as_ref()?.journal.as_ref().err()
    }

    pub(crate) fn sync_journal(&mut self) -> Result<(), FileError> {
        let no_journal = || FileError::new(FileErrorKind::Untitled, "the document has no journal");
        let place = self.place.as_mut().ok_or_else(no_journal)?;
        place.with_journal(|journal, seat| journal.sync().and_then(|()| seat.sync_folder()));
        self.journal_error().cloned().map_or(Ok(()), Err)
    }

    pub(crate) fn is_saving(&self) -> bool {
        self.since_snapshot.is_some()
    }

    /// Returns false if another save is under way.
    pub(crate) fn begin_save(&mut self) -> bool {
        let is_free = !self.is_saving();
        self.since_snapshot.get_or_insert_default();
        is_free
    }

    pub(crate) fn end_save(&mut self) {
        self.since_snapshot = None;
    }

    /// The seat for saving to this path, or without one to the document's own file if nothing has replaced that.
    pub(crate) fn seat_for(&self, path: Option<&Path>) -> Result<Arc<Seat>, FileError> {
        let is_at =
            |place: &Place, path| self.storage.resolve(path).is_ok_and(|path| path == place.seat.path());
        match (path, &self.place) {
            (Some(path), Some(place)) if is_at(place, path) => Ok(Arc::clone(&place.seat)),
            (Some(path), _) => Seat::take(&self.storage, path),
            (None, Some(place)) if place.is_titled => place.check_file().map(|()| Arc::clone(&place.seat)),
            (None, _) => Err(FileError::new(FileErrorKind::Untitled, "the document has no file yet")),
        }
    }

    pub(crate) fn before_replacing(&mut self, seat: &Arc<Seat>, checksum: Digest) {
        let Some(place) = self.place.as_mut().filter(|place| Arc::ptr_eq(&place.seat, seat)) else {
            // Whatever a crash left there is some other document's.
            return seat.set_journal_aside();
        };
        // A journal that outlasts a crash must be no older than the file beside it, and must know that file. If this
        // fails, the journal is removed once the file is safe.
        place.with_journal(|journal, _| journal.append(&saving_record(checksum)));
        (place.checksum, self.saved_state) = (None, None);
        _ = self.sync_journal();
    }

    pub(crate) fn after_replacing(
        &mut self,
        seat: Arc<Seat>,
        checksum: Digest,
        state: Stamp,
        journal: io::Result<PreparedJournal>,
    ) {
        self.saved_state = Some(state);
        let journal =
            journal.and_then(|journal| journal.publish(self.since_snapshot.as_deref().unwrap_or_default()));
        let mut journal = journal.map_err(|error| seat.journal_error(error));
        let old = self.place.take();
        let (stayed, left) = match old {
            Some(old) if Arc::ptr_eq(&old.seat, &seat) => (old.journal.ok(), None),
            old => (None, old),
        };
        // The old journal needs no file, so it is as good as before.
        journal = journal.or_else(|error| stayed.ok_or(error));
        match journal {
            Ok(_) => _ = seat.sync_folder(),
            Err(_) => seat.remove_journal(),
        }
        left.iter().for_each(|old| old.seat.remove_journal());
        self.settle_in(seat, true, Some(checksum), journal);
    }
}

impl Place {
    /// A file that is gone or ruined is no loss.
    fn check_file(&self) -> Result<(), FileError> {
        let has_changed = match self.seat.file_checksum() {
            Ok(found) => self.checksum.is_some_and(|expected| expected != found),
            Err(error) => error.kind() == FileErrorKind::TooNew,
        };
        let changed = || {
            FileError::new(
                FileErrorKind::Changed,
                "something else has replaced it since it was opened or saved",
            )
        };
        if has_changed { Err(changed().in_file(self.seat.path())) } else { Ok(()) }
    }

    fn with_journal(&mut self, write: impl FnOnce(&mut Journal, &Seat) -> io::Result<()>) {
        if let Ok(journal) = &mut self.journal
            && let Err(error) = write(journal, &self.seat)
        {
            self.journal = Err(self.seat.journal_error(error));
        }
    }
}

impl Drop for Home {
    fn drop(&mut self) {
        if let Some(seat) = self.seat().filter(|_| self.is_discarded || !self.is_modified()) {
            seat.remove_journal();
        }
    }
}
