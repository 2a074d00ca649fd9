//! The index of a file's assets, which says where each lies, and all that a scene must know of a mesh to leave it
//! unread.

use std::sync::Arc;

use pleach_geometry::{
    Aabb, AssetCache, AssetError, Bounds, ByteSource, Digest, ExactHandle, MAX_UNPACKED_BYTES, MeshHandle,
    MeshSummary, Sphere, StoredBytes, StoredMesh, Texture, Topology, threads,
};

use super::container::too_large;
use super::decode::Assets;
use super::encoded::Piece;
use super::error::{FileError, FileErrorKind};
use super::stored::{self, Extent, IndexEntry, MeshEntry};
use crate::graph::{Asset, AssetKind};

/// Fewer bytes of assets are compressed on one thread.
const MIN_PARALLEL_BYTES: usize = 1 << 20;
const WHITE: [f32; 4] = [1.0; 4];

/// Whether to simplify the meshes that have no levels of detail yet.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Levels {
    /// For a file that will be opened.
    Complete,
    /// For a journal's base or a feed, which must be written at once.
    AsTheyAre,
}

/// Where the assets of a file lie.
pub(super) struct DataSection {
    pub(super) source: Arc<dyn ByteSource>,
    pub(super) offset: u64,
    pub(super) length: u64,
}

/// Compresses the assets that are not compressed yet. Returns the index, and the pieces of the section with the assets.
pub(super) fn encode(assets: Vec<Asset>, levels: Levels) -> (Vec<IndexEntry>, Vec<Piece>) {
    let encode_one = |asset: &Asset| {
        let levels =
            if let Asset::Mesh(mesh) = asset { mesh.stored_levels(levels == Levels::Complete) } else { None };
        (entry(asset, extent(asset.stored()), levels.as_ref().map(extent)), levels)
    };
    let is_large = assets.iter().map(Asset::bytes).sum::<usize>() >= MIN_PARALLEL_BYTES;
    let encoded =
        if is_large { threads::map(&assets, encode_one) } else { assets.iter().map(encode_one).collect() };
    let (index, levels): (Vec<_>, Vec<_>) = encoded.into_iter().unzip();
    // The levels come first, so that an overview reads one short stretch of the file.
    let levels = levels.into_iter().flatten().map(|bytes| Piece::Levels(Box::new(bytes)));
    (index, levels.chain(assets.into_iter().map(Piece::Compressed)).collect())
}

/// Makes a handle for each mesh and each exact geometry, and reads the textures and the blobs. Also returns the pieces
/// of the section with the assets.
pub(super) fn decode(
    index: Vec<IndexEntry>,
    data: &DataSection,
    cache: &Arc<AssetCache>,
) -> Result<(Assets<'static>, Vec<Piece>), FileError> {
    let sum = |lengths: &mut dyn Iterator<Item = u64>| lengths.fold(0, u64::saturating_add);
    let levels_length =
        sum(&mut index.iter().filter_map(|entry| Some(entry.mesh.as_ref()?.levels.as_ref()?.length)));
    if sum(&mut index.iter().map(|entry| entry.bytes.length)).saturating_add(levels_length) != data.length {
        return Err(FileError::invalid("its lengths do not add up to that of the assets"));
    }

    let mut next = [data.offset, data.offset + levels_length];
    let mut assets = Assets::default();
    assets.embedded.reserve(index.len());
    let mut pieces = [Vec::new(), Vec::with_capacity(index.len())];
    for entry in &index {
        let [next_levels, next_asset] = &mut next;
        let levels = entry.mesh.as_ref().and_then(|mesh| mesh.levels.as_ref());
        let levels = levels.map(|levels| located(levels, &data.source, next_levels)).transpose()?;
        pieces[0].extend(levels.clone().map(|bytes| Piece::Levels(Box::new(bytes))));
        let asset = asset(entry, located(&entry.bytes, &data.source, next_asset)?, levels, &assets, cache)?;
        pieces[1].push(Piece::Compressed(asset.clone()));
        if assets.embedded.insert(asset.key(), asset).is_some() {
            return Err(FileError::invalid("it lists an asset twice"));
        }
    }
    Ok((assets, pieces.into_iter().flatten().collect()))
}

/// What a record holds in place of an asset that cannot be read.
pub(super) fn unreadable_entry(asset: &Asset) -> IndexEntry {
    entry(asset, Extent { length: 0, unpacked_length: 0, checksum: [0; 8] }, None)
}

/// The asset for such an entry, which cannot be read either.
pub(super) fn unreadable_asset(entry: &IndexEntry, known: &Assets<'_>) -> Result<Asset, FileError> {
    let bytes = StoredBytes {
        source: Arc::new(Vec::new()),
        offset: 0,
        length: 0,
        unpacked_length: 0,
        checksum: [0; 8],
    };
    asset(entry, bytes, None, known, &Arc::default())
}

pub(super) fn stored_kind(kind: AssetKind) -> stored::AssetKind {
    match kind {
        AssetKind::Exact => stored::AssetKind::Exact,
        AssetKind::Mesh => stored::AssetKind::Mesh,
        AssetKind::Texture => stored::AssetKind::Texture,
        AssetKind::Blob => stored::AssetKind::Blob,
    }
}

pub(super) fn kind_of(kind: &stored::AssetKind) -> Option<AssetKind> {
    match kind {
        stored::AssetKind::Exact => Some(AssetKind::Exact),
        stored::AssetKind::Mesh => Some(AssetKind::Mesh),
        stored::AssetKind::Texture => Some(AssetKind::Texture),
        stored::AssetKind::Blob => Some(AssetKind::Blob),
        stored::AssetKind::Unreadable => None,
    }
}

