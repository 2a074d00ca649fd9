//! Translates events to signals, and keeps the input state up to date.

use std::sync::Arc;

use pleach_geometry::glam::DVec2;

use super::Input;
use super::bindings::{Source, actions};
use super::event::{Button, Event, Pointer, PointerId, Wheel};
use super::key::Modifiers;
use super::signal::{Press, Signal};
use super::touch::MultiTouch;
use crate::camera::Lens;

impl Input {
    /// Updates the state for one event, and returns the event's signals.
    pub(crate) fn translate(&mut self, mut event: Event, is_continued: bool, lens: &Lens) -> Vec<Signal> {
        let center = lens.center();
        self.samples.extend(event.pointer_mut().copied());
        self.keep_locked(center);
        match event {
            Event::PointerMoved(pointer) if self.accepts(pointer.id) => {
                self.is_leaving &= !lens.contains(pointer.position);
                self.move_pointer(pointer);
            }
            Event::PointerDown(pointer, button) if self.accepts(pointer.id) => match pointer.id {
                PointerId::Touch(finger) => self.press_finger(finger, pointer),
                _ => self.press_button(pointer, button),
            },
            Event::PointerUp(pointer, button) if self.accepts(pointer.id) => {
                self.move_pointer(pointer);
                match pointer.id {
                    PointerId::Touch(finger) => self.release_finger(finger),
                    _ => self.release_button(button),
                }
            }
            Event::PointerLeft(id) if self.is_in_use(id) => self.leave(),
            Event::PointerCancelled(id) if self.is_in_use(id) || self.touches.has(id) => {
                self.cancel();
                self.leave();
            }
            Event::RawMotion(delta) if self.is_locked => {
                self.signals.push(Signal::Move { position: center, delta, is_superseded: false })
            }
            Event::PointerLocked(is_locked) => {
                // A locked view accepts only the mouse, so the release of another pointer would never come.
                if is_locked && self.is_captured() && !self.is_in_use(PointerId::Mouse) {
                    self.cancel();
                }
                self.is_locked = is_locked;
                self.keep_locked(center);
            }
            Event::Wheel(wheel) => self.turn_wheel(wheel),
            Event::KeyDown(key) if self.keys.press(key) => self.press(key.into(), 1.0),
            Event::KeyUp(key) if self.keys.release(key) => self.release(key.into()),
            Event::Axis(axis, value) => {
                match (self.axes.insert(axis, value).unwrap_or_default() != 0.0, value != 0.0) {
                    (false, true) => self.press(Source::Axis(axis), value),
                    (true, false) => self.release(Source::Axis(axis)),
                    _ => {}
                }
            }
            Event::FocusLost => {
                self.keys.release_all();
                self.axes.clear();
                self.release_actions(|_| true);
                self.cancel();
            }
            _ => {}
        }
        if let [Signal::Move { is_superseded, .. }] = &mut self.signals[..] {
            *is_superseded = is_continued;
        }
        std::mem::take(&mut self.signals)
    }

    pub(crate) fn keep_locked(&mut self, center: DVec2) {
        if self.is_locked {
            self.pointer = Some(Pointer::mouse(center));
            self.is_leaving = false;
        }
    }

    /// Palm rejection: a palm on the screen must not disturb the pen, nor a nudged mouse the fingers.
    fn accepts(&self, id: PointerId) -> bool {
        let is_touch = matches!(id, PointerId::Touch(_));
        match self.touches.is_empty() {
            _ if self.is_locked => id == PointerId::Mouse,
            true => !self.has_buttons_down() || self.is_in_use(id),
            false => is_touch,
        }
    }

    /// Whether this mouse or pen is the current pointer. A finger leaves by lifting.
    fn is_in_use(&self, id: PointerId) -> bool {
        self.touches.is_empty() && self.pointer.is_some_and(|pointer| pointer.id == id)
    }

    fn move_pointer(&mut self, pointer: Pointer) {
        match pointer.id {
            PointerId::Touch(finger) => self.move_finger(finger, pointer),
            _ if self.is_locked => {}
            _ => self.set_pointer(pointer),
        }
    }

    fn set_pointer(&mut self, pointer: Pointer) {
        let before = self.pointer.replace(pointer).map(|old| old.position);
        let position = pointer.position;
        if before != Some(position) {
            self.signals.push(Signal::Move {
                position,
                delta: position - before.unwrap_or(position),
                is_superseded: false,
            });
        }
    }

    fn press_button(&mut self, pointer: Pointer, button: Button) {
        // The button's release was lost.
        if self.buttons.is_held(&button) {
            self.cancel();
        }
        if !self.is_locked {
            self.set_pointer(pointer);
        }
        self.buttons.press(button);
        self.press(button.into(), self.value_of(button.into()));
    }

