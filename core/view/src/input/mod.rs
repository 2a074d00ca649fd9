//! Input: raw events, their translation to signals, key bindings, and the state of the pointer and the keys.

mod bindings;
mod drag;
mod event;
mod interaction;
mod key;
mod pointer_event;
mod queue;
mod signal;
mod switches;
mod touch;
mod translate;

use std::sync::Arc;

use pleach_geometry::glam::DVec2;
use rustc_hash::FxHashMap;

pub use bindings::{Binding, Bindings, Source, actions};
pub use drag::{Drag, DragStep};
pub use event::{Button, Event, Pointer, PointerId, Wheel};
pub use interaction::{Cause, Interaction, Trigger};
pub use key::{Key, Modifiers};
pub use pointer_event::{PointerEvent, PointerEventKind};
pub(crate) use queue::{EventQueue, QueuedEvent};
pub use signal::{Press, Signal};
pub use switches::Switches;
pub use touch::MultiTouch;
use touch::Touches;

/// The state of a view's pointer, keys and actions, as of its last tick.
///
/// Mouse, pen and touch are one pointer. The pointer is whichever device moved last, and while one of its buttons is
/// held the other devices are ignored.
#[derive(Debug, Default)]
pub struct Input {
    pub(crate) bindings: Bindings,
    pub(crate) multi_touch: MultiTouch,
    is_locked: bool,
    keys: Switches<Key>,
    buttons: Switches<Button>,
    actions: Switches<Arc<str>>,
    /// The actions that are held, by source and with their scales.
    held_actions: Vec<(Source, Arc<str>, f64)>,
    /// The values that the wheel has given to actions in this tick.
    wheel_values: FxHashMap<Arc<str>, f64>,
    axes: FxHashMap<u32, f64>,
    pointer: Option<Pointer>,
    /// The pointer has left, and is removed once its buttons are up.
    is_leaving: bool,
    touches: Touches,
    samples: Vec<Pointer>,
    wheel: DVec2,
    /// The signals of the event that is being translated.
    signals: Vec<Signal>,
}

impl Input {
    /// The pointer, while it is in the view or captured.
    pub fn pointer(&self) -> Option<Pointer> {
        self.pointer
    }

    /// Every sample of every pointer in the last tick, in order.
    pub fn pointer_samples(&self) -> &[Pointer] {
        &self.samples
    }

    /// Whether the pointer is locked to the centre of the picture.
    pub fn is_pointer_locked(&self) -> bool {
        self.is_locked
    }

    /// How many lines the wheel turned in the last tick.
    pub fn wheel(&self) -> DVec2 {
        self.wheel
    }

    /// The pointer's buttons.
    pub fn buttons(&self) -> &Switches<Button> {
        &self.buttons
    }

    /// The keys.
    pub fn keys(&self) -> &Switches<Key> {
        &self.keys
    }

    /// The modifier keys that are held.
    pub fn modifiers(&self) -> Modifiers {
        self.keys.held().fold(Modifiers::NONE, |all, key| all | key.modifier())
    }

    /// The actions, by name. An action is held while any of its bindings is.
    pub fn actions(&self) -> &Switches<Arc<str>> {
        &self.actions
    }

    /// Which input triggers which action.
    pub fn bindings(&self) -> &Bindings {
        &self.bindings
    }

    /// An action's analog value: the sum over its bindings of the source's value times the scale.
    pub fn value(&self, action: &str) -> f64 {
        self.wheel_values.get(action).copied().unwrap_or_default() + self.held_value(action)
    }

    /// As [`value`](Self::value), without the wheel, which gives steps and no speed.
    pub(crate) fn held_value(&self, action: &str) -> f64 {
        let held = self.held_actions.iter().filter(|(_, name, _)| **name == *action);
        held.fold(0.0, |sum, &(source, _, scale)| sum + self.value_of(source) * scale)
    }

    pub(crate) fn position(&self) -> Option<DVec2> {
        self.pointer.map(|pointer| pointer.position)
    }

    pub(crate) fn is_finger(&self) -> bool {
        self.pointer.is_some_and(|pointer| matches!(pointer.id, PointerId::Touch(_)))
    }

    pub(crate) fn has_buttons_down(&self) -> bool {
        self.buttons.held().len() > 0
    }

    /// Whether the view must get the pointer's events wherever they happen.
    pub(crate) fn is_captured(&self) -> bool {
        self.has_buttons_down() || !self.touches.is_empty() || self.is_locked
    }

    /// Whether a key is down or an axis is deflected.
    pub(crate) fn holds(&self, source: Source) -> bool {
        if let Source::Key(key) = source { self.keys.is_held(&key) } else { self.value_of(source) != 0.0 }
    }

    pub(crate) fn begin_tick(&mut self) {
        self.keys.begin_tick();
        self.buttons.begin_tick();
        self.actions.begin_tick();
        self.wheel_values.clear();
        self.samples.clear();
        self.wheel = DVec2::ZERO;
    }

    /// Ends the actions of these sources.
    pub(crate) fn release_actions(&mut self, is_ended: impl Fn(Source) -> bool) {
        let ended: Vec<_> = self.held_actions.extract_if(.., |(source, ..)| is_ended(*source)).collect();
        for (_, action, _) in ended {
            if self.held_actions.iter().all(|(_, other, _)| *other != action) {
                self.actions.release(action);
            }
        }
    }

    fn value_of(&self, source: Source) -> f64 {
        match source {
            Source::Axis(axis) => self.axes.get(&axis).copied().unwrap_or_default(),
            Source::Button(Button::Primary) => self.pointer.map_or(1.0, |pointer| pointer.pressure),
            _ => 1.0,
        }
    }
}
