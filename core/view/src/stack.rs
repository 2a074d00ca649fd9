use std::time::Instant;

use pleach_frame::{DepthPolicy, Frame, Pass, Rect};
use pleach_geometry::glam::{DVec2, UVec2};
use pleach_geometry::{Color, Stamp};
use pleach_scene::{Document, Scene};

use crate::compose::backdrop;
use crate::error::require;
use crate::{Event, Modifiers, PointerEvent, PointerId, View, ViewError};

/// Several views in one window, side by side or over each other. It takes the window's events, and makes one frame.
///
/// The pointer belongs to the last drawn view that lies under it. It passes through a view only where that has a
/// translucent background and nothing to hit. A view keeps the pointer while a button is held, and keys go to the one
/// that had it last.
#[derive(Debug)]
pub struct ViewStack {
    size: UVec2,
    scale_factor: f64,
    /// In the order in which they are drawn.
    tiles: Vec<Tile>,
    queue: Vec<(Event, Instant)>,
    /// The view that has the keys.
    active: Option<ViewId>,
    /// The pointer's last move, in the window's pixels, while it is there.
    last_move: Option<Event>,
    is_rearranged: bool,
}

/// Names one view in one [`ViewStack`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct ViewId(Stamp);

#[derive(Debug)]
struct Tile {
    id: ViewId,
    shares: [DVec2; 2],
    /// In the window's device pixels.
    area: Rect,
    view: View,
}

impl ViewStack {
    /// A window of this many of the device's pixels, with a scale factor of 1 and no views.
    pub fn new(size: impl Into<UVec2>) -> Self {
        let (tiles, queue, active, last_move) = Default::default();
        Self { size: size.into(), scale_factor: 1.0, tiles, queue, active, last_move, is_rearranged: true }
    }

    /// Adds a view over the others, and keeps it sized. Its top left and bottom right corners are given as shares of
    /// the window, so `[0.5, 0.0]` and `[1.0, 1.0]` are the right half.
    pub fn add(
        &mut self,
        view: View,
        corner: impl Into<DVec2>,
        opposite: impl Into<DVec2>,
    ) -> Result<ViewId, ViewError> {
        let (id, shares) = (ViewId(Stamp::fresh()), checked([corner.into(), opposite.into()])?);
        self.tiles.push(Tile { id, shares, area: Rect::of_size(UVec2::ZERO), view });
        self.arrange()?;
        Ok(id)
    }

    /// Gives a view other corners. Returns false if it is not here.
    pub fn place(
        &mut self,
        id: ViewId,
        corner: impl Into<DVec2>,
        opposite: impl Into<DVec2>,
    ) -> Result<bool, ViewError> {
        let shares = checked([corner.into(), opposite.into()])?;
        let is_here = self.tile(id).map(|tile| tile.shares = shares).is_some();
        self.arrange().map(|()| is_here)
    }

    /// Takes a view out, if it is here.
    pub fn remove(&mut self, id: ViewId) -> Option<View> {
        self.is_rearranged = true;
        Some(self.tiles.remove(self.tiles.iter().position(|tile| tile.id == id)?).view)
    }

    /// The view, if it is here.
    pub fn get(&self, id: ViewId) -> Option<&View> {
        self.tiles.iter().find(|tile| tile.id == id).map(|tile| &tile.view)
    }

    /// The same, to change it.
    pub fn get_mut(&mut self, id: ViewId) -> Option<&mut View> {
        self.tile(id).map(|tile| &mut tile.view)
    }

    /// The view that keys go to: the one that had the pointer last, or else the last drawn.
    pub fn active(&self) -> Option<ViewId> {
        self.active.filter(|&id| self.get(id).is_some()).or(self.tiles.last().map(|tile| tile.id))
    }

    /// As [`View::push`], in the window's logical pixels.
    pub fn push(&mut self, event: Event) -> Result<(), ViewError> {
        self.push_at(event, Instant::now())
    }

    /// As [`View::push_at`], in the window's logical pixels.
    pub fn push_at(&mut self, event: Event, time: Instant) -> Result<(), ViewError> {
        event.validate()?;
        self.queue.push((event, time));
        Ok(())
    }

    /// As [`View::needs_tick`].
    pub fn needs_tick(&self, scene: &Scene) -> bool {
        !self.queue.is_empty() || self.tiles.iter().any(|tile| tile.view.needs_tick(scene))
    }

    /// As [`View::needs_frame`].
    pub fn needs_frame(&self, scene: &Scene) -> bool {
        self.size.min_element() > 0
            && (self.is_rearranged || self.tiles.iter().any(|tile| tile.view.needs_frame(scene)))
    }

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

    /// As [`View::frame`]. It has the window's pixels, whatever limit a view sets on its pixel ratio, and the most
    /// samples that any view asks for. Where there is no view, it is transparent.
    pub fn frame(&mut self, scene: &Scene) -> Result<Frame, ViewError> {
        if self.size.min_element() == 0 {
            return Err(ViewError::NoPixels(self.size));
        }
        self.is_rearranged = false;
        let mut whole = Frame::new(self.size, Color::BLACK.with_alpha(0.0));
        let samples = self.tiles.iter().map(|tile| tile.view.samples()).max_by_key(|samples| samples.count());
        whole.samples = samples.unwrap_or_default();
        for Tile { area, view, .. } in self.tiles.iter_mut().filter(|tile| tile.area.size.min_element() > 0) {
            let frame = view.frame(scene)?;
            let stretch = area.size.as_dvec2() / frame.size.as_dvec2();
            let placed = |rect: Rect| {
                let [start, end] =
                    [rect.origin, rect.origin + rect.size].map(|corner| corner.as_dvec2() * stretch);
                let (start, end) = (start.as_uvec2(), end.ceil().as_uvec2().min(area.size));
                Rect { origin: area.origin + start, size: end - start }
            };
            let mut forget_depth = Pass::new(*area, Default::default());
            forget_depth.depth = DepthPolicy::ClearFirst;
            whole.passes.extend([forget_depth, backdrop(*area, frame.background)]);
            for mut pass in frame.passes {
                (pass.viewport, pass.scissor) = (placed(pass.viewport), placed(pass.scissor));
                pass.pixel_ratio = self.scale_factor as f32;
                whole.passes.push(pass);
            }
            whole.input_time = whole.input_time.into_iter().chain(frame.input_time).min();
        }
        Ok(whole)
    }

    /// As [`View::note_shown`], for every view.
    pub fn note_shown(&mut self, frame: &Frame, time: Instant) {
        self.tiles.iter_mut().for_each(|tile| tile.view.note_shown(frame, time));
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

    fn arrange(&mut self) -> Result<(), ViewError> {
        self.is_rearranged = true;
        for Tile { shares, area, view, .. } in &mut self.tiles {
            let [origin, end] = shares.map(|share| (share * self.size.as_dvec2()).round().as_uvec2());
            *area = Rect { origin, size: end - origin };
            view.set_size(area.size);
            view.set_scale_factor(self.scale_factor)?;
        }
        Ok(())
    }

    fn tile(&mut self, id: ViewId) -> Option<&mut Tile> {
        self.tiles.iter_mut().find(|tile| tile.id == id)
    }
}

fn checked([a, b]: [DVec2; 2]) -> Result<[DVec2; 2], ViewError> {
    let is_share = |corner: DVec2| corner.cmpge(DVec2::ZERO).all() && corner.cmple(DVec2::ONE).all();
    require(is_share(a) && is_share(b), "the corners of a view", "shares of the window, from 0 to 1")?;
    Ok([a.min(b), a.max(b)])
}
