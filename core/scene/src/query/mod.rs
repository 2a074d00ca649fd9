//! Read-only queries: ray picks, measures, mates, parts lists, cursors and descriptions, and the traversal that they share.

mod between_planes;
mod cursor;
mod describe;
pub mod features;
mod filter;
mod listing;
mod mass;
mod mate;
mod measure;
mod parts_list;
pub mod pick_tree;
mod ray;
pub mod resolved;
mod shapes;
mod traversal;

pub use between_planes::PlacedPart;
pub use cursor::Cursor;
pub(crate) use describe::and_more;
pub use mate::Mate;
pub use parts_list::{PartsLayout, PartsList, PartsRow, PieceMeasures};
pub use ray::{Hit, RayOptions};
pub(crate) use traversal::{Traversal, TraversalState};
