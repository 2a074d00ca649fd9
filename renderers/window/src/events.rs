use pleach_geometry::glam::{DVec2, UVec2};
use pleach_view::{Button, Event, Key, Pointer, PointerId, Wheel};
use winit::dpi::PhysicalPosition;
use winit::event::{MouseButton, MouseScrollDelta, Touch, TouchPhase, WindowEvent};
use winit::keyboard::{KeyCode, PhysicalKey};

/// The touchpad pinch that counts as one notch of the wheel.
const PINCH_PER_WHEEL_LINE: f64 = 0.12;

/// Translates winit's events into a view's. It keeps the state that winit reports only when it changes.
#[derive(Debug)]
pub(crate) struct EventTranslator {
    /// On macOS, Command takes the place of Ctrl, and a touchpad pinches to zoom.
    pub(crate) is_mac: bool,
    pub(crate) size: UVec2,
    pub(crate) scale_factor: f64,
    /// In physical pixels, so that it stays right when the scale factor changes.
    pub(crate) mouse: PhysicalPosition<f64>,
}

impl EventTranslator {
    pub(crate) fn resized(&self) -> Event {
        Event::Resized { size: self.size, scale_factor: self.scale_factor }
    }

    pub(crate) fn translate(&mut self, event: &WindowEvent) -> Option<Event> {
        Some(match *event {
            WindowEvent::Resized(size) => {
                self.size = UVec2::new(size.width, size.height);
                self.resized()
            }
            WindowEvent::ScaleFactorChanged { scale_factor, .. } => {
                self.scale_factor = scale_factor;
                self.resized()
            }
            WindowEvent::Focused(false) => Event::FocusLost,
            WindowEvent::CursorMoved { position, .. } => {
                self.mouse = position;
                Event::PointerMoved(Pointer::mouse(self.logical(position)))
            }
            WindowEvent::CursorLeft { .. } => Event::PointerLeft(PointerId::Mouse),
            WindowEvent::MouseInput { state, button, .. } => {
                let event = if state.is_pressed() { Event::PointerDown } else { Event::PointerUp };
                event(Pointer::mouse(self.logical(self.mouse)), button_of(button))
            }
            WindowEvent::MouseWheel { delta, .. } => Event::Wheel(match delta {
                MouseScrollDelta::LineDelta(x, y) => Wheel::Lines(DVec2::new(x.into(), y.into())),
                MouseScrollDelta::PixelDelta(pixels) if self.is_mac => Wheel::Swipe(self.logical(pixels)),
                MouseScrollDelta::PixelDelta(pixels) => Wheel::Pixels(self.logical(pixels)),
            }),
            WindowEvent::PinchGesture { delta, .. } if delta.is_finite() => {
                Event::Wheel(Wheel::Lines(DVec2::Y * delta / PINCH_PER_WHEEL_LINE))
            }
            WindowEvent::Touch(Touch { phase, location, id, .. }) => {
                let finger = Pointer::touch(id, self.logical(location));
                match phase {
                    TouchPhase::Started => Event::PointerDown(finger, Button::Primary),
                    TouchPhase::Moved => Event::PointerMoved(finger),
                    TouchPhase::Ended => Event::PointerUp(finger, Button::Primary),
                    TouchPhase::Cancelled => Event::PointerCancelled(finger.id),
                }
            }
            WindowEvent::KeyboardInput { ref event, is_synthetic, .. } => {
                let key = key_of(event.physical_key, self.is_mac)?;
                match event.state.is_pressed() {
                    // A key that was down before the window had the focus was meant for another window.
                    true if is_synthetic && key.modifier() == Default::default() => return None,
                    true => Event::KeyDown(key),
                    false => Event::KeyUp(key),
                }
            }
            _ => return None,
        })
    }

    fn logical(&self, position: PhysicalPosition<f64>) -> DVec2 {
        DVec2::new(position.x, position.y) / self.scale_factor
    }
}

fn button_of(button: MouseButton) -> Button {
    match button {
        MouseButton::Left => Button::Primary,
        MouseButton::Right => Button::Secondary,
        MouseButton::Middle => Button::Middle,
        // The numbers of these buttons in X11.
        MouseButton::Back => Button::Other(8),
        MouseButton::Forward => Button::Other(9),
        MouseButton::Other(number) => Button::Other(number),
    }
}

