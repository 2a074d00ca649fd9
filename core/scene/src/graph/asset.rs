//! Meshes, exact geometry, textures and blobs: the bulk data, which files and records store once and refer to by
//! digest.

use std::borrow::Cow;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use pleach_geometry::{
    AssetError, Digest, ExactGeometry, ExactHandle, GeometryError, Material, Mesh, MeshHandle, Packed,
    StoredBytes, Texture,
};
use rustc_hash::FxHashMap;

use super::Graph;
use super::change::Change;
use crate::attribute::{Blob, Value};
use crate::error::SceneError;
use crate::model::{Body, Node, NodeKey};

#[derive(Debug, Clone)]
pub(crate) enum Asset {
    Exact(ExactHandle),
    Mesh(MeshHandle),
    Texture(Arc<Texture>),
    Blob(Blob),
}

/// Assets are stored in this order, so that exact geometry comes before the meshes that name it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum AssetKind {
    Exact,
    Mesh,
    Texture,
    Blob,
}

pub(crate) type AssetKey = (AssetKind, Digest);

/// The assets of a scene, each with the number of its uses.
#[derive(Debug, Default)]
pub(crate) struct AssetRefCounts(FxHashMap<AssetKey, (Asset, usize)>);

/// The assets that some changes added to a scene, and the assets whose last use they removed.
#[derive(Debug, Clone, Default)]
pub(crate) struct AssetDelta {
    /// The size of each asset in bytes, and whether it was added or dropped.
    assets: FxHashMap<AssetKey, (usize, bool)>,
    pub(crate) added_bytes: usize,
    pub(crate) dropped_bytes: usize,
}

impl Asset {
    /// `digest` must be the digest of the bytes. `find` looks up the other assets that this one names.
    pub(crate) fn unpack(
        kind: AssetKind,
        bytes: Cow<'_, [u8]>,
        digest: Digest,
        find: impl FnOnce(AssetKey) -> Option<Self>,
    ) -> Result<Self, GeometryError> {
        fn with_digest<T: Packed>(value: Arc<T>, digest: Digest) -> Arc<T> {
            _ = value.known_digest().set(digest);
            value
        }
        let find_exact = |digest| {
            if let Self::Exact(exact) = find((AssetKind::Exact, digest))? { exact.load().ok() } else { None }
        };
        Ok(match kind {
            AssetKind::Exact => Self::Exact(with_digest(ExactGeometry::from_chunks(&bytes)?, digest).into()),
            AssetKind::Mesh => Self::Mesh(with_digest(Mesh::from_chunks(&bytes, find_exact)?, digest).into()),
            AssetKind::Texture => Self::Texture(with_digest(Texture::from_chunks(&bytes)?, digest)),
            AssetKind::Blob => Self::Blob(Blob::with_digest(bytes.into_owned(), digest)),
        })
    }

    /// The mesh, and its exact geometry.
    pub(crate) fn of_mesh(mesh: &MeshHandle) -> impl Iterator<Item = Self> + use<> {
        mesh.exact().map(Self::Exact).into_iter().chain([Self::Mesh(mesh.clone())])
    }

    pub(crate) fn key(&self) -> AssetKey {
        match self {
            Self::Exact(exact) => (AssetKind::Exact, exact.digest()),
            Self::Mesh(mesh) => (AssetKind::Mesh, mesh.digest()),
            Self::Texture(texture) => (AssetKind::Texture, texture.digest()),
            Self::Blob(blob) => (AssetKind::Blob, blob.digest()),
        }
    }

    /// The value, which is read if need be.
    pub(crate) fn load(&self) -> Result<Arc<dyn Packed>, AssetError> {
        Ok(match self {
            Self::Exact(exact) => exact.load()?,
            Self::Mesh(mesh) => mesh.load()?.into_owned(),
            Self::Texture(texture) => texture.failure().cloned().map_or(Ok(Arc::clone(texture)), Err)?,
            Self::Blob(blob) => blob.packed(),
        })
    }

    /// The value, if that needs no reading.
    pub(crate) fn in_memory(&self) -> Option<Arc<dyn Packed>> {
        match self {
            Self::Exact(exact) => Some(exact.in_memory()?),
            Self::Mesh(mesh) => Some(mesh.in_memory()?),
            Self::Texture(_) | Self::Blob(_) => self.load().ok(),
        }
    }

