//! Sorts draws by when they are drawn.

use std::sync::Arc;

use pleach_frame::Draw;
use pleach_geometry::{AlphaMode, Material, Mesh, Topology};
use pleach_scene::batching::Run;
use pleach_scene::materials::material_or_default;
use pleach_scene::{Scene, SceneError};

use crate::camera::{DepthRange, ViewProjection};
use crate::lod::LodLevel;

/// A translucent texture or vertex colour hides what is behind it wherever it is this opaque.
const OPAQUE_ALPHA: f32 = 0.998;

/// The draws of one scene or segment, by when they are drawn.
#[derive(Clone)]
pub(super) struct DrawLists {
    pub(super) opaque: Vec<Draw>,
    /// Soft lines, which translucent surfaces veil.
    pub(super) lines: Vec<Draw>,
    /// Each with the depth of its middle.
    pub(super) translucent: Vec<(f64, Draw)>,
    /// What goes over those: their own edges, and tints and lines that must stay clear.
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

    /// A segment's own nodes.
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

    /// For one pass, with the translucent ones from back to front.
    pub(super) fn in_order(mut self) -> Vec<Draw> {
        self.translucent.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        let translucent = self.translucent.into_iter().map(|(_, draw)| draw);
        self.opaque.into_iter().chain(self.lines).chain(translucent).chain(self.after_translucent).collect()
    }

    /// Something of an augmentation's.
    pub(super) fn add_overlay(&mut self, mut draw: Draw, depths: DepthRange) {
        draw.occludes = draw.mesh.topology() != Topology::Lines;
        if draw.occludes { self.add(draw, depths) } else { self.lines.push(draw) }
    }

    pub(super) fn add(&mut self, draw: Draw, depths: DepthRange) {
        if !draw.is_translucent() {
            return self.opaque.push(draw);
        }
        // Weighted blending would let what is behind show through the solid places of a decal.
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
