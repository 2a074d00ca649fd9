//! Saving a document, and controlling its journal.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use pleach_geometry::Stamp;

use super::Document;
use super::storage::{DocumentFile, FileBinding, Recovery};
use crate::file::{FileError, FileErrorKind, Snapshot};
use crate::history::HistoryLimit;
use crate::sync::lock;

/// A pending save, which has its snapshot but has written nothing yet. Another thread can [finish](Self::finish) the
/// save while editing continues.
#[derive(Debug)]
#[must_use = "nothing is written until it is finished"]
pub struct Save {
    snapshot: Snapshot,
    state: Stamp,
    path: Option<PathBuf>,
    history: HistoryLimit,
    /// `None` if another save was in progress when this save began.
    binding: Option<Arc<Mutex<FileBinding>>>,
}

/// # Saving
impl Document {
    /// The path of the document's file, with symbolic links resolved. Returns `None` for an untitled document.
    pub fn path(&self) -> Option<PathBuf> {
        let (file, _) = lock(&self.binding).file()?;
        Some(file.path().to_owned())
    }

    /// The path of the model that an untitled document was imported from, as given to [`set_source`](Self::set_source).
    pub fn source(&self) -> Option<PathBuf> {
        lock(&self.binding).source.clone()
    }

    /// Sets the path of the model that an untitled document was imported from. After a crash,
    /// [`Recovery::abandoned_from`] finds the unsaved work by that path. Call this before
    /// [`start_journal`](Self::start_journal).
    pub fn set_source(&mut self, model: impl AsRef<Path>) {
        let mut binding = lock(&self.binding);
        binding.source = Some(binding.recovery.resolve_source(model.as_ref()));
    }

    /// Sets the recovery folder, which holds the journal once the document has a file. Call this before the first save.
    pub fn set_recovery(&mut self, recovery: Recovery) {
        lock(&self.binding).recovery = recovery;
    }

    /// Saves the document and all its history to its [`path`](Self::path). See [`Save::finish`] for the guarantees.
    ///
    /// Fails with [`FileErrorKind::Changed`] if the file has been replaced since the document last opened or saved it.
    /// [`save_as`](Self::save_as) overwrites such a file.
    pub fn save(&mut self) -> Result<(), FileError> {
        self.begin_save().finish()
    }

    /// Saves the document to `path`, which becomes the document's [`path`](Self::path).
    pub fn save_as(&mut self, path: impl Into<PathBuf>) -> Result<(), FileError> {
        self.begin_save().with_path(path).finish()
    }

    /// Begins a save that takes options or finishes on another thread. This call costs as much as a
    /// [`snapshot`](Self::snapshot).
    pub fn begin_save(&mut self) -> Save {
        let snapshot = self.snapshot();
        let state = self.history.state();
        let binding = lock(&self.binding).begin_save().then(|| Arc::clone(&self.binding));
        Save { snapshot, state, path: None, history: HistoryLimit::ALL, binding }
    }

    /// Takes a snapshot of the document as of its last step. The snapshot copies the nodes and links, and shares the
    /// meshes and the history.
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

    /// Takes a snapshot to send to someone else. The snapshot has no history, and no node, material, attribute or asset
    /// that the scene does not use. This call costs as much as a [`snapshot`](Self::snapshot).
    pub fn shared_copy(&self) -> Snapshot {
        self.snapshot().stripped()
    }

    /// Starts a journal for an untitled document in `folder`, such as [`Recovery::folder`]. The journal stays there
    /// until the document is first saved, and [`abandoned_in`](Self::abandoned_in) finds it after a crash.
    ///
    /// A document that already has a working journal keeps that journal.
    pub fn start_journal(&mut self, folder: impl AsRef<Path>) -> Result<(), FileError> {
        let mut binding = lock(&self.binding);
        if binding.is_saving() {
            return Err(save_under_way());
        }
        if binding.has_journal() && binding.journal_error().is_none() {
            return binding.sync_journal();
        }
        binding.set_untitled_folder(folder.as_ref());
        binding.restart(&self.snapshot().encode_base())
    }

    /// Syncs the journal to disk, so that all steps so far survive a power failure. Without this call, a background
    /// thread syncs each step within a second.
    ///
    /// If the journal has stopped, this restarts it, and an error tells why the restart failed.
    #[doc(alias = "fsync", alias = "flush")]
    pub fn sync_journal(&mut self) -> Result<(), FileError> {
        let mut binding = lock(&self.binding);
        match binding.sync_journal() {
            Err(_) if binding.has_journal() && !binding.is_saving() => {
                binding.restart(&self.snapshot().encode_base())
            }
            synced => synced,
        }
    }

    /// The reason why the journal has stopped, such as a full disk. Editing continues without a journal.
    ///
    /// Each save and each [`sync_journal`](Self::sync_journal) tries to restart the journal, and so does an edit, at
    /// most every 30 seconds.
    pub fn journal_error(&self) -> Option<FileError> {
        lock(&self.binding).journal_error()
    }

    /// The reason why the document holds no file lock: the folder is read-only, the file system has no locks, or the
    /// lock file was deleted and someone else has taken the lock. Even without the lock, [`save`](Self::save) detects a
    /// replaced file.
    pub fn lock_error(&self) -> Option<FileError> {
        let (file, _) = lock(&self.binding).file()?;
        file.lock_error()
    }

    /// Closes the document, and discards its unsaved work. In contrast, dropping a modified document leaves its journal
    /// on disk, and the next [`open`](Self::open) offers the work.
    pub fn discard(self) {
        lock(&self.binding).discard();
    }
}

impl Save {
    /// Saves to `path`, which becomes the document's [`path`](Document::path).
    pub fn with_path(mut self, path: impl Into<PathBuf>) -> Self {
        self.path = Some(path.into());
        self
    }

    /// Limits the history that is written to the file. The document keeps its whole history.
    pub fn with_history(mut self, limit: HistoryLimit) -> Self {
        self.history = limit;
        self
    }

    /// Writes the file, and marks the snapshot's state as saved.
    ///
    /// The file is replaced atomically, and keeps its permissions, ACL and extended attributes. A symbolic link is
    /// followed. The save fails if the file is read-only, if another document has the file open, or if another save was
    /// in progress.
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
