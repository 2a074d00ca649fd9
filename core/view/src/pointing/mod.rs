//! Pointer events on instances.

mod event;
mod interaction;
mod screen;
mod target;
mod tracker;

pub use event::{PointerEvent, PointerEventKind};
pub use interaction::{Cause, Interaction, Trigger};
pub(crate) use target::Target;
pub(crate) use tracker::Tracker;
