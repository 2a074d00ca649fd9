use std::time::{Duration, Instant};

use pleach_geometry::Camera;
use pleach_geometry::glam::DVec2;
use pleach_scene::{Document, Revision, Scene};

use super::View;
use super::fixed_step::LONGEST_STALL;
use super::pointer::Target;
use crate::camera::{Lens, Pane};
use crate::error::ViewError;
use crate::input::{Event, PointerEvent, Queued};
use crate::navigation::{Rates, Rig};

/// What lasts from one tick to the next, and through one.
#[derive(Debug, Default)]
pub(super) struct Ticks {
    /// The time up to which the camera has moved.
    clock: Option<Instant>,
    /// How much of this tick's time has moved the camera.
    spent: Duration,
    pub(super) aim: Option<Aim>,
    /// The time of this tick's first event.
    first_input: Option<Instant>,
    /// The camera, and the state of the scene, when this tick began.
    began_with: Option<(Camera, Revision)>,
    /// This tick's first.
    error: Option<ViewError>,
}

/// What the last tick left, of all that hover depends on.
#[derive(Debug, PartialEq)]
pub(super) struct Aim {
    lens: Lens,
    /// With the scene's revision and then those of the segments on the screen.
    pointer: Option<(DVec2, Vec<Revision>)>,
}

impl Ticks {
    pub(super) fn is_aimed_at(&self, scene: &Scene) -> bool {
        let pointer = self.aim.as_ref().and_then(|aim| aim.pointer.as_ref());
        pointer.is_some_and(|(_, revisions)| revisions[0] == scene.revision())
    }
}

/// # The loop
impl View {
    /// Queues an event that has just happened. One with a number that is not finite is refused.
    pub fn push(&mut self, event: Event) -> Result<(), ViewError> {
        self.push_at(event, Instant::now())
    }

    /// Queues an event that happened at a known time.
    pub fn push_at(&mut self, event: Event, time: Instant) -> Result<(), ViewError> {
        self.queue.push(event, time)
    }

    /// Whether a tick has anything to do. If neither this nor a frame is needed, the host can sleep until an event.
    pub fn needs_tick(&self, scene: &Scene) -> bool {
        !(self.queue.is_empty() && self.tracker.log.is_empty() && self.ticks.error.is_none())
            || self.is_aim_outdated(scene)
            || self.is_moving()
            || self.is_continuous()
            || self.pacing.is_waiting()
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
        self.end_tick(document, now)?;
        Ok(self.take_log())
    }

    /// Takes back any drag and releases everything, at once and as [`Event::FocusLost`] does. Call it before a tool is
    /// taken out or the view is given another document.
    pub fn cancel(&mut self, document: &mut Document) {
        self.handle(Queued::alone(Event::FocusLost, self.ticks.clock.unwrap_or_else(Instant::now)), document);
    }

    pub(crate) fn begin_tick(&mut self, document: &mut Document, now: Instant) {
        // A tool may have been removed in the middle of a drag.
        document.cancel_dropped_gesture();
        self.adopt();
        self.tracker.tick += 1;
        self.input.begin_tick();
        (self.ticks.spent, self.ticks.began_with) =
            (Duration::ZERO, Some((self.camera(), document.scene().revision())));
        self.remind_augmentations(
            self.is_aim_outdated(document.scene()),
            self.ticks.clock.unwrap_or(now),
            document,
        );
        for queued in self.queue.take(now) {
            self.handle(queued, document);
        }
    }

    pub(crate) fn handle(&mut self, Queued { event, time, is_continued }: Queued, document: &mut Document) {
        let time = self.advance(document.scene(), time);
        self.ticks.first_input.get_or_insert(time);
        if let Event::Resized { size, scale_factor } = event {
            self.lens.set_pane(Pane { size, scale_factor, ..self.lens.pane() });
        }
        let signals = self.input.digest(event, is_continued, &self.lens);
        self.dispatch(signals, time, document);
    }

