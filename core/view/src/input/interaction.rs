//! The pointer events that nodes ask for.

use pleach_scene::{Edit, NodeId, Scene, SceneError, Value};
use serde::{Deserialize, Serialize};

use super::bindings::Source;
use super::event::Button;
use super::pointer_event::PointerEventKind;
use super::signal::Press;

/// The pointer events that a node handles, in all its instances.
///
/// An interaction is stored as the node's attribute `pleach:interaction`, so it is undone, copied and saved with the
/// node.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Interaction {
    /// The events that the node handles.
    pub triggers: Vec<Trigger>,
    /// Whether the node also handles events for the parts below it that do not handle them themselves. In a segment on
    /// the screen, every group does.
    pub is_container: bool,
}

/// One kind of event that a node handles.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Trigger {
    /// The kind of event.
    pub kind: PointerEventKind,
    /// What must be pressed. `Enter` and `Leave` ignore it.
    pub cause: Cause,
    /// What a tooltip says while the pointer is over the node.
    pub hover_text: String,
    /// How far from the eye the hit may be. By default, any distance.
    pub max_distance: Option<f64>,
    /// Whether augmentations should show that the node can be used. By default they should.
    pub shows_feedback: bool,
}

/// What must be pressed for a [`Trigger`].
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Cause {
    /// A button of the pointer.
    Button(Button),
    /// Whatever is bound to the action with this name, which may be a key or the wheel.
    Action(String),
}

impl Interaction {
    const KEY: &str = "pleach:interaction";

    /// An interaction with these triggers.
    pub fn new(triggers: impl IntoIterator<Item: Into<Trigger>>) -> Self {
        Self { triggers: triggers.into_iter().map(Into::into).collect(), is_container: false }
    }

    /// Sets [`is_container`](Self::is_container).
    #[must_use]
    pub fn container(self) -> Self {
        Self { is_container: true, ..self }
    }

    /// The interaction of a node, if it has one. Views ignore an attribute for which this fails.
    pub fn of(scene: &Scene, node: NodeId) -> Result<Option<Self>, SceneError> {
        scene.attribute(node, Self::KEY)?.map(Value::deserialized).transpose()
    }

    /// Assigns the interaction to a node, in place of any other. An interaction with no triggers removes the attribute.
    pub fn assign(&self, edit: &mut Edit<'_>, node: NodeId) -> Result<(), SceneError> {
        if self.triggers.is_empty() {
            return edit.remove_attribute(node, Self::KEY);
        }
        edit.set_attribute(node, Self::KEY, Value::serialized(self)?)
    }
}

impl Trigger {
    /// A trigger for the primary button, at any distance and with no text.
    pub fn new(kind: PointerEventKind) -> Self {
        let cause = Cause::Button(Button::Primary);
        Self { kind, cause, hover_text: String::new(), max_distance: None, shows_feedback: true }
    }

    /// Makes a button the cause.
    #[must_use]
    pub fn with_button(self, button: Button) -> Self {
        Self { cause: Cause::Button(button), ..self }
    }

    /// Makes an action the cause.
    #[must_use]
    pub fn with_action(self, action: impl Into<String>) -> Self {
        Self { cause: Cause::Action(action.into()), ..self }
    }

    /// Sets [`hover_text`](Self::hover_text).
    #[must_use]
    pub fn with_hover_text(self, text: impl Into<String>) -> Self {
        Self { hover_text: text.into(), ..self }
    }

    /// Sets [`max_distance`](Self::max_distance).
    #[must_use]
    pub fn with_max_distance(self, distance: f64) -> Self {
        Self { max_distance: Some(distance), ..self }
    }

    /// Sets [`shows_feedback`](Self::shows_feedback).
    #[must_use]
    pub fn with_feedback(self, shows_feedback: bool) -> Self {
        Self { shows_feedback, ..self }
    }
}

impl From<PointerEventKind> for Trigger {
    fn from(kind: PointerEventKind) -> Self {
        Self::new(kind)
    }
}

impl Cause {
    /// The analog value of a press, if the press matches this cause.
    pub(crate) fn value_in(&self, press: &Press) -> Option<f64> {
        match self {
            Self::Button(button) => (press.source == Source::Button(*button)).then_some(press.value),
            Self::Action(action) => press.value_of(action),
        }
    }
}
