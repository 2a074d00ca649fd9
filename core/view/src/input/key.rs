use std::fmt;
use std::ops::BitOr;

use serde::{Deserialize, Serialize};

macro_rules! keys {
    ($($key:ident)*) => {
        /// A physical key, by its place on the keyboard, whatever the layout prints on it. The names are the `code`
        /// values of the W3C's UI Events, which window libraries share.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        #[expect(missing_docs, reason = "the names are those of the standard")]
        pub enum Key { $($key),* }

        impl Key {
            /// The key with this code, such as `"KeyW"`.
            pub fn from_code(code: &str) -> Option<Self> {
                match code {
                    $(stringify!($key) => Some(Self::$key),)*
                    _ => None,
                }
            }

            /// The key's code.
            pub fn code(self) -> &'static str {
                match self { $(Self::$key => stringify!($key)),* }
            }
        }
    };
}

keys! {
    KeyA KeyB KeyC KeyD KeyE KeyF KeyG KeyH KeyI KeyJ KeyK KeyL KeyM KeyN KeyO KeyP KeyQ KeyR KeyS KeyT KeyU
    KeyV KeyW KeyX KeyY KeyZ
    Digit0 Digit1 Digit2 Digit3 Digit4 Digit5 Digit6 Digit7 Digit8 Digit9
    Backquote Backslash BracketLeft BracketRight Comma Equal IntlBackslash IntlRo IntlYen Minus Period Quote
    Semicolon Slash
    AltLeft AltRight ControlLeft ControlRight MetaLeft MetaRight ShiftLeft ShiftRight
    Backspace CapsLock ContextMenu Enter Escape Pause PrintScreen ScrollLock Space Tab
    ArrowDown ArrowLeft ArrowRight ArrowUp Delete End Home Insert PageDown PageUp
    Numpad0 Numpad1 Numpad2 Numpad3 Numpad4 Numpad5 Numpad6 Numpad7 Numpad8 Numpad9
    NumLock NumpadAdd NumpadComma NumpadDecimal NumpadDivide NumpadEnter NumpadEqual NumpadMultiply
    NumpadSubtract
    F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 F13 F14 F15 F16 F17 F18 F19 F20 F21 F22 F23 F24
}

/// Modifier keys: any of Shift, Ctrl, Alt and Meta, from either side of the keyboard. Join them with `|`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default, Serialize, Deserialize)]
pub struct Modifiers(u8);

impl Key {
    /// The modifier that this key is, or none.
    pub fn modifier(self) -> Modifiers {
        match self {
            Self::ShiftLeft | Self::ShiftRight => Modifiers::SHIFT,
            Self::ControlLeft | Self::ControlRight => Modifiers::CTRL,
            Self::AltLeft | Self::AltRight => Modifiers::ALT,
            Self::MetaLeft | Self::MetaRight => Modifiers::META,
            _ => Modifiers::NONE,
        }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.code())
    }
}

impl Modifiers {
    /// No modifier.
    pub const NONE: Self = Self(0);
    /// Shift.
    pub const SHIFT: Self = Self(1);
    /// Control.
    pub const CTRL: Self = Self(2);
    /// Alt, or Option.
    pub const ALT: Self = Self(4);
    /// The Command or Windows key.
    pub const META: Self = Self(8);

    /// Whether all of `other` are among these.
    pub fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    pub(super) fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl BitOr for Modifiers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
