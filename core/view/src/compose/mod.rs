//! Builds the passes of a frame from a scene and the augmentations' segments.

mod appearance;
mod collector;
mod draw_lists;
mod materials;
mod screen;

use pleach_frame::{Blending, DepthPolicy, Draw, Lighting, Pass, Rect};
use pleach_geometry::Color;
use pleach_scene::{Scene, SceneError};

use crate::augmentation::{Placement, Segment};
use crate::camera::{DepthRange, Lens, ViewProjection};
use crate::display::DisplayStyle;
use crate::lod::{CoarseMeshes, FrameBudget, FrameStats, LodLevel, LodSearch};

use collector::Collector;
use draw_lists::DrawLists;
use screen::screen_passes;
pub(crate) use screen::{ScreenBody, backdrop, screen_bodies};

/// The nearest depth that a segment can pull the near plane to. A grid passes right under the eye, and would otherwise
/// cost the model its depth precision.
const MIN_SEGMENT_NEAR: f64 = 0.02;

/// All settings of a view that affect its picture.
pub(crate) struct Composition<'a> {
    pub(crate) lens: &'a Lens,
    pub(crate) lighting: &'a Lighting,
    /// The view's own lights, for overlays and lines even when the scene's lights are in use.
    pub(crate) view_lighting: &'a Lighting,
    pub(crate) display: &'a DisplayStyle,
    pub(crate) background: Color,
    pub(crate) budget: FrameBudget,
}

/// The passes of a frame, and what composing them found.
pub(crate) struct Composed {
    pub(crate) passes: Vec<Pass>,
    pub(crate) stats: FrameStats,
    pub(crate) too_coarse: CoarseMeshes,
}

impl Composition<'_> {
    pub(crate) fn passes(&self, scene: &Scene, segments: &[&Segment]) -> Result<Composed, SceneError> {
        let projection = &ViewProjection::new(self.lens, DepthRange::limits(self.lens, scene));
        // Segments come first, since no level of detail of the scene would help a segment that is over its own budget.
        let in_world = segments
            .iter()
            .filter(|segment| matches!(segment.placement, Placement::World | Placement::OnTop));
        let in_world =
            in_world.map(|&segment| Ok((segment, DrawLists::of_segment(projection, &segment.scene)?)));
        let in_world = in_world.collect::<Result<Vec<_>, SceneError>>()?;
        let search =
            LodSearch { budget: self.budget, projection, lens: self.lens, mode: self.display.mode, scene };
        let Composed { mut passes, stats, too_coarse } =
            search.run(|lod| self.scene_passes(projection, scene, lod, &in_world))?;
        for segment in segments {
            if segment.placement == Placement::Screen {
                passes.extend(screen_passes(segment, &self.lens.viewport())?);
            } else if let Placement::Inset(inset) = segment.placement
                && let Some((area, lens)) = inset.area_and_lens(self.lens)
            {
                let projection = &ViewProjection::new(&lens, DepthRange::limits(&lens, &segment.scene));
                passes.push(self.overlay_pass(
                    projection,
                    area,
                    DrawLists::of_segment(projection, &segment.scene)?,
                ));
            }
        }
        passes.retain(|pass| !pass.draws.is_empty());
        Ok(Composed { passes, stats, too_coarse })
    }

    /// The passes of the scene and of the segments that can highlight it. Each segment comes with the draws of its own
    /// nodes.
    fn scene_passes(
        &self,
        projection: &ViewProjection<'_>,
        scene: &Scene,
        lod: &LodLevel,
        segments: &[(&Segment, DrawLists)],
    ) -> Result<Composed, SceneError> {
        let mut collector = Collector::new(self, projection, scene, lod)?;
        let mut passes = self.world_passes(&mut collector, projection, segments)?;
        for (segment, own) in segments.iter().filter(|(segment, _)| segment.placement == Placement::OnTop) {
            let mut draws = own.clone();
            collector.echoes(&segment.echoes, &mut draws)?;
            passes.push(self.overlay_pass(projection, self.lens.viewport().picture(), draws));
        }
        Ok(Composed { passes, stats: collector.stats, too_coarse: collector.too_coarse })
    }

    /// The passes of the scene and of the segments that share its depth buffer.
    fn world_passes(
        &self,
        collector: &mut Collector<'_>,
        projection: &ViewProjection<'_>,
        segments: &[(&Segment, DrawLists)],
    ) -> Result<Vec<Pass>, SceneError> {
        let DrawLists { opaque, mut lines, mut translucent, mut after_translucent, mut depth_range } =
            collector.scene()?;
        let mut solids = Vec::new();
        let mut hidden_draws = Vec::new();
        for (segment, own) in segments.iter().filter(|(segment, _)| segment.placement == Placement::World) {
            let mut draws = own.clone();
            depth_range = depth_range.union(DepthRange {
                near: projection.clamp_near(draws.depth_range.near, MIN_SEGMENT_NEAR),
                ..draws.depth_range
            });
            collector.echoes(&segment.echoes, &mut draws)?;
            if segment.hidden_opacity > 0.0 {
                hidden_draws.push((segment.hidden_opacity.min(1.0), draws.clone().in_order()));
            }
            solids.append(&mut draws.opaque);
            lines.append(&mut draws.lines);
            translucent.append(&mut draws.translucent);
            after_translucent.append(&mut draws.after_translucent);
        }

        let pass = |lighting: &Lighting, draws: Vec<Draw>| {
            let mut pass = projection.pass(self.lens.viewport().picture(), depth_range);
            pass.lighting = lighting.clone();
            pass.draws = draws;
            pass
        };
        let mut weighted = pass(self.lighting, translucent.into_iter().map(|(_, draw)| draw).collect());
        weighted.blending = Blending::Weighted;
        let hidden_pass = |(opacity, draws)| {
            let mut hidden_pass = pass(self.view_lighting, draws);
            hidden_pass.depth = DepthPolicy::WhereHidden;
            hidden_pass.opacity = opacity;
            hidden_pass
        };
        let [solids, lines, after_translucent] =
            [solids, lines, after_translucent].map(|draws| pass(self.view_lighting, draws));
        let visible = [pass(self.lighting, opaque), solids, lines, weighted, after_translucent];
        Ok(visible.into_iter().chain(hidden_draws.into_iter().map(hidden_pass)).collect())
    }

    /// A pass that clears the depth buffer first.
    fn overlay_pass(&self, projection: &ViewProjection<'_>, area: Rect, draws: DrawLists) -> Pass {
        let mut pass = projection.pass(area, draws.depth_range);
        pass.lighting = self.view_lighting.clone();
        pass.depth = DepthPolicy::ClearFirst;
        pass.draws = draws.in_order();
        pass
    }
}
