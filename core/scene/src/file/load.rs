//! Reads a `.pleach` file into a scene and its history, and validates both.

use std::io::Read;

use pleach_geometry::Digest;
use rustc_hash::FxHashSet;
use uuid::Uuid;

use super::container::{ASSET_TAGS, EncodedFile, Section, Table, TableEntry, Tag, read_table};
use super::decode::{Assets, Decoder, StoredSelection};
use super::error::FileError;
use super::id_validator::IdValidator;
use super::{codec, decode, encode, stored};
use crate::error::SceneError;
use crate::graph::{Asset, AssetKind, AssetRefCounts, Change};
use crate::history::History;
use crate::instance::{Instance, RedirectTable};
use crate::model::{DocumentId, LinkId, UpAxis};
use crate::scene::{Scene, Selection};

const KNOWN_TAGS: [Tag; 5] = [stored::HEAD, stored::GRAPH, stored::SELECTION, stored::HISTORY, stored::INDEX];

pub(crate) struct LoadedFile {
    pub(crate) id: DocumentId,
    pub(crate) scene: Scene,
    pub(crate) history: History,
    pub(crate) unknown_sections: Vec<Section>,
    pub(crate) checksum: Digest,
}

/// The sections of a file.
#[derive(Default)]
pub(crate) struct Sections {
    version: u32,
    /// The sections that are not assets, in the file's order.
    non_assets: Vec<Section>,
    assets: Assets<'static>,
    /// The index as computed from the meshes. The file's own index must equal it.
    index: Vec<stored::IndexEntry>,
}

/// Reads one document, and leaves `input` just after the document's last section.
pub(crate) fn load(input: &mut dyn Read) -> Result<(LoadedFile, Sections), FileError> {
    let Table { version, entries, checksum } = read_table(input)?;
    let sections = Sections { version, ..Sections::read(&entries, input)? };
    let head: stored::Head = sections.decode(stored::HEAD, |decoder| decoder.take())?;
    sections.decode(stored::INDEX, |decoder| {
        let index: Vec<stored::IndexEntry> = decoder.take()?;
        if index == sections.index {
            Ok(())
        } else {
            Err(FileError::invalid("it does not agree with the meshes"))
        }
    })?;

    let up_axis = if head.z_is_up { UpAxis::Z } else { UpAxis::Y };
    let mut scene = Scene::new().with_unit(head.unit.map(decode::unit)).with_up_axis(up_axis);
    scene.ids.highest = head.highest_id;
    sections.decode(stored::GRAPH, |decoder| {
        decoder.take_changes()?.try_for_each(|change| Ok(scene.apply(&change?)?))
    })?;
    let history = sections.decode(stored::HISTORY, |decoder| take_history(decoder, &mut scene))?;
    let selection = sections
        .decode(stored::SELECTION, |decoder| Ok(StoredSelection(Some(decoder.take()?)).resolve(&scene)?))?;
    scene.selection = selection.unwrap_or_default();
    // Validating the history has left forwarding entries behind. No handle is old enough to need them.
    scene.graph.redirects = RedirectTable::default();
    let unknown_sections =
        sections.non_assets.iter().filter(|section| !KNOWN_TAGS.contains(&section.tag)).cloned().collect();
    let id = DocumentId(Uuid::from_bytes(head.id));
    Ok((LoadedFile { id, scene, history, unknown_sections, checksum }, sections))
}

impl Sections {
    /// Reassembles the file, which has its original checksum if Pleach wrote it. The result shares its assets with the
    /// scene.
    pub(crate) fn into_encoded(self) -> EncodedFile {
        let mut assets: Vec<_> = self.assets.embedded.into_values().collect();
        assets.sort_unstable_by_key(Asset::key);
        EncodedFile::new(self.version, self.non_assets, assets)
    }

    fn find(&self, tag: Tag) -> Option<&[u8]> {
        self.non_assets.iter().find(|section| section.tag == tag).map(|section| &section.bytes[..])
    }

