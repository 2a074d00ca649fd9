use std::fmt;

use serde::{Deserialize, Serialize};

use super::ids::NodeId;

/// The start of the key of an annotation's attribute. The annotation's number completes it.
const KEY_PREFIX: &str = "pleach.annotation:";

/// Identifies an [`Annotation`](crate::Annotation) in its document.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct AnnotationId {
    pub(crate) owner: NodeId,
    pub(crate) number: u64,
}

impl AnnotationId {
    /// The annotation that an attribute of this node holds, if it holds one.
    pub fn of_attribute(owner: NodeId, key: &str) -> Option<Self> {
        Some(Self { owner, number: key.strip_prefix(KEY_PREFIX)?.parse().ok()? }).filter(|id| id.key() == key)
    }

    /// The node that owns the annotation.
    pub fn owner(self) -> NodeId {
        self.owner
    }

    /// The annotation's number, which with its owner is the whole id.
    pub fn number(self) -> u64 {
        self.number
    }

    /// The id of this owner's annotation with this number.
    pub fn new(owner: NodeId, number: u64) -> Self {
        Self { owner, number }
    }

    pub(crate) fn key(self) -> String {
        format!("{KEY_PREFIX}{}", self.number)
    }
}

impl fmt::Display for AnnotationId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "annotation {} of {}", self.number, self.owner)
    }
}
