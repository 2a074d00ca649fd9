//! The plain values that a scene is made of: ids, nodes, links, looks and units. They do not depend on the graph.

mod annotation_id;
mod body;
mod ids;
mod light;
mod link;
mod look;
mod node;
mod number_format;
mod saved_view;
mod subset;
mod subshape;
mod units;

pub use annotation_id::AnnotationId;
pub(crate) use body::UNASSIGNED_BODY;
pub use body::{Body, BodyId, FaceGroup};
pub use ids::{DocumentId, LinkId, MaterialId, NodeId, SavedViewId};
pub(crate) use ids::{IdSource, LinkKey, NodeKey};
pub use light::{Light, LightKind};
pub use link::{Link, Role};
pub use look::{Look, Override};
pub use node::{Content, Node};
pub use number_format::{format_length, format_number};
pub use saved_view::SavedView;
pub use subset::Subset;
pub use subshape::Subshape;
pub use units::{Unit, UpAxis};
