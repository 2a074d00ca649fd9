//! Tools that act on the document: selection by click, box and lasso, moving by drag, and the constraints and snapping
//! of drags.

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
