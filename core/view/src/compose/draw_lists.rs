//! Sorts draws into the stages in which they are drawn: opaque, lines, translucent, and what comes after.

use std::sync::Arc;

use pleach_frame::Draw;
use pleach_geometry::{AlphaMode, Material, Mesh, Topology};
use pleach_scene::batching::Run;
use pleach_scene::materials::material_or_default;
use pleach_scene::{Scene, SceneError};

use crate::camera::{DepthRange, ViewProjection};
use crate::lod::LodLevel;

/// From this alpha up, a translucent texture or vertex colour counts as opaque.
const OPAQUE_ALPHA: f32 = 0.998;

/// The draws of one scene or segment, by stage.
#[derive(Clone)]
pub(super) struct DrawLists {
    pub(super) opaque: Vec<Draw>,
    /// Antialiased lines, which are drawn before the translucent surfaces that may cover them.
    pub(super) lines: Vec<Draw>,
    /// Each draw with the depth of its centre.
    pub(super) translucent: Vec<(f64, Draw)>,
    /// The edges of translucent surfaces, and the tints and lines that those surfaces must not cover.
    pub(super) after_translucent: Vec<Draw>,
    pub(super) depth_range: DepthRange,
}

impl DrawLists {
    pub(super) const EMPTY: Self = Self {
        opaque: Vec::new(),
        lines: Vec::new(),
        translucent: Vec::new(),
        after_translucent: Vec::new(),
        depth_range: DepthRange::EMPTY,
    };

    /// The draws of a segment's own nodes.
    pub(super) fn of_segment(projection: &ViewProjection<'_>, scene: &Scene) -> Result<Self, SceneError> {
        let mut draws = Self::EMPTY;
        LodLevel::exact(scene).culler(projection).visit_scene(scene, |run| {
            let mut draw = draw_of(projection, &run, run.mesh, material_or_default(scene, run.material));
            let depths = DepthRange::of(&run.aabb, &draw.to_view);
            draw.clipped = false;
            draws.depth_range = draws.depth_range.union(depths);
            draws.add_overlay(draw, depths);
        })?;
        Ok(draws)
    }

    /// All draws in the order for a single pass, with the translucent ones from back to front.
    pub(super) fn in_order(mut self) -> Vec<Draw> {
        self.translucent.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        let translucent = self.translucent.into_iter().map(|(_, draw)| draw);
        self.opaque.into_iter().chain(self.lines).chain(translucent).chain(self.after_translucent).collect()
    }

    /// Adds a draw that an augmentation supplies. Its lines hide nothing.
    pub(super) fn add_overlay(&mut self, mut draw: Draw, depths: DepthRange) {
        draw.occludes = draw.mesh.topology() != Topology::Lines;
        if draw.occludes { self.add(draw, depths) } else { self.lines.push(draw) }
    }

    pub(super) fn add(&mut self, draw: Draw, depths: DepthRange) {
        if !draw.is_translucent() {
            return self.opaque.push(draw);
        }
        // Weighted blended transparency would let the background show through the opaque parts of a decal.
        if draw.material.color.a >= 1.0 && draw.mesh.speck_sides().is_none() {
            let mut solid = draw.clone();
            let mut material = Material::clone(&draw.material);
            material.alpha_mode = AlphaMode::Cutoff(OPAQUE_ALPHA);
            solid.material = Arc::new(material);
            self.opaque.push(solid);
        }
        self.translucent.push((depths.middle(), draw));
    }
}

pub(super) fn draw_of(
    projection: &ViewProjection<'_>,
    run: &Run<'_>,
    mesh: &Arc<Mesh>,
    material: &Arc<Material>,
) -> Draw {
    let mut draw =
        Draw::new(mesh.clone(), material.clone(), run.block.clone(), projection.world_to_view * run.world);
    draw.slots = run.slots.clone();
    draw.mirrored = run.mirrored;
    draw
}
