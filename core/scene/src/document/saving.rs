use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use pleach_geometry::Stamp;

use super::Document;
use super::storage::{DocumentFile, FileBinding, Recovery};
use crate::file::{FileError, FileErrorKind, Snapshot};
use crate::history::HistoryLimit;
use crate::sync::lock;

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
    binding: Option<Arc<Mutex<FileBinding>>>,
}

/// # Saving
impl Document {
    /// The file that it was opened from or saved to, with symbolic links followed.
    pub fn path(&self) -> Option<PathBuf> {
        let (file, _) = lock(&self.binding).file()?;
        Some(file.path().to_owned())
    }

    /// The model that an untitled document was made from, if [`set_source`](Self::set_source) has said.
    pub fn source(&self) -> Option<PathBuf> {
        lock(&self.binding).source.clone()
    }

    /// Says which model an untitled document was made from, so that its work is [found](Recovery::abandoned_from) and
    /// offered under that name after a crash. Call it before [`start_journal`](Self::start_journal).
    pub fn set_source(&mut self, model: impl AsRef<Path>) {
        let mut binding = lock(&self.binding);
        binding.source = Some(binding.recovery.resolve_source(model.as_ref()));
    }

    /// Chooses where the journal lies once the document has a file. Call it before the first save.
    pub fn set_recovery(&mut self, recovery: Recovery) {
        lock(&self.binding).recovery = recovery;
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
        let snapshot = self.snapshot();
        let state = self.history.state();
        let binding = lock(&self.binding).begin_save().then(|| Arc::clone(&self.binding));
        Save { snapshot, state, path: None, history: HistoryLimit::ALL, binding }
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
            gesture_rollback: self.gesture.as_ref().map(|open| open.inverses()).unwrap_or_default(),
            selection: self.committed_selection().clone(),
            history: self.history.clone(),
            unknown_sections: Arc::clone(&self.unknown_sections),
            needs_purge: false,
        }
    }

    /// A copy for someone else. It has no history, and no node, material, attribute or asset that the scene does not
    /// use. It costs what a [`snapshot`](Self::snapshot) does.
    pub fn shared_copy(&self) -> Snapshot {
        self.snapshot().stripped()
    }

    /// Keeps a journal for an untitled document in a folder, such as [`Recovery::folder`], until it is first saved.
    /// [`abandoned_in`](Self::abandoned_in) finds it after a crash. A document that has one already keeps that.
    pub fn start_journal(&mut self, folder: impl AsRef<Path>) -> Result<(), FileError> {
        let mut binding = lock(&self.binding);
        if binding.is_saving() {
            return Err(save_under_way());
        }
        if binding.has_journal() && binding.journal_error().is_none() {
            return binding.sync_journal();
        }
        binding.set_untitled_folder(folder.as_ref());
        binding.restart(&self.snapshot().encode())
    }

    /// Waits until all steps so far are on the disk itself, where they outlast a power cut. That happens by itself
    /// within a second. A journal that has stopped is started anew, and the error is why that failed.
    pub fn sync_journal(&mut self) -> Result<(), FileError> {
        let mut binding = lock(&self.binding);
        match binding.sync_journal() {
            Err(_) if binding.has_journal() && !binding.is_saving() => {
                binding.restart(&self.snapshot().encode())
            }
            synced => synced,
        }
    }

    /// Why steps are not being journalled, such as a full disk. Editing goes on regardless. An edit tries to start a
    /// new journal at most every 30 seconds, and so do each save and [`sync_journal`](Self::sync_journal).
    pub fn journal_error(&self) -> Option<FileError> {
        lock(&self.binding).journal_error()
    }

    /// Why nothing keeps others from opening the file too: its folder is read-only, its file system has no locks, or
    /// the lock was deleted and someone else has taken it. [`save`](Self::save) still notices a replaced file.
    pub fn lock_error(&self) -> Option<FileError> {
        let (file, _) = lock(&self.binding).file()?;
        file.lock_error()
    }

    /// Closes the document and gives up its unsaved work. A modified document that is merely dropped leaves its
    /// journal behind, and the work is offered when it is next opened.
    pub fn discard(self) {
        lock(&self.binding).discard();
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
    /// The file is replaced whole or not at all, and keeps its permissions, ACL and extended attributes. A symbolic link
    /// is followed. It is refused if the file is read-only or open as another document, or if another save is under way.
    pub fn finish(self) -> Result<(), FileError> {
        let binding = self.binding.as_ref().ok_or_else(save_under_way)?;
        let current = lock(binding).file();
        let (file, expected) = match (&self.path, current) {
            (None, Some((file, checksum))) => (file, Some(checksum)),
            (None, None) => {
                return Err(FileError::new(FileErrorKind::Untitled, "the document has no file yet"));
            }
            (Some(path), Some((file, _))) if file.is_at(path) => (file, None),
            (Some(path), _) => {
                let storage = Arc::clone(&lock(binding).recovery.storage);
                (DocumentFile::acquire(&storage, path)?, None)
            }
        };
        let is_trimmed = self.snapshot.history.steps_to_keep(self.history).is_some();
        let trimmed = is_trimmed.then(|| self.snapshot.clone().with_history(self.history).encode());
        FileBinding::save(binding, file, expected, self.state, Arc::new(self.snapshot.encode()), trimmed)
    }
}

impl Drop for Save {
    fn drop(&mut self) {
        if let Some(binding) = &self.binding {
            lock(binding).end_save();
        }
    }
}

fn save_under_way() -> FileError {
    FileError::new(FileErrorKind::Busy, "the document is being saved already")
}
