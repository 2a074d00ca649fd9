use std::fmt;
use std::num::NonZeroU64;

use pleach_geometry::Digest;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

macro_rules! id {
    ($(#[$doc:meta])* $name:ident, $noun:literal) => {
        $(#[$doc])*
        ///
        /// The id has a meaning only in the document that assigned it. That document never reuses the id, not even
        /// after undo, and the id is the same after saving and opening.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(pub(crate) NonZeroU64);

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
