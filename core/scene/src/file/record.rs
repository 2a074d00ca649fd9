//! The body of a record: the assets that the scene did not contain before, and one operation.

use pleach_geometry::Digest;

use super::decode::{Assets, Decoder, StoredSelection};
use super::encode::Encoder;
use super::error::FileError;
use super::operation::{MeshReplacements, Operation};
use super::{codec, encode, index, stored};
use crate::graph::{Asset, AssetRefCounts, Change};
use crate::model::NodeId;
use crate::scene::Selection;

/// The operation of a record, before it has been checked against a document.
pub(crate) enum DecodedOperation<'a> {
    /// A new step or, if `name` is `None`, an amendment of the last step.
    Step {
        name: Option<&'a str>,
        highest_id: u64,
        changes: Vec<Change>,
        selections: [StoredSelection; 2],
    },
    Undo,
    Redo,
    Trim {
        done: usize,
        undone: usize,
    },
    Refine(MeshReplacements),
    Select(StoredSelection),
    Saving(Digest),
}

/// Encodes the body of a record. `last_selection` is the selection at the end of the last undo step. `scene_assets` are
/// the scene's assets before the operation, which the record omits.
pub(crate) fn encode_record(
    operation: &Operation,
    highest_id: u64,
    last_selection: &Selection,
    selection_after: &Selection,
    scene_assets: &AssetRefCounts,
) -> Vec<u8> {
    let mut encoder = Encoder::default();
    match operation {
        Operation::Commit { name, changes, selection_before } => {
            encoder.put(&stored::Operation::Commit { highest_id, name });
            encoder.put_step(changes, [last_selection, selection_before, selection_after]);
        }
        Operation::Amend { changes } => {
            encoder.put(&stored::Operation::Amend { highest_id });
            encoder.put_step(changes, [last_selection, last_selection, selection_after]);
        }
        Operation::Undo => encoder.put(&stored::Operation::Undo),
        Operation::Redo => encoder.put(&stored::Operation::Redo),
        &Operation::Trim { done, undone } => {
            encoder.put(&stored::Operation::Trim { done: done as u64, undone: undone as u64 })
        }
        Operation::Refine(MeshReplacements(meshes)) => {
            let triples = meshes.iter().map(|((part, old), new)| (part.0, old.0, encoder.register_mesh(new)));
            let refine = stored::Operation::Refine(triples.collect());
            encoder.put(&refine);
        }
    }

    encoder.assets.retain(|key, _| scene_assets.get(key).is_none());
    let mut body = Vec::new();
    codec::put(&mut body, &(encoder.assets.len() as u64));
    for (&(kind, _), asset) in &encoder.assets {
        let Ok(value) = asset.load() else {
            let mut entry = Vec::new();
            codec::put(&mut entry, &index::unreadable_entry(asset));
            codec::put(&mut body, &(stored::AssetKind::Unreadable, entry));
            continue;
        };
        let chunks = value.chunks();
        let length: u64 = chunks.iter().map(|chunk| chunk.len() as u64).sum();
        codec::put(&mut body, &(index::stored_kind(kind), length));
        for chunk in &chunks {
            body.extend_from_slice(chunk);
        }
    }
    body.append(&mut encoder.bytes);
    body
}

/// The body of a record which notes that a file with this checksum is about to replace the document's file.
pub(crate) fn saving_record(checksum: Digest) -> Vec<u8> {
    without_assets(stored::Operation::Saving(checksum.0))
}

/// The body of the record that a feed adds when the selection has changed without a step.
pub(crate) fn select_record(selection: &Selection) -> Vec<u8> {
    without_assets(stored::Operation::Select(encode::selection(selection)))
}

fn without_assets(operation: stored::Operation<'_>) -> Vec<u8> {
    let mut body = Vec::new();
    codec::put(&mut body, &(0_u64, operation));
    body
}

pub(crate) fn decode_record<'a>(
    mut bytes: &'a [u8],
    scene_assets: &AssetRefCounts,
) -> Result<DecodedOperation<'a>, FileError> {
    let mut assets = Assets { in_scene: Some(scene_assets), ..Assets::default() };
    for _ in 0..codec::take::<u64>(&mut bytes)? {
        let (kind, mut packed): (_, &[u8]) = codec::take(&mut bytes)?;
        let asset = match index::kind_of(&kind) {
            Some(kind) => Asset::unpack(kind, packed.into(), Digest::of(packed), |key| assets.get(key))?,
            None => index::unreadable_asset(&codec::take(&mut packed)?, &assets)?,
        };
        assets.embedded.insert(asset.key(), asset);
    }

    let mut decoder = Decoder { bytes, assets: &assets };
    let step = |decoder: &mut Decoder<'_, '_>, name, highest_id| {
        decoder.take_step().map(|(changes, selections)| DecodedOperation::Step {
            name,
            highest_id,
            changes,
            selections,
        })
    };
    let count = |count: u64| usize::try_from(count).unwrap_or(usize::MAX);
    let decoded = match decoder.take()? {
        stored::Operation::Commit { highest_id, name } => step(&mut decoder, Some(name), highest_id)?,
        stored::Operation::Amend { highest_id } => step(&mut decoder, None, highest_id)?,
        stored::Operation::Undo => DecodedOperation::Undo,
        stored::Operation::Redo => DecodedOperation::Redo,
        stored::Operation::Trim { done, undone } => {
            DecodedOperation::Trim { done: count(done), undone: count(undone) }
        }
        stored::Operation::Refine(triples) => {
            let entry = |(part, old, new)| Ok(((NodeId(part), Digest(old)), decoder.mesh(new)?));
            DecodedOperation::Refine(MeshReplacements(
                triples.into_iter().map(entry).collect::<Result<_, FileError>>()?,
            ))
        }
        stored::Operation::Saving(checksum) => DecodedOperation::Saving(Digest(checksum)),
        stored::Operation::Select(selection) => DecodedOperation::Select(StoredSelection(Some(selection))),
    };
    codec::expect_no_more(decoder.bytes)?;
    Ok(decoded)
}
