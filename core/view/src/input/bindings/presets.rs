use super::actions::*;
use super::{Binding, Bindings, Source};
use crate::input::event::Button::{Middle, Primary, Secondary};
use crate::input::key::Key::*;
use crate::input::key::Modifiers;

const NONE: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
const CTRL: Modifiers = Modifiers::CTRL;
const ALT: Modifiers = Modifiers::ALT;
const META: Modifiers = Modifiers::META;

/// # Presets
///
/// The presets differ only in how the pointer navigates.
impl Bindings {
    /// As in Blender: the middle button orbits, pans with Shift and zooms with Ctrl. The secondary button looks around.
    pub fn blender() -> Self {
        let mut bindings = Self::shared();
        for (action, modifiers) in [(ORBIT, NONE), (PAN, SHIFT), (ZOOM, CTRL)] {
            bindings.add(action, Middle, modifiers);
        }
        bindings.add(LOOK, Secondary, NONE);
        bindings
    }

    /// Needs no middle button: the secondary button orbits, pans with Shift, zooms with Ctrl and looks around with Alt.
    /// The primary button with Alt orbits, pans and zooms likewise. A middle button, if there is one, pans.
    pub fn two_buttons() -> Self {
        let mut bindings = Self::shared();
        for (action, modifiers) in [(ORBIT, NONE), (PAN, SHIFT), (ZOOM, CTRL)] {
            bindings.add(action, Secondary, modifiers);
            bindings.add(action, Primary, modifiers | ALT);
        }
        bindings.add(LOOK, Secondary, ALT);
        bindings.add(PAN, Middle, NONE);
        bindings
    }

    /// As in SolidWorks: the middle button orbits, pans with Ctrl and zooms with Shift. Turning the wheel toward oneself
    /// zooms in.
    pub fn solidworks() -> Self {
        let mut bindings = Self::with_wheel(-1.0);
        for (action, modifiers) in [(ORBIT, NONE), (PAN, CTRL), (ZOOM, SHIFT)] {
            bindings.add(action, Middle, modifiers);
        }
        bindings
    }

    /// As in Fusion: the middle button pans, orbits with Shift, and zooms with Ctrl and Shift. Turning the wheel toward
    /// oneself zooms in.
    pub fn fusion() -> Self {
        let mut bindings = Self::with_wheel(-1.0);
        for (action, modifiers) in [(PAN, NONE), (ORBIT, SHIFT), (ZOOM, CTRL | SHIFT)] {
            bindings.add(action, Middle, modifiers);
        }
        bindings
    }

    /// As in Onshape: the secondary button orbits, and pans with Ctrl. The middle button pans.
    pub fn onshape() -> Self {
        let mut bindings = Self::shared();
        bindings.add(ORBIT, Secondary, NONE);
        bindings.add(PAN, Secondary, CTRL);
        bindings.add(PAN, Middle, NONE);
        bindings
    }

    fn shared() -> Self {
        Self::with_wheel(1.0)
    }

    fn with_wheel(direction: f64) -> Self {
        let mut bindings = Self::none();
        bindings.bind(ZOOM_STEP, Binding::new(Source::Wheel).with_scale(direction));
        // A touchpad's pinch arrives as the wheel with Ctrl.
        bindings.add(ZOOM_STEP, Source::Wheel, CTRL);
        bindings.add(ZOOM_STEP, Source::Swipe, CTRL);
        // The model follows the fingers, so the camera goes the other way.
        for (right, up, modifiers) in [(PAN_RIGHT, PAN_UP, NONE), (ORBIT_RIGHT, ORBIT_UP, SHIFT)] {
            bindings
                .bind(right, Binding::new(Source::SwipeSideways).with_modifiers(modifiers).with_scale(-1.0));
            bindings.add(up, Source::Swipe, modifiers);
        }
        for action in [SELECT, MOVE, ORBIT] {
            bindings.add(action, Source::Touch, NONE);
        }
        bindings.add(SELECT_ADD, Source::Touch, SHIFT);
        for (action, modifiers) in [
            (SELECT, NONE),
            (SELECT_ADD, SHIFT),
            (SELECT_TOGGLE, CTRL),
            (SELECT_TOGGLE, META),
            (MOVE, NONE),
            (MOVE, SHIFT),
        ] {
            bindings.add(action, Primary, modifiers);
        }
        for (action, forward, back, modifiers) in [
            (ORBIT_RIGHT, ArrowRight, ArrowLeft, NONE),
            (ORBIT_UP, ArrowUp, ArrowDown, NONE),
            (PAN_RIGHT, ArrowRight, ArrowLeft, SHIFT),
            (PAN_UP, ArrowUp, ArrowDown, SHIFT),
            (LOOK_RIGHT, ArrowRight, ArrowLeft, ALT),
            (LOOK_UP, ArrowUp, ArrowDown, ALT),
            (ROLL_RIGHT, Period, Comma, NONE),
            (ZOOM_IN, Equal, Minus, NONE),
            (ZOOM_IN, NumpadAdd, NumpadSubtract, NONE),
            (FLY_FORWARD, KeyW, KeyS, NONE),
            (FLY_RIGHT, KeyD, KeyA, NONE),
            (FLY_UP, KeyE, KeyQ, NONE),
        ] {
            bindings.add(action, forward, modifiers);
            bindings.bind(action, Binding::new(back).with_modifiers(modifiers).with_scale(-1.0));
        }
        for (action, keys, modifiers) in [
            (VIEW_FRONT, &[Numpad1, Digit1][..], NONE),
            (VIEW_BACK, &[Numpad1, Digit1], CTRL),
            (VIEW_RIGHT, &[Numpad3, Digit3], NONE),
            (VIEW_LEFT, &[Numpad3, Digit3], CTRL),
            (VIEW_TOP, &[Numpad7, Digit7], NONE),
            (VIEW_BOTTOM, &[Numpad7, Digit7], CTRL),
            (VIEW_ISOMETRIC, &[Numpad0, Digit0], NONE),
            (SWITCH_PROJECTION, &[Numpad5, Digit5], NONE),
            (FIT_ALL, &[Home], NONE),
            (FIT_SELECTION, &[KeyF, NumpadDecimal], NONE),
            (SWITCH_SNAPPING, &[ControlLeft, ControlRight], NONE),
            (SWITCH_BAND, &[KeyL], NONE),
            (SELECT_PARENT, &[PageUp], NONE),
            (SELECT_CHILD, &[PageDown], NONE),
            (SELECT_NEXT, &[BracketRight], NONE),
            (SELECT_PREVIOUS, &[BracketLeft], NONE),
            (SELECT_ALL, &[KeyA], CTRL),
            (SELECT_ALL, &[KeyA], META),
            (CANCEL, &[Escape], NONE),
        ] {
            for &key in keys {
                bindings.add(action, key, modifiers);
            }
        }
        bindings
    }

    fn add(&mut self, action: &str, source: impl Into<Source>, modifiers: Modifiers) {
        self.bind(action, Binding::new(source).with_modifiers(modifiers));
    }
}

impl Default for Bindings {
    fn default() -> Self {
        Self::two_buttons()
    }
}
