//! Reads a `.pleach` file into a scene and its history, and validates both.

use std::io::{self, BufReader, Read};
use std::sync::Arc;

use pleach_geometry::{AssetCache, ByteSource, Digest};
use rustc_hash::FxHashSet;
use uuid::Uuid;

use super::container::{DATA, Section, Table, TableEntry, Tag, goes_on, read_table};
use super::decode::{Assets, Decoder, StoredSelection};
use super::encoded::{EncodedFile, Piece};
use super::error::FileError;
use super::id_validator::IdValidator;
use super::index::{self, DataSection};
use super::{codec, decode, encode, stored};
use crate::error::SceneError;
use crate::graph::{Asset, AssetKind, AssetRefCounts, Change};
use crate::history::History;
use crate::instance::{Instance, RedirectTable};
use crate::model::{DocumentId, LinkId, UpAxis};
use crate::scene::{Scene, Selection};

const KNOWN_TAGS: [Tag; 5] = [stored::HEAD, stored::GRAPH, stored::SELECTION, stored::HISTORY, stored::INDEX];
/// Version 1 has a section for each asset.
const ASSET_TAGS: [(AssetKind, Tag); 3] =
    [(AssetKind::Mesh, *b"MESH"), (AssetKind::Texture, *b"TXTR"), (AssetKind::Blob, *b"BLOB")];
/// A link has a transform of twelve numbers.
const MIN_BYTES_PER_LINK: usize = 96;
/// A source is asked for at most this many bytes at once.
const MAX_READ_BYTES: u64 = 4 << 20;

pub(crate) struct LoadedFile {
    pub(crate) id: DocumentId,
    pub(crate) scene: Scene,
    pub(crate) history: History,
    pub(crate) unknown_sections: Vec<Section>,
    pub(crate) checksum: Digest,
    pub(crate) cache: Arc<AssetCache>,
}

/// The sections of a file.
#[derive(Default)]
struct Sections {
    version: u32,
    /// The sections that are not assets, in the file's order.
    non_assets: Vec<Section>,
    assets: Assets<'static>,
    /// For each section in turn: its asset, or `None` for the next of `non_assets`.
    order: Vec<Option<Asset>>,
}

/// Reads a range of a source in order.
struct SourceReader<'a> {
    source: &'a dyn ByteSource,
    position: u64,
    end: u64,
}

/// Reads one document, and leaves `input` just after the document's last section. The meshes stay compressed in memory
/// until they are needed. Also returns the file, which shares its assets with the scene.
pub(crate) fn load(input: &mut dyn Read) -> Result<(LoadedFile, EncodedFile), FileError> {
    let table = read_table(input)?;
    let sections = Sections::read(&table, input)?;
    let read_data = |entry: &TableEntry| {
        entry.read_unchecked(input).map(|bytes| DataSection {
            source: Arc::new(bytes),
            offset: 0,
            length: entry.length,
        })
    };
    let data = table.data().map(read_data).transpose()?;
    sections.into_document(table, data)
}

/// As [`load`], for a source that holds one document and nothing else. The meshes stay in the source.
pub(crate) fn load_on_demand(source: Arc<dyn ByteSource>) -> Result<(LoadedFile, EncodedFile), FileError> {
    let size = source.size()?;
    let mut reader = SourceReader { source: &*source, position: 0, end: size };
    let table = read_table(&mut reader)?;
    match size.cmp(&table.file_length()) {
        std::cmp::Ordering::Less => return Err(FileError::truncated()),
        std::cmp::Ordering::Greater => return Err(goes_on()),
        std::cmp::Ordering::Equal => reader.end -= table.data().map_or(0, |entry| entry.length),
    }
    let offset = reader.end;
    let capacity = (reader.end - reader.position).min(MAX_READ_BYTES) as usize;
    let sections = Sections::read(&table, &mut BufReader::with_capacity(capacity, reader))?;
    let data = table.data().map(|entry| DataSection { source, offset, length: entry.length });
    sections.into_document(table, data)
}

impl Read for SourceReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = (self.end - self.position).min(buffer.len() as u64) as usize;
        if length > 0 {
            self.source.read_at(self.position, &mut buffer[..length])?;
        }
        self.position += length as u64;
        Ok(length)
    }
}

