//! The graph with shared subtrees, its instances, selection, queries, transactions and history.
//!
//! This is an inner crate of Pleach. Applications use the `pleach` crate, and only what that re-exports is
//! stable.

#![forbid(unsafe_code)]

pub mod blocks;
mod budget;
mod cache;
mod change;
mod cursor;
mod document;
mod edit;
mod error;
mod graph;
mod ids;
mod instance;
mod light;
mod link;
mod listener;
mod measure;
mod node;
mod path;
mod pick;
mod scene;
mod selection;
mod space;
mod transaction;

pub use cache::Counts;
pub use change::{Change, ChangeKind};
pub use cursor::Cursor;
pub use document::{Document, Step};
pub use edit::Edit;
pub use error::SceneError;
pub use ids::{LinkId, MaterialId, NodeId};
pub use instance::Instance;
pub use light::{Light, LightKind};
pub use link::Link;
pub use listener::{Changes, Listener};
pub use node::{Body, Content, Node};
pub use pick::Hit;
pub use scene::Scene;
pub use selection::{Selection, SelectionMut};
pub use space::{Unit, UpAxis};

#[cfg(test)]
mod tests;
