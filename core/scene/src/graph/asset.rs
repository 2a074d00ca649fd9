//! Meshes, textures and blobs: the bulk data, which files and records hold once and name by digest.

use std::borrow::Cow;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use pleach_geometry::{Digest, GeometryError, Material, Mesh, Packed, Texture};
use rustc_hash::FxHashMap;

use super::Graph;
use super::change::Change;
use crate::attribute::{Blob, Value};
use crate::model::Node;

#[derive(Debug, Clone)]
pub(crate) enum Asset {
    Mesh(Arc<Mesh>),
    Texture(Arc<Texture>),
    Blob(Blob),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum AssetKind {
    Mesh,
    Texture,
    Blob,
}

pub(crate) type AssetKey = (AssetKind, Digest);

/// The assets of a scene, each with the number of its uses.
#[derive(Debug, Default)]
pub(crate) struct AssetRefCounts(FxHashMap<AssetKey, (Asset, usize)>);

/// The assets that some changes brought into a scene, and those that they took out of it altogether.
#[derive(Debug, Clone, Default)]
pub(crate) struct AssetDelta {
    /// The weight of each, and whether it was added.
    assets: FxHashMap<AssetKey, (usize, bool)>,
    pub(crate) added_bytes: usize,
    pub(crate) dropped_bytes: usize,
}

impl Asset {
    /// `digest` must be that of the bytes.
    pub(crate) fn unpack(
        kind: AssetKind,
        bytes: Cow<'_, [u8]>,
        digest: Digest,
    ) -> Result<Self, GeometryError> {
        fn unpack<T: Packed>(bytes: &[u8], digest: Digest) -> Result<Arc<T>, GeometryError> {
            T::from_chunks(bytes).inspect(|value| _ = value.known_digest().set(digest))
        }
        Ok(match kind {
            AssetKind::Mesh => Self::Mesh(unpack(&bytes, digest)?),
            AssetKind::Texture => Self::Texture(unpack(&bytes, digest)?),
            AssetKind::Blob => Self::Blob(Blob::with_digest(bytes.into_owned(), digest)),
        })
    }

    pub(crate) fn key(&self) -> AssetKey {
        match self {
            Self::Mesh(mesh) => (AssetKind::Mesh, mesh.digest()),
            Self::Texture(texture) => (AssetKind::Texture, texture.digest()),
            Self::Blob(blob) => (AssetKind::Blob, blob.digest()),
        }
    }

    pub(crate) fn chunks(&self) -> Vec<Cow<'_, [u8]>> {
        match self {
            Self::Mesh(mesh) => mesh.chunks(),
            Self::Texture(texture) => texture.chunks(),
            Self::Blob(blob) => vec![Cow::Borrowed(blob)],
        }
    }

    fn weight(&self) -> usize {
        match self {
            Self::Mesh(mesh) => mesh.weight(),
            Self::Texture(texture) => texture.weight(),
            Self::Blob(blob) => blob.len(),
        }
    }
}

impl Change {
    /// The assets in its value before, and those in its value after.
    fn assets(&self) -> [Vec<Asset>; 2] {
        let in_either = |value: &Option<Arc<Value>>| value.as_deref().map(blobs).unwrap_or_default();
        match self {
            Self::NodeAdded { node, .. } => [Vec::new(), meshes(node)],
            Self::NodeRemoved { node, .. } => [meshes(node), Vec::new()],
            Self::NodeChanged { before, after, .. } => [meshes(before), meshes(after)],
            Self::MaterialAdded { material, .. } => [Vec::new(), textures(material)],
            Self::MaterialRemoved { material, .. } => [textures(material), Vec::new()],
            Self::MaterialChanged { before, after, .. } => [textures(before), textures(after)],
            Self::AttributeChanged { before, after, .. } => [in_either(before), in_either(after)],
            _ => Default::default(),
        }
    }
}

fn meshes(node: &Node) -> Vec<Asset> {
    node.bodies().iter().map(|body| Asset::Mesh(body.mesh.clone())).collect()
}

fn textures(material: &Material) -> Vec<Asset> {
    material.texture.iter().cloned().map(Asset::Texture).collect()
}

fn blobs(value: &Value) -> Vec<Asset> {
    let blob = |(_, item): (_, &Value)| {
        if let Value::Blob(blob) = item { Some(Asset::Blob(blob.clone())) } else { None }
    };
    value.walk().filter_map(blob).collect()
}

impl AssetRefCounts {
    pub(crate) fn of(graph: &Graph) -> Self {
        let meshes = graph.nodes.values().flat_map(|entry| meshes(&entry.node));
        let textures = graph.materials.values().flat_map(|entry| textures(&entry.material));
        let blobs = graph.side_tables.all_attributes().flat_map(|(.., value)| blobs(value));
        let mut asset_counts = Self::default();
        meshes.chain(textures).chain(blobs).for_each(|asset| _ = asset_counts.add(asset));
        asset_counts
    }

    pub(crate) fn get(&self, key: &AssetKey) -> Option<&Asset> {
        self.0.get(key).map(|(asset, _)| asset)
    }

    pub(crate) fn update(&mut self, changes: &[Change]) -> AssetDelta {
        let mut asset_delta = AssetDelta::default();
        for [before, after] in changes.iter().map(Change::assets) {
            for asset in after.into_iter().filter(|asset| self.add(asset.clone())) {
                asset_delta.note(asset.key(), (asset.weight(), true));
            }
            for asset in before.into_iter().filter(|asset| self.remove(asset)) {
                asset_delta.note(asset.key(), (asset.weight(), false));
            }
        }
        asset_delta
    }

    /// Returns whether that was its first use.
    fn add(&mut self, asset: Asset) -> bool {
        let (_, uses) = self.0.entry(asset.key()).or_insert((asset, 0));
        *uses += 1;
        *uses == 1
    }

    /// Returns whether that was its last use.
    fn remove(&mut self, asset: &Asset) -> bool {
        let Entry::Occupied(mut entry) = self.0.entry(asset.key()) else { return false };
        entry.get_mut().1 -= 1;
        (entry.get().1 == 0).then(|| entry.remove()).is_some()
    }
}

impl AssetDelta {
    pub(crate) fn append(&mut self, later: Self) {
        later.assets.into_iter().for_each(|(key, asset)| self.note(key, asset));
    }

    /// What comes and goes again, or goes and comes back, is neither.
    fn note(&mut self, key: AssetKey, (weight, is_added): (usize, bool)) {
        let same = &mut self.added_bytes;
        let opposite = &mut self.dropped_bytes;
        let (same, opposite) = if is_added { (same, opposite) } else { (opposite, same) };
        match self.assets.entry(key) {
            Entry::Occupied(earlier) if earlier.get().1 != is_added => *opposite -= earlier.remove().0,
            // Refining can take away what a step added.
            Entry::Occupied(_) => {}
            Entry::Vacant(new) => *same += new.insert((weight, is_added)).0,
        }
    }
}
