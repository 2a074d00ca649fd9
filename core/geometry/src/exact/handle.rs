use std::fmt;
use std::sync::Arc;

use super::ExactGeometry;
use crate::packed::{AssetCache, AssetError, Digest, OnDemand, Packed, StoredBytes};

/// Exact geometry that is in memory, or is read from a file when it is needed.
#[derive(Clone)]
pub struct ExactHandle(Location);

#[derive(Clone)]
enum Location {
    InMemory(Arc<ExactGeometry>),
    Stored(Arc<StoredExact>),
}

struct StoredExact {
    digest: Digest,
    bytes: StoredBytes,
    cache: Arc<AssetCache>,
    value: OnDemand<ExactGeometry>,
}

impl ExactHandle {
    /// Geometry that stays in its file for now.
    pub fn stored(digest: Digest, bytes: StoredBytes, cache: Arc<AssetCache>) -> Self {
        Self(Location::Stored(Arc::new(StoredExact { digest, bytes, cache, value: OnDemand::default() })))
    }

    /// The geometry, which is read if need be.
    pub fn load(&self) -> Result<Arc<ExactGeometry>, AssetError> {
        match &self.0 {
            Location::InMemory(exact) => Ok(Arc::clone(exact)),
            Location::Stored(stored) => stored.value.get_or_read(&stored.cache, || {
                let exact = ExactGeometry::from_chunks(&stored.bytes.unpack(Some(stored.digest))?)?;
                _ = exact.digest.set(stored.digest);
                Ok((exact, self.weight()))
            }),
        }
    }

    /// The geometry, if that needs no reading.
    pub fn in_memory(&self) -> Option<Arc<ExactGeometry>> {
        match &self.0 {
            Location::InMemory(exact) => Some(Arc::clone(exact)),
            Location::Stored(stored) => stored.value.get(),
        }
    }

    /// As [`Packed::digest`].
    pub fn digest(&self) -> Digest {
        match &self.0 {
            Location::InMemory(exact) => exact.digest(),
            Location::Stored(stored) => stored.digest,
        }
    }

    /// As [`Packed::weight`].
    pub fn weight(&self) -> usize {
        match &self.0 {
            Location::InMemory(exact) => exact.weight(),
            Location::Stored(stored) => stored.bytes.unpacked_length as usize,
        }
    }

    /// As [`Packed::stored`].
    pub fn stored_bytes(&self) -> &StoredBytes {
        match &self.0 {
            Location::InMemory(exact) => exact.stored(),
            Location::Stored(stored) => &stored.bytes,
        }
    }
}

impl From<Arc<ExactGeometry>> for ExactHandle {
    fn from(exact: Arc<ExactGeometry>) -> Self {
        Self(Location::InMemory(exact))
    }
}

impl fmt::Debug for ExactHandle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ExactHandle({} bytes)", self.weight())
    }
}
