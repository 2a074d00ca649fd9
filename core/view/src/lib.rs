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
mod echo;
mod error;
mod fixed_step;
mod input;
mod inset;
mod lens;
mod navigation;
mod painter;
mod pane;
mod picking;
mod pointing;
mod region;
mod segment;
mod selector;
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
pub use display::{DisplayMode, DisplayStyle, Exposure};
pub use drag::{Constraint, Drag, DragStep, EditDrag, Mover, Snap, SnapKind, Snapping};
pub use echo::Echo;
pub use error::ViewError;
pub use fixed_step::FixedStep;
pub use input::{
    Binding, Bindings, Button, Event, Input, Key, Modifiers, MultiTouch, Pointer, PointerId, Press, Signal,
    Source, Switches, Wheel, actions,
};
pub use inset::{Corner, Inset};
pub use lens::{Lens, Projected};
pub use navigation::{Navigation, Orbit, Pivot, StandardView};
pub use painter::Painter;
pub use picking::{Containment, IdHits, IdPick, Occlusion, PendingIdPick, PickOptions};
pub use pointing::{Cause, Interaction, PointerEvent, PointerEventKind, Trigger};
pub use region::{Region, distance_to_line};
pub use segment::{Placement, Segment};
pub use selector::{Band, Selector};
pub use stack::{ViewId, ViewStack};
pub use stand_in::{StandIn, StandIns};
pub use text::{Fonts, TextStyle};
pub use view::{Drawn, View};
pub use watch::Watch;
