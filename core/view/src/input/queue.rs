use web_time::Instant;

use super::event::Event;
use crate::error::ViewError;

/// Valid events that wait for a tick.
#[derive(Debug, Default)]
pub(crate) struct EventQueue(Vec<QueuedEvent>);

#[derive(Debug, Clone, Copy)]
pub(crate) struct QueuedEvent {
    pub(crate) event: Event,
    pub(crate) time: Instant,
    /// Whether the next event continues this event's motion.
    pub(crate) is_continued: bool,
}

impl EventQueue {
    pub(crate) fn push(&mut self, event: Event, time: Instant) -> Result<(), ViewError> {
        event.validate()?;
        if let Some(last) = self.0.last_mut() {
            last.is_continued = match (last.event, event) {
                (Event::PointerMoved(own), Event::PointerMoved(next)) => {
                    own.id == next.id && own.position != next.position
                }
                (Event::RawMotion(_), Event::RawMotion(_)) => true,
                _ => false,
            };
        }
        self.0.push(QueuedEvent::new(event, time));
        Ok(())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Takes all events in order. Their times are clamped to `now`.
    pub(crate) fn take(&mut self, now: Instant) -> Vec<QueuedEvent> {
        self.0.drain(..).map(|queued| QueuedEvent { time: queued.time.min(now), ..queued }).collect()
    }
}

impl QueuedEvent {
    pub(crate) fn new(event: Event, time: Instant) -> Self {
        Self { event, time, is_continued: false }
    }
}
