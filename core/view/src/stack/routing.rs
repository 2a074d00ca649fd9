//! Routes the events of a window to its views.

use pleach_geometry::glam::DVec2;
use pleach_scene::Document;
use web_time::Instant;

use super::{Tile, ViewId, ViewStack};
use crate::error::ViewError;
use crate::input::{Event, Key, Modifiers, Pointer, PointerEvent, PointerId, QueuedEvent, Source, actions};

impl ViewStack {
    /// As [`View::tick`](crate::View::tick). The pointer events of all views come in one order, each in its own view's pixels.
    pub fn tick(
        &mut self,
        document: &mut Document,
        now: Instant,
    ) -> Result<Vec<(ViewId, PointerEvent)>, ViewError> {
        for tile in &mut self.tiles {
            tile.view.begin_tick(document, now);
        }
        let is_move = |queued: &QueuedEvent| matches!(queued.event, Event::PointerMoved(_));
        for run in self.queue.take(now).chunk_by(|a, b| is_move(a) && is_move(b)) {
            // Consecutive moves all go to the view under the last one, so that a hundred moves cost one pick.
            let QueuedEvent { mut event, time, .. } = run[run.len() - 1];
            let owner = event.pointer_mut().and_then(|pointer| self.assign_pointer(*pointer, time, document));
            for &queued in run {
                self.route(queued, owner, document)?;
            }
        }
        // The scene or the views may have moved under a still pointer.
        if let Some(pointer) = self.last_move {
            let owner = self.assign_pointer(pointer, now, document);
            let is_behind = |tile: &Tile| {
                let input = tile.view.input();
                !input.is_captured() && input.pointer() != Some(tile.to_local(pointer, self.scale_factor))
            };
            if self.tiles.iter().any(|tile| Some(tile.id) == owner && is_behind(tile)) {
                self.route(QueuedEvent::new(Event::PointerMoved(pointer), now), owner, document)?;
            }
        }
        self.routed = Some(document.scene().revision());
        let ended: Vec<_> = self.tiles.iter_mut().map(|tile| tile.view.end_tick(document, now)).collect();
        ended.into_iter().collect::<Result<(), _>>()?;
        let logs = self
            .tiles
            .iter_mut()
            .flat_map(|tile| tile.view.take_log().into_iter().map(|event| (tile.id, event)));
        let mut events: Vec<_> = logs.collect();
        events.sort_by_key(|(_, event)| event.sequence);
        Ok(events)
    }

    /// The view that the pointer belongs to. Any other view that had the pointer is told that it has left.
    fn assign_pointer(&mut self, pointer: Pointer, time: Instant, document: &mut Document) -> Option<ViewId> {
        self.last_move = if matches!(pointer.id, PointerId::Touch(_)) { None } else { Some(pointer) };
        if let Some(captor) = self.tiles.iter().find(|tile| tile.view.input().is_captured()) {
            return Some(captor.id);
        }
        let scale_factor = self.scale_factor;
        let owner = self.tiles.iter_mut().rev().find_map(|tile| {
            let position = tile.to_local(pointer, scale_factor).position;
            let Tile { id, area, view, .. } = tile;
            let inside = pointer.position * scale_factor - area.origin.as_dvec2();
            let is_over = inside.cmpge(DVec2::ZERO).all() && inside.cmplt(area.size.as_dvec2()).all();
            (is_over && (view.background().a >= 1.0 || view.target_at(document.scene(), position).is_some()))
                .then_some(*id)
        });
        for tile in self.tiles.iter_mut().filter(|tile| Some(tile.id) != owner) {
            if let Some(left) = tile.view.input().pointer() {
                tile.view.handle(QueuedEvent::new(Event::PointerLeft(left.id), time), document);
            }
        }
        self.active = owner.or(self.active);
        owner
    }

    fn route(
        &mut self,
        queued: QueuedEvent,
        owner: Option<ViewId>,
        document: &mut Document,
    ) -> Result<(), ViewError> {
        let recipient = match queued.event {
            Event::Resized { size, scale_factor } => {
                self.size = size;
                self.scale_factor = scale_factor;
                return self.arrange();
            }
            Event::PointerMoved(_) | Event::PointerDown(..) | Event::PointerUp(..) => Some(owner),
            Event::KeyDown(key) if !self.acts_as_modifier(key) => Some(self.holder_of(key.into())),
            Event::Axis(axis, _) => Some(self.holder_of(Source::Axis(axis))),
            Event::Wheel(_) | Event::RawMotion(_) | Event::PointerLocked(true) => Some(self.active()),
            Event::PointerLeft(_) | Event::PointerCancelled(_) => {
                self.last_move = None;
                None
            }
            // Modifiers and releases go to every view.
            _ => None,
        };
        for tile in self.tiles.iter_mut().filter(|tile| recipient.is_none_or(|id| id == Some(tile.id))) {
            let mut own = queued;
            if let Some(pointer) = own.event.pointer_mut() {
                *pointer = tile.to_local(*pointer, self.scale_factor);
            }
            tile.view.handle(own, document);
        }
        Ok(())
    }

    /// Whether a key changes what the pointer does, and so must follow it from view to view.
    fn acts_as_modifier(&self, key: Key) -> bool {
        let switches_band = |tile: &Tile| {
            tile.view.bindings().of(actions::SWITCH_BAND).iter().any(|binding| binding.source == key.into())
        };
        key.modifier() != Modifiers::NONE || self.tiles.iter().any(switches_band)
    }

    /// The view that a key or an axis goes to. A held source stays with its view, or a repeat would be a new press in
    /// another.
    fn holder_of(&self, source: Source) -> Option<ViewId> {
        self.tiles.iter().find(|tile| tile.view.input().holds(source)).map(|tile| tile.id).or(self.active())
    }
}

impl Tile {
    fn to_local(&self, pointer: Pointer, scale_factor: f64) -> Pointer {
        Pointer { position: pointer.position - self.area.origin.as_dvec2() / scale_factor, ..pointer }
    }
}