    /// The compressed bytes, which are made at the first call unless the asset came from a file.
    pub(crate) fn stored(&self) -> &StoredBytes {
        match self {
            Self::Exact(exact) => exact.stored_bytes(),
            Self::Mesh(mesh) => mesh.stored_bytes(),
            Self::Texture(texture) => texture.stored(),
            Self::Blob(blob) => blob.stored(),
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        match self {
            Self::Exact(exact) => exact.weight(),
            Self::Mesh(mesh) => mesh.weight(),
            Self::Texture(texture) => texture.weight(),
            Self::Blob(blob) => blob.len(),
        }
    }
}

impl Graph {
    /// The mesh of one of a part's bodies, which is read if need be.
    #[inline]
    pub(crate) fn load_mesh<'a>(
        &self,
        part: NodeKey,
        body: &'a Body,
    ) -> Result<Cow<'a, Arc<Mesh>>, SceneError> {
        body.mesh.load().map_err(|cause| self.unreadable(part, cause))
    }

    #[cold]
    pub(crate) fn unreadable(&self, part: NodeKey, cause: AssetError) -> SceneError {
        let entry = &self.nodes[part];
        let of_links = entry.uses.iter().map(|&link| self.links[link].link.name());
        let name = [entry.node.name()].into_iter().chain(of_links).find(|name| !name.is_empty());
        SceneError::UnreadableMesh { part: entry.id, name: name.unwrap_or_default().to_owned(), cause }
    }
}

impl Change {
    /// The assets in the change's old value, and those in its new value.
    fn assets(&self) -> [Vec<Asset>; 2] {
        let blobs_in = |value: &Option<Arc<Value>>| value.as_deref().map(blobs).unwrap_or_default();
        match self {
            Self::NodeAdded { node, .. } => [Vec::new(), meshes(node)],
            Self::NodeRemoved { node, .. } => [meshes(node), Vec::new()],
            Self::NodeChanged { before, after, .. } => [meshes(before), meshes(after)],
            Self::MaterialAdded { material, .. } => [Vec::new(), textures(material)],
            Self::MaterialRemoved { material, .. } => [textures(material), Vec::new()],
            Self::MaterialChanged { before, after, .. } => [textures(before), textures(after)],
            Self::AttributeChanged { before, after, .. } => [blobs_in(before), blobs_in(after)],
            _ => Default::default(),
        }
    }
}

fn meshes(node: &Node) -> Vec<Asset> {
    node.bodies().iter().flat_map(|body| Asset::of_mesh(&body.mesh)).collect()
}

fn textures(material: &Material) -> Vec<Asset> {
    material.texture.iter().cloned().map(Asset::Texture).collect()
}

fn blobs(value: &Value) -> Vec<Asset> {
    let blob = |(_, item): (_, &Value)| {
        if let Value::Blob(blob) = item { Some(Asset::Blob(blob.clone())) } else { None }
    };
    value.depth_first().filter_map(blob).collect()
}

impl AssetRefCounts {
    pub(crate) fn of(graph: &Graph) -> Self {
        let bodies = graph.nodes.values().flat_map(|entry| entry.node.bodies());
        let meshes = bodies.flat_map(|body| Asset::of_mesh(&body.mesh));
        let textures = graph.materials.values().flat_map(|entry| textures(&entry.material));
        let blobs = graph.side_tables.all_attributes().flat_map(|(.., value)| blobs(value));
        let mut counts = Self(FxHashMap::with_capacity_and_hasher(graph.nodes.len(), Default::default()));
        for asset in meshes.chain(textures).chain(blobs) {
            counts.add(asset);
        }
        counts
    }

    pub(crate) fn get(&self, key: &AssetKey) -> Option<&Asset> {
        self.0.get(key).map(|(asset, _)| asset)
    }

    pub(crate) fn update(&mut self, changes: &[Change]) -> AssetDelta {
        let mut delta = AssetDelta::default();
        for [before, after] in changes.iter().map(Change::assets) {
            for asset in after.into_iter().filter(|asset| self.add(asset.clone())) {
                delta.record(asset.key(), asset.bytes(), true);
            }
            for asset in before.into_iter().filter(|asset| self.remove(asset)) {
                delta.record(asset.key(), asset.bytes(), false);
            }
        }
        delta
    }

    /// Returns whether this is the asset's first use.
    fn add(&mut self, asset: Asset) -> bool {
        let (_, uses) = self.0.entry(asset.key()).or_insert((asset, 0));
        *uses += 1;
        *uses == 1
    }

    /// Returns whether this was the asset's last use.
    fn remove(&mut self, asset: &Asset) -> bool {
        let Entry::Occupied(mut entry) = self.0.entry(asset.key()) else { return false };
        entry.get_mut().1 -= 1;
        let is_last = entry.get().1 == 0;
        if is_last {
            entry.remove();
        }
        is_last
    }
}

impl AssetDelta {
    pub(crate) fn append(&mut self, later: Self) {
        for (key, (bytes, is_added)) in later.assets {
            self.record(key, bytes, is_added);
        }
    }

    /// An addition and a drop of the same asset cancel out, in either order.
    fn record(&mut self, key: AssetKey, bytes: usize, is_added: bool) {
        let added = &mut self.added_bytes;
        let dropped = &mut self.dropped_bytes;
        let (same, opposite) = if is_added { (added, dropped) } else { (dropped, added) };
        match self.assets.entry(key) {
            Entry::Occupied(earlier) if earlier.get().1 != is_added => *opposite -= earlier.remove().0,
            // An asset can be added twice, since refining can remove a mesh that a step added.
            Entry::Occupied(_) => {}
            Entry::Vacant(new) => *same += new.insert((bytes, is_added)).0,
        }
    }
}
