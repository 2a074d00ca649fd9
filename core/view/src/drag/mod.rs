//! What tools that drag are made of, and the simplest of them.

mod constraint;
mod editing;
mod machine;
mod mover;
mod snapping;

pub use constraint::Constraint;
pub use editing::EditDrag;
pub use machine::{Drag, DragStep};
pub use mover::Mover;
pub use snapping::{Snap, SnapKind, Snapping};
