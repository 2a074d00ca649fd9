//! Undo history, saving, crash recovery and replicas.
//!
//! A [`Document`] owns a scene. Each [transaction](Document::transaction) on the document is one undo [`Step`].

pub use pleach_geometry::AssetError;
pub use pleach_scene::{Deleted, DocumentId, FileError, FileErrorKind, Opening, Refinement, Save, StepId};

#[doc(alias = "range request", alias = "streaming", alias = "out of core")]
pub use pleach_geometry::ByteSource;
#[doc(alias = "TDocStd_Document", alias = "OCAF")]
pub use pleach_scene::Document;
#[doc(alias = "replication", alias = "change stream")]
pub use pleach_scene::Feed;
#[doc(alias = "drag", alias = "coalesce", alias = "interactive edit")]
pub use pleach_scene::Gesture;
#[doc(alias = "undo limit", alias = "SetUndoLimit")]
pub use pleach_scene::HistoryLimit;
#[doc(alias = "autosave", alias = "crash recovery", alias = "journal", alias = "write-ahead log")]
pub use pleach_scene::Recovery;
#[doc(alias = "checkpoint", alias = "backup", alias = "serialize")]
pub use pleach_scene::Snapshot;
#[doc(alias = "undo step", alias = "delta", alias = "TDF_Delta")]
pub use pleach_scene::Step;
