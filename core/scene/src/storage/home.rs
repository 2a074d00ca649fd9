use std::io;
use std::path::Path;
use std::sync::Arc;

use pleach_geometry::Stamp;

use super::journal::PreparedJournal;
use super::{Journal, Seat, Storage};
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
        journal: Result<Journal, FileError>,
    ) {
        self.place = Some(Place { seat, is_titled, journal });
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

    /// The seat for saving to this path, or without one to the document's own.
    pub(crate) fn seat_for(&self, path: Option<&Path>) -> Result<Arc<Seat>, FileError> {
        let untitled = || FileError::new(FileErrorKind::Untitled, "the document has no file yet");
        let path = path.or(self.path()).ok_or_else(untitled)?;
        match self.seat() {
            Some(seat) if self.storage.resolve(path).is_ok_and(|path| path == seat.path()) => {
                Ok(Arc::clone(seat))
            }
            _ => Seat::take(&self.storage, path),
        }
    }

    pub(crate) fn before_replacing(&mut self, seat: &Arc<Seat>) {
        if self.seat().is_some_and(|own| Arc::ptr_eq(own, seat)) {
            // A journal that outlasts a power cut must not be older than the file beside it. If it cannot be synced,
            // it is removed once the file is safe.
            _ = self.sync_journal();
            self.saved_state = None;
        }
    }

    pub(crate) fn after_replacing(
        &mut self,
        seat: Arc<Seat>,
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
        self.settle_in(seat, true, journal);
    }
}

impl Place {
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
