//! Views: everything from a raw event to an edit, and from a scene and its augmentations to a frame.
//!
//! This is an inner crate of Pleach. Applications use the `pleach` crate, and only what that re-exports is
//! stable.
//!
//! A module uses only those above it in this table.
//!
//! | Module | Job |
//! |---|---|
//! | `error` | The error type, and range checks |
//! | `appearance` | What shows, its colours and its places, and proxy geometry |
//! | `camera` | The lens, the viewport and the projection |
//! | `display` | Display modes, edges and lights |
//! | `state` | All that a saved view holds |
//! | `lod` | Level of detail and the frame budget |
//! | `input` | Events, signals, bindings and drags |
//! | `picking` | Picks by pixel, box and lasso selection, and ID-buffer picks |
//! | `augmentation` | The trait of overlays and tools, their segments, highlights and text |
//! | `navigation` | Orbit, pan, zoom, fly and zoom to fit |
//! | `tools` | Selecting and moving, with constraints and snapping |
//! | `compose` | Builds the passes of a frame |
//! | `drawing` | Vector drawings, with hidden lines found by rays |
//! | `view` | `View`: the tick, dispatch of signals, hover and frames |
//! | `stack` | Several views in one window |

#![forbid(unsafe_code)]

mod appearance;
mod augmentation;
mod camera;
mod compose;
mod display;
mod drawing;
mod error;
mod input;
mod lod;
mod navigation;
mod picking;
mod stack;
mod state;
mod tools;
mod view;

pub use appearance::{Appearance, Coloring, Hatch, Shown, StandIn, StandIns};
pub use augmentation::{
    Augmentation, AugmentationId, Augmentations, Context, Corner, Drawn, Echo, FontFile, Fonts, Inset,
    Painter, Placement, Response, Segment, TextStyle, Update, Watch,
};
pub use camera::{Lens, Projected};
pub use display::{DisplayMode, DisplayStyle, Exposure, Theme};
pub use drawing::{Drawing, DrawingOptions};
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
pub use state::ViewState;
pub use tools::{Band, Constraint, EditDrag, Mover, Selector, Snapping};
pub use view::{Eye, FixedStep, View};
