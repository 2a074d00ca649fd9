use std::fmt;
use std::num::NonZeroU64;

use pleach_geometry::Digest;
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use uuid::Uuid;

macro_rules! id {
    ($(#[$doc:meta])* $name:ident, $noun:literal) => {
        $(#[$doc])*
        ///
        /// The id has a meaning only in the document that assigned it. That document never reuses the id, not even
        /// after undo, and the id is the same after saving and opening.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub(crate) NonZeroU64);

        impl $name {
            /// Attributes know an id by this name. Other formats write only its number.
            pub(crate) const SERDE_NAME: &str = concat!("pleach:", $noun);

            /// The id's number, which is never 0.
            pub fn to_u64(self) -> u64 {
                self.0.get()
            }

            /// The id with this number. No id has the number 0.
            pub fn from_u64(number: u64) -> Option<Self> {
                NonZeroU64::new(number).map(Self)
            }
        }

        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_newtype_struct(Self::SERDE_NAME, &self.0)
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_newtype_struct(Self::SERDE_NAME, IdVisitor(Self::SERDE_NAME)).map(Self)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{} {}", $noun, self.0)
            }
        }
    };
}

id! {
    /// Identifies a [`Node`](crate::Node).
    NodeId, "node"
}
id! {
    /// Identifies a [`Link`](crate::Link).
    LinkId, "link"
}
id! {
    /// Identifies a material.
    MaterialId, "material"
}
id! {
    /// Identifies a [`SavedView`](crate::SavedView).
    SavedViewId, "saved view"
}

/// Reads the id that has this serde name: a number or, from an attribute, a reference that holds the number.
struct IdVisitor(&'static str);

impl<'de> Visitor<'de> for IdVisitor {
    type Value = NonZeroU64;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an id")
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, inner: D) -> Result<NonZeroU64, D::Error> {
        inner.deserialize_u64(self)
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<NonZeroU64, E> {
        NonZeroU64::new(number).ok_or_else(|| E::invalid_value(de::Unexpected::Unsigned(number), &self))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<NonZeroU64, E> {
        self.visit_u64(number.try_into().unwrap_or(0))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut reference: A) -> Result<NonZeroU64, A::Error> {
        match reference.next_key::<String>()? {
            Some(kind) if kind == self.0 => reference.next_value().map(|NodeId(number)| number),
            _ => Err(de::Error::invalid_type(de::Unexpected::Map, &self)),
        }
    }
}

impl NodeId {
    pub(crate) const ROOT: Self = Self(NonZeroU64::MIN);
}

/// Allocates the numbers of all kinds of id. Undo and rollback do not reset the counter.
#[derive(Debug, Clone, Copy)]
pub(crate) struct IdSource {
    pub(crate) highest: u64,
}

impl IdSource {
    /// The graph refuses a larger id. No real document can use up this many.
    pub(crate) const MAX_ID: u64 = 1 << 62;

    pub(crate) fn next(&mut self) -> NonZeroU64 {
        let number = NonZeroU64::MIN.saturating_add(self.highest);
        self.highest = number.get().min(Self::MAX_ID);
        number
    }
}

/// The UUID of a document. Copies of the document's file and its replicas have the same UUID.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DocumentId(pub(crate) Uuid);

impl DocumentId {
    /// A random id, which no other document has.
    pub fn random() -> Self {
        Self(Uuid::new_v4())
    }

    /// An id that depends only on these bytes, for a conversion that must give the same file every time.
    pub fn derived_from(bytes: &[u8]) -> Self {
        Self(uuid::Builder::from_custom_bytes(Digest::of(bytes).0).into_uuid())
    }

    /// The sixteen bytes, in the order in which they are displayed.
    pub fn to_bytes(self) -> [u8; 16] {
        self.0.into_bytes()
    }
}

impl fmt::Display for DocumentId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

// Slot-map keys of nodes and links. A key is quicker to look up than an id, but changes when undo restores its item.
slotmap::new_key_type! {
    pub(crate) struct NodeKey;
    pub(crate) struct LinkKey;
}
