//! Read-only queries: ray picks, measures, cursors and descriptions, and the traversal that they share.

mod between_planes;
mod cursor;
mod describe;
mod filter;
mod mass;
mod measure;
pub mod pick_tree;
mod ray;
pub mod resolved;
mod shapes;
mod traversal;

pub use between_planes::PlacedPart;
pub use cursor::Cursor;
pub(crate) use describe::and_more;
pub use ray::{Hit, RayOptions};
pub(crate) use traversal::{Traversal, TraversalState};