    pub(crate) fn end_tick(&mut self, document: &mut Document, now: Instant) -> Result<(), ViewError> {
        let now = self.advance(document.scene(), now);
        self.remind_augmentations(self.is_aim_outdated(document.scene()), now, document);
        let scene = document.scene();
        self.input.keep_locked(self.lens.center());
        self.aim(scene, self.input.position(), now);
        self.ticks.aim = Some(self.present_aim(scene));
        self.frames.is_stale |= self.frames.was_pressed != self.input.has_buttons_down()
            && self.tracker.target().is_some()
            && self.augmentations.visible().next().is_some();
        self.tell_owners(now, document);
        let has_moved = self.ticks.began_with.is_some_and(|(camera, revision)| {
            camera != self.camera() || (document.has_gesture() && revision != document.scene().revision())
        });
        self.pacing.note_tick(
            now,
            self.ticks.first_input.is_some(),
            has_moved,
            self.input.has_buttons_down(),
        );
        if let Some(input) = self.ticks.first_input.take().filter(|_| self.needs_frame(document.scene())) {
            self.frames.oldest_input.get_or_insert(input);
        }
        self.ticks.error.take().map_or(Ok(()), Err)
    }

    pub(crate) fn take_log(&mut self) -> Vec<PointerEvent> {
        std::mem::take(&mut self.tracker.log)
    }

    /// What the pointer would be over at a pixel.
    pub(crate) fn target_at(&mut self, scene: &Scene, pixel: DVec2) -> Option<Target> {
        let segments = self.augmentations.screen_segments();
        let picking = &self.selector.picking;
        let find = || match Target::on_screen(segments, pixel, picking.tolerance)? {
            Some(target) => Ok(Some(target)),
            None => {
                let hit = self.probe.pick(&self.lens, scene, pixel, picking)?;
                Ok(hit.map(|hit| Target::new(scene, hit, None)))
            }
        };
        let found = self.lens.contains(pixel).then(find)?;
        found.map_err(|error| self.note_error(error)).ok().flatten()
    }

    pub(super) fn aim(&mut self, scene: &Scene, pixel: Option<DVec2>, time: Instant) {
        let target =
            pixel.filter(|_| !self.capture.is_shielded).and_then(|pixel| self.target_at(scene, pixel));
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

    fn is_aim_outdated(&self, scene: &Scene) -> bool {
        self.ticks.aim != Some(self.present_aim(scene))
    }

    fn present_aim(&self, scene: &Scene) -> Aim {
        let scenes = || {
            [scene].into_iter().chain(self.augmentations.screen_segments().map(|(_, segment)| &segment.scene))
        };
        let pointer =
            self.input.position().map(|position| (position, scenes().map(Scene::revision).collect()));
        Aim { lens: self.lens.clone(), pointer }
    }

    fn rates(&self) -> Option<Rates> {
        (self.navigation.is_enabled && self.input.actions().held().len() > 0)
            .then(|| Rates::of(&self.input))?
    }

    /// Moves the camera up to a time. Returns that, or the clock's if it is later.
    fn advance(&mut self, scene: &Scene, time: Instant) -> Instant {
        let clock = self.ticks.clock.unwrap_or(time);
        let elapsed = time.saturating_duration_since(clock).min(LONGEST_STALL - self.ticks.spent);
        let mut camera = self.camera();
        if let Some(rates) = self.rates() {
            self.ticks.spent += elapsed;
            camera = rates.apply(self.rig(scene), camera, elapsed);
            self.flight = None;
        } else if let Some(mut flight) = self.flight.take() {
            self.ticks.spent += elapsed;
            let on_the_way = flight.advance(elapsed, self.navigation.flight_time);
            camera = on_the_way.unwrap_or(flight.to);
            self.flight = on_the_way.map(|_| flight);
        }
        self.lens.set_camera(self.rig(scene).limited(camera));
        *self.ticks.clock.insert(clock.max(time))
    }
}