fn key_of(key: PhysicalKey, is_mac: bool) -> Option<Key> {
    match key {
        PhysicalKey::Code(KeyCode::SuperLeft) => Some(if is_mac { Key::ControlLeft } else { Key::MetaLeft }),
        PhysicalKey::Code(KeyCode::SuperRight) => {
            Some(if is_mac { Key::ControlRight } else { Key::MetaRight })
        }
        PhysicalKey::Code(KeyCode::ControlLeft) if is_mac => Some(Key::MetaLeft),
        PhysicalKey::Code(KeyCode::ControlRight) if is_mac => Some(Key::MetaRight),
        // winit and Pleach both name keys by their W3C codes.
        PhysicalKey::Code(code) => Key::from_code(&format!("{code:?}")),
        PhysicalKey::Unidentified(_) => None,
    }
}

#[cfg(test)]
mod tests {
    use winit::event::{DeviceId, ElementState};

    use super::*;

    #[test]
    fn positions_become_logical_and_a_press_is_where_the_mouse_was() {
        let mut translator =
            EventTranslator { is_mac: false, size: UVec2::ONE, scale_factor: 2.0, mouse: Default::default() };
        let device_id = DeviceId::dummy();
        let position = PhysicalPosition::new(30.0, 50.0);
        let mouse = Pointer::mouse([15.0, 25.0]);
        let finger = Pointer::touch(7, [15.0, 25.0]);
        let touch =
            |phase| WindowEvent::Touch(Touch { device_id, phase, location: position, force: None, id: 7 });
        let delta = MouseScrollDelta::PixelDelta(position);
        for (event, expected) in [
            (WindowEvent::CursorMoved { device_id, position }, Event::PointerMoved(mouse)),
            (
                WindowEvent::MouseInput {
                    device_id,
                    state: ElementState::Pressed,
                    button: MouseButton::Right,
                },
                Event::PointerDown(mouse, Button::Secondary),
            ),
            (
                WindowEvent::MouseWheel { device_id, delta, phase: TouchPhase::Moved },
                Event::Wheel(Wheel::Pixels(mouse.position)),
            ),
            (touch(TouchPhase::Started), Event::PointerDown(finger, Button::Primary)),
            (touch(TouchPhase::Cancelled), Event::PointerCancelled(finger.id)),
            (
                WindowEvent::Resized([640, 0].into()),
                Event::Resized { size: UVec2::new(640, 0), scale_factor: 2.0 },
            ),
            (WindowEvent::Focused(false), Event::FocusLost),
        ] {
            assert_eq!(translator.translate(&event), Some(expected));
        }
    }

    #[test]
    fn keys_keep_their_places() {
        let codes =
            [KeyCode::KeyW, KeyCode::Numpad7, KeyCode::BracketLeft, KeyCode::SuperLeft, KeyCode::Eject];
        let expected =
            [Some(Key::KeyW), Some(Key::Numpad7), Some(Key::BracketLeft), Some(Key::MetaLeft), None];
        assert_eq!(codes.map(|code| key_of(code.into(), false)), expected);
    }

    #[test]
    fn on_a_mac_command_is_ctrl_and_two_fingers_swipe() {
        let keys = [KeyCode::SuperLeft, KeyCode::ControlLeft].map(|code| key_of(code.into(), true));
        assert_eq!(keys, [Some(Key::ControlLeft), Some(Key::MetaLeft)]);
        let mut translator =
            EventTranslator { is_mac: true, size: UVec2::ONE, scale_factor: 2.0, mouse: Default::default() };
        let delta = MouseScrollDelta::PixelDelta(PhysicalPosition::new(4.0, 6.0));
        let event = WindowEvent::MouseWheel { device_id: DeviceId::dummy(), delta, phase: TouchPhase::Moved };
        assert_eq!(translator.translate(&event), Some(Event::Wheel(Wheel::Swipe(DVec2::new(2.0, 3.0)))));
    }
}
