//! The update loop: handles the queued events and moves the camera.

use std::time::Duration;

use pleach_geometry::Camera;
use pleach_scene::{Document, Revision, Scene};
use web_time::Instant;

use super::View;
use super::fixed_step::MAX_TICK_TIME;
use crate::camera::Viewport;
use crate::error::ViewError;
use crate::input::{Event, PointerEvent, QueuedEvent};

/// The timing of the present tick, and the clock that runs from one tick to the next.
#[derive(Debug, Default)]
pub(super) struct TickState {
    /// The time up to which the camera has moved.
    clock: Option<Instant>,
    /// How much of this tick's time has moved the camera.
    spent: Duration,
    /// The time of this tick's first event.
    first_input: Option<Instant>,
    /// The camera, and the state of the scene, when this tick began.
    began_with: Option<(Camera, Revision)>,
}

/// # The loop
impl View {
    /// Queues an event that has just happened. An event with a number that is not finite is refused.
    pub fn push(&mut self, event: Event) -> Result<(), ViewError> {
        self.push_at(event, Instant::now())
    }

    /// Queues an event that happened at a known time.
    pub fn push_at(&mut self, event: Event, time: Instant) -> Result<(), ViewError> {
        self.queue.push(event, time)
    }

    /// Whether a tick has anything to do. If neither this nor a frame is needed, the host can sleep until an event.
    pub fn needs_tick(&self, scene: &Scene) -> bool {
        !(self.queue.is_empty() && self.pointer_tracker.log.is_empty() && self.tick_error.is_none())
            || self.is_hover_outdated(scene)
            || self.is_moving()
            || self.is_continuous()
            || self.budget_controller.is_waiting()
            || self.refiner.is_working()
            || self.completion.is_loading()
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

    /// Cancels any drag and releases everything, at once and as [`Event::FocusLost`] does. Call it before a tool is
    /// removed or the view is given another document.
    pub fn cancel(&mut self, document: &mut Document) {
        self.handle(
            QueuedEvent::new(Event::FocusLost, self.ticks.clock.unwrap_or_else(Instant::now)),
            document,
        );
    }

    pub(crate) fn begin_tick(&mut self, document: &mut Document, now: Instant) {
        // A tool may have been removed in the middle of a drag.
        document.cancel_dropped_gesture();
        self.sync_lens();
        self.poll_refiner();
        self.pointer_tracker.tick += 1;
        self.input.begin_tick();
        self.ticks.spent = Duration::ZERO;
        self.ticks.began_with = Some((self.camera(), document.scene().revision()));
        self.refresh_augmentation_hover(
            self.is_hover_outdated(document.scene()),
            self.ticks.clock.unwrap_or(now),
            document,
        );
        for queued in self.queue.take(now) {
            self.handle(queued, document);
        }
    }

    pub(crate) fn handle(
        &mut self,
        QueuedEvent { event, time, is_continued }: QueuedEvent,
        document: &mut Document,
    ) {
        let time = self.advance(document.scene(), time);
        self.ticks.first_input.get_or_insert(time);
        if let Event::Resized { size, scale_factor } = event {
            self.lens.set_viewport(Viewport { size, scale_factor, ..self.lens.viewport() });
        }
        let signals = self.input.translate(event, is_continued, &self.lens);
        self.dispatch(signals, time, document);
    }

    pub(crate) fn end_tick(&mut self, document: &mut Document, now: Instant) -> Result<(), ViewError> {
        let now = self.advance(document.scene(), now);
        self.refresh_augmentation_hover(self.is_hover_outdated(document.scene()), now, document);
        let scene = document.scene();
        self.input.keep_locked(self.lens.center());
        self.update_hover(scene, self.input.position(), now);
        self.hover_key = Some(self.current_hover_key(scene));
        self.is_stale |= self.frames.was_pressed != self.input.has_buttons_down()
            && self.pointer_tracker.target().is_some()
            && self.augmentations.visible().next().is_some();
        self.deliver_element_events(now, document);
        let has_moved = self.ticks.began_with.is_some_and(|(camera, revision)| {
            camera != self.camera() || (document.has_gesture() && revision != document.scene().revision())
        }) || self.transition.is_some()
            || (self.input.has_buttons_down() && self.has_outdated_clip_planes());
        self.budget_controller.note_tick(
            now,
            self.ticks.first_input.is_some(),
            has_moved,
            self.input.has_buttons_down(),
        );
        if let Some(input) = self.ticks.first_input.take()
            && self.needs_frame(document.scene())
        {
            self.frames.oldest_input.get_or_insert(input);
        }
        self.tick_error.take().map_or(Ok(()), Err)
    }

    pub(super) fn has_ticked(&self) -> bool {
        self.ticks.clock.is_some()
    }

    pub(crate) fn take_log(&mut self) -> Vec<PointerEvent> {
        std::mem::take(&mut self.pointer_tracker.log)
    }

    /// Moves the camera up to a time. Returns that time, or the clock's time if that is later.
    fn advance(&mut self, scene: &Scene, time: Instant) -> Instant {
        let clock = self.ticks.clock.unwrap_or(time);
        let elapsed = time.saturating_duration_since(clock).min(MAX_TICK_TIME - self.ticks.spent);
        let mut camera = self.camera();
        if let Some(velocity) = self.velocity() {
            self.ticks.spent += elapsed;
            camera = velocity.apply(self.rig(scene), camera, elapsed);
            self.flight = None;
        } else if let Some(mut flight) = self.flight.take() {
            self.ticks.spent += elapsed;
            let in_flight = flight.advance(elapsed, self.navigation.flight_time);
            camera = in_flight.unwrap_or(flight.to);
            self.flight = in_flight.map(|_| flight);
        }
        self.lens.set_camera(self.rig(scene).limited(camera));
        self.advance_transition(elapsed);
        *self.ticks.clock.insert(clock.max(time))
    }
}
