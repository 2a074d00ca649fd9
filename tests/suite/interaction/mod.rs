//! Views, driven by synthetic events and a synthetic clock.

mod custom_tool;
mod dragging;
mod input;
mod navigating;
mod pointer_events;
pub(crate) mod random_input;
mod selecting;
mod ticks;
mod view_stacks;

use std::time::{Duration, Instant};

use pleach::glam::{DVec2, DVec3};
use pleach::{Button, Document, Event, Instance, Key, Pointer, PointerEvent, Projection, Scene, View};

use crate::scenes::{at, cube, place, view_from_above};

/// A minimal host: a document, a view of 400 by 400 pixels, and a clock.
pub(crate) struct TestHost {
    pub(crate) document: Document,
    pub(crate) view: View,
    pub(crate) now: Instant,
}

impl TestHost {
    /// The view looks down z, with one unit to a pixel.
    pub(crate) fn new(scene: Scene) -> Self {
        let view = view_from_above(400, Projection::Orthographic);
        Self { document: Document::new(scene), view, now: Instant::now() }
    }

    /// Cubes of side 40 at the pixels (100, 200), (200, 200) and (300, 200).
    pub(crate) fn with_three_cubes() -> (Self, [Instance; 3]) {
        let mut scene = Scene::new();
        let cubes = [-100.0, 0.0, 100.0].map(|x| place(&mut scene, cube(40.0), at(x, 0.0, 0.0)));
        (Self::new(scene), cubes)
    }

    pub(crate) fn scene(&self) -> &Scene {
        self.document.scene()
    }

    /// Sends the events in one tick.
    pub(crate) fn send(&mut self, events: impl IntoIterator<Item = Event>) -> Vec<PointerEvent> {
        events.into_iter().for_each(|event| self.view.push_at(event, self.now).unwrap());
        self.view.tick(&mut self.document, self.now).unwrap()
    }

    /// Advances the clock, and ticks `rate` times a second.
    pub(crate) fn wait(&mut self, seconds: f64, rate: f64) {
        let end = self.now + Duration::from_secs_f64(seconds);
        while self.now < end {
            self.now = end.min(self.now + Duration::from_secs_f64(rate.recip()));
            self.send([]);
        }
    }

    /// Presses the keys in order, releases them, and waits for any camera flight to end.
    pub(crate) fn press_keys(&mut self, keys: &[Key]) {
        self.send(keys.iter().copied().map(Event::KeyDown).chain(keys.iter().copied().map(Event::KeyUp)));
        self.wait(0.4, 30.0);
    }

    pub(crate) fn holding(&mut self, key: Key, events: impl IntoIterator<Item = Event>) {
        self.send([Event::KeyDown(key)].into_iter().chain(events).chain([Event::KeyUp(key)]));
    }

    /// Makes a frame if one is needed, and says whether it was.
    pub(crate) fn draw_if_needed(&mut self) -> bool {
        self.view.needs_frame(self.document.scene())
            && self.view.frame(self.document.scene()).map(|_| true).unwrap()
    }

    pub(crate) fn selected(&self) -> Vec<Instance> {
        self.scene().selection().iter().cloned().collect()
    }

    pub(crate) fn pixel_of(&self, point: impl Into<DVec3>) -> DVec2 {
        self.view.lens().project(point.into()).unwrap().pixel
    }

    pub(crate) fn position_of(&self, instance: &Instance) -> DVec3 {
        self.scene().world_transform(&self.scene().follow(instance).unwrap()).unwrap().translation
    }
}

pub(crate) fn to(position: impl Into<DVec2>) -> Event {
    Event::PointerMoved(Pointer::mouse(position))
}

pub(crate) fn down(position: impl Into<DVec2>) -> Event {
    Event::PointerDown(Pointer::mouse(position), Button::Primary)
}

pub(crate) fn up(position: impl Into<DVec2>) -> Event {
    Event::PointerUp(Pointer::mouse(position), Button::Primary)
}

pub(crate) fn click(position: [f64; 2]) -> [Event; 2] {
    [down(position), up(position)]
}

/// A drag in ten moves.
pub(crate) fn drag(button: Button, from: impl Into<DVec2>, end: impl Into<DVec2>) -> Vec<Event> {
    let from = from.into();
    let end = end.into();
    let moves = (1..=10).map(|step| to(from.lerp(end, f64::from(step) / 10.0)));
    let [press, release] =
        [Event::PointerDown(Pointer::mouse(from), button), Event::PointerUp(Pointer::mouse(end), button)];
    [press].into_iter().chain(moves).chain([release]).collect()
}

fn finger_down(finger: u64, position: [f64; 2]) -> Event {
    Event::PointerDown(Pointer::touch(finger, position), Button::Primary)
}

fn finger_to(finger: u64, position: [f64; 2]) -> Event {
    Event::PointerMoved(Pointer::touch(finger, position))
}

fn finger_up(finger: u64, position: [f64; 2]) -> Event {
    Event::PointerUp(Pointer::touch(finger, position), Button::Primary)
}
