//! Builds the passes of a frame from a scene and the augmentations' segments.

mod appearance;
mod bundles;
mod collector;
mod draw_lists;
mod echoes;
mod effects;
mod materials;
mod occlusion;
mod placer;
mod screen;

use pleach_frame::{Blending, DepthPolicy, Draws, Lighting, Pass, Rect};
use pleach_geometry::{Color, Fetcher};
use pleach_scene::batching::{OcclusionBuffer, enclose_scene};
use pleach_scene::materials::materials_version;
use pleach_scene::{Scene, SceneError};

use crate::augmentation::{Placement, Segment};
use crate::camera::{DepthRange, Lens, ViewProjection};
use crate::display::DisplayStyle;
use crate::lod::{CoarseMeshes, FrameBudget, FrameStats, LodSearch, SearchMemory};

use appearance::Styles;
use bundles::{BundleCache, Look};
use collector::{Collector, ShownStandIn};
use draw_lists::{DrawLists, Stage};
use effects::{occlusion_pass, outline_pass};
use materials::MaterialOverrides;
use occlusion::{draw_occluders, may_cull};
use placer::ChunkPlacer;
use screen::screen_passes;
pub(crate) use screen::{ScreenBody, backdrop, screen_bodies};

/// The nearest depth that a segment can pull the near plane to. A grid passes right under the eye, and would otherwise
/// cost the model its depth precision.
const MIN_SEGMENT_NEAR: f64 = 0.02;

/// A software rasteriser fills so many pixels in the time of one triangle.
const PIXELS_PER_WORK: u64 = 20;
/// A device that draws a larger picture interactively is no such rasteriser.
const MAX_SOFTWARE_PIXELS: u64 = 1 << 20;

/// All settings of a view that affect its picture.
pub(crate) struct Composition<'a> {
    pub(crate) lens: &'a Lens,
    pub(crate) lighting: &'a Lighting,
    /// The view's own lights, for overlays and lines even when the scene's lights are in use.
    pub(crate) view_lighting: &'a Lighting,
    pub(crate) display: &'a DisplayStyle,
    pub(crate) background: Color,
    pub(crate) budget: FrameBudget,
    pub(crate) fetcher: &'a Fetcher,
    pub(crate) culls_occluded: bool,
    /// Whether to cull single parts, at the price of bundles that serve only this camera.
    pub(crate) culls_finely: bool,
}

/// What a view keeps from one composition to the next.
#[derive(Debug, Default)]
pub(crate) struct ComposeCache {
    bundles: BundleCache,
    occlusion: OcclusionBuffer,
    search: SearchMemory,
}

/// The passes of a frame, and what composing them found.
pub(crate) struct Composed {
    pub(crate) passes: Vec<Pass>,
    /// How many of the first passes show the world.
    pub(crate) world_passes: usize,
    pub(crate) stats: FrameStats,
    pub(crate) too_coarse: CoarseMeshes,
}

