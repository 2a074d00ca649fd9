//! Mouse, pen, touch and keys: raw events, bindings, and pointer events on instances.
//!
//! A view turns each [`Event`] into [`Signal`]s, and offers those to its handlers. [`actions`](crate::actions) has the
//! names for [`Bindings`].

pub use pleach_view::{
    Binding, Button, Cause, Event, Input, Key, Modifiers, MultiTouch, Pointer, PointerEvent,
    PointerEventKind, PointerId, Press, Signal, Source, Switches, Trigger, Wheel,
};

#[doc(alias("keymap", "input map", "shortcuts"))]
pub use pleach_view::Bindings;
#[doc(alias("event handler", "SoEventCallback"))]
pub use pleach_view::Interaction;