impl Sections {
    /// Reads all sections before the one with the assets.
    fn read(table: &Table, input: &mut dyn Read) -> Result<Self, FileError> {
        let entries = &table.entries[..table.entries.len() - usize::from(table.data().is_some())];
        let asset_kind = |entry: &TableEntry| {
            ASSET_TAGS.iter().find(|(_, tag)| table.version == 1 && *tag == entry.tag).map(|&(kind, _)| kind)
        };
        let is_known = |entry: &TableEntry| KNOWN_TAGS.contains(&entry.tag) || asset_kind(entry).is_some();
        match entries.iter().find(|entry| entry.is_required() && !is_known(entry)) {
            Some(entry) if entry.tag == DATA && table.version >= 2 => {
                return Err(FileError::invalid("it is not the last").context(entry.name()));
            }
            Some(entry) => {
                return Err(FileError::too_new(format_args!(
                    "it cannot be read without its {}",
                    entry.name()
                )));
            }
            None => {}
        }
        let mut sections = Self { version: table.version, ..Self::default() };
        for entry in entries {
            let bytes = entry.read(input)?;
            if let Some(kind) = asset_kind(entry) {
                let asset = Asset::unpack(kind, bytes.into(), entry.digest, |_| None)
                    .map_err(|error| FileError::from(error).context(entry.name()))?;
                sections.order.push(Some(asset.clone()));
                sections.assets.embedded.insert((kind, entry.digest), asset);
            } else if is_known(entry) && sections.find(entry.tag).is_some() {
                return Err(FileError::invalid("it is there twice").context(entry.name()));
            } else {
                sections.order.push(None);
                sections.non_assets.push(Section { tag: entry.tag, flags: entry.flags, bytes });
            }
        }
        Ok(sections)
    }

    fn into_document(
        mut self,
        table: Table,
        data: Option<DataSection>,
    ) -> Result<(LoadedFile, EncodedFile), FileError> {
        let head: stored::Head = self.decode(stored::HEAD, |decoder| decoder.take())?;
        let cache = Arc::default();
        let mut data_pieces = Vec::new();
        match data {
            Some(data) => {
                let decode = |decoder: &mut Decoder<'_, '_>| index::decode(decoder.take()?, &data, &cache);
                (self.assets, data_pieces) = self.decode(stored::INDEX, decode)?;
            }
            None if self.version == 1 => {
                self.decode(stored::INDEX, |decoder| self.check_bounds(decoder.take()?))?
            }
            None => return Err(FileError::invalid("it is missing").context("section DATA")),
        }

        let up_axis = if head.z_is_up { UpAxis::Z } else { UpAxis::Y };
        let mut scene = Scene::new().with_unit(head.unit.map(decode::unit)).with_up_axis(up_axis);
        scene.ids.highest = head.highest_id;
        self.decode(stored::GRAPH, |decoder| {
            let most = decoder.bytes.len() / MIN_BYTES_PER_LINK;
            let mut changes = decoder.take_changes()?;
            scene.graph.reserve((changes.size_hint().0 / 2).min(most));
            changes.try_for_each(|change| Ok(scene.apply(&change?)?))
        })?;
        let history = self.decode(stored::HISTORY, |decoder| take_history(decoder, &mut scene))?;
        let selection = self.decode(stored::SELECTION, |decoder| {
            Ok(StoredSelection(Some(decoder.take()?)).resolve(&scene)?)
        })?;
        scene.selection = selection.unwrap_or_default();
        // Validating the history has left forwarding entries behind. No handle is old enough to need them.
        scene.graph.redirects = RedirectTable::default();

        let unknown_sections =
            self.non_assets.iter().filter(|section| !KNOWN_TAGS.contains(&section.tag)).cloned().collect();
        let id = DocumentId(Uuid::from_bytes(head.id));
        let loaded = LoadedFile { id, scene, history, unknown_sections, checksum: table.checksum(), cache };
        let mut non_assets = self.non_assets.into_iter().map(|section| Piece::Bytes(section.bytes));
        let pieces =
            self.order.into_iter().filter_map(|asset| asset.map(Piece::Plain).or_else(|| non_assets.next()));
        Ok((loaded, EncodedFile { table, pieces: pieces.chain(data_pieces).collect(), is_too_large: false }))
    }

    /// The index of version 1 must agree with the meshes.
    fn check_bounds(&self, index: Vec<stored::BoundsEntry>) -> Result<(), FileError> {
        let mesh = |asset: &Asset| if let Asset::Mesh(mesh) = asset { mesh.in_memory() } else { None };
        let expected = self.order.iter().flatten().filter_map(mesh).map(|mesh| encode::bounds_entry(&mesh));
        if expected.eq(index) { Ok(()) } else { Err(FileError::invalid("it does not agree with the meshes")) }
    }

    fn find(&self, tag: Tag) -> Option<&Section> {
        self.non_assets.iter().find(|section| section.tag == tag)
    }

    fn decode<T>(
        &self,
        tag: Tag,
        decode: impl FnOnce(&mut Decoder<'_, '_>) -> Result<T, FileError>,
    ) -> Result<T, FileError> {
        let section = self.find(tag).ok_or_else(|| FileError::invalid("it is missing"));
        let decoded = section.and_then(|section| {
            let mut decoder = Decoder { bytes: &section.contents(self.version)?, assets: &self.assets };
            decode(&mut decoder).and_then(|value| codec::expect_no_more(decoder.bytes).map(|()| value))
        });
        decoded.map_err(|error| error.context(format_args!("section {}", tag.escape_ascii())))
    }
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
    if steps.is_empty() {
        return Ok(history);
    }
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
