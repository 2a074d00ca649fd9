use pleach::{Event, Key, Modifiers, Pointer, PointerId};

/// Decides which of the window's events the views get, and which belong to the panels.
#[derive(Default)]
pub(super) struct EventRouter {
    /// The buttons that went down over the views.
    held_buttons: Vec<(PointerId, pleach::Button)>,
    /// The pointer that the views consider to be over them.
    inside: Option<PointerId>,
    held_control_keys: Vec<Key>,
}

impl EventRouter {
    pub(super) fn is_dragging(&self) -> bool {
        !self.held_buttons.is_empty()
    }

    pub(super) fn route(&mut self, event: Event, is_over: bool, has_keyboard_focus: bool) -> Option<Event> {
        let is_control = |key: Key| [Modifiers::CTRL, Modifiers::META].contains(&key.modifier());
        let is_for_views = match event {
            Event::PointerMoved(Pointer { id, .. }) if is_over || self.is_dragging() => {
                self.inside = Some(id);
                true
            }
            Event::PointerMoved(_) => return self.inside.take().map(Event::PointerLeft),
            Event::PointerDown(pointer, button) if is_over || self.is_dragging() => {
                self.held_buttons.push((pointer.id, button));
                true
            }
            Event::PointerDown(..) => false,
            Event::PointerUp(pointer, button) => {
                self.held_buttons.extract_if(.., |held| *held == (pointer.id, button)).count() > 0
            }
            Event::Wheel(_) => is_over,
            Event::KeyDown(key) if key.modifier() != Modifiers::NONE => {
                if is_control(key) {
                    self.held_control_keys.push(key);
                }
                true
            }
            // With Ctrl, a letter is a command, and must not also fly the camera.
            Event::KeyDown(_) => has_keyboard_focus && self.held_control_keys.is_empty(),
            Event::KeyUp(key) => {
                self.held_control_keys.retain(|&held| held != key);
                true
            }
            Event::PointerCancelled(id) => {
                self.held_buttons.retain(|(holder, _)| *holder != id);
                true
            }
            Event::FocusLost => {
                self.held_buttons.clear();
                self.held_control_keys.clear();
                true
            }
            _ => true,
        };
        is_for_views.then_some(event)
    }
}
