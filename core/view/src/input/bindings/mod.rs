//! Key and button bindings: which input triggers which action.

pub mod actions;
mod presets;

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::event::Button;
use super::key::{Key, Modifiers};

/// A physical input: something that can be pressed, turned or pushed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Source {
    /// A key.
    Key(Key),
    /// A button of the pointer. Its value is a pen's pressure.
    Button(Button),
    /// A finger. Where no binding has this source, a finger is the primary button.
    Touch,
    /// The wheel. Its value is in lines, and lasts for the tick.
    Wheel,
    /// The wheel's sideways motion.
    WheelSideways,
    /// A [swipe](crate::Wheel::Swipe) down a touchpad. Its value is as the wheel's.
    Swipe,
    /// A swipe to the right.
    SwipeSideways,
    /// An axis that the host has numbered.
    Axis(u32),
}

impl Source {
    /// Whether the source moves in steps, and is never held.
    pub(crate) fn is_scroll(self) -> bool {
        matches!(self, Self::Wheel | Self::WheelSideways | Self::Swipe | Self::SwipeSideways)
    }
}

/// An input that triggers an action: a source with modifiers.
///
/// Ctrl, Alt and Meta must be held exactly as the binding says, so that Ctrl+S does not also do what S does. Shift may
/// be held besides, unless another binding of the same source asks for it. Modifiers count at the moment of the press.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Binding {
    /// What is pressed.
    pub source: Source,
    /// The modifiers that must be held.
    pub modifiers: Modifiers,
    /// Multiplies the source's value. It is 1 by default, and −1 for the opposite direction.
    pub scale: f64,
}

/// The input map: named actions, each with any number of bindings. An application adds its own beside
/// [Pleach's](crate::actions), and can store them all with serde.
///
/// The default is [`two_buttons`](Self::two_buttons).
///
/// ```
/// use pleach::{Binding, Bindings, Button, Modifiers, actions};
///
/// let mut bindings = Bindings::default();
/// bindings.unbind(actions::ORBIT);
/// bindings.bind(actions::ORBIT, Binding::new(Button::Middle).with_modifiers(Modifiers::SHIFT));
/// assert_eq!(bindings.of(actions::ORBIT).len(), 1);
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Bindings(BTreeMap<String, Vec<Binding>>);

impl Binding {
    /// A binding with no modifiers.
    pub fn new(source: impl Into<Source>) -> Self {
        Self { source: source.into(), modifiers: Modifiers::NONE, scale: 1.0 }
    }

    /// Sets [`modifiers`](Self::modifiers).
    #[must_use]
    pub fn with_modifiers(self, modifiers: Modifiers) -> Self {
        Self { modifiers, ..self }
    }

    /// Sets [`scale`](Self::scale).
    #[must_use]
    pub fn with_scale(self, scale: f64) -> Self {
        Self { scale, ..self }
    }
}

impl Bindings {
    /// No bindings at all.
    pub fn none() -> Self {
        Self(BTreeMap::new())
    }

    /// Gives an action one more binding. A binding of this action with the same source and modifiers is replaced, and
    /// the bindings of other actions stay.
    pub fn bind(&mut self, action: &str, binding: impl Into<Binding>) {
        let binding = binding.into();
        let all = self.0.entry(action.into()).or_default();
        all.retain(|old| (old.source, old.modifiers) != (binding.source, binding.modifiers));
        all.push(binding);
    }

    /// Takes all of an action's bindings away.
    pub fn unbind(&mut self, action: &str) {
        self.0.remove(action);
    }

    /// Keeps only the bindings that `keep` accepts, as when a key is to be freed for another action.
    pub fn retain(&mut self, mut keep: impl FnMut(&str, &Binding) -> bool) {
        for (action, all) in &mut self.0 {
            all.retain(|binding| keep(action, binding));
        }
    }

    /// An action's bindings.
    pub fn of(&self, action: &str) -> &[Binding] {
        self.0.get(action).map_or(&[], Vec::as_slice)
    }

    /// Every binding with its action, ordered by action.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Binding)> {
        self.0.iter().flat_map(|(action, all)| all.iter().map(move |binding| (action.as_str(), binding)))
    }

    /// The actions that a press starts, each with its scale.
    pub(super) fn matching(&self, source: Source, held: Modifiers) -> impl Iterator<Item = (&str, f64)> {
        let with = move |modifiers| {
            self.iter().filter(move |(_, each)| (each.source, each.modifiers) == (source, modifiers))
        };
        let modifiers = if with(held).next().is_some() { held } else { held.without(Modifiers::SHIFT) };
        with(modifiers).map(|(action, binding)| (action, binding.scale))
    }
}

/// In English, as in "Ctrl+E" or "Right button". Keys are named as on a US keyboard.
impl fmt::Display for Binding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use Modifiers as Held;
        for (modifier, name) in [
            (Held::CTRL, if cfg!(target_vendor = "apple") { "Cmd" } else { "Ctrl" }),
            (Held::ALT, "Alt"),
            (Held::SHIFT, "Shift"),
            (Held::META, "Meta"),
        ] {
            if self.modifiers.contains(modifier) {
                write!(f, "{name}+")?;
            }
        }
        match self.source {
            Source::Key(key) => f.write_str(key.code().trim_start_matches("Key").trim_start_matches("Digit")),
            Source::Button(Button::Primary) => f.write_str("Left button"),
            Source::Button(Button::Secondary) => f.write_str("Right button"),
            Source::Button(Button::Middle) => f.write_str("Middle button"),
            Source::Button(Button::Other(number)) => write!(f, "Button {number}"),
            Source::Touch => f.write_str("Touch"),
            Source::Wheel => f.write_str("Wheel"),
            Source::Swipe => f.write_str("Swipe"),
            Source::SwipeSideways => f.write_str("Sideways swipe"),
            Source::WheelSideways => f.write_str("Sideways wheel"),
            Source::Axis(number) => write!(f, "Axis {number}"),
        }
    }
}

impl From<Key> for Source {
    fn from(key: Key) -> Self {
        Self::Key(key)
    }
}

impl From<Button> for Source {
    fn from(button: Button) -> Self {
        Self::Button(button)
    }
}

impl<T: Into<Source>> From<T> for Binding {
    fn from(source: T) -> Self {
        Self::new(source)
    }
}