impl Composition<'_> {
    pub(crate) fn passes(
        &self,
        scene: &Scene,
        segments: &[&Segment],
        cache: &mut ComposeCache,
    ) -> Result<Composed, SceneError> {
        let projection = &ViewProjection::new(self.lens, DepthRange::limits(self.lens, scene));
        // Segments come first, since no level of detail of the scene would help a segment that is over its own budget.
        let in_world = segments.iter().filter(|segment| {
            matches!(segment.placement, Placement::World | Placement::Behind | Placement::OnTop)
        });
        let in_world =
            in_world.map(|&segment| Ok((segment, DrawLists::of_segment(projection, &segment.scene)?)));
        let in_world = in_world.collect::<Result<Vec<_>, SceneError>>()?;
        let Composed { mut passes, world_passes, stats, too_coarse } =
            self.scene_passes(projection, scene, &in_world, cache)?;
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
        passes.retain(shows_anything);
        Ok(Composed { passes, world_passes, stats, too_coarse })
    }

    /// The passes of the scene and of the segments that can highlight it. Each segment comes with the draws of its own
    /// nodes.
    fn scene_passes(
        &self,
        projection: &ViewProjection<'_>,
        scene: &Scene,
        segments: &[(&Segment, DrawLists)],
        ComposeCache { bundles, occlusion, search }: &mut ComposeCache,
    ) -> Result<Composed, SceneError> {
        let Self { lens, display, background, budget, fetcher, .. } = *self;
        let styles = &Styles::new(scene, lens)?;
        let stand_ins = &ShownStandIn::all(&lens.stand_ins, scene, styles, projection);
        let palette = styles.colors.as_ref().map(|colors| colors.palette.clone());
        bundles.begin_frame(Look {
            materials: materials_version(scene),
            display: *display,
            background,
            palette,
        });

        let may_cull = may_cull(scene, styles, display);
        let occlusion = (may_cull && self.culls_occluded && lens.is_symmetric())
            .then(|| draw_occluders(occlusion, scene, lens, display, fetcher, self.culls_finely))
            .transpose()?;
        let lacks_occluders = fetcher.shortfall().gaps > 0;
        // The near and far planes must not depend on what is culled.
        let depth_range = may_cull.then(|| {
            let mut all = DepthRange::EMPTY;
            enclose_scene(scene, &projection.frustum(), |aabb, world| {
                all = all.union(DepthRange::of(aabb, &(projection.world_to_view * *world)));
            });
            all
        });

        let fixed_work = (lens.picture_size().element_product() as u64).min(MAX_SOFTWARE_PIXELS)
            / PIXELS_PER_WORK
            * if occlusion.is_some() { 3 } else { 1 };
        LodSearch { budget, fixed_work, projection, lens, scene }.run(search, |lod| {
            let gaps_before = fetcher.shortfall().gaps;
            let mut collector = Collector {
                scene,
                lod,
                styles,
                stand_ins,
                occlusion,
                materials: MaterialOverrides::new(display, background, styles.colors.clone()),
                placer: ChunkPlacer {
                    projection,
                    fetcher,
                    fine_meshes: &lens.fine_meshes,
                    cache: bundles,
                    error: lod.error,
                    is_finely_culled: occlusion.is_some_and(|occlusion| occlusion.is_fine),
                    too_coarse: CoarseMeshes::default(),
                },
                echo_culler: lod.bundling_culler(projection, fetcher),
                stats: FrameStats { error: lod.error, ..FrameStats::default() },
            };
            let mut draws = collector.scene()?;
            draws.depth_range = depth_range.unwrap_or(draws.depth_range);
            collector.add_stand_ins(&mut draws);
            let mut passes = self.world_passes(&mut collector, draws, segments)?;
            for (segment, own) in segments.iter().filter(|(segment, _)| segment.placement == Placement::OnTop)
            {
                let mut draws = own.clone();
                let outlines = collector.add_echoes(&segment.echoes, Some(&mut draws), None)?;
                let mut empty = projection.pass(lens.viewport().picture(), draws.depth_range);
                empty.depth = DepthPolicy::Off;
                passes.push(self.overlay_pass(projection, lens.viewport().picture(), draws));
                passes.extend(
                    outlines
                        .into_iter()
                        .filter_map(|each| outline_pass(empty.clone(), each, scene, projection)),
                );
            }
            let stats = FrameStats {
                has_gaps: lacks_occluders || fetcher.shortfall().gaps > gaps_before,
                ..collector.stats
            };
            passes.retain(shows_anything);
            Ok((
                Composed {
                    world_passes: passes.len(),
                    passes,
                    stats,
                    too_coarse: collector.placer.too_coarse,
                },
                stats,
            ))
        })
    }

    /// The passes of the scene's draws and of the segments that share its depth buffer.
    fn world_passes(
        &self,
        collector: &mut Collector<'_>,
        mut draws: DrawLists,
        segments: &[(&Segment, DrawLists)],
    ) -> Result<Vec<Pass>, SceneError> {
        let projection = collector.placer.projection;
        let [mut opaque, mut unshaded] =
            [Stage::Opaque, Stage::Unshaded].map(|stage| std::mem::take(draws.of(stage)));
        let DrawLists { mut stages, mut depth_range } = draws;
        let mut behind = Draws::default();
        let mut hidden_draws = Vec::new();
        let mut outlines = Vec::new();
        for (segment, own) in segments.iter().filter(|(segment, _)| segment.placement != Placement::OnTop) {
            depth_range = depth_range.union(DepthRange {
                near: projection.clamp_near(own.depth_range.near, MIN_SEGMENT_NEAR),
                ..own.depth_range
            });
            let mut visible = own.clone();
            if segment.placement == Placement::Behind {
                let mut draws = visible.in_order();
                draws.iter_mut().for_each(|draw| draw.occludes = false);
                behind.join(draws);
                continue;
            }
            let mut hidden = (segment.hidden_opacity > 0.0).then(|| own.clone());
            for (mut outline, echo) in
                collector.add_echoes(&segment.echoes, hidden.as_mut(), Some(&mut visible))?
            {
                outline.hidden_opacity = if hidden.is_some() { segment.hidden_opacity.min(1.0) } else { 0.0 };
                outlines.push((outline, echo));
            }
            hidden_draws.extend(hidden.map(|draws| (segment.hidden_opacity.min(1.0), draws.in_order())));
            stages.iter_mut().zip(visible.stages).for_each(|(all, more)| all.join(more));
        }
        let [mut solids, unshaded_solids, lines, translucent, after_translucent, _] = stages;
        solids.join(unshaded_solids);

        let pass = |lighting: &Lighting, draws: Draws| {
            let mut pass = projection.pass(self.lens.viewport().picture(), depth_range);
            pass.view_unit = Some(self.lens.camera().distance());
            pass.lighting = lighting.clone();
            pass.draws = draws;
            pass
        };
        let mut weighted = pass(self.lighting, translucent);
        weighted.blending = Blending::Weighted;
        let hidden_pass = |(opacity, draws)| {
            let mut hidden_pass = pass(self.view_lighting, draws);
            hidden_pass.depth = DepthPolicy::WhereHidden;
            hidden_pass.opacity = opacity;
            hidden_pass
        };
        let [behind, solids, lines, after_translucent, empty] =
            [behind, solids, lines, after_translucent, Draws::default()]
                .map(|draws| pass(self.view_lighting, draws));
        let scene = collector.scene;
        let occlusion = match self.budget.has_shadows && self.display.has_shadows() && !opaque.is_empty() {
            true => occlusion_pass(empty.clone(), self.display, scene, self.lens, projection)?,
            false => None,
        };
        if occlusion.is_none() {
            opaque.join(std::mem::take(&mut unshaded));
        }
        let mut passes = vec![behind, pass(self.lighting, opaque)];
        passes.extend(occlusion);
        passes.push(pass(self.lighting, unshaded));
        passes.extend([solids, lines, weighted, after_translucent]);
        passes.extend(hidden_draws.into_iter().map(hidden_pass));
        passes.extend(
            outlines.into_iter().filter_map(|each| outline_pass(empty.clone(), each, scene, projection)),
        );
        Ok(passes)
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

fn shows_anything(pass: &Pass) -> bool {
    !pass.draws.is_empty() || pass.effect.is_some()
}
