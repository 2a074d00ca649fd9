//! Offers signals to augmentations, instances, navigation and selection in turn.

use pleach_geometry::Stamp;
use pleach_geometry::glam::DVec2;
use pleach_scene::Document;
use web_time::Instant;

use super::View;
use super::pointer::PointerTarget;
use crate::augmentation::{CameraRequest, Context, Requests, Response};
use crate::input::{Press, Signal, Source};

/// A recipient of signals.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Handler {
    Augmentation(Stamp),
    Instances,
    Navigation,
    Selector,
}

/// The pointer capture. It follows the signals dispatched so far, since [`Input`](crate::Input) already has the state
/// after the whole event.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Capture {
    captor: Option<Handler>,
    buttons: usize,
    /// Whether an augmentation has claimed the last move without a button.
    pub(super) is_hover_blocked: bool,
}

impl Handler {
    fn is_augmentation(self) -> bool {
        matches!(self, Self::Augmentation(_))
    }
}

impl View {
    /// Offers the signals of one event to the handlers.
    pub(super) fn dispatch(&mut self, signals: Vec<Signal>, time: Instant, document: &mut Document) {
        let mut has_cancelled = false;
        for signal in &signals {
            self.update_hover_for(signal, time, document);
            self.capture.buttons +=
                usize::from(matches!(signal, Signal::Press(_)) && signal.is_from_pointer());
            let is_consumed =
                has_cancelled && matches!(signal, Signal::Press(_)) && !signal.is_from_pointer();
            let is_claimed = is_consumed || self.offer(signal, time, document);
            match signal {
                Signal::Press(press) if is_claimed && !signal.is_from_pointer() => {
                    self.input.release_actions(|source| source == press.source)
                }
                Signal::Release(Source::Button(_)) => self.capture.buttons -= 1,
                Signal::Cancel => {
                    self.capture.buttons = 0;
                    has_cancelled = is_claimed;
                }
                _ => {}
            }
            if self.capture.buttons == 0 {
                self.capture.captor = None;
            }
            self.deliver_element_events(time, document);
        }
    }

    /// Tells augmentations when hover has changed under a pointer at rest.
    pub(super) fn refresh_augmentation_hover(
        &mut self,
        is_outdated: bool,
        time: Instant,
        document: &mut Document,
    ) {
        for stamp in self.augmentations.newly_hidden() {
            self.deliver(Handler::Augmentation(stamp), &Signal::Leave, time, document);
        }
        let needs_move = is_outdated && self.capture.is_hover_blocked && self.capture.buttons == 0;
        if needs_move && let Some(position) = self.input.position() {
            self.offer(&Signal::Move { position, delta: DVec2::ZERO, is_superseded: false }, time, document);
        }
    }

    pub(super) fn deliver_element_events(&mut self, time: Instant, document: &mut Document) {
        for (owner, event) in std::mem::take(&mut self.pointer_tracker.element_events) {
            self.deliver(Handler::Augmentation(owner), &Signal::Element(event.into()), time, document);
        }
    }

    /// Finds what the pointer is over, if a signal depends on it. Moves do not depend on it, so that hover costs one
    /// pick a tick.
    fn update_hover_for(&mut self, signal: &Signal, time: Instant, document: &Document) {
        let pixel = match signal {
            // Zooming keeps what is under the pointer, and a touchpad sends many turns a tick.
            Signal::Press(Press { source, position, .. })
                if source.is_scroll()
                    && *position == Some(self.pointer_tracker.position())
                    && self.has_hover_for(document.scene()) =>
            {
                return;
            }
            Signal::Press(press) => press.position,
            Signal::Move { position, is_superseded: false, .. }
                if self.pointer_tracker.has_press_on_screen() =>
            {
                Some(*position)
            }
            Signal::Leave => None,
            _ => return,
        };
        self.update_hover(document.scene(), pixel, time);
    }

