use pleach_geometry::glam::{DVec2, UVec2};
use serde::{Deserialize, Serialize};

use super::key::Key;
use crate::camera::MAX_PIXEL_COORDINATE;
use crate::error::{ViewError, require, require_scale_factor};

/// An input event from the window system. Positions and distances are in logical pixels, from the top left of the view:
/// device pixels divided by the scale factor.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// A pointer has moved.
    PointerMoved(Pointer),
    /// A button has gone down. A pen's tip and a finger are [`Button::Primary`].
    PointerDown(Pointer, Button),
    /// A button has come up.
    PointerUp(Pointer, Button),
    /// A pointer has left the view. While one of its buttons is held it stays captured, and this event takes effect
    /// only after the release.
    PointerLeft(PointerId),
    /// The system has taken a pointer away, and no release will follow.
    PointerCancelled(PointerId),
    /// The host has locked the mouse, or freed it. A locked pointer points through the centre of the picture.
    PointerLocked(bool),
    /// The relative motion of the mouse. It counts only while the pointer is locked, and then turns the camera.
    RawMotion(DVec2),
    /// The wheel has turned.
    Wheel(Wheel),
    /// A key has gone down. Repeats are ignored.
    KeyDown(Key),
    /// A key has come up.
    KeyUp(Key),
    /// An axis of a joystick or a 3D mouse, numbered by the host, has this value from −1 to 1. At rest it is 0.
    Axis(u32, f64),
    /// The window has lost the keyboard's focus. Everything is released, and drags are cancelled.
    FocusLost,
    /// The view has another size, or lies on another screen.
    Resized {
        /// Width and height in device pixels.
        size: UVec2,
        /// The device pixel ratio.
        scale_factor: f64,
    },
}

/// One sample of a mouse, a pen or a finger.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Pointer {
    /// Which pointer this is.
    pub id: PointerId,
    /// The position in logical pixels.
    pub position: DVec2,
    /// The pressure, from 0 to 1. Only a pen's is less than 1.
    pub pressure: f64,
}

/// Identifies a pointer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PointerId {
    /// The mouse, or a touchpad.
    Mouse,
    /// A pen.
    Pen,
    /// A finger, with any number that no other finger has at the same time.
    Touch(u64),
}

/// A button of a pointer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Button {
    /// Usually the left button.
    Primary,
    /// Usually the right button, or the button on a pen's barrel.
    Secondary,
    /// The middle button, or the wheel.
    Middle,
    /// Any other button, numbered by the host.
    Other(u16),
}

/// How far a wheel has turned. Positive y is away from the user, and zooms in.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Wheel {
    /// In lines, which are notches.
    Lines(DVec2),
    /// In pixels, as a touchpad gives it. Forty pixels make a line.
    Pixels(DVec2),
    /// Two fingers on a touchpad that can also pinch, in pixels. Positive is right and down. By default this pans.
    Swipe(DVec2),
}

impl Pointer {
    /// The mouse at a position.
    pub fn mouse(position: impl Into<DVec2>) -> Self {
        Self { id: PointerId::Mouse, position: position.into(), pressure: 1.0 }
    }

    /// A pen at a position.
    pub fn pen(position: impl Into<DVec2>, pressure: f64) -> Self {
        Self { id: PointerId::Pen, position: position.into(), pressure }
    }

    /// A finger at a position.
    pub fn touch(finger: u64, position: impl Into<DVec2>) -> Self {
        Self { id: PointerId::Touch(finger), position: position.into(), pressure: 1.0 }
    }
}

impl Wheel {
    pub(crate) const PIXELS_PER_LINE: f64 = 40.0;

    pub(super) fn lines(self) -> DVec2 {
        match self {
            Self::Lines(lines) => lines,
            Self::Pixels(pixels) | Self::Swipe(pixels) => pixels / Self::PIXELS_PER_LINE,
        }
    }
}

impl Event {
    pub(crate) fn pointer_mut(&mut self) -> Option<&mut Pointer> {
        match self {
            Self::PointerMoved(pointer) | Self::PointerDown(pointer, _) | Self::PointerUp(pointer, _) => {
                Some(pointer)
            }
            _ => None,
        }
    }

    pub(super) fn validate(self) -> Result<(), ViewError> {
        let near = |vector: DVec2, what| {
            require(
                vector.abs().cmple(DVec2::splat(MAX_PIXEL_COORDINATE / 2.0)).all(),
                what,
                "finite, and at most 5e8",
            )
        };
        match self {
            Self::PointerMoved(pointer) | Self::PointerDown(pointer, _) | Self::PointerUp(pointer, _) => {
                near(pointer.position, "a pointer's position")?;
                require((0.0..=1.0).contains(&pointer.pressure), "a pen's pressure", "from 0 to 1")
            }
            Self::RawMotion(delta) => near(delta, "a pointer's motion"),
            Self::Wheel(wheel) => near(wheel.lines(), "a wheel's turn"),
            Self::Axis(_, value) => require((-1.0..=1.0).contains(&value), "an axis's value", "from −1 to 1"),
            Self::Resized { scale_factor, .. } => require_scale_factor(scale_factor, "a scale factor"),
            _ => Ok(()),
        }
    }
}
