//! The graph with shared subtrees, its instances, selection, queries, edits, history and the document file.
//!
//! This is an inner crate of Pleach. Applications use the `pleach` crate, and only what that re-exports is
//! stable.

#![forbid(unsafe_code)]

mod annotation;
mod attribute;
pub mod batching;
mod document;
mod edit;
mod error;
mod file;
mod graph;
mod history;
mod instance;
mod model;
mod query;
mod scene;
mod shown;
mod sync;

pub use annotation::{
    Anchor, Annotation, Attachment, Datum, DatumReference, Dimension, DimensionKind, GeometricTolerance,
    Graphics, MeasureKind, Modifier, Requirement, SHOWN_ANNOTATIONS, ToleranceKind, ToleranceZone,
};
pub use attribute::metadata;
pub use attribute::{Attribute, Blob, Ref, Value};
pub use document::{Deleted, Document, Feed, Gesture, Opening, Recovery, Refinement, Save, copy_access};
pub use edit::{Duplicate, Edit, Scope, Space};
pub use error::SceneError;
pub use file::{FileError, FileErrorKind, Snapshot};
pub use graph::{Change, ChangeKind, Counts};
pub use history::{HistoryLimit, Step, StepId};
pub use instance::{Holder, Instance, Instances, LinkPath, Redirect, Target};
pub use model::{
    AnnotationId, Body, BodyId, Content, DocumentId, FaceGroup, Light, LightKind, Link, LinkId, Look,
    MaterialId, Node, NodeId, Override, Role, SavedView, SavedViewId, Subset, Subshape, Unit, UpAxis,
    format_length, format_number,
};
pub use query::{Cursor, Hit, Mate, PartsLayout, PartsList, PartsRow, PieceMeasures, PlacedPart, RayOptions};
pub use query::{features, pick_tree, resolved};
pub use scene::materials;
pub use scene::{Changes, InstanceIds, Listener, Revision, Scene, Selection, SelectionIter, SelectionMut};
pub use shown::{Adjustments, ExplodeMove, ExplodeStep, Explosion, ShownScene, Timeline, Trail};

#[cfg(test)]
mod tests;
