use std::fmt;
use std::mem::take;
use std::sync::Arc;

use pleach_geometry::{Digest, MAX_UNPACKED_BYTES};

use super::container::{Section, Tag};
use super::encode::Encoder;
use super::encoded::EncodedFile;
use super::index::{self, Levels};
use super::{VERSION, codec, encode, stored};
use crate::graph::{Asset, Change, ChangeBatch};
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
    pub(crate) fn encode_sections(&self, levels: Levels) -> EncodedFile {
        let (mut contents, assets) = self.structure();
        let (index, data) = index::encode(assets, levels);
        codec::put(&mut contents.push_mut((stored::INDEX, Vec::new())).1, &index);
        let is_too_large = contents.iter().any(|(_, bytes)| bytes.len() as u64 > MAX_UNPACKED_BYTES);
        let sections = contents.into_iter().map(|(tag, bytes)| Section::compressed(tag, &bytes));
        let sections = sections.chain(self.unknown_sections.iter().cloned()).collect();
        let mut file = EncodedFile::new(VERSION, sections, Some(data));
        file.is_too_large |= is_too_large;
        file
    }

    /// Equal for equal documents. Unlike the checksum of a file, it needs no asset to be compressed.
    pub(crate) fn fingerprint(&self) -> Digest {
        let (contents, _) = self.structure();
        let unknown = self.unknown_sections.iter().map(|section| &section.bytes);
        let digests = contents.iter().map(|(_, bytes)| bytes).chain(unknown).map(|bytes| Digest::of(bytes).0);
        Digest::of(Vec::from_iter(digests).as_flattened())
    }

    /// The contents of the sections before the index, and the assets that they name.
    fn structure(&self) -> (Vec<(Tag, Vec<u8>)>, Vec<Asset>) {
        let mut encoder = Encoder::default();
        let mut sections = Vec::new();
        let mut section = |tag, write: &dyn Fn(&mut Encoder)| {
            write(&mut encoder);
            sections.push((tag, take(&mut encoder.bytes)));
        };
        section(stored::HEAD, &|encoder| {
            let id = self.id.to_bytes();
            let (unit, up_axis) = self.committed_conventions();
            let unit = unit.map(encode::unit);
            encoder.put(&stored::Head {
                id,
                unit,
                z_is_up: up_axis == UpAxis::Z,
                highest_id: self.highest_id,
            });
        });
        section(stored::GRAPH, &|encoder| encoder.put_changes(&self.committed_contents()));
        section(stored::SELECTION, &|encoder| encoder.put(&encode::selection(&self.selection)));
        section(stored::HISTORY, &|encoder| self.put_history(encoder));
        (sections, encoder.assets.into_iter().map(|(_, asset)| asset).collect())
    }

    fn committed_conventions(&self) -> (Option<Unit>, UpAxis) {
        let restored = self.gesture_rollback.iter().rev().find_map(|change| match *change {
            Change::ConventionsChanged { after, .. } => Some(after),
            _ => None,
        });
        restored.unwrap_or((self.unit, self.up_axis))
    }

    fn committed_contents(&self) -> ChangeBatch {
        if self.gesture_rollback.is_empty() {
            return Arc::clone(&self.contents);
        }
        self.committed_scene().graph.contents().into()
    }

    /// Rebuilds the scene as of the last step, without any open gesture.
    pub(crate) fn committed_scene(&self) -> Scene {
        let mut scene = Scene::new().with_unit(self.unit).with_up_axis(self.up_axis);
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
