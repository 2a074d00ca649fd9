use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use pleach_geometry::Stamp;

use crate::storage::{Home, Journal, Origin, Seat};
use crate::{Document, DocumentId, FileError, FileErrorKind, HistoryLimit, Snapshot, lock};

/// A save that has its snapshot but has written nothing yet. It can be sent to another thread and
/// [finished](Self::finish) there, while the document goes on being edited.
#[derive(Debug)]
#[must_use = "nothing is written until it is finished"]
pub struct Save {
    snapshot: Snapshot,
    state: Stamp,
    path: Option<PathBuf>,
    history: HistoryLimit,
    /// `None` if another save was under way.
    home: Option<Arc<Mutex<Home>>>,
}

/// # Saving
impl Document {
    /// The file that it was opened from or saved to, with symbolic links followed.
    pub fn path(&self) -> Option<PathBuf> {
        lock(&self.home).path().map(Path::to_owned)
    }

    /// Saves to its [`path`](Self::path), with all its history. See [`Save::finish`].
    ///
    /// If something else has replaced the file meanwhile, it is refused with [`FileErrorKind::Changed`].
    /// [`save_as`](Self::save_as) overwrites that.
    pub fn save(&mut self) -> Result<(), FileError> {
        self.begin_save().finish()
    }

    /// Saves to a file, which is its [`path`](Self::path) from then on.
    pub fn save_as(&mut self, path: impl Into<PathBuf>) -> Result<(), FileError> {
        self.begin_save().with_path(path).finish()
    }

    /// Starts a save that has options or runs on another thread. This part costs what a
    /// [`snapshot`](Self::snapshot) does.
    pub fn begin_save(&mut self) -> Save {
        let (snapshot, state) = (self.snapshot(), self.history.state());
        let home = lock(&self.home).begin_save().then(|| Arc::clone(&self.home));
        Save { snapshot, state, path: None, history: HistoryLimit::ALL, home }
    }

    /// The document as of its last step, to write elsewhere. It copies the nodes and links, and shares the meshes
    /// and the history.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot {
            id: self.id,
            unit: self.scene.unit(),
            up_axis: self.scene.up_axis(),
            highest_id: self.highest_id,
            contents: self.scene.graph.contents().into(),
            retraction: self.gesture.as_ref().map(|open| open.inverses()).unwrap_or_default(),
            selection: self.committed_selection().clone(),
            history: self.history.clone(),
            unknown_sections: Arc::clone(&self.unknown_sections),
        }
    }

    /// Keeps a journal for an untitled document in a folder of the application's, until it is first saved.
    /// [`abandoned_in`](Self::abandoned_in) finds it after a crash. A document that has one already keeps that.
    pub fn start_journal(&mut self, folder: impl AsRef<Path>) -> Result<(), FileError> {
        let (folder, storage) = (folder.as_ref(), lock(&self.home).storage());
        if lock(&self.home).is_saving() {
            return Err(save_under_way());
        }
        if lock(&self.home).seat().is_some() {
            return self.sync_journal();
        }
        storage.create_folder(folder).map_err(|error| FileError::from(error).in_file(folder))?;
        let seat = Seat::take(&storage, &folder.join(format!("{}.pleach", DocumentId::random())))?;
        let journal = Journal::start(&seat, Origin::UNTITLED, &self.snapshot().encode())?;
        lock(&self.home).settle_in(seat, false, None, Ok(journal));
        Ok(())
    }

    /// Waits until all steps so far are on the disk itself, where they outlast a power cut. Without this they
    /// outlast only the process. It fails if [`journal_error`](Self::journal_error) has one.
    pub fn sync_journal(&mut self) -> Result<(), FileError> {
        lock(&self.home).sync_journal()
    }

    /// Why steps are no longer being journalled, such as a full disk. Editing goes on regardless, and the next save
    /// starts a new journal.
    pub fn journal_error(&self) -> Option<FileError> {
        lock(&self.home).journal_error().cloned()
    }

    /// Closes the document and gives up its unsaved work. A modified document that is merely dropped leaves its
    /// journal behind, and the work is offered when it is next opened.
    pub fn discard(self) {
        lock(&self.home).discard();
    }
}

impl Save {
    /// Saves to this file, which is the document's own from then on.
    pub fn with_path(mut self, path: impl Into<PathBuf>) -> Self {
        self.path = Some(path.into());
        self
    }

    /// Bounds the history in the file. The document keeps all of its own.
    pub fn with_history(mut self, limit: HistoryLimit) -> Self {
        self.history = limit;
        self
    }

    /// Writes the file, and marks the state that it holds as saved.
    ///
    /// The file is replaced whole or not at all, and keeps its permissions. A symbolic link is followed. It is
    /// refused if the file is read-only or open as another document, or if another save is under way.
    pub fn finish(self) -> Result<(), FileError> {
        let home = self.home.as_ref().ok_or_else(save_under_way)?;
        let seat = lock(home).seat_for(self.path.as_deref())?;
        let whole = self.snapshot.encode();
        let bounded = self
            .snapshot
            .history
            .within(self.history)
            .map(|_| self.snapshot.clone().with_history(self.history).encode());
        let file = bounded.as_ref().unwrap_or(&whole);

        let failed = |error: io::Error| seat.save_error(error);
        let staged = seat.stage_document(file).map_err(failed)?;
        lock(home).before_replacing(&seat, file.checksum());
        staged.publish().and_then(|_| seat.sync_folder()).map_err(failed)?;

        let journal = Journal::prepare(&seat, Origin::saved_as(file.checksum()), &whole);
        lock(home).after_replacing(seat, file.checksum(), self.state, journal);
        Ok(())
    }
}

impl Drop for Save {
    fn drop(&mut self) {
        if let Some(home) = &self.home {
            lock(home).end_save();
        }
    }
}

fn save_under_way() -> FileError {
    FileError::new(FileErrorKind::Busy, "the document is being saved already")
}
