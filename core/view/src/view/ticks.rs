use std::time::Instant;

use pleach_geometry::glam::DVec2;
use pleach_scene::{Document, Revision, Scene};

use crate::fixed_step::LONGEST_STALL;
use crate::navigation::{Rates, Rig};
use crate::pane::Pane;
use crate::pointing::Target;
use crate::{Event, Lens, PointerEvent, View, ViewError};

/// What lasts from one tick to the next, and through one.
#[derive(Debug, Default)]
pub(super) struct Ticks {
    /// The time up to which the camera has moved.
    clock: Option<Instant>,
    /// The scene, the lens and the pointer as the last tick left them.
    pub(super) aim: Option<(Revision, Lens, Option<DVec2>)>,
    /// The time of this tick's first event.
    first_input: Option<Instant>,
    /// This tick's first.
    error: Option<ViewError>,
}

/// # The loop
impl View {
    /// Queues an event that has just happened. One with a number that is not finite is refused.
    pub fn push(&mut self, event: Event) -> Result<(), ViewError> {
        self.push_at(event, Instant::now())
    }

    /// Queues an event that happened at a known time.
    pub fn push_at(&mut self, event: Event, time: Instant) -> Result<(), ViewError> {
        event.validate()?;
        self.queue.push((event, time));
        Ok(())
    }

    /// Whether a tick has anything to do. If neither this nor a frame is needed, the host can sleep until an event.
    pub fn needs_tick(&self, scene: &Scene) -> bool {
        let is_aimed = self.ticks.aim.as_ref().is_some_and(|(revision, lens, position)| {
            (position.is_none() || *revision == scene.revision())
                && *lens == self.lens
                && *position == self.input.position()
        });
        !self.queue.is_empty() || !is_aimed || self.is_moving() || self.is_continuous()
    }

    /// Handles the queued events in order, moves the camera up to the time `now`, and finds what the pointer is over.
    /// Returns the pointer events on instances that have asked for them.
    ///
    /// The camera moves by the times of the events, so it goes equally far at any rate of ticks.
    ///
    /// If a handler fails, it is told to cancel and the other events are still handled. The first error is then
    /// returned, and the pointer events come with the next tick.
    pub fn tick(&mut self, document: &mut Document, now: Instant) -> Result<Vec<PointerEvent>, ViewError> {
        self.begin_tick(document, now);
        self.end_tick(document.scene(), now)?;
        Ok(self.take_log())
    }

    pub(crate) fn begin_tick(&mut self, document: &mut Document, now: Instant) {
        // A tool may have been removed in the middle of a drag.
        document.cancel_dropped_gesture();
        self.tracker.tick += 1;
        self.input.begin_tick();
        for (event, time) in std::mem::take(&mut self.queue) {
            self.handle(event, time.min(now), document);
        }
    }

    pub(crate) fn handle(&mut self, event: Event, time: Instant, document: &mut Document) {
        let time = self.advance(document.scene(), time);
        self.ticks.first_input.get_or_insert(time);
        if let Event::Resized { size, scale_factor } = event {
            self.lens.set_pane(Pane { size, scale_factor, ..self.lens.pane() });
        }
        for signal in self.input.digest(event, &self.lens) {
            self.dispatch(&signal, time, document);
        }
        self.captor.take_if(|_| !self.input.has_buttons_down());
    }

    pub(crate) fn end_tick(&mut self, scene: &Scene, now: Instant) -> Result<(), ViewError> {
        let now = self.advance(scene, now);
        self.input.keep_locked(self.lens.center());
        self.aim(scene, self.input.position(), now);
        self.ticks.aim = Some((scene.revision(), self.lens.clone(), self.input.position()));
        if let Some(input) = self.ticks.first_input.take().filter(|_| self.needs_frame(scene)) {
            self.frames.oldest_input.get_or_insert(input);
        }
        self.ticks.error.take().map_or(Ok(()), Err)
    }

    pub(crate) fn take_log(&mut self) -> Vec<PointerEvent> {
        std::mem::take(&mut self.tracker.log)
    }

    /// What the pointer would be over at a pixel.
    pub(crate) fn target_at(&mut self, scene: &Scene, pixel: DVec2) -> Option<Target> {
        let (segments, picking) = (self.augmentations.visible_segments(), &self.selector.picking);
        let find = || match Target::on_screen(segments, pixel, picking.tolerance)? {
            Some(target) => Ok(Some(target)),
            None => {
                let hit = self.probe.pick(&self.lens, scene, pixel, picking)?;
                Ok(hit.map(|hit| Target::new(scene, hit, false)).transpose()?)
            }
        };
        let found = self.lens.contains(pixel).then(find)?;
        found.map_err(|error| self.note_error(error)).ok().flatten()
    }

    pub(super) fn aim(&mut self, scene: &Scene, pixel: Option<DVec2>, time: Instant) {
        let target = pixel.and_then(|pixel| self.target_at(scene, pixel));
        self.frames.is_stale |= self.tracker.point_at(target, pixel, time);
    }

    pub(super) fn note_error(&mut self, error: ViewError) {
        self.ticks.error.get_or_insert(error);
    }

    pub(super) fn is_moving(&self) -> bool {
        self.flight.is_some() || self.rates().is_some()
    }

    pub(super) fn rig(&self, scene: &Scene) -> Rig<'_> {
        Rig { settings: &self.navigation, up_axis: scene.up_axis() }
    }

    fn rates(&self) -> Option<Rates> {
        (self.navigation.is_enabled && self.input.actions().held().len() > 0)
            .then(|| Rates::of(&self.input))?
    }

    /// Moves the camera up to a time. Returns that, or the clock's if it is later.
    fn advance(&mut self, scene: &Scene, time: Instant) -> Instant {
        let clock = self.ticks.clock.unwrap_or(time);
        let (elapsed, mut camera) = (time.saturating_duration_since(clock).min(LONGEST_STALL), self.camera());
        if let Some(rates) = self.rates() {
            (camera, self.flight) = (rates.apply(self.rig(scene), camera, elapsed), None);
        } else if let Some(mut flight) = self.flight.take() {
            let on_the_way = flight.advance(elapsed, self.navigation.flight_time);
            (camera, self.flight) = (on_the_way.unwrap_or(flight.to), on_the_way.map(|_| flight));
        }
        self.lens.set_camera(self.rig(scene).limited(camera));
        *self.ticks.clock.insert(clock.max(time))
    }
}
