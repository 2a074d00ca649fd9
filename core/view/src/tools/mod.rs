//! What tools that drag are made of, and the simplest of them.

mod constraint;
mod edit_drag;
mod mover;
mod selector;
mod snapping;

pub use constraint::Constraint;
pub use edit_drag::EditDrag;
pub use mover::Mover;
pub(crate) use selector::SelectionTool;
pub use selector::{Band, Selector};
pub use snapping::Snapping;
