//! Sorts draws into the stages in which they are drawn: opaque, lines, translucent, and what comes after.

use std::sync::Arc;

use pleach_frame::{Draw, Draws};
use pleach_geometry::glam::DAffine3;
use pleach_geometry::{AlphaMode, Fetcher, Material, Mesh, Topology, Waiting};
use pleach_scene::batching::Run;
use pleach_scene::materials::material_or_default;
use pleach_scene::{Scene, SceneError};

use crate::camera::{DepthRange, ViewProjection};
use crate::lod::LodLevel;

/// From this alpha up, a translucent texture or vertex colour counts as opaque.
const OPAQUE_ALPHA: f32 = 0.998;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stage {
    Opaque,
    /// What is opaque and takes no part in shadows: lines, points and unlit surfaces.
    Unshaded,
    /// Antialiased lines, which are drawn before the translucent surfaces that may cover them.
    Lines,
    Translucent,
    /// The edges of translucent surfaces, and the tints and lines that those surfaces must not cover.
    AfterTranslucent,
    /// What an echo outlines, until that echo is complete.
    Outlined,
}

/// The draws of one scene or segment, by stage.
#[derive(Clone)]
pub(super) struct DrawLists {
    pub(super) stages: [Draws; 6],
    pub(super) depth_range: DepthRange,
}

impl DrawLists {
    pub(super) fn new() -> Self {
        Self { stages: Default::default(), depth_range: DepthRange::EMPTY }
    }

    /// The draws of a segment's own nodes, with the translucent ones from back to front.
    pub(super) fn of_segment(projection: &ViewProjection<'_>, scene: &Scene) -> Result<Self, SceneError> {
        let mut draws = Self::new();
        let mut translucent = Vec::new();
        LodLevel::exact(scene).culler(projection, &Fetcher::new(Waiting::Always)).visit_scene(
            scene,
            |chunk| {
                let chunk_to_view = projection.world_to_view * *chunk.world();
                chunk.draw_runs(|run| {
                    let mut draw = draw_of(&run, &run.shown[0], material_or_default(scene, run.material));
                    draw.to_view = chunk_to_view * draw.to_view;
                    draw.clipped = false;
                    let depths = DepthRange::of(&run.aabb, &draw.to_view);
                    draws.depth_range = draws.depth_range.union(depths);
                    stage_overlay(draw, |stage, draw| match stage {
                        Stage::Translucent => translucent.push((depths.middle(), draw)),
                        _ => draws.of(stage).push(draw),
                    });
                })
            },
        )?;
        translucent.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        *draws.of(Stage::Translucent) = translucent.into_iter().map(|(_, draw)| draw).collect();
        Ok(draws)
    }

    pub(super) fn of(&mut self, stage: Stage) -> &mut Draws {
        &mut self.stages[stage as usize]
    }

    /// All draws in the order for a single pass.
    pub(super) fn in_order(self) -> Draws {
        let mut all = Draws::default();
        self.stages.into_iter().for_each(|draws| all.join(draws));
        all
    }
}

/// Hands on a draw that an augmentation supplies. Its lines hide nothing.
pub(super) fn stage_overlay(mut draw: Draw, mut add: impl FnMut(Stage, Draw)) {
    draw.occludes = draw.mesh.topology() != Topology::Lines;
    if draw.occludes { stage_body(draw, add) } else { add(Stage::Lines, draw) }
}

/// Hands on the draw of a body with its stage.
pub(super) fn stage_body(draw: Draw, mut add: impl FnMut(Stage, Draw)) {
    let is_surface = draw.mesh.topology() == Topology::Triangles || draw.mesh.speck_sides().is_some();
    let opaque = if is_surface && !draw.material.unlit { Stage::Opaque } else { Stage::Unshaded };
    if !draw.is_translucent() {
        return add(opaque, draw);
    }
    // Weighted blended transparency would let the background show through the opaque parts of a decal.
    if draw.material.color.a >= 1.0 && draw.mesh.speck_sides().is_none() {
        let mut solid = draw.clone();
        let mut material = Material::clone(&draw.material);
        material.alpha_mode = AlphaMode::Cutoff(OPAQUE_ALPHA);
        solid.material = Arc::new(material);
        add(opaque, solid);
    }
    add(Stage::Translucent, draw);
}

/// A draw into the space of the run's chunk.
pub(super) fn draw_of(run: &Run<'_>, mesh: &Arc<Mesh>, material: &Arc<Material>) -> Draw {
    let mut draw =
        Draw::new(mesh.clone(), material.clone(), run.block.clone(), DAffine3::from_translation(run.origin));
    draw.slots = run.slots.clone();
    draw.mirrored = run.mirrored;
    draw
}
