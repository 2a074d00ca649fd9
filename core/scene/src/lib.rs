//! The graph with shared subtrees, its instances, selection, queries, edits, history and the document file.
//!
//! This is an inner crate of Pleach. Applications use the `pleach` crate, and only what that re-exports is
//! stable.

#![forbid(unsafe_code)]

mod asset;
mod attribute;
pub mod batching;
mod budget;
mod cache;
mod change;
mod cursor;
mod document;
mod edit;
mod error;
mod file;
mod graph;
mod history;
mod ids;
mod instance;
mod light;
mod link;
mod link_path;
mod listener;
mod look;
pub mod materials;
mod measure;
pub mod metadata;
mod node;
mod numbers;
mod path;
mod pick;
pub mod pick_tree;
mod redirect;
pub mod resolved;
mod saved_view;
mod scene;
mod selection;
mod sift;
mod space;
mod storage;
mod subset;
mod subshape;
mod target;
mod transaction;
mod words;

pub use attribute::{Attribute, Blob, Ref, Value};
pub use cache::Counts;
pub use change::{Change, ChangeKind};
pub use cursor::Cursor;
pub use document::{Deleted, Document, Feed, Gesture, Opening, Refinement, Save};
pub use edit::{Duplicate, Edit, Scope, Space};
pub use error::SceneError;
pub use file::{FileError, FileErrorKind, Snapshot};
pub use history::{HistoryLimit, Step, StepId};
pub use ids::{DocumentId, LinkId, MaterialId, NodeId, SavedViewId};
pub use instance::{Instance, Instances};
pub use light::{Light, LightKind};
pub use link::{Link, Role};
pub use link_path::LinkPath;
pub use listener::{Changes, Listener};
pub use look::{Look, Override};
pub use node::{Body, Content, Node};
pub use numbers::{format_length, format_number};
pub use pick::{Hit, RayOptions};
pub use redirect::Redirect;
pub use saved_view::SavedView;
pub use scene::{Revision, Scene};
pub use selection::{Selection, SelectionIter, SelectionMut};
pub use sift::PlacedPart;
pub use space::{Unit, UpAxis};
pub use storage::{Recovery, copy_access};
pub use subset::Subset;
pub use subshape::Subshape;
pub use target::{Holder, Target};

/// Every mutex here guards data that is whole between any two statements, so a panic elsewhere does no harm.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

#[cfg(test)]
mod tests;
