//! The page's events as the library's.

use pleach::glam::DVec2;
use pleach::interop::{Result, SharedView, mouse_preset};
use pleach::{Button, Event, Key, Modifiers, Pointer, Wheel, actions};
use serde::Deserialize;

use crate::wire::Name;

/// Positions are in CSS pixels. The modifiers come with each event.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Input {
    Move(Contact),
    Down(Contact, Name<Button>),
    Up(Contact, Name<Button>),
    Leave(Contact),
    Cancel(Contact),
    /// In notches.
    Wheel([f64; 2]),
    Key(String, bool),
    Blur(),
}

#[derive(Deserialize)]
pub(crate) struct Contact {
    kind: String,
    id: u32,
    at: [f64; 2],
    pressure: f64,
}

/// By default the primary button also orbits, as in other viewers of the web. With Shift it draws a band.
pub(super) fn set_mouse(view: &SharedView, preset: &str) -> Result<()> {
    let mut bindings = mouse_preset(preset)?;
    if preset == "default" {
        bindings.bind(actions::ORBIT, Button::Primary);
    }
    view.with(|view, _| {
        *view.bindings_mut() = bindings;
        Ok(())
    })
}

impl From<Contact> for Pointer {
    fn from(Contact { kind, id, at, pressure }: Contact) -> Self {
        match &*kind {
            "touch" => Self::touch(id.into(), at),
            "pen" => Self::pen(at, pressure),
            _ => Self::mouse(at),
        }
    }
}

impl Input {
    /// Whether this can finish a measurement or a drag.
    pub(super) fn is_ending(&self) -> bool {
        matches!(self, Self::Up(..) | Self::Cancel(_) | Self::Key(..) | Self::Blur())
    }

    pub(super) fn push_to(self, view: &SharedView, modifiers: &[Name<Modifiers>]) -> Result<()> {
        view.set_modifiers(modifiers.iter().fold(Modifiers::NONE, |all, own| all | own.0))?;
        view.push(match self {
            Self::Move(contact) => Event::PointerMoved(contact.into()),
            Self::Down(contact, button) => Event::PointerDown(contact.into(), button.0),
            Self::Up(contact, button) => Event::PointerUp(contact.into(), button.0),
            Self::Leave(contact) => Event::PointerLeft(Pointer::from(contact).id),
            Self::Cancel(contact) => Event::PointerCancelled(Pointer::from(contact).id),
            Self::Wheel(notches) => Event::Wheel(Wheel::Lines(DVec2::from(notches))),
            Self::Key(code, is_down) => {
                match Key::from_code(&code).filter(|key| key.modifier() == Modifiers::NONE) {
                    Some(key) if is_down => Event::KeyDown(key),
                    Some(key) => Event::KeyUp(key),
                    None => return Ok(()),
                }
            }
            Self::Blur() => Event::FocusLost,
        })
    }
}