    fn release_button(&mut self, button: Button) {
        if self.buttons.release(button) {
            self.release(button.into());
            self.finish_leaving();
        }
    }

    fn leave(&mut self) {
        self.is_leaving = !self.is_locked;
        self.finish_leaving();
    }

    fn finish_leaving(&mut self) {
        if self.is_leaving && !self.has_buttons_down() {
            self.is_leaving = false;
            if self.pointer.take().is_some() {
                self.signals.push(Signal::Leave);
            }
        }
    }

    fn cancel(&mut self) {
        self.is_leaving |= !std::mem::take(&mut self.touches).is_empty();
        self.buttons.release_all();
        self.release_actions(|source| matches!(source, Source::Button(_)));
        self.signals.push(Signal::Cancel);
        self.finish_leaving();
    }

    fn turn_wheel(&mut self, wheel: Wheel) {
        self.wheel += wheel.lines();
        let sources = match wheel {
            Wheel::Swipe(_) => [Source::SwipeSideways, Source::Swipe],
            _ => [Source::WheelSideways, Source::Wheel],
        };
        for (source, value) in sources.into_iter().zip(wheel.lines().to_array()) {
            if value != 0.0 {
                self.press(source, value);
                for (_, action, scale) in self.held_actions.iter().filter(|(held, ..)| *held == source) {
                    *self.wheel_values.entry(Arc::clone(action)).or_default() += value * scale;
                }
                self.release(source);
            }
        }
    }

    fn press(&mut self, source: Source, value: f64) {
        let press =
            Press { source, value, position: self.position(), actions: self.actions_of(source).collect() };
        // Whatever modifiers a drag began with, they do not keep it from being cancelled.
        let is_cancel = self
            .bindings
            .of(actions::CANCEL)
            .iter()
            .any(|binding| binding.source == source && self.modifiers().contains(binding.modifiers));
        if is_cancel && self.buttons.held().any(|&button| source != button.into()) {
            return self.cancel();
        }
        if is_cancel && !self.has_buttons_down() {
            self.signals.push(Signal::Cancel);
        }
        for (action, scale) in &press.actions {
            self.actions.press(Arc::clone(action));
            self.held_actions.push((source, Arc::clone(action), *scale));
        }
        self.signals.push(Signal::Press(press));
    }

    fn release(&mut self, source: Source) {
        self.release_actions(|held| held == source);
        self.signals.push(Signal::Release(source));
    }

    fn actions_of(&self, source: Source) -> impl Iterator<Item = (Arc<str>, f64)> {
        let own = if let Source::Key(key) = source { key.modifier() } else { Modifiers::NONE };
        let matching = |source| self.bindings.matching(source, self.modifiers().without(own));
        let is_finger = source == Button::Primary.into() && !self.touches.is_empty();
        let bound =
            if is_finger && matching(Source::Touch).next().is_some() { Source::Touch } else { source };
        matching(bound).map(|(action, scale)| (action.into(), scale))
    }

    fn press_finger(&mut self, finger: u64, pointer: Pointer) {
        // The finger's release was lost.
        if self.touches.has(pointer.id) {
            self.cancel();
        }
        self.touches.fingers.push((finger, pointer.position));
        if self.touches.fingers.len() == 1 {
            self.press_button(pointer, Button::Primary);
        } else if self.multi_touch == MultiTouch::Pinch && self.has_buttons_down() {
            let fingers = std::mem::take(&mut self.touches);
            self.cancel();
            self.leave();
            self.touches = fingers;
        }
        self.keep_pointer_still();
    }

    fn move_finger(&mut self, finger: u64, pointer: Pointer) {
        let Some(index) = self.touches.fingers.iter().position(|&(each, _)| each == finger) else { return };
        let before = self.touches.centroid();
        let spread = self.touches.spread();
        if std::mem::replace(&mut self.touches.fingers[index].1, pointer.position) == pointer.position {
            return;
        }
        let center = self.touches.centroid();
        let new_spread = self.touches.spread();
        if let Some(merged) = self.pointer {
            self.set_pointer(Pointer { position: center + self.touches.offset, ..merged });
        } else if self.touches.fingers.len() > 1 {
            let scale = if spread.min(new_spread) > 1.0 { new_spread / spread } else { 1.0 };
            self.signals.push(Signal::Pinch { center, pan: center - before, scale });
        }
    }

    fn release_finger(&mut self, finger: u64) {
        if !self.touches.has(PointerId::Touch(finger)) {
            return;
        }
        self.touches.fingers.retain(|&(each, _)| each != finger);
        if self.touches.is_empty() {
            self.release_button(Button::Primary);
            self.leave();
        }
        self.keep_pointer_still();
    }

    fn keep_pointer_still(&mut self) {
        self.touches.offset =
            self.position().map_or(DVec2::ZERO, |position| position - self.touches.centroid());
    }
}
