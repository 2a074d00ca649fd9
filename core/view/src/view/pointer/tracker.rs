use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use pleach_geometry::Stamp;
use pleach_geometry::glam::DVec2;
use pleach_scene::{Hit, Instance, Node, Scene};

use super::target::Target;
use crate::augmentation::Response;
use crate::input::PointerEventKind as Kind; // keep
use crate::input::{Drag, DragStep, Input, PointerEvent, Press, Signal, Source, Trigger};

static NEXT_SEQUENCE: AtomicU64 = AtomicU64::new(1);

/// Keeps what the pointer is over and what it holds, and logs the changes.
#[derive(Debug, Default)]
pub(crate) struct Tracker {
    pub(crate) log: Vec<PointerEvent>,
    /// Those of them that the owners of elements on the screen have yet to hear of.
    pub(crate) for_owners: Vec<(Stamp, PointerEvent)>,
    pub(crate) tick: u64,
    target: Option<Target>,
    position: DVec2,
    holds: Vec<Hold>,
}

/// A press that someone answers for.
#[derive(Debug)]
struct Hold {
    target: Target,
    press: Press,
    drag: Drag,
}

impl Tracker {
    pub(crate) fn target(&self) -> Option<&Target> {
        self.target.as_ref()
    }

    pub(crate) fn position(&self) -> DVec2 {
        self.position
    }

    pub(crate) fn holds_on_screen(&self) -> bool {
        self.holds.iter().any(|hold| hold.target.is_on_screen())
    }

    pub(crate) fn hover(&self, scene: &Scene) -> Option<&Hit> {
        self.target_in(scene).filter(|target| !target.is_on_screen()).map(|target| &target.hit)
    }

    pub(crate) fn triggers(&self, scene: &Scene) -> &[(Instance, Trigger)] {
        self.target_in(scene).map_or(&[], |target| &target.triggers)
    }

    /// The scene may have been edited since the last tick.
    fn target_in(&self, scene: &Scene) -> Option<&Target> {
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

    /// Notes what the pointer is over. Returns whether that is another thing than before.
    pub(crate) fn point_at(
        &mut self,
        target: Option<Target>,
        position: Option<DVec2>,
        time: Instant,
    ) -> bool {
        self.position = position.unwrap_or(self.position);
        let before = std::mem::replace(&mut self.target, target.clone());
        let [old, new] = [before.as_ref(), target.as_ref()];
        if old.and_then(Target::hovered) != new.and_then(Target::hovered) {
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

    /// The target must be up to date for a press, and while something on the screen is held.
    pub(crate) fn handle(&mut self, signal: &Signal, input: &Input, time: Instant) -> Response {
        let mut is_claimed = false;
        for mut hold in std::mem::take(&mut self.holds) {
            match hold.drag.track(signal, input) {
                Some(DragStep::Start | DragStep::Move) => {
                    is_claimed |= self.report(&hold, Kind::Drag, false, time)
                }
                Some(step) => {
                    let is_told = self.report(&hold, Kind::Up, step == DragStep::Cancel, time);
                    is_claimed |= is_told && step == DragStep::Cancel;
                    if self.is_click(&hold, step) {
                        self.report(&hold, Kind::Click, false, time);
                    }
                }
                None => {}
            }
            self.holds.extend(Some(hold).filter(|hold| !hold.drag.is_over()));
        }
        if let Signal::Press(press) = signal
            && let Some(target) = self.target.as_ref().filter(|target| !target.triggers.is_empty())
            && let Some(drag) = Drag::new(press, input)
        {
            let hold = Hold { target: target.clone(), press: press.clone(), drag };
            let is_answered =
                target.triggers.iter().any(|(_, trigger)| trigger.cause.value_in(press).is_some());
            // A click on the screen must not reach the scene behind it.
            is_claimed = target.is_on_screen()
                && (is_answered || !matches!(press.source, Source::Key(_) | Source::Axis(_)));
            self.report(&hold, Kind::Down, false, time);
            self.holds.push(hold);
        }
        Response::claim_if(is_claimed)
    }

    /// A button on the screen is clicked if it is released where it was pressed, however the pointer has slipped.
    fn is_click(&self, Hold { target, press, .. }: &Hold, step: DragStep) -> bool {
        if !target.is_on_screen() || step == DragStep::Cancel {
            return step == DragStep::Click;
        }
        let clicked =
            |target: &Target| target.answering(Kind::Click, press).map(|(instance, _)| instance.clone());
        self.target().and_then(clicked) == clicked(target)
            && (step == DragStep::Click || target.answering(Kind::Drag, press).is_none())
    }

    /// Returns whether anyone asked for it.
    fn report(
        &mut self,
        Hold { target, press, drag }: &Hold,
        kind: Kind,
        is_cancelled: bool,
        time: Instant,
    ) -> bool {
        let Some((instance, value)) = target.answering(kind, press) else { return false };
        let source = Some(press.source);
        let value = Some(value);
        let position = drag.position();
        let offset = drag.offset();
        self.record(
            target,
            PointerEvent {
                source,
                value,
                position,
                offset,
                is_cancelled,
                ..self.event(kind, instance, target, time)
            },
        );
        true
    }

    fn record(&mut self, target: &Target, event: PointerEvent) {
        self.for_owners.extend(target.owner.map(|owner| (owner, event.clone())));
        self.log.push(event);
    }

    fn event(&self, kind: Kind, instance: &Instance, target: &Target, time: Instant) -> PointerEvent {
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
