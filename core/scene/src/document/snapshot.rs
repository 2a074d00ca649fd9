//! Trimming and writing a snapshot.

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use super::storage::{Disk, DocumentFile, Storage};
use crate::edit::Edit;
use crate::error::SceneError;
use crate::file::{EncodedFile, FileError, Levels, Snapshot};
use crate::graph::ChangeBatch;
use crate::history::HistoryLimit;

impl Snapshot {
    /// Limits the snapshot's history. Data that only the dropped steps held is not written. If no step remains, the
    /// snapshot also omits the materials that [`Document::clear_history`](crate::Document::clear_history) would remove.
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

    /// Drops the history and everything else that the scene does not use.
    pub(crate) fn stripped(mut self) -> Self {
        self.history.trim(0, 0);
        // Unknown sections could hold anything, including deleted data.
        Self { unknown_sections: Arc::default(), needs_purge: true, ..self }
    }

    /// Applies an edit that removes unused objects. The history must be empty, because a step could need those objects.
    fn after_removal(mut self, remove: impl FnOnce(&mut Edit<'_>) -> Result<(), SceneError>) -> Self {
        let mut scene = self.committed_scene();
        scene.edit(remove).expect("what nothing uses can be removed");
        self.contents = scene.graph.contents().into();
        (self.unit, self.up_axis) = (scene.unit(), scene.up_axis());
        self.gesture_rollback = ChangeBatch::default();
        self
    }

    /// Encodes the snapshot as the bytes of a `.pleach` file. If the source of the document fails meanwhile, the meshes
    /// that it could not give are damaged in the result. [`write`](Self::write) reports that as an error instead.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.encode().to_bytes()
    }

    /// Writes the snapshot as a `.pleach` file, in many small writes and a few large ones.
    pub fn write(&self, mut output: impl Write) -> io::Result<()> {
        self.encode().write(&mut output)?;
        output.flush()
    }

    /// Saves the snapshot to `path`, with the same atomic replace as [`Save::finish`](crate::Save::finish).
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
        self.encode_sections(Levels::Complete)
    }

    /// Encodes the start of a journal or a feed, without waiting for meshes to be simplified.
    pub(crate) fn encode_base(&self) -> EncodedFile {
        self.encode_sections(Levels::AsTheyAre)
    }
}