    fn read(table: &[TableEntry], input: &mut dyn Read) -> Result<Self, FileError> {
        let is_known = |entry: &TableEntry| KNOWN_TAGS.contains(&entry.tag) || asset_kind(entry).is_some();
        if let Some(entry) = table.iter().find(|entry| entry.is_required() && !is_known(entry)) {
            return Err(FileError::too_new(format_args!("it cannot be read without its {}", entry.name())));
        }
        let mut sections = Self::default();
        for entry in table {
            let bytes = entry.read(input)?;
            if let Some(kind) = asset_kind(entry) {
                let asset = Asset::unpack(kind, bytes.into(), entry.digest, |key| sections.assets.get(key))
                    .map_err(|error| FileError::from(error).context(entry.name()))?;
                if let Asset::Mesh(mesh) = &asset {
                    sections.index.push(encode::index_entry(mesh));
                }
                sections.assets.embedded.insert((kind, entry.digest), asset);
            } else if is_known(entry) && sections.find(entry.tag).is_some() {
                return Err(FileError::invalid("it is there twice").context(entry.name()));
            } else {
                sections.non_assets.push(Section { tag: entry.tag, flags: entry.flags, bytes });
            }
        }
        Ok(sections)
    }

    fn decode<T>(
        &self,
        tag: Tag,
        decode: impl FnOnce(&mut Decoder<'_, '_>) -> Result<T, FileError>,
    ) -> Result<T, FileError> {
        let bytes = self.find(tag).ok_or_else(|| FileError::invalid("it is missing"));
        let decoded = bytes.and_then(|bytes| {
            let mut decoder = Decoder { bytes, assets: &self.assets };
            decode(&mut decoder).and_then(|value| codec::expect_no_more(decoder.bytes).map(|()| value))
        });
        decoded.map_err(|error| error.context(format_args!("section {}", tag.escape_ascii())))
    }
}

fn asset_kind(entry: &TableEntry) -> Option<AssetKind> {
    ASSET_TAGS.iter().find(|(_, tag)| *tag == entry.tag).map(|&(kind, _)| kind)
}

/// Decodes and validates the history: undoes all steps, redoes all steps, and returns to the current state. After that
/// no undo or redo can fail. Each selection is resolved in the state that it belongs to.
fn take_history(decoder: &mut Decoder<'_, '_>, scene: &mut Scene) -> Result<History, FileError> {
    let [done, undone]: [u64; 2] = decoder.take()?;
    let steps = (0..done.saturating_add(undone)).map(|_| Ok((decoder.take::<&str>()?, decoder.take_step()?)));
    let steps = steps.collect::<Result<Vec<_>, FileError>>()?;
    for (_, (changes, _)) in steps[..done as usize].iter().rev() {
        for change in Change::inverses(changes) {
            scene.apply(&change)?;
        }
    }

    let mut validator = IdValidator::new(0, scene.ids.highest)?;
    validator.register(scene.graph.ids())?;
    let mut history = History::new();
    let mut running = RunningSelection::default();
    let mut asset_counts = AssetRefCounts::of(&scene.graph);
    for (name, (changes, [before, after])) in steps {
        validator.register(changes.iter().filter_map(Change::new_id))?;
        let before = running.update(before, scene, &[])?;
        for change in &changes {
            scene.apply(change)?;
        }
        let after = running.update(after, scene, &changes)?;
        let asset_delta = asset_counts.update(&changes);
        history.push(name.into(), changes.into(), [before, after], asset_delta);
    }
    for _ in 0..undone {
        scene.apply_recorded(
            history.done().next_back().into_iter().flat_map(|step| Change::inverses(&step.changes)),
        );
        history.step_back();
    }
    Ok(history)
}

/// The most recent selection while a history is replayed, and the links on the paths of its instances.
#[derive(Default)]
struct RunningSelection {
    selection: Selection,
    links: FxHashSet<LinkId>,
}

impl RunningSelection {
    /// Resolves the next selection. If the file omits that selection, the previous selection continues, and `changes`
    /// must not have removed any of its links.
    fn update(
        &mut self,
        stored: StoredSelection,
        scene: &Scene,
        changes: &[Change],
    ) -> Result<Selection, SceneError> {
        if let Some(selection) = stored.resolve(scene)? {
            self.links = selection.iter().flat_map(Instance::links_upward).collect();
            self.selection = selection;
        } else if let Some(Change::LinkRemoved { id, .. }) = changes
            .iter()
            .find(|change| matches!(change, Change::LinkRemoved { id, .. } if self.links.contains(id)))
        {
            return Err(SceneError::DeadInstance(*id));
        }
        Ok(self.selection.clone())
    }
}
