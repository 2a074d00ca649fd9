//! Trimming and writing a snapshot.

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use super::storage::{Disk, DocumentFile, Storage};
use crate::edit::Edit;
use crate::error::SceneError;
use crate::file::{EncodedFile, FileError, Snapshot};
use crate::graph::ChangeBatch;
use crate::history::HistoryLimit;

impl Snapshot {
    /// Bounds its history. Nothing that only the other steps hold is written. If no step stays, neither do the
    /// materials that [`Document::clear_history`](crate::Document::clear_history) would remove.
    #[must_use]
    pub fn with_history(mut self, limit: HistoryLimit) -> Self {
        let Some((done, undone)) = self.history.steps_to_keep(limit) else { return self };
        let released = if done + undone == 0 { self.history.released_materials() } else { Vec::new() };
        self.history.trim(done, undone);
        if released.is_empty() {
            self
        } else {
            self.after_removal(|edit| edit.remove_unused_materials(released))
        }
    }

    /// Only what the scene uses.
    pub(crate) fn stripped(mut self) -> Self {
        self.history.trim(0, 0);
        // There is no telling what these hold.
        Self { unknown_sections: Arc::default(), needs_purge: true, ..self }
    }

    /// It must have no history, which could need what is removed.
    fn after_removal(mut self, remove: impl FnOnce(&mut Edit<'_>) -> Result<(), SceneError>) -> Self {
        let mut scene = self.committed_scene();
        scene.edit(remove).expect("what nothing uses can be removed");
        self.contents = scene.graph.contents().into();
        self.gesture_rollback = ChangeBatch::default();
        self
    }

    /// The bytes of the file.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.encode().to_bytes()
    }

    /// Writes the bytes of the file, in many small pieces and a few large ones.
    pub fn write(&self, mut output: impl Write) -> io::Result<()> {
        self.encode().write(&mut output)?;
        output.flush()
    }

    /// Saves a copy, as safely as [`Save::finish`](crate::Save::finish) does.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), FileError> {
        let file = DocumentFile::acquire(&(Arc::new(Disk) as Arc<dyn Storage>), path.as_ref())?;
        file.publish(file.stage(&self.encode())?)?;
        file.sync_folder();
        Ok(())
    }

    pub(crate) fn encode(&self) -> EncodedFile {
        if self.needs_purge {
            return Self { needs_purge: false, ..self.clone() }.after_removal(|edit| edit.purge()).encode();
        }
        self.encode_sections()
    }
}
