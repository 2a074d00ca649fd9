use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use pleach_geometry::Stamp;
use pleach_geometry::glam::DVec2;
use pleach_scene::{Hit, Instance, Node, Scene};
use web_time::Instant;

use super::target::PointerTarget;
use crate::augmentation::Response;
use crate::input::PointerEventKind as Kind;
use crate::input::{Drag, DragStep, Input, PointerEvent, Press, Signal, Source, Trigger};

static NEXT_SEQUENCE: AtomicU64 = AtomicU64::new(1);

/// Tracks the pointer's target and the presses that are held, and logs the pointer events.
#[derive(Debug, Default)]
pub(crate) struct PointerTracker {
    pub(crate) log: Vec<PointerEvent>,
    /// The logged events that have yet to be sent to the augmentations that own the 2D elements.
    pub(crate) element_events: Vec<(Stamp, PointerEvent)>,
    pub(crate) tick: u64,
    target: Option<PointerTarget>,
    position: DVec2,
    held_presses: Vec<HeldPress>,
}

/// A held press on a target that has triggers.
#[derive(Debug)]
struct HeldPress {
    target: PointerTarget,
    press: Press,
    drag: Drag,
}

impl PointerTracker {
    pub(crate) fn target(&self) -> Option<&PointerTarget> {
        self.target.as_ref()
    }

    pub(crate) fn position(&self) -> DVec2 {
        self.position
    }

    pub(crate) fn has_press_on_screen(&self) -> bool {
        self.held_presses.iter().any(|held| held.target.is_on_screen())
    }

    pub(crate) fn hover(&self, scene: &Scene) -> Option<&Hit> {
        self.target_in(scene).filter(|target| !target.is_on_screen()).map(|target| &target.hit)
    }

    pub(crate) fn triggers(&self, scene: &Scene) -> &[(Instance, Trigger)] {
        self.target_in(scene).map_or(&[], |target| &target.triggers)
    }

    /// The target, unless an edit since the last tick has removed or hidden it.
    fn target_in(&self, scene: &Scene) -> Option<&PointerTarget> {
        let is_there = |hit: &Hit| {
            let has_it = |part: &Node| {
                hit.body < part.bodies().len().max(1)
                    && hit.subshape.is_none_or(|each| part.has_subshape(each))
            };
            scene.look(&hit.instance).is_ok_and(|look| look.visible && look.pickable)
                && scene.node(hit.instance.node()).is_ok_and(has_it)
        };
        self.target().filter(|target| target.is_on_screen() || is_there(&target.hit))
    }

    /// Notes what the pointer is over. Returns whether that has changed.
    pub(crate) fn set_target(
        &mut self,
        target: Option<PointerTarget>,
        position: Option<DVec2>,
        time: Instant,
    ) -> bool {
        self.position = position.unwrap_or(self.position);
        let before = std::mem::replace(&mut self.target, target.clone());
        let old = before.as_ref();
        let new = target.as_ref();
        if old.and_then(PointerTarget::hovered) != new.and_then(PointerTarget::hovered) {
            for (kind, target) in [(Kind::Leave, old), (Kind::Enter, new)] {
                if let Some((target, instance)) =
                    target.and_then(|target| Some((target, target.hovered_for(kind)?)))
                {
                    self.record(target, self.event(kind, instance, target, time));
                }
            }
        }
        let [old, new] = [old, new]
            .map(|each| each.map(|target| (&target.hit.instance, target.hit.subshape, &target.triggers)));
        old != new
    }

    /// The target must be up to date for a press, and while a 2D element is held.
    pub(crate) fn handle(&mut self, signal: &Signal, input: &Input, time: Instant) -> Response {
        let mut is_claimed = false;
        for mut held in std::mem::take(&mut self.held_presses) {
            match held.drag.track(signal, input) {
                Some(DragStep::Start | DragStep::Move) => {
                    is_claimed |= self.report(&held, Kind::Drag, false, time)
                }
                Some(step) => {
                    let is_reported = self.report(&held, Kind::Up, step == DragStep::Cancel, time);
                    is_claimed |= is_reported && step == DragStep::Cancel;
                    if self.is_click(&held, step) {
                        self.report(&held, Kind::Click, false, time);
                    }
                }
                None => {}
            }
            if !held.drag.is_over() {
                self.held_presses.push(held);
            }
        }
        if let Signal::Press(press) = signal
            && let Some(target) = self.target.as_ref().filter(|target| !target.triggers.is_empty())
            && let Some(drag) = Drag::new(press, input)
        {
            let held = HeldPress { target: target.clone(), press: press.clone(), drag };
            let is_handled =
                target.triggers.iter().any(|(_, trigger)| trigger.cause.value_in(press).is_some());
            // A click on a 2D element must not reach the scene behind it.
            is_claimed = target.is_on_screen()
                && (is_handled || !matches!(press.source, Source::Key(_) | Source::Axis(_)));
            self.report(&held, Kind::Down, false, time);
            self.held_presses.push(held);
        }
        Response::claim_if(is_claimed)
    }

    /// A 2D element is clicked if the press is released over that element, however far the pointer has slipped.
    fn is_click(&self, HeldPress { target, press, .. }: &HeldPress, step: DragStep) -> bool {
        if !target.is_on_screen() || step == DragStep::Cancel {
            return step == DragStep::Click;
        }
        let clicked = |target: &PointerTarget| {
            target.handler_of(Kind::Click, press).map(|(instance, _)| instance.clone())
        };
        self.target().and_then(clicked) == clicked(target)
            && (step == DragStep::Click || target.handler_of(Kind::Drag, press).is_none())
    }

    /// Logs an event if a trigger asks for it, and returns whether one did.
    fn report(
        &mut self,
        HeldPress { target, press, drag }: &HeldPress,
        kind: Kind,
        is_cancelled: bool,
        time: Instant,
    ) -> bool {
        let Some((instance, value)) = target.handler_of(kind, press) else { return false };
        self.record(
            target,
            PointerEvent {
                source: Some(press.source),
                value: Some(value),
                position: drag.position(),
                offset: drag.offset(),
                is_cancelled,
                ..self.event(kind, instance, target, time)
            },
        );
        true
    }

    fn record(&mut self, target: &PointerTarget, event: PointerEvent) {
        if let Some(owner) = target.owner {
            self.element_events.push((owner, event.clone()));
        }
        self.log.push(event);
    }

    fn event(&self, kind: Kind, instance: &Instance, target: &PointerTarget, time: Instant) -> PointerEvent {
        PointerEvent {
            kind,
            instance: instance.clone(),
            hit: target.hit.clone(),
            is_on_screen: target.is_on_screen(),
            source: None,
            value: None,
            position: self.position,
            offset: DVec2::ZERO,
            is_cancelled: false,
            sequence: NEXT_SEQUENCE.fetch_add(1, Relaxed),
            tick: self.tick,
            time,
        }
    }
}
