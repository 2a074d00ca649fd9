use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use pleach_geometry::Digest;
use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Immutable bytes, such as a modelling kernel's B-rep of a solid. Cloning and comparing take constant time, and a file
/// holds equal blobs once.
#[derive(Clone)]
pub struct Blob(Arc<(Digest, Vec<u8>)>);

impl Blob {
    /// A blob that owns these bytes.
    pub fn new(bytes: impl Into<Vec<u8>>) -> Self {
        let bytes = bytes.into();
        let digest = Digest::of(&bytes);
        Self::with_digest(bytes, digest)
    }

    pub(crate) fn with_digest(bytes: Vec<u8>, digest: Digest) -> Self {
        Self(Arc::new((digest, bytes)))
    }

    pub(crate) fn digest(&self) -> Digest {
        self.0.0
    }
}

impl Deref for Blob {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0.1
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
