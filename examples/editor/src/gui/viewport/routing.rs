use pleach::{Event, Key, Modifiers, Pointer, PointerId};

/// Decides which of the window's events the views get, and which belong to the panels.
#[derive(Default)]
pub(super) struct Router {
    /// The buttons that went down over the views.
    held: Vec<(PointerId, pleach::Button)>,
    /// The pointer that the views take to be over them.
    inside: Option<PointerId>,
    controls: Vec<Key>,
}

impl Router {
    pub(super) fn is_dragging(&self) -> bool {
        !self.held.is_empty()
    }

    pub(super) fn route(&mut self, event: Event, is_over: bool, has_keys: bool) -> Option<Event> {
        let is_control = |key: Key| [Modifiers::CTRL, Modifiers::META].contains(&key.modifier());
        let is_theirs = match event {
            Event::PointerMoved(Pointer { id, .. }) if is_over || self.is_dragging() => {
                self.inside = Some(id);
                true
            }
            Event::PointerMoved(_) => return self.inside.take().map(Event::PointerLeft),
            Event::PointerDown(pointer, button) if is_over || self.is_dragging() => {
                self.held.push((pointer.id, button));
                true
            }
            Event::PointerDown(..) => false,
            Event::PointerUp(pointer, button) => {
                self.held.extract_if(.., |held| *held == (pointer.id, button)).count() > 0
            }
            Event::Wheel(_) => is_over,
            Event::KeyDown(key) if key.modifier() != Modifiers::NONE => {
                self.controls.extend(is_control(key).then_some(key));
                true
            }
            // With Ctrl, a letter is a command, and must not also fly the camera.
            Event::KeyDown(key) => {
                has_keys
                    && (self.controls.is_empty()
                        || key.code().ends_with(|c: char| c.is_ascii_digit() && c != '0'))
            }
            Event::KeyUp(key) => {
                self.controls.retain(|&held| held != key);
                true
            }
            Event::PointerCancelled(id) => {
                self.held.retain(|(holder, _)| *holder != id);
                true
            }
            Event::FocusLost => {
                (self.held, self.controls) = Default::default();
                true
            }
            _ => true,
        };
        is_theirs.then_some(event)
    }
}
