use pleach_geometry::glam::DVec2;

use super::Input;
use super::event::{Button, Pointer, PointerId};
use super::signal::Signal;

/// What several fingers at once mean.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
#[non_exhaustive]
pub enum MultiTouch {
    /// A pinch and a pan. The second finger cancels what the first began.
    #[default]
    Pinch,
    /// One pointer that follows their middle, and does not jump when a finger comes or goes.
    Merge,
}

/// The fingers that are down.
#[derive(Debug, Default)]
pub(super) struct Touches {
    fingers: Vec<(u64, DVec2)>,
    /// From their middle to the pointer.
    offset: DVec2,
}

impl Touches {
    pub(super) fn is_empty(&self) -> bool {
        self.fingers.is_empty()
    }

    pub(super) fn has(&self, id: PointerId) -> bool {
        self.fingers.iter().any(|&(finger, _)| id == PointerId::Touch(finger))
    }

    fn middle(&self) -> DVec2 {
        self.fingers.iter().map(|(_, position)| position).sum::<DVec2>() / self.fingers.len() as f64
    }

    fn spread(&self) -> f64 {
        let middle = self.middle();
        self.fingers.iter().map(|(_, position)| position.distance(middle)).sum()
    }
}

impl Input {
    pub(super) fn put_finger_down(&mut self, finger: u64, pointer: Pointer) {
        // Its lifting was lost.
        if self.touches.has(pointer.id) {
            self.cancel();
        }
        self.touches.fingers.push((finger, pointer.position));
        if self.touches.fingers.len() == 1 {
            self.put_button_down(pointer, Button::Primary);
        } else if self.multi_touch == MultiTouch::Pinch && self.has_buttons_down() {
            let fingers = std::mem::take(&mut self.touches);
            self.cancel();
            self.leave();
            self.touches = fingers;
        }
        self.keep_pointer_still();
    }

    pub(super) fn move_finger(&mut self, finger: u64, pointer: Pointer) {
        let Some(index) = self.touches.fingers.iter().position(|&(each, _)| each == finger) else { return };
        let before = self.touches.middle();
        let spread = self.touches.spread();
        if std::mem::replace(&mut self.touches.fingers[index].1, pointer.position) == pointer.position {
            return;
        }
        let center = self.touches.middle();
        let new_spread = self.touches.spread();
        if let Some(merged) = self.pointer {
            self.put_pointer(Pointer { position: center + self.touches.offset, ..merged });
        } else if self.touches.fingers.len() > 1 {
            let scale = if spread.min(new_spread) > 1.0 { new_spread / spread } else { 1.0 };
            self.signals.push(Signal::Pinch { center, pan: center - before, scale });
        }
    }

    pub(super) fn lift_finger(&mut self, finger: u64) {
        if !self.touches.has(PointerId::Touch(finger)) {
            return;
        }
        self.touches.fingers.retain(|&(each, _)| each != finger);
        if self.touches.is_empty() {
            self.lift_button(Button::Primary);
            self.leave();
        }
        self.keep_pointer_still();
    }

    fn keep_pointer_still(&mut self) {
        self.touches.offset =
            self.position().map_or(DVec2::ZERO, |position| position - self.touches.middle());
    }
}