fn extent(&StoredBytes { length, unpacked_length, checksum, .. }: &StoredBytes) -> Extent {
    Extent { length, unpacked_length, checksum }
}

/// The bytes at `offset`, which then moves past them.
fn located(
    extent: &Extent,
    source: &Arc<dyn ByteSource>,
    offset: &mut u64,
) -> Result<StoredBytes, FileError> {
    let &Extent { length, unpacked_length, checksum } = extent;
    if unpacked_length > MAX_UNPACKED_BYTES {
        return Err(too_large().context("an asset"));
    }
    let offset = std::mem::replace(offset, *offset + length);
    Ok(StoredBytes { source: Arc::clone(source), offset, length, unpacked_length, checksum })
}

fn entry(asset: &Asset, bytes: Extent, levels: Option<Extent>) -> IndexEntry {
    let mesh_entry = |mesh: &MeshHandle| {
        let summary = mesh.summary();
        MeshEntry {
            topology: match summary.topology {
                Topology::Triangles => stored::Topology::Triangles,
                Topology::Lines => stored::Topology::Lines,
                Topology::Points => stored::Topology::Points,
            },
            origin: summary.origin.into(),
            min: summary.bounds.aabb().min.into(),
            max: summary.bounds.aabb().max.into(),
            radius: summary.bounds.sphere().radius,
            elements: summary.element_count,
            faces: summary.face_count,
            impostor_side: summary.impostor_side,
            impostor_color: Some(summary.impostor_color).filter(|&color| color != WHITE),
            exact: mesh.exact().map(|exact| exact.digest().0),
            levels,
        }
    };
    let (kind, Digest(digest)) = asset.key();
    let mesh = if let Asset::Mesh(mesh) = asset { Some(mesh_entry(mesh)) } else { None };
    IndexEntry { kind: stored_kind(kind), digest, bytes, mesh }
}

fn asset(
    entry: &IndexEntry,
    bytes: StoredBytes,
    levels: Option<StoredBytes>,
    known: &Assets<'_>,
    cache: &Arc<AssetCache>,
) -> Result<Asset, FileError> {
    let digest = Digest(entry.digest);
    match (kind_of(&entry.kind), &entry.mesh) {
        (Some(AssetKind::Exact), None) => {
            Ok(Asset::Exact(ExactHandle::stored(digest, bytes, Arc::clone(cache))))
        }
        (Some(AssetKind::Mesh), Some(mesh)) => {
            let find_exact = |digest| match known.get((AssetKind::Exact, Digest(digest))) {
                Some(Asset::Exact(exact)) => Ok(exact),
                _ => Err(FileError::invalid("the exact geometry that a mesh names is missing")),
            };
            let exact = mesh.exact.map(find_exact).transpose()?;
            let stored = StoredMesh { digest, summary: summary(mesh)?, bytes, levels, exact };
            Ok(Asset::Mesh(MeshHandle::stored(stored, Arc::clone(cache))))
        }
        (Some(kind @ (AssetKind::Texture | AssetKind::Blob)), None) => match read_now(kind, digest, &bytes) {
            Ok(asset) => Ok(asset),
            Err(AssetError::Io(cause)) => {
                Err(FileError::new(FileErrorKind::Io(std::io::ErrorKind::Other), cause))
            }
            Err(failure) if kind == AssetKind::Texture => {
                cache.note_failure();
                Ok(Asset::Texture(Texture::unreadable(digest, bytes, failure)))
            }
            // A blob is the value of an attribute, and nothing could stand in for it.
            Err(AssetError::Damaged) => Err(FileError::damaged("a blob")),
            Err(failure) => Err(FileError::invalid(failure).context("a blob")),
        },
        _ => Err(FileError::invalid("an entry does not fit its kind")),
    }
}

fn read_now(kind: AssetKind, digest: Digest, bytes: &StoredBytes) -> Result<Asset, AssetError> {
    let asset = Asset::unpack(kind, bytes.unpack(Some(digest))?.into(), digest, |_| None)?;
    _ = asset.load()?.known_storage().set(Box::new(bytes.clone()));
    Ok(asset)
}

fn summary(entry: &MeshEntry) -> Result<MeshSummary, FileError> {
    let aabb = Aabb { min: entry.min.into(), max: entry.max.into() };
    let impostor_color = entry.impostor_color.unwrap_or(WHITE);
    let is_valid = aabb.min.cmple(aabb.max).all()
        && !aabb.center().is_nan()
        && entry.origin.iter().all(|part| part.is_finite())
        && entry.radius >= 0.0
        && (1..1 << 30).contains(&entry.elements)
        && entry.faces <= entry.elements
        && impostor_color.iter().chain([&entry.impostor_side]).all(|part| (0.0..=f32::MAX).contains(part));
    if !is_valid {
        return Err(FileError::invalid("it describes a mesh that cannot be"));
    }
    Ok(MeshSummary {
        topology: match entry.topology {
            stored::Topology::Triangles => Topology::Triangles,
            stored::Topology::Lines => Topology::Lines,
            stored::Topology::Points => Topology::Points,
        },
        origin: entry.origin.into(),
        bounds: Bounds::new(aabb, Sphere { center: aabb.center(), radius: entry.radius }),
        element_count: entry.elements,
        face_count: entry.faces,
        impostor_side: entry.impostor_side,
        impostor_color,
    })
}
