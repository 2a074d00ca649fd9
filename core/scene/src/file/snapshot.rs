use std::fmt;
use std::mem::take;
use std::sync::Arc;

use super::container::{EncodedFile, Section};
use super::encode::Encoder;
use super::{VERSION, encode, stored};
use crate::graph::{Asset, ChangeBatch};
use crate::history::History;
use crate::model::{DocumentId, Unit, UpAxis};
use crate::scene::{Scene, Selection};

/// An immutable copy of a document at one moment, which any thread can write in the `.pleach` format.
///
/// The same document always gives the same bytes. Writing a snapshot does not affect the document, so an untitled
/// document stays untitled and a modified document stays modified.
#[derive(Clone)]
pub struct Snapshot {
    pub(crate) id: DocumentId,
    pub(crate) unit: Option<Unit>,
    pub(crate) up_axis: UpAxis,
    pub(crate) highest_id: u64,
    pub(crate) contents: ChangeBatch,
    /// The changes that remove an open gesture from `contents`.
    pub(crate) gesture_rollback: ChangeBatch,
    pub(crate) selection: Selection,
    pub(crate) history: History,
    pub(crate) unknown_sections: Arc<[Section]>,
    /// Whether to omit everything that the scene does not use. The thread that writes the snapshot does the purging.
    pub(crate) needs_purge: bool,
}

impl Snapshot {
    /// Encodes the snapshot as it is, without purging it.
    pub(crate) fn encode_sections(&self) -> EncodedFile {
        let mut encoder = Encoder::default();
        let mut sections = Vec::new();
        let mut section = |tag, write: &dyn Fn(&mut Encoder)| {
            write(&mut encoder);
            sections.push(Section::required(tag, take(&mut encoder.bytes)));
        };
        section(stored::HEAD, &|encoder| {
            let id = self.id.to_bytes();
            let unit = self.unit.map(encode::unit);
            encoder.put(&stored::Head {
                id,
                unit,
                z_is_up: self.up_axis == UpAxis::Z,
                highest_id: self.highest_id,
            });
        });
        section(stored::GRAPH, &|encoder| encoder.put_changes(&self.committed_contents()));
        section(stored::SELECTION, &|encoder| encoder.put(&encode::selection(&self.selection)));
        section(stored::HISTORY, &|encoder| self.put_history(encoder));
        section(stored::INDEX, &|encoder| {
            let entry = |asset: &Asset| {
                if let Asset::Mesh(mesh) = asset { Some(encode::index_entry(mesh)) } else { None }
            };
            encoder.put(&encoder.assets.values().filter_map(entry).collect::<Vec<_>>());
        });
        sections.extend_from_slice(&self.unknown_sections);
        EncodedFile::new(VERSION, sections, encoder.assets.into_values().collect())
    }

    fn committed_contents(&self) -> ChangeBatch {
        if self.gesture_rollback.is_empty() {
            return Arc::clone(&self.contents);
        }
        self.committed_scene().graph.contents().into()
    }

    /// Rebuilds the scene as of the last step, without any open gesture.
    pub(crate) fn committed_scene(&self) -> Scene {
        let mut scene = Scene::new();
        scene.apply_recorded(self.contents.iter().chain(&*self.gesture_rollback));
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
