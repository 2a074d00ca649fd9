use std::time::Instant;

use pleach_geometry::glam::DVec2;
use pleach_scene::Document;

use super::Tile;
use crate::{Event, Modifiers, PointerEvent, PointerId, ViewError, ViewId, ViewStack};

impl ViewStack {
    /// As [`View::tick`]. The pointer events of all views come in one order, each in its own view's pixels.
    pub fn tick(
        &mut self,
        document: &mut Document,
        now: Instant,
    ) -> Result<Vec<(ViewId, PointerEvent)>, ViewError> {
        self.tiles.iter_mut().for_each(|tile| tile.view.begin_tick(document, now));
        let is_move = |event: &Event| matches!(event, Event::PointerMoved(_));
        for run in std::mem::take(&mut self.queue).chunk_by(|(a, _), (b, _)| is_move(a) && is_move(b)) {
            // Moves go where the last of them does, so that a hundred cost one pick.
            let (last, time) = run[run.len() - 1];
            let owner = self.hand_over(last, time.min(now), document);
            run.iter().try_for_each(|&(event, time)| self.route(event, owner, time.min(now), document))?;
        }
        // The scene may have moved under a still pointer.
        if let Some(event) = self.last_move {
            let owner = self.hand_over(event, now, document);
            if owner.and_then(|id| self.get(id)).is_some_and(|view| view.input().pointer().is_none()) {
                self.route(event, owner, now, document)?;
            }
        }
        let ended: Vec<_> =
            self.tiles.iter_mut().map(|tile| tile.view.end_tick(document.scene(), now)).collect();
        ended.into_iter().collect::<Result<(), _>>()?;
        let logs = self
            .tiles
            .iter_mut()
            .flat_map(|tile| tile.view.take_log().into_iter().map(|event| (tile.id, event)));
        let mut events: Vec<_> = logs.collect();
        events.sort_by_key(|(_, event)| event.stamp);
        Ok(events)
    }

    /// The view that an event of the pointer belongs to. Any other that had the pointer is told that it has left.
    fn hand_over(&mut self, mut event: Event, time: Instant, document: &mut Document) -> Option<ViewId> {
        let pointer = *event.pointer_mut()?;
        self.last_move =
            Some(Event::PointerMoved(pointer)).filter(|_| !matches!(pointer.id, PointerId::Touch(_)));
        if let Some(captor) = self.tiles.iter().find(|tile| tile.view.input().is_captured()) {
            return Some(captor.id);
        }
        let scale_factor = self.scale_factor;
        let owner = self.tiles.iter_mut().rev().find_map(|Tile { id, area, view, .. }| {
            let inside = pointer.position * scale_factor - area.origin.as_dvec2();
            let is_over = inside.cmpge(DVec2::ZERO).all() && inside.cmplt(area.size.as_dvec2()).all();
            let position = pointer.position - area.origin.as_dvec2() / scale_factor;
            (is_over && (view.background().a >= 1.0 || view.target_at(document.scene(), position).is_some()))
                .then_some(*id)
        });
        for tile in self.tiles.iter_mut().filter(|tile| Some(tile.id) != owner) {
            if let Some(left) = tile.view.input().pointer() {
                tile.view.handle(Event::PointerLeft(left.id), time, document);
            }
        }
        self.active = owner.or(self.active);
        owner
    }

    fn route(
        &mut self,
        event: Event,
        owner: Option<ViewId>,
        time: Instant,
        document: &mut Document,
    ) -> Result<(), ViewError> {
        let recipient = match event {
            Event::Resized { size, scale_factor } => {
                (self.size, self.scale_factor) = (size, scale_factor);
                return self.arrange();
            }
            Event::PointerMoved(_) | Event::PointerDown(..) | Event::PointerUp(..) => Some(owner),
            Event::KeyDown(key) if key.modifier() == Modifiers::NONE => Some(self.active()),
            Event::Axis(_, value) if value != 0.0 => Some(self.active()),
            Event::Wheel(_) | Event::Motion(_) => Some(self.active()),
            Event::PointerLeft(_) | Event::PointerCancelled(_) => {
                self.last_move = None;
                None
            }
            // Modifiers and releases are everyone's business.
            _ => None,
        };
        for tile in self.tiles.iter_mut().filter(|tile| recipient.is_none_or(|id| id == Some(tile.id))) {
            let mut event = event;
            if let Some(pointer) = event.pointer_mut() {
                pointer.position -= tile.area.origin.as_dvec2() / self.scale_factor;
            }
            tile.view.handle(event, time, document);
        }
        Ok(())
    }
}
