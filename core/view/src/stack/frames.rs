//! Combines the frames of the views into one.

use std::sync::Arc;

use pleach_frame::{DepthPolicy, Frame, Pass, Progression, Rect};
use pleach_geometry::Color;
use pleach_scene::Scene;
use web_time::Instant;

use super::{Tile, ViewStack};
use crate::compose::backdrop;
use crate::error::ViewError;
use crate::view::View;

/// The progressions of the views' last frames, and that of the whole frame.
#[derive(Debug, Default)]
pub(super) struct Progressions(Vec<Arc<Progression>>, Option<Arc<Progression>>);

impl Progressions {
    /// The whole is progressive if every view is, and goes on for as long as they all do.
    fn of_whole(&mut self, of_views: Option<Vec<Arc<Progression>>>) -> Option<Arc<Progression>> {
        let of_views = of_views.unwrap_or_default();
        if !of_views.iter().map(Arc::as_ptr).eq(self.0.iter().map(Arc::as_ptr)) {
            self.1 = of_views.iter().map(|each| each.triangles_per_call).max().map(Progression::new);
            self.0 = of_views;
        }
        self.1.clone()
    }
}

impl ViewStack {
    /// As [`View::frame`](crate::View::frame). It has the window's pixels, whatever limit a view sets on its pixel ratio, and the most
    /// samples that any view asks for. Where there is no view, it is transparent.
    pub fn frame(&mut self, scene: &Scene) -> Result<Frame, ViewError> {
        // One view at rest must not hold up another that is busy.
        let is_idle = !self.is_outdated(scene) && !self.tiles.iter().any(|tile| tile.view.is_busy());
        self.combine(|view| view.budgeted_frame(scene, is_idle))
    }

    /// As [`View::complete_frame`](crate::View::complete_frame).
    pub fn complete_frame(&mut self, scene: &Scene) -> Result<Frame, ViewError> {
        self.combine(|view| view.complete_frame(scene))
    }

    fn combine(
        &mut self,
        mut frame_of: impl FnMut(&mut View) -> Result<Frame, ViewError>,
    ) -> Result<Frame, ViewError> {
        if self.size.min_element() == 0 {
            return Err(ViewError::NoPixels(self.size));
        }
        self.is_rearranged = false;
        let mut whole = Frame::new(self.size, Color::BLACK.with_alpha(0.0));
        // Every view's frame is made before an error is returned, or the other views would go on asking for a frame.
        let shown = self.tiles.iter_mut().filter(|tile| tile.area.size.min_element() > 0);
        let frames = Vec::from_iter(shown.map(|Tile { area, view, .. }| (&*area, frame_of(view))));
        let samples = frames.iter().flat_map(|(_, frame)| frame).map(|frame| frame.samples);
        whole.samples = samples.max_by_key(|samples| samples.count()).unwrap_or_default();
        let progressions = frames.iter().map(|(_, frame)| frame.as_ref().ok()?.progression.clone());
        whole.progression = self.progressions.of_whole(progressions.collect());
        for (area, frame) in frames {
            let frame = frame?;
            let stretch = area.size.as_dvec2() / frame.size.as_dvec2();
            let placed = |rect: Rect| {
                let [start, end] =
                    [rect.origin, rect.origin + rect.size].map(|corner| corner.as_dvec2() * stretch);
                let start = start.as_uvec2();
                let end = end.ceil().as_uvec2().min(area.size);
                Rect { origin: area.origin + start, size: end - start }
            };
            let mut clear_depth = Pass::new(*area, Default::default());
            clear_depth.depth = DepthPolicy::ClearFirst;
            whole.passes.extend([clear_depth, backdrop(*area, frame.background)]);
            for mut pass in frame.passes {
                pass.viewport = placed(pass.viewport);
                pass.scissor = placed(pass.scissor);
                pass.pixel_ratio = self.scale_factor as f32;
                whole.passes.push(pass);
            }
            whole.is_interactive |= frame.is_interactive;
            whole.input_time = whole.input_time.into_iter().chain(frame.input_time).min();
        }
        Ok(whole)
    }

    /// As [`View::note_shown`](crate::View::note_shown), for every view.
    pub fn note_shown(&mut self, frame: &Frame, time: Instant) {
        for tile in &mut self.tiles {
            tile.view.note_shown(frame, time);
        }
    }
}
