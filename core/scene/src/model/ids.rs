use std::fmt;
use std::num::NonZeroU64;

use pleach_geometry::Digest;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

macro_rules! id {
    ($(#[$doc:meta])* $name:ident, $noun:literal) => {
        $(#[$doc])*
        ///
        /// It has a meaning only in the document that gave it out, which never gives it to anything else, not
        /// even after undo. It is the same after saving and opening.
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
    /// Names a [`Node`](crate::Node).
    NodeId, "node"
}
id! {
    /// Names a [`Link`](crate::Link).
    LinkId, "link"
}
id! {
    /// Names a material.
    MaterialId, "material"
}
id! {
    /// Names a [`SavedView`](crate::SavedView).
    SavedViewId, "saved view"
}

impl NodeId {
    pub(crate) const ROOT: Self = Self(NonZeroU64::MIN);
}

/// Gives out the numbers of all kinds of id. Undo and rollback leave it alone.
#[derive(Debug, Clone, Copy)]
pub(crate) struct IdSource {
    pub(crate) highest: u64,
}

impl IdSource {
    /// More than any document can use up. The graph refuses an id beyond it.
    pub(crate) const LIMIT: u64 = 1 << 62;

    pub(crate) fn next(&mut self) -> NonZeroU64 {
        let number = NonZeroU64::MIN.saturating_add(self.highest);
        self.highest = number.get().min(Self::LIMIT);
        number
    }
}

/// The UUID of a document. Copies of its file and its replicas have the same one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DocumentId(pub(crate) Uuid);

impl DocumentId {
    /// One that no other document has.
    pub fn random() -> Self {
        Self(Uuid::new_v4())
    }

    /// One that depends only on these bytes, for a conversion that must give the same file every time.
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

// Where the graph stores a node or a link. A key is quicker to follow than an id, but changes when undo brings its item back.
slotmap::new_key_type! {
    pub(crate) struct NodeKey;
    pub(crate) struct LinkKey;
}
