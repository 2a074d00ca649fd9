use std::time::{Duration, Instant};

use pleach_geometry::Stamp;
use pleach_scene::Document;

use crate::context::{CameraWish, Wishes};
use crate::{Context, Response, Signal, Source, View};

/// Someone who is offered signals.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Handler {
    Augmentation(Stamp),
    Instances,
    Navigation,
    Selector,
}

impl View {
    /// Offers a signal to the handlers in turn, until one claims it.
    pub(super) fn dispatch(&mut self, signal: &Signal, time: Instant, document: &mut Document) {
        match signal {
            Signal::Press(press) => self.aim(document.scene(), press.position, time),
            Signal::Leave => self.aim(document.scene(), None, time),
            _ => {}
        }
        let handlers = self.handlers();
        let is_for_all = matches!(signal, Signal::Release(_) | Signal::Leave | Signal::Cancel);
        for &handler in &handlers {
            if signal.is_of_pointer() && self.captor.is_some_and(|captor| captor != handler) {
                continue;
            }
            if self.deliver(handler, signal, time, document) == Response::Pass || is_for_all {
                continue;
            }
            if signal.is_of_pointer()
                && self.input.has_buttons_down()
                && self.captor.replace(handler).is_none()
            {
                for &other in handlers.iter().filter(|&&other| other != handler) {
                    self.deliver(other, &Signal::Cancel, time, document);
                }
            }
            if let Signal::Press(press) = signal
                && !matches!(press.source, Source::Button(_))
            {
                self.input.disengage(|source| source == press.source);
            }
            return;
        }
        self.captor.take_if(|_| *signal == Signal::Cancel);
    }

    /// What is on top comes first: the captor, elements on the screen, then the augmentation that is drawn last.
    fn handlers(&self) -> Vec<Handler> {
        let mut handlers: Vec<_> = self.augmentations.stamps().rev().map(Handler::Augmentation).collect();
        let is_on_screen = self.tracker.target().is_some_and(|target| target.is_on_screen);
        handlers.insert(if is_on_screen { 0 } else { handlers.len() }, Handler::Instances);
        handlers.extend([Handler::Navigation, Handler::Selector]);
        handlers.sort_by_key(|&handler| Some(handler) != self.captor);
        handlers
    }

    fn deliver(
        &mut self,
        handler: Handler,
        signal: &Signal,
        time: Instant,
        document: &mut Document,
    ) -> Response {
        let destination = self.destination();
        let Self { lens, input, selector, probe, .. } = self;
        let (picking, wishes) = (&selector.picking, Wishes::default());
        let mut context = Context { document, lens, input, picking, time, probe, destination, wishes };
        let outcome = match handler {
            Handler::Augmentation(stamp) => self.augmentations.handle(stamp, signal, &mut context),
            Handler::Instances => Ok(self.tracker.handle(signal, input, time)),
            Handler::Navigation => self.navigator.handle(&self.navigation, signal, &mut context),
            Handler::Selector => self.selecting.handle(selector, signal, &mut context),
        };
        let Wishes { frame, camera } = context.wishes;
        self.frames.is_stale |= frame;
        match camera {
            Some(CameraWish::Jump(camera)) => self.set_camera(self.rig(document.scene()).limited(camera)),
            Some(CameraWish::Fly(camera)) => {
                self.fly_to(camera);
                self.flight.iter_mut().for_each(|flight| flight.elapsed = Some(Duration::ZERO));
            }
            None => {}
        }
        outcome.unwrap_or_else(|error| {
            self.note_error(error);
            if *signal != Signal::Cancel {
                self.deliver(handler, &Signal::Cancel, time, document);
            }
            // A drag that has failed must not turn into a box.
            Response::claim_if(matches!(signal, Signal::Move { .. }))
        })
    }
}
