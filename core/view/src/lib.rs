//! Views: everything from a raw event to an edit, and from a scene and its augmentations to a frame.
//!
//! This is an inner crate of Pleach. Applications use the `pleach` crate, and only what that re-exports is
//! stable.

#![forbid(unsafe_code)]

mod appearance;
mod augmentation;
mod camera;
mod compose;
mod display;
mod error;
mod input;
mod lod;
mod navigation;
mod picking;
mod stack;
mod tools;
mod view;

pub use appearance::{Appearance, Coloring, StandIn, StandIns};
pub use augmentation::{
    Augmentation, AugmentationId, Augmentations, Context, Corner, Drawn, Echo, Fonts, Inset, Painter,
    Placement, Response, Segment, TextStyle, Update, Watch,
};
pub use camera::{Lens, Projected};
pub use display::{DisplayMode, DisplayStyle, Exposure};
pub use error::{AugmentationError, ViewError};
pub use input::{
    Binding, Bindings, Button, Cause, Drag, DragStep, Event, Input, Interaction, Key, Modifiers, MultiTouch,
    Pointer, PointerEvent, PointerEventKind, PointerId, Press, Signal, Source, Switches, Trigger, Wheel,
    actions,
};
pub use lod::Detail;
pub use navigation::{Navigation, Orbit, Pivot, StandardView};
pub use picking::{
    Containment, IdHits, IdPick, Occlusion, PendingIdPick, PickOptions, Region, Snap, SnapKind,
    distance_to_line,
};
pub use stack::{ViewId, ViewStack};
pub use tools::{Band, Constraint, EditDrag, Mover, Selector, Snapping};
pub use view::{FixedStep, View};
