//! Several views in one window.

mod frames;
mod routing;

use pleach_frame::Rect;
use pleach_geometry::Stamp;
use pleach_geometry::glam::{DVec2, UVec2};
use pleach_scene::{Document, Revision, Scene};
use web_time::Instant;

use crate::error::{ViewError, require};
use crate::input::{Event, EventQueue, Pointer};
use crate::view::View;

/// Multiple viewports: several views in one window, side by side or over each other. The stack takes the window's
/// events, and makes one frame.
///
/// The pointer belongs to the last drawn view that lies under it. The pointer passes through a view only where the view
/// has a translucent background and nothing to hit. A view keeps the pointer while a button is held, and keys go to the
/// view that had the pointer last.
#[derive(Debug)]
pub struct ViewStack {
    size: UVec2,
    scale_factor: f64,
    /// In the order in which they are drawn.
    tiles: Vec<Tile>,
    queue: EventQueue,
    /// The view that has the keyboard focus.
    active: Option<ViewId>,
    /// The mouse or the pen, in the window's pixels, while it is in the window.
    last_move: Option<Pointer>,
    /// The scene's revision after the last tick, unless the views have been moved since.
    routed: Option<Revision>,
    is_rearranged: bool,
    progressions: frames::Progressions,
}

/// Identifies one view in one [`ViewStack`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct ViewId(Stamp);

#[derive(Debug)]
struct Tile {
    id: ViewId,
    fractions: [DVec2; 2],
    /// In the window's device pixels.
    area: Rect,
    view: View,
}

impl ViewStack {
    /// A stack for a window of this size in device pixels, with a scale factor of 1 and no views.
    pub fn new(size: impl Into<UVec2>) -> Self {
        Self {
            size: size.into(),
            scale_factor: 1.0,
            tiles: Vec::new(),
            queue: EventQueue::default(),
            active: None,
            last_move: None,
            routed: None,
            is_rearranged: true,
            progressions: Default::default(),
        }
    }

    /// Adds a view over the others, and keeps it sized. Its top left and bottom right corners are given as fractions of
    /// the window, so `[0.5, 0.0]` and `[1.0, 1.0]` are the right half.
    pub fn add(
        &mut self,
        view: View,
        corner: impl Into<DVec2>,
        opposite: impl Into<DVec2>,
    ) -> Result<ViewId, ViewError> {
        let id = ViewId(Stamp::fresh());
        let fractions = validated_corners([corner.into(), opposite.into()])?;
        self.tiles.push(Tile { id, fractions, area: Rect::of_size(UVec2::ZERO), view });
        self.arrange()?;
        Ok(id)
    }

    /// Gives a view other corners. With no area between them, the view is hidden. Returns false if the view is not in
    /// the stack.
    pub fn place(
        &mut self,
        id: ViewId,
        corner: impl Into<DVec2>,
        opposite: impl Into<DVec2>,
    ) -> Result<bool, ViewError> {
        let fractions = validated_corners([corner.into(), opposite.into()])?;
        let is_here = self.get(id).is_some();
        if let Some(tile) = self.tile(id) {
            tile.fractions = fractions;
        }
        self.arrange()?;
        Ok(is_here)
    }

    /// Puts a view over all others. Returns false if the view is not in the stack.
    pub fn raise(&mut self, id: ViewId) -> bool {
        let Some(tile) = self.take(id) else { return false };
        self.tiles.push(tile);
        true
    }

    /// Removes a view, if it is in the stack, and [cancels](View::cancel) what it was doing to the document.
    pub fn remove(&mut self, id: ViewId, document: &mut Document) -> Option<View> {
        let mut view = self.take(id)?.view;
        view.cancel(document);
        Some(view)
    }

    /// The views, in the order in which they are drawn.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (ViewId, &View)> {
        self.tiles.iter().map(|tile| (tile.id, &tile.view))
    }

    /// The view, if it is in the stack.
    pub fn get(&self, id: ViewId) -> Option<&View> {
        self.tiles.iter().find(|tile| tile.id == id).map(|tile| &tile.view)
    }

    /// As [`get`](Self::get), to change the view.
    pub fn get_mut(&mut self, id: ViewId) -> Option<&mut View> {
        self.tile(id).map(|tile| &mut tile.view)
    }

    /// The view that keys go to: the one that had the pointer last, or else the last drawn.
    pub fn active(&self) -> Option<ViewId> {
        self.active.filter(|&id| self.get(id).is_some()).or(self.tiles.last().map(|tile| tile.id))
    }

    /// Gives a view the keyboard focus, until the pointer next moves over another. Returns false if the view is not in
    /// the stack.
    pub fn activate(&mut self, id: ViewId) -> bool {
        let is_here = self.get(id).is_some();
        if is_here {
            self.active = Some(id);
            self.last_move = None;
        }
        is_here
    }

    /// As [`View::push`], in the window's logical pixels.
    pub fn push(&mut self, event: Event) -> Result<(), ViewError> {
        self.push_at(event, Instant::now())
    }

    /// As [`View::push_at`], in the window's logical pixels.
    pub fn push_at(&mut self, event: Event, time: Instant) -> Result<(), ViewError> {
        self.queue.push(event, time)
    }

    /// As [`View::needs_tick`].
    pub fn needs_tick(&self, scene: &Scene) -> bool {
        !self.queue.is_empty()
            || (self.last_move.is_some() && self.routed != Some(scene.revision()))
            || self.tiles.iter().any(|tile| tile.view.needs_tick(scene))
            // An exact frame also waits for the other views to settle, and only a tick ends a settle time.
            || (self.any(View::owes_exact_frame) && self.any(View::is_settling))
    }

    /// As [`View::needs_frame`].
    pub fn needs_frame(&self, scene: &Scene) -> bool {
        self.size.min_element() > 0
            && (self.is_outdated(scene) || (self.any(View::owes_exact_frame) && !self.any(View::is_busy)))
    }

    fn any(&self, test: fn(&View) -> bool) -> bool {
        self.tiles.iter().any(|tile| test(&tile.view))
    }

    fn is_outdated(&self, scene: &Scene) -> bool {
        self.is_rearranged || self.tiles.iter().any(|tile| tile.view.is_outdated(scene))
    }

    fn arrange(&mut self) -> Result<(), ViewError> {
        self.is_rearranged = true;
        self.routed = None;
        for Tile { fractions, area, view, .. } in &mut self.tiles {
            let [origin, end] =
                fractions.map(|fraction| (fraction * self.size.as_dvec2()).round().as_uvec2());
            *area = Rect { origin, size: end - origin };
            view.set_size(area.size);
            view.set_scale_factor(self.scale_factor)?;
        }
        Ok(())
    }

    fn take(&mut self, id: ViewId) -> Option<Tile> {
        let index = self.tiles.iter().position(|tile| tile.id == id)?;
        self.is_rearranged = true;
        self.routed = None;
        Some(self.tiles.remove(index))
    }

    fn tile(&mut self, id: ViewId) -> Option<&mut Tile> {
        self.tiles.iter_mut().find(|tile| tile.id == id)
    }
}

fn validated_corners([a, b]: [DVec2; 2]) -> Result<[DVec2; 2], ViewError> {
    let is_fraction = |corner: DVec2| corner.cmpge(DVec2::ZERO).all() && corner.cmple(DVec2::ONE).all();
    require(is_fraction(a) && is_fraction(b), "the corners of a view", "shares of the window, from 0 to 1")?;
    Ok([a.min(b), a.max(b)])
}
