//! Turns a scene and some segments into the passes of a frame.

mod appearance;
mod collector;
mod draw_lists;
mod materials;
mod screen;

use pleach_frame::{Blending, DepthPolicy, Draw, Lighting, Pass, Rect};
use pleach_geometry::Color;
use pleach_scene::{Scene, SceneError};

use crate::augmentation::{Placement, Segment};
use crate::camera::{Depths, Lens, Optics};
use crate::display::DisplayStyle;
use crate::lod::{Effort, Fineness, Search, Tally};

use collector::Collector;
use draw_lists::Draws;
use screen::screen_passes;
pub(crate) use screen::{ScreenBody, backdrop, screen_bodies};

/// A grid passes right under the eye, and must not draw the near plane there at the cost of the model's depth.
const SEGMENTS_NEAR: f64 = 0.02;

/// All that a view has to say about its picture.
pub(crate) struct Composition<'a> {
    pub(crate) lens: &'a Lens,
    pub(crate) lighting: &'a Lighting,
    /// The view's own lights, even where the scene's are asked for.
    pub(crate) studio: &'a Lighting,
    pub(crate) display: &'a DisplayStyle,
    pub(crate) background: Color,
    pub(crate) effort: Effort,
}

impl Composition<'_> {
    pub(crate) fn passes(
        &self,
        scene: &Scene,
        segments: &[&Segment],
    ) -> Result<(Vec<Pass>, Tally), SceneError> {
        let optics = &Optics::new(self.lens, Depths::shown(self.lens, scene));
        // They come first, since no coarseness of the scene would help one that is over its own budget.
        let in_world = segments
            .iter()
            .filter(|segment| matches!(segment.placement, Placement::World | Placement::OnTop));
        let in_world = in_world.map(|&segment| Ok((segment, Draws::of_segment(optics, &segment.scene)?)));
        let in_world = in_world.collect::<Result<Vec<_>, SceneError>>()?;
        let search = Search { effort: self.effort, optics, lens: self.lens, mode: self.display.mode, scene };
        let (mut passes, tally) =
            search.run(|fineness| self.with_scene(optics, scene, fineness, &in_world))?;
        for segment in segments {
            if segment.placement == Placement::Screen {
                passes.extend(screen_passes(segment, &self.lens.pane())?);
            } else if let Placement::Inset(inset) = segment.placement
                && let Some((area, lens)) = inset.window(self.lens)
            {
                let optics = &Optics::new(&lens, Depths::shown(&lens, &segment.scene));
                passes.push(self.alone(optics, area, Draws::of_segment(optics, &segment.scene)?));
            }
        }
        passes.retain(|pass| !pass.draws.is_empty());
        Ok((passes, tally))
    }

    /// The scene, and the segments that can echo it, each with its own draws.
    fn with_scene(
        &self,
        optics: &Optics<'_>,
        scene: &Scene,
        fineness: &Fineness,
        segments: &[(&Segment, Draws)],
    ) -> Result<(Vec<Pass>, Tally), SceneError> {
        let mut collector = Collector::new(self, optics, scene, fineness)?;
        let mut passes = self.world(&mut collector, optics, segments)?;
        for (segment, own) in segments.iter().filter(|(segment, _)| segment.placement == Placement::OnTop) {
            let mut draws = own.clone();
            collector.echoes(&segment.echoes, &mut draws)?;
            passes.push(self.alone(optics, self.lens.pane().picture(), draws));
        }
        Ok((passes, collector.tally))
    }

    /// The scene and the segments that share its depth.
    fn world(
        &self,
        collector: &mut Collector<'_>,
        optics: &Optics<'_>,
        segments: &[(&Segment, Draws)],
    ) -> Result<Vec<Pass>, SceneError> {
        let Draws { opaque, mut lines, mut translucent, mut coats, mut seen } = collector.scene()?;
        let mut solids = Vec::new();
        let mut cues = Vec::new();
        for (segment, own) in segments.iter().filter(|(segment, _)| segment.placement == Placement::World) {
            let mut draws = own.clone();
            seen = seen.union(Depths { near: optics.at_least(draws.seen.near, SEGMENTS_NEAR), ..draws.seen });
            collector.echoes(&segment.echoes, &mut draws)?;
            if segment.hidden_opacity > 0.0 {
                cues.push((segment.hidden_opacity.min(1.0), draws.clone().in_order()));
            }
            solids.append(&mut draws.opaque);
            lines.append(&mut draws.lines);
            translucent.append(&mut draws.translucent);
            coats.append(&mut draws.coats);
        }

        let pass = |lighting: &Lighting, draws: Vec<Draw>| {
            let mut pass = optics.pass(self.lens.pane().picture(), seen);
            pass.lighting = lighting.clone();
            pass.draws = draws;
            pass
        };
        let mut weighted = pass(self.lighting, translucent.into_iter().map(|(_, draw)| draw).collect());
        weighted.blending = Blending::Weighted;
        let cue = |(opacity, draws)| {
            let mut cue = pass(self.studio, draws);
            cue.depth = DepthPolicy::WhereHidden;
            cue.opacity = opacity;
            cue
        };
        let [solids, lines, coats] = [solids, lines, coats].map(|draws| pass(self.studio, draws));
        let in_sight = [pass(self.lighting, opaque), solids, lines, weighted, coats];
        Ok(in_sight.into_iter().chain(cues.into_iter().map(cue)).collect())
    }

    /// A pass with a depth of its own.
    fn alone(&self, optics: &Optics<'_>, area: Rect, draws: Draws) -> Pass {
        let mut pass = optics.pass(area, draws.seen);
        pass.lighting = self.studio.clone();
        pass.depth = DepthPolicy::ClearFirst;
        pass.draws = draws.in_order();
        pass
    }
}
