use std::fmt;
use std::io::{self, Write};
use std::mem::take;
use std::path::Path;
use std::sync::Arc;

use super::encode::{self, Encoder};
use super::{Encoded, Section, v1};
use crate::asset::Asset;
use crate::change::Batch;
use crate::history::History;
use crate::storage::{Disk, DocumentFile, Storage};
use crate::{DocumentId, Edit, FileError, HistoryLimit, Scene, SceneError, Selection, Unit, UpAxis};

/// A document at one moment, which any thread can write in the `.pleach` format. The same document always gives the
/// same bytes. Writing one leaves the document as it is: untitled or modified if it was.
#[derive(Clone)]
pub struct Snapshot {
    pub(crate) id: DocumentId,
    pub(crate) unit: Option<Unit>,
    pub(crate) up_axis: UpAxis,
    pub(crate) highest_id: u64,
    pub(crate) contents: Batch,
    /// What takes an open gesture out of the contents.
    pub(crate) retraction: Batch,
    pub(crate) selection: Selection,
    pub(crate) history: History,
    pub(crate) unknown_sections: Arc<[Section]>,
    /// Whether what the scene does not use is left out. That is done by the thread that writes.
    pub(crate) is_purged: bool,
}

impl Snapshot {
    /// Bounds its history. Nothing that only the other steps hold is written. If no step stays, neither do the
    /// materials that [`Document::clear_history`](crate::Document::clear_history) would remove.
    #[must_use]
    pub fn with_history(mut self, limit: HistoryLimit) -> Self {
        let Some((done, undone)) = self.history.within(limit) else { return self };
        let released = if done + undone == 0 { self.history.released_materials() } else { Vec::new() };
        self.history.keep(done, undone);
        if released.is_empty() { self } else { self.without(|edit| edit.remove_unused_materials(released)) }
    }

    /// Only what the scene uses.
    pub(crate) fn stripped(mut self) -> Self {
        self.history.keep(0, 0);
        // There is no telling what these hold.
        Self { unknown_sections: Arc::default(), is_purged: true, ..self }
    }

    /// It must have no history, which could need what is removed.
    fn without(mut self, remove: impl FnOnce(&mut Edit<'_>) -> Result<(), SceneError>) -> Self {
        let mut scene = self.committed_scene();
        scene.edit(remove).expect("what nothing uses can be removed");
        self.contents = scene.graph.contents().into();
        self.retraction = Batch::default();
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
        let file = DocumentFile::take(&(Arc::new(Disk) as Arc<dyn Storage>), path.as_ref())?;
        file.publish(file.stage(&self.encode())?)?;
        file.sync_folder();
        Ok(())
    }

    pub(crate) fn encode(&self) -> Encoded {
        if self.is_purged {
            return Self { is_purged: false, ..self.clone() }.without(|edit| edit.purge()).encode();
        }
        let mut encoder = Encoder::default();
        let mut sections = Vec::new();
        let mut section = |tag, write: &dyn Fn(&mut Encoder)| {
            write(&mut encoder);
            sections.push(Section::required(tag, take(&mut encoder.bytes)));
        };
        section(v1::HEAD, &|encoder| {
            let id = self.id.to_bytes();
            let unit = self.unit.map(encode::unit);
            encoder.put(&v1::Head {
                id,
                unit,
                z_is_up: self.up_axis == UpAxis::Z,
                highest_id: self.highest_id,
            });
        });
        section(v1::GRAPH, &|encoder| encoder.put_changes(&self.committed_contents()));
        section(v1::SELECTION, &|encoder| encoder.put(&encode::selection(&self.selection)));
        section(v1::HISTORY, &|encoder| self.put_history(encoder));
        section(v1::INDEX, &|encoder| {
            let entry = |asset: &Asset| {
                if let Asset::Mesh(mesh) = asset { Some(encode::index_entry(mesh)) } else { None }
            };
            encoder.put(&encoder.assets.values().filter_map(entry).collect::<Vec<_>>());
        });
        sections.extend_from_slice(&self.unknown_sections);
        Encoded::new(sections, encoder.assets.into_values().collect())
    }

    fn committed_contents(&self) -> Batch {
        if self.retraction.is_empty() {
            return Arc::clone(&self.contents);
        }
        self.committed_scene().graph.contents().into()
    }

    fn committed_scene(&self) -> Scene {
        let mut scene = Scene::new();
        scene.retrace(self.contents.iter().chain(&*self.retraction));
        scene
    }

    fn put_history(&self, encoder: &mut Encoder) {
        encoder.put(&[self.history.done().len() as u64, self.history.undone().len() as u64]);
        let mut previous = &Selection::default();
        for step in self.history.done().chain(self.history.undone()) {
            encoder.put(&step.name());
            encoder.put_step(&step.changes, [previous, &step.selection_before, &step.selection_after]);
            previous = &step.selection_after;
        }
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot").field("id", &self.id).finish_non_exhaustive()
    }
}
