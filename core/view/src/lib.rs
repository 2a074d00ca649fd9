//! Views: everything from a raw event to an edit, and from a scene and its augmentations to a frame.
//!
//! This is an inner crate of Pleach. Applications use the `pleach` crate, and only what that re-exports is
//! stable.

#![forbid(unsafe_code)]

mod appearance;
mod augmentation;
mod augmentations;
mod compose;
mod context;
mod detail;
mod display;
mod drag;
mod error;
mod fixed_step;
mod input;
mod inset;
mod lens;
mod navigation;
mod pane;
mod picking;
mod pointing;
mod reference;
mod region;
mod segment;
mod selector;
mod sketch;
mod stack;
mod stand_in;
mod text;
mod view;
mod watch;

pub use appearance::{Appearance, Coloring};
pub use augmentation::{Augmentation, AugmentationError, Update};
pub use augmentations::{AugmentationId, Augmentations};
pub use context::{Context, Response};
pub use detail::Detail;
pub use display::{Display, DisplayMode, Exposure};
pub use drag::{Constraint, Drag, DragStep, Mover, Snap, SnapKind, Snapping};
pub use error::ViewError;
pub use fixed_step::FixedStep;
pub use input::{
    Binding, Bindings, Button, Event, Input, Key, Modifiers, MultiTouch, Pointer, PointerId, Press, Signal,
    Source, Switches, Wheel, actions,
};
pub use inset::{Corner, Inset};
pub use lens::{Lens, Projected};
pub use navigation::{Navigation, Orbit, Pivot, StandardView};
pub use picking::{Containment, IdHits, IdPick, Occlusion, PendingIdPick, PickOptions};
pub use pointing::{Cause, Interaction, PointerEvent, PointerEventKind, Trigger};
pub use reference::Reference;
pub use region::{Region, distance_to_segment};
pub use segment::{Placement, Segment};
pub use selector::{Band, Selector};
pub use sketch::Sketch;
pub use stack::{ViewId, ViewStack};
pub use stand_in::{StandIn, StandIns};
pub use text::{Fonts, TextStyle};
pub use view::{Drawn, View};
pub use watch::Watch;
