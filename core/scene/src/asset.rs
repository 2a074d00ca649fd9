//! Meshes, textures and blobs: the bulk data, which files and records hold once and name by digest.

use std::borrow::Cow;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use pleach_geometry::{Digest, GeometryError, Material, Mesh, Packed, Texture};
use rustc_hash::FxHashMap;

use crate::{Blob, Change, Node, Value};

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
pub(crate) struct Census(FxHashMap<AssetKey, (Asset, usize)>);

impl Asset {
    /// `digest` must be that of the bytes.
    pub(crate) fn unpack(kind: AssetKind, bytes: Vec<u8>, digest: Digest) -> Result<Self, GeometryError> {
        fn unpack<T: Packed>(bytes: &[u8], digest: Digest) -> Result<Arc<T>, GeometryError> {
            T::from_chunks(bytes).inspect(|value| _ = value.known_digest().set(digest))
        }
        Ok(match kind {
            AssetKind::Mesh => Self::Mesh(unpack(&bytes, digest)?),
            AssetKind::Texture => Self::Texture(unpack(&bytes, digest)?),
            AssetKind::Blob => Self::Blob(Blob::new(bytes)),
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

    pub(crate) fn weight(&self) -> usize {
        match self {
            Self::Mesh(mesh) => mesh.weight(),
            Self::Texture(texture) => texture.weight(),
            Self::Blob(blob) => blob.len(),
        }
    }
}

impl Change {
    /// The assets in its value before, and those in its value after.
    pub(crate) fn assets(&self) -> [Vec<Asset>; 2] {
        let meshes = |node: &Node| node.bodies().iter().map(|body| Asset::Mesh(body.mesh.clone())).collect();
        let textures = |material: &Material| material.texture.iter().cloned().map(Asset::Texture).collect();
        let blobs = |value: &Option<Arc<Value>>| {
            let blob =
                |(_, item): (_, &Value)| if let Value::Blob(blob) = item { Some(blob.clone()) } else { None };
            value.iter().flat_map(|value| value.walk()).filter_map(blob).map(Asset::Blob).collect()
        };
        match self {
            Self::NodeAdded { node, .. } => [Vec::new(), meshes(node)],
            Self::NodeRemoved { node, .. } => [meshes(node), Vec::new()],
            Self::NodeChanged { before, after, .. } => [meshes(before), meshes(after)],
            Self::MaterialAdded { material, .. } => [Vec::new(), textures(material)],
            Self::MaterialRemoved { material, .. } => [textures(material), Vec::new()],
            Self::MaterialChanged { before, after, .. } => [textures(before), textures(after)],
            Self::AttributeChanged { before, after, .. } => [blobs(before), blobs(after)],
            _ => Default::default(),
        }
    }
}

impl Census {
    pub(crate) fn get(&self, key: &AssetKey) -> Option<&Asset> {
        self.0.get(key).map(|(asset, _)| asset)
    }

    pub(crate) fn update(&mut self, changes: &[Change]) {
        for [before, after] in changes.iter().map(Change::assets) {
            for asset in after {
                self.0.entry(asset.key()).or_insert((asset, 0)).1 += 1;
            }
            for asset in before {
                let Entry::Occupied(mut entry) = self.0.entry(asset.key()) else { continue };
                entry.get_mut().1 -= 1;
                if entry.get().1 == 0 {
                    entry.remove();
                }
            }
        }
    }
}
