//! The instance tree as the rows of a virtual list, for an outliner in any toolkit.

mod bodies;
mod rows;
mod search;

pub use bodies::{body_label, faces_of, listed_bodies};
pub use rows::{Entry, RowIndex};
pub use search::SearchResults;
