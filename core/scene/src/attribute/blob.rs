use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use pleach_geometry::{Digest, Packed, StoredBytes};
use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Immutable bytes, such as a modelling kernel's B-rep of a solid. Cloning and comparing take constant time, and a file
/// holds equal blobs once.
#[derive(Clone)]
pub struct Blob(Arc<BlobData>);

struct BlobData {
    bytes: Vec<u8>,
    digest: OnceLock<Digest>,
    storage: OnceLock<Box<StoredBytes>>,
}

impl Blob {
    /// A blob that owns these bytes.
    pub fn new(bytes: impl Into<Vec<u8>>) -> Self {
        let bytes = bytes.into();
        let digest = Digest::of(&bytes);
        Self::with_digest(bytes, digest)
    }

    pub(crate) fn with_digest(bytes: Vec<u8>, digest: Digest) -> Self {
        Self(Arc::new(BlobData { bytes, digest: digest.into(), storage: OnceLock::new() }))
    }

    pub(crate) fn digest(&self) -> Digest {
        self.0.digest()
    }

    pub(crate) fn packed(&self) -> Arc<dyn Packed> {
        Arc::clone(&self.0) as _
    }

    pub(crate) fn stored(&self) -> &StoredBytes {
        self.0.stored()
    }
}

impl Packed for BlobData {
    fn chunks(&self) -> Vec<Cow<'_, [u8]>> {
        vec![Cow::Borrowed(&self.bytes)]
    }

    fn known_storage(&self) -> &OnceLock<Box<StoredBytes>> {
        &self.storage
    }

    fn known_digest(&self) -> &OnceLock<Digest> {
        &self.digest
    }

    fn weight(&self) -> usize {
        self.bytes.len()
    }
}

impl Deref for Blob {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0.bytes
    }
}

impl Eq for Blob {}

impl PartialEq for Blob {
    fn eq(&self, other: &Self) -> bool {
        self.digest() == other.digest()
    }
}

impl fmt::Debug for Blob {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Blob({} bytes)", self.len())
    }
}

impl Serialize for Blob {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self)
    }
}

impl<'de> Deserialize<'de> for Blob {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Bytes;
        impl<'de> Visitor<'de> for Bytes {
            type Value = Blob;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a blob")
            }

            fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<Blob, E> {
                Ok(Blob::new(bytes))
            }

            // JSON has no bytes, and writes a list.
            fn visit_seq<A: de::SeqAccess<'de>>(self, items: A) -> Result<Blob, A::Error> {
                Vec::<u8>::deserialize(de::value::SeqAccessDeserializer::new(items)).map(Blob::new)
            }
        }
        deserializer.deserialize_bytes(Bytes)
    }
}