    /// Asks the handlers in turn, until one claims the signal. Returns whether any did.
    fn offer(&mut self, signal: &Signal, time: Instant, document: &mut Document) -> bool {
        let handlers = self.handlers();
        let Capture { captor, buttons, is_hover_blocked } = self.capture;
        // The selection must not change under a drag.
        let is_excluded = |handler| {
            captor.is_some_and(|captor| {
                captor != handler && (signal.is_from_pointer() || handler == Handler::Selector)
            })
        };
        let is_broadcast = matches!(signal, Signal::Release(_) | Signal::Leave | Signal::Cancel);
        let mut is_claimed = false;
        let is_hovering = buttons == 0 && matches!(signal, Signal::Move { .. });
        self.capture.is_hover_blocked &= !is_hovering;
        for (rank, &handler) in handlers.iter().enumerate().filter(|&(_, &handler)| !is_excluded(handler)) {
            is_claimed |= self.deliver(handler, signal, time, document) == Response::Claim;
            if is_claimed && !is_broadcast {
                if signal.is_from_pointer() && buttons > 0 && self.capture.captor.replace(handler).is_none() {
                    for &other in handlers.iter().filter(|&&other| other != handler) {
                        self.deliver(other, &Signal::Cancel, time, document);
                    }
                } else if is_hovering && handler.is_augmentation() {
                    self.capture.is_hover_blocked = true;
                    for &other in handlers[rank + 1..]
                        .iter()
                        .filter(|other| !is_hover_blocked && other.is_augmentation())
                    {
                        self.deliver(other, &Signal::Leave, time, document);
                    }
                }
                break;
            }
        }
        is_claimed
    }

    /// The handlers in order, the topmost first: the captor, 2D elements, then the augmentation that is drawn last.
    fn handlers(&self) -> Vec<Handler> {
        let mut handlers: Vec<_> = self.augmentations.stamps().rev().map(Handler::Augmentation).collect();
        let is_on_screen = self.pointer_tracker.target().is_some_and(PointerTarget::is_on_screen);
        handlers.insert(if is_on_screen { 0 } else { handlers.len() }, Handler::Instances);
        handlers.extend([Handler::Navigation, Handler::Selector]);
        handlers.sort_by_key(|&handler| Some(handler) != self.capture.captor);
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
        let Self { lens, input, selector, pick_cache, .. } = self;
        let mut context = Context {
            document,
            lens,
            input,
            picking: &selector.picking,
            time,
            pick_cache,
            destination,
            requests: Requests::default(),
        };
        let mut outcome = match handler {
            Handler::Augmentation(stamp) => self.augmentations.handle(stamp, signal, &mut context),
            Handler::Instances => Ok(self.pointer_tracker.handle(signal, input, time)),
            Handler::Navigation => self.navigator.handle(&self.navigation, signal, &mut context),
            Handler::Selector => self.selection_tool.handle(selector, signal, &mut context),
        };
        let Requests { frame, camera, appearance } = context.requests;
        if let Some(appearance) = appearance {
            self.set_appearance(appearance);
        }
        self.is_stale |= frame;
        if frame {
            self.sync_lens();
        }
        match camera {
            Some(CameraRequest::Jump(camera)) => self.set_camera(self.rig(document.scene()).limited(camera)),
            Some(CameraRequest::Fly(camera)) => self.fly_from_now(camera),
            Some(CameraRequest::FlyToAll(camera)) => {
                match self.fitted_to_all(camera.unwrap_or(destination), document.scene()) {
                    Ok(camera) => self.fly_from_now(camera),
                    Err(error) => outcome = Err(error),
                }
            }
            None => {}
        }
        outcome.unwrap_or_else(|error| {
            self.note_error(error);
            if *signal != Signal::Cancel {
                self.deliver(handler, &Signal::Cancel, time, document);
            }
            // A drag that has failed must not turn into a box selection.
            Response::claim_if(matches!(signal, Signal::Move { .. }))
        })
    }
}
